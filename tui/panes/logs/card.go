package logs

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
	"familiar/tui/core"
	"familiar/tui/excerpts"
	"familiar/tui/keys"
	"familiar/tui/markdown"
	"familiar/tui/ui"
)

// logCard is the detail of the selected row: the entry, what promoting it would do, and the log around it.
type logCard struct {
	app      *core.App
	progress *progress
	// list is what the pane lists, and pager is where the card shows.
	list  *listing
	pager *ui.Pager

	// whole shows the log from its top instead.
	whole bool

	insight
	asked   insightKey
	finding core.Slot
	// shown is what the pager was last given, and text the entry in it.
	shown cardKey
	text  *markdown.Document
}

type insightKey struct {
	row    logRow
	memory *core.MemoryFile
}

// insight is what takes too long to work out between a key and its frame.
type insight struct {
	of       logRow
	log      *logs.Log
	document *markdown.Document
	// section is where the entry would go, and similar a note that says much the same.
	section, similar string
}

type cardKey struct {
	row             logRow
	document        *markdown.Document
	query           string
	whole           bool
	edition, height int
}

// prepare starts on the insight for a row, unless that has been asked for already.
func (c *logCard) prepare(row logRow) tea.Cmd {
	key := insightKey{row, c.app.Memory.File}
	if key == c.asked {
		return nil
	}
	c.asked = key
	file, _, _ := row.lines()
	known := c.insight
	log := c.list.logs[file]
	kept := c.app.Memory.File
	return core.LoadLatest(c.app, &c.finding, func(context.Context) (insight, error) {
		found := insight{of: row, log: log}
		switch log {
		case nil:
		case known.log:
			found.document = known.document
		default:
			found.document = markdown.New(log.Text)
		}
		if row.entry != nil && !row.entry.InMemory() && kept != nil {
			text := curate.Draft(*row.entry)
			found.section = kept.Parsed.Likeliest(text)
			if like := suggest.Similar(kept.Parsed, text); len(like) > 0 {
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
	c.pager.Show("", nil)
}

// show gives the pager a row, and returns the frame for it.
func (c *logCard) show(row logRow, height int) ui.Frame {
	a := c.app
	file, first, last := row.lines()
	key := cardKey{row: row, query: c.list.subject.query, edition: a.Edition, height: height}
	if c.log != nil && c.log.File == file {
		key.document = c.document
		key.whole = c.whole
	} else if c.app.Memory.File != nil && c.app.Memory.File.Path == file {
		key.document = c.app.Memory.File.Markdown
		key.whole = c.whole
	}
	if key != c.shown {
		c.shown = key
		c.pager.Show(fmt.Sprint(row.id(), key.whole), c.page(key, func(from, to int) (string, bool) {
			if from <= last && to >= first {
				return a.Accent.Render("┃"), false
			}
			return " ", !key.whole && first > 0
		}))
	}
	f := ui.Frame{Title: a.SafeLine(file)}
	if first > 0 && !key.whole {
		f.Title += fmt.Sprintf(":%d", first)
	}
	if key.document != nil {
		f.Foot = key.document.Notice(a.Look)
	} else if c.text != nil {
		f.Foot = c.text.Notice(a.Look)
	}
	return f
}

func (c *logCard) page(key cardKey, mark markdown.Margin) ui.Page {
	a := c.app
	e := key.row.entry
	c.text = nil
	switch {
	case key.whole:
		return ui.Page{key.document.Marked(a.Look, 0, mark)}
	case e == nil && key.row.aside.kind == asideProblem:
		return ui.Page{ui.Live(func(width int) []string {
			rows := ui.Hang(a.Bad.Render("✗ "), a.Text, a.Safe(key.row.aside.text), width)
			return append(append(rows, ""), a.Prose("The other logs are not affected.", width)...)
		})}
	case e == nil:
		about := "Left out of review and search, because it is not something that happened."
		if key.row.isTranscript() {
			about = fmt.Sprintf("A conversation, word for word. `%s` folds or unfolds its turns; "+
				"`%s` skips them all.", a.Keys.For(keys.Fold), a.Keys.For(keys.Skip))
		}
		content := ui.Page{ui.Live(func(width int) []string { return append(a.Prose(about, width), "") })}
		if key.document != nil {
			content = append(content, key.document.Marked(a.Look, key.document.PartAt(key.row.aside.line), mark))
		}
		return content
	}
	content := ui.Page{
		ui.Live(func(width int) []string { return slices.Concat(c.head(e, width), c.outlook(key.row, width)) }),
	}
	inPlace := key.document != nil && key.document.StartsPart(e.Line)
	switch {
	case key.query != "" && !a.Source:
		text := a.Safe(a.EntryText(e.Heading, ui.FirstBytes(e.Text, 2*ui.MaxPiece)))
		text = strings.ReplaceAll(ui.Unbolded(text), "\t", ui.TabStop)
		content = append(content, ui.Fixed(""), ui.Blocks{N: 1, Draw: func(_, width int) []string {
			return ui.WrapStyled(excerpts.Highlighted(a.Look, a.Text, ui.FirstBytes(text, ui.MaxPiece),
				key.query), width)
		}})
	case !inPlace && len(e.Text) <= ui.MaxPiece:
		c.text = markdown.New(a.EntryText(e.Heading, e.Text))
		content = append(content, ui.Fixed(""), c.text.Blocks(a.Look))
	}
	if key.document != nil {
		where := "In the log"
		if e.InMemory() {
			where = "In the file"
		}
		content = append(content,
			ui.Live(func(width int) []string { return []string{"", a.Heading(where, width)} }),
			key.document.Around(a.Look, e.SectionLine, e.Line, excerpts.LeadFor(key.height), mark))
	}
	return content
}

func (c *logCard) head(e *memory.Entry, width int) []string {
	a := c.app
	mark, state := c.progress.markAndState(e)
	var rows []string
	if e.Heading != "" {
		rows = ui.WrapStyled(excerpts.Highlighted(a.Look, a.Section,
			clipPath(a.PlainLine(e.Heading), 2*width-10), c.list.subject.query), width)
	}
	return append(rows, ui.Hang(mark+" ", a.Muted,
		ui.Dotted(state, ui.LongDay(e.Day), speakerWords(e.Speaker)), width)...)
}

// outlook says why to keep an entry and what that would do. It keeps its height
// while the insight is on its way, so that the log below does not jump.
func (c *logCard) outlook(row logRow, width int) []string {
	a := c.app
	e := row.entry
	var rows []string
	if reasons := c.list.reasons[e.ID]; len(reasons) > 0 {
		rows = append(rows, ui.Hang(a.Second.Render("✦ "), a.Second,
			ui.Sentence(strings.Join(reasons, "; ")), width)...)
	}
	switch {
	case e.InMemory():
		return append(rows, a.Hints([]ui.Hint{{Key: a.Keys.For(keys.Open), Does: "shows it in Memory"}}, width))
	case !c.progress.isPromotable(e) || !a.Connected():
		return rows
	case c.of != row:
		return append(rows, "")
	case c.similar != "":
		return append(rows, ui.Clip(a.Warn.Render("≈ ")+a.Muted.Render("Memory has: ")+
			a.Text.Render(a.PlainLine(c.similar)), width))
	}
	return append(rows, ui.Clip(a.Key.Render(a.Keys.For(keys.Promote))+a.Muted.Render(" keeps it")+
		underSection(a, c.section), width))
}

func underSection(a *core.App, name string) string {
	if name == "" {
		return ""
	}
	return a.Muted.Render(" under ") + a.Second.Render(a.PlainLine(name))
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
