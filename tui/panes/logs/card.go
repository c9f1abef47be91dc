package logs

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/memory/notes"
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
	// retold is where the row is in a document that was made for it, since its file is no Markdown.
	retold *lineRange
	// section is where the entry would go, and similar a note that says much the same.
	section, similar string
}

type lineRange struct{ first, last int }

type cardKey struct {
	row             logRow
	at              lineRange
	document        *markdown.Document
	query           excerpts.Query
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
	layout := c.app.Memory.Layout
	workspace := c.app.Paths.Workspace
	return core.LoadLatest(c.app, &c.finding, func(context.Context) (insight, error) {
		if row.result != nil {
			log = fileOf(row.entry, workspace, layout)
		}
		found := insight{of: row, log: log}
		switch {
		case log == nil:
		case path.Ext(file) == ".jsonl":
			found.document, found.retold = retell(log, row)
		case known.log != nil && known.log.Text == log.Text:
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

// fileOf reads the file that a result is from. One that has gone since leaves the result with no context.
func fileOf(e *memory.Entry, workspace string, layout notes.Layout) *memory.Parsed {
	if !e.InMemory() {
		if log, err := logs.Read(workspace, e.File); err == nil {
			return &log
		}
	} else if content, err := notes.Read(workspace, e.File); err == nil {
		return new(layout.Parse(e.File, content))
	}
	return nil
}

// retell writes out the entries of the row's line of JSON as Markdown, and says where the row is among them.
func retell(log *logs.Log, row logRow) (*markdown.Document, *lineRange) {
	if row.entry == nil {
		return markdown.New(row.aside.text), &lineRange{}
	}
	var text strings.Builder
	at := &lineRange{}
	line := 1
	for _, e := range log.Entries {
		if e.Line != row.entry.Line {
			continue
		}
		said := strings.TrimSpace(e.Raw)
		last := line + strings.Count(said, "\n")
		if e.ID == row.entry.ID {
			at = &lineRange{line, last}
		}
		text.WriteString(said + "\n\n")
		line = last + 2
	}
	return markdown.New(text.String()), at
}

func (c *logCard) clear() {
	c.shown = cardKey{}
	c.pager.Show("", nil)
}

// show gives the pager a row, and returns the frame for it.
func (c *logCard) show(row logRow, height int) ui.Frame {
	a := c.app
	file, first, last := row.lines()
	key := cardKey{
		row: row, at: lineRange{first, last}, query: c.list.subject.query, edition: a.Edition, height: height,
	}
	if c.log != nil && c.log.File == file && (c.retold == nil || c.of == row) {
		key.document = c.document
		key.whole = c.whole
		if c.retold != nil {
			key.at = *c.retold
		}
	}
	if key != c.shown {
		c.shown = key
		c.pager.Show(fmt.Sprint(row.id(), key.whole), c.page(key, func(from, to int) (string, bool) {
			if from <= key.at.last && to >= key.at.first {
				return c.bar(), false
			}
			return " ", !key.whole && key.at.first > 0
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
			content = append(content, key.document.Marked(a.Look, key.document.PartAt(key.at.first), mark))
		}
		return content
	}
	content := ui.Page{
		ui.Live(func(width int) []string { return slices.Concat(c.head(e, width), c.outlook(key.row, width)) }),
	}
	inPlace := key.document != nil && key.document.StartsPart(key.at.first)
	switch {
	case inPlace:
	case key.query.Text != "":
		c.text = markdown.New(a.EntryText(e.Heading, e.Text))
		content = append(content, ui.Fixed(""), c.highlighted(c.text.Marked(a.Look, 0,
			func(int, int) (string, bool) { return c.bar(), false }), key.query))
	case len(e.Text) <= ui.MaxPiece:
		c.text = markdown.New(a.EntryText(e.Heading, e.Text))
		content = append(content, ui.Fixed(""), c.text.Blocks(a.Look))
	}
	if key.document != nil {
		where := "In the log"
		if e.InMemory() {
			where = "In the file"
		}
		heading := e.SectionLine
		if c.retold != nil {
			heading = 0
		}
		around := key.document.Around(a.Look, heading, key.at.first, excerpts.LeadFor(key.height), mark)
		content = append(content,
			ui.Live(func(width int) []string { return []string{"", a.Heading(where, width)} }),
			c.highlighted(around, key.query))
	}
	return content
}

// bar is the margin of the selected entry's rows.
func (c *logCard) bar() string { return c.app.Accent.Render("┃") }

// highlighted marks a query's words in the rows that have the bar.
func (c *logCard) highlighted(drawn ui.Blocks, query excerpts.Query) ui.Blocks {
	if query.Text == "" {
		return drawn
	}
	return ui.Blocks{N: drawn.N, Draw: func(i, width int) []string {
		rows := drawn.Draw(i, width)
		for y, row := range rows {
			if text, selected := strings.CutPrefix(row, c.bar()); selected {
				rows[y] = c.bar() + excerpts.Highlighted(c.app.Look, c.app.Text, ansi.Strip(text), query)
			}
		}
		return rows
	}}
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
	if row.result != nil {
		rows = c.relatives(row.result, width)
	}
	if reasons := c.list.reasons[e.ID]; len(reasons) > 0 {
		rows = append(rows, ui.Hang(a.Second.Render("✦ "), a.Second,
			ui.Sentence(strings.Join(reasons, "; ")), width)...)
	}
	switch {
	case e.InMemory() || !c.progress.isPromotable(e) || !a.Connected() || a.Memory.ReadOnly != nil:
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
