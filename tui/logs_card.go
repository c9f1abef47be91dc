package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/memory/suggest"
)

// logCard is the detail of the selected row: the entry, what promoting it would do, and the log around it.
type logCard struct {
	app      *app
	progress *progress
	// list is what the pane lists, and pager is where the card shows.
	list  *listing
	pager *pager

	// whole shows the log from its top instead.
	whole bool

	insight
	asked   insightKey
	finding slot
	// shown is what the pager was last given, and text the entry in it.
	shown cardKey
	text  *markdown
}

type insightKey struct {
	row    logRow
	memory *memoryFile
}

// insight is what takes too long to work out between a key and its frame.
type insight struct {
	of       logRow
	log      *logs.Log
	document *markdown
	// section is where the entry would go, and similar a note that says much the same.
	section, similar string
}

type cardKey struct {
	row             logRow
	document        *markdown
	query           string
	whole           bool
	edition, height int
}

// prepare starts on the insight for a row, unless that has been asked for already.
func (c *logCard) prepare(row logRow) tea.Cmd {
	key := insightKey{row, c.app.memory.file}
	if key == c.asked {
		return nil
	}
	c.asked = key
	file, _, _ := row.lines()
	known := c.insight
	log := c.list.logs[file]
	kept := c.app.memory.file
	return reload(c.app, &c.finding, func(context.Context) (insight, error) {
		found := insight{of: row, log: log}
		switch log {
		case nil:
		case known.log:
			found.document = known.document
		default:
			found.document = newMarkdown(log.Text)
		}
		if row.entry != nil && !row.entry.InMemory() && kept != nil {
			text := curate.Draft(*row.entry)
			found.section = kept.doc.Likeliest(text)
			if like := suggest.Similar(kept.doc, text); len(like) > 0 {
				found.similar = like[0].Note.Masked()
			}
		}
		return found, nil
	}, func(found insight, _ error) tea.Cmd {
		c.insight = found
		return nil
	})
}

func (c *logCard) clear() {
	c.shown = cardKey{}
	c.pager.show("", nil)
}

// show gives the pager a row, and returns the frame for it.
func (c *logCard) show(row logRow, height int) frame {
	a := c.app
	file, first, last := row.lines()
	key := cardKey{row: row, query: c.list.subject.query, edition: a.edition, height: height}
	if c.log != nil && c.log.File == file {
		key.document = c.document
		key.whole = c.whole
	} else if c.app.memory.file != nil && c.app.memory.file.path == file {
		key.document = c.app.memory.file.document
		key.whole = c.whole
	}
	if key != c.shown {
		c.shown = key
		c.pager.show(fmt.Sprint(row.id(), key.whole), c.page(key, func(from, to int) (string, bool) {
			if from <= last && to >= first {
				return a.accent.on("┃"), false
			}
			return " ", !key.whole && first > 0
		}))
	}
	f := frame{title: a.safeLine(file)}
	if first > 0 && !key.whole {
		f.title += fmt.Sprintf(":%d", first)
	}
	if key.document != nil {
		f.foot = key.document.notice(a.look)
	} else if c.text != nil {
		f.foot = c.text.notice(a.look)
	}
	return f
}

func (c *logCard) page(key cardKey, mark margin) page {
	a := c.app
	e := key.row.entry
	c.text = nil
	switch {
	case key.whole:
		return page{key.document.marked(a.look, 0, mark)}
	case e == nil && key.row.aside.kind == asideProblem:
		return page{block(func(width int) []string {
			rows := hang(a.bad.on("✗ "), a.text, a.safe(key.row.aside.text), width)
			return append(append(rows, ""), a.prose("The other logs are not affected.", width)...)
		})}
	case e == nil:
		about := "Left out of review and search, because it is not something that happened."
		if key.row.isTranscript() {
			about = fmt.Sprintf("A conversation, word for word. `%s` folds or unfolds its turns; `%s` skips them all.", a.keys.key(actFold), a.keys.key(actSkip))
		}
		content := page{block(func(width int) []string { return append(a.prose(about, width), "") })}
		if key.document != nil {
			content = append(content, key.document.marked(a.look, key.document.partAt(key.row.aside.line), mark))
		}
		return content
	}
	content := page{block(func(width int) []string { return slices.Concat(c.head(e, width), c.outlook(key.row, width)) })}
	inPlace := key.document != nil && key.document.startsPart(e.Line)
	switch {
	case key.query != "" && !a.source:
		text := strings.ReplaceAll(unbolded(a.safe(a.entryText(e.Heading, firstBytes(e.Text, 2*maxPiece)))), "\t", tabStop)
		content = append(content, fixed(""), pagerBlocks{n: 1, draw: func(_, width int) []string {
			return wrapStyled(a.highlighted(a.text, firstBytes(text, maxPiece), key.query), width)
		}})
	case !inPlace && len(e.Text) <= maxPiece:
		c.text = newMarkdown(a.entryText(e.Heading, e.Text))
		content = append(content, fixed(""), c.text.blocks(a.look))
	}
	if key.document != nil {
		where := "In the log"
		if e.InMemory() {
			where = "In the file"
		}
		content = append(content,
			block(func(width int) []string { return []string{"", a.heading(where, width)} }),
			key.document.around(a.look, e.SectionLine, e.Line, leadFor(key.height), mark))
	}
	return content
}

// leadFor is how many bytes may show above a selection, with that still in the upper half of a box.
func leadFor(height int) int { return height * height / 3 }

func (c *logCard) head(e *memory.Entry, width int) []string {
	a := c.app
	mark, state := c.progress.standing(e)
	var rows []string
	if e.Heading != "" {
		rows = wrapStyled(a.highlighted(a.section, clipPath(a.glance(e.Heading), 2*width-10), c.list.subject.query), width)
	}
	return append(rows, hang(mark+" ", a.muted, dotted(state, longDay(e.Day), speakerWords(e.Speaker)), width)...)
}

// outlook says why to keep an entry and what that would do. It keeps its height
// while the insight is on its way, so that the log below does not jump.
func (c *logCard) outlook(row logRow, width int) []string {
	a := c.app
	e := row.entry
	var rows []string
	if reasons := c.list.reasons[e.ID]; len(reasons) > 0 {
		rows = append(rows, hang(a.second.on("✦ "), a.second, sentence(strings.Join(reasons, "; ")), width)...)
	}
	switch {
	case e.InMemory():
		return append(rows, a.hints([]hint{{a.keys.key(actOpen), "shows it in Memory"}}, width))
	case !c.progress.isPromotable(e) || !a.connected():
		return rows
	case c.of != row:
		return append(rows, "")
	case c.similar != "":
		return append(rows, clip(a.warn.on("≈ ")+a.muted.on("Memory has: ")+a.text.on(a.glance(c.similar)), width))
	}
	return append(rows, clip(a.key.on(a.keys.key(actPromote))+a.muted.on(" keeps it")+a.underSection(c.section), width))
}

func (a *app) underSection(name string) string {
	if name == "" {
		return ""
	}
	return a.muted.on(" under ") + a.second.on(a.glance(name))
}

func speakerWords(speaker string) string {
	switch speaker {
	case "":
		return ""
	case blocks.SpeakerUser:
		return "you said"
	case blocks.SpeakerAssistant:
		return "it said"
	}
	return speaker
}
