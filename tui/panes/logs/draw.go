package logs

import (
	"slices"
	"strings"
	"time"

	"familiar/memory"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/excerpts"
	"familiar/tui/ui"
)

// rowPainter draws the rows of the list.
type rowPainter struct {
	app      *core.App
	progress *progress
	list     *listing
	picked   pickedEntries
	excerpts excerpts.Cache
}

func (p *rowPainter) draw(row logRow, room excerpts.Room) []string {
	a := p.app
	e := row.entry
	switch {
	case row.isHeading():
		return room.Heading(p.drawAside(row, room.Width+ui.Gutter), row == p.list.rows[0] || row.aside.snug)
	case e == nil:
		return []string{p.drawAside(row, room.Width)}
	}
	mark, _ := p.progress.markAndState(e)
	text := a.Text
	switch {
	case p.picked[e.ID] != nil:
		mark = a.Key.Render("◆")
		text = a.Accent
	case !p.progress.isNew(e):
		text = a.Muted
	}
	if row.result != nil {
		return p.drawResult(row.result, mark, room)
	}
	if e.Kind == memory.KindTurn {
		mark += " " + a.Info.Render(ui.Fit(strings.TrimSuffix(speakerWords(e.Speaker), " said"), len("you")))
	}
	entry := excerpts.Entry{ID: e.ID, Mark: mark, Style: text}
	rows := p.excerpts.Rows(a.Look, entry, excerpts.Query{}, room, func() string {
		return a.EntryText(e.Heading, ui.FirstBytes(e.Text, excerpts.MaxBytes))
	})
	if reasons, ok := p.list.reasons[e.ID]; ok {
		rows = append(rows, ui.Spread("  "+a.Second.Render(strings.Join(reasons, "; ")),
			a.Muted.Render(a.ShortDay(e.Day)), room.Width))
	}
	return rows
}

func (p *rowPainter) drawAside(row logRow, width int) string {
	a := p.app
	aside := row.aside
	label := a.PlainLine(aside.label)
	switch aside.kind {
	case asideDay:
		return a.Heading(label, width)
	case asideHeading:
		return a.Section.Render(clipPath(label, width))
	case asideProblem:
		return ui.Spread(a.Bad.Render("✗ "+label), a.Bad.Render("needs a look"), width)
	case asideFold:
		return ui.Spread(a.Faint.Render("▸ ")+a.Muted.Render(label),
			a.Faint.Render(words.Count(aside.last-aside.line+1, "line")), width)
	}
	mark := a.Info.Render("▸")
	turns := a.Muted.Render(words.Count(len(aside.turns), "turn"))
	if aside.open {
		mark = a.Info.Render("▾")
	} else if slices.ContainsFunc(aside.turns, func(e memory.Entry) bool { return p.progress.isQueued(&e) }) {
		turns = a.Accent.Render("• ") + turns
	}
	// What follows the date in the file's name tells a day's conversations apart.
	name := strings.Trim(strings.TrimSuffix(label[min(len(label), len(time.DateOnly)):], ".md"), "-_")
	return ui.Spread(mark+" "+a.Info.Render("Conversation")+" "+a.Muted.Render(name), turns, width)
}

// clipPath shortens a path of headings from its start, since the last says most.
func clipPath(headings string, width int) string {
	for rest := headings; ui.Width(headings) > width; headings = "… › " + rest {
		var nested bool
		_, rest, nested = strings.Cut(rest, " › ")
		if !nested {
			break
		}
	}
	return ui.Clip(headings, width)
}
