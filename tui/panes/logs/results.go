package logs

import (
	"fmt"
	"strings"

	"familiar/memory"
	"familiar/model/words"
	"familiar/tui/excerpts"
	"familiar/tui/keys"
	"familiar/tui/records"
	"familiar/tui/ui"
)

// queryRow is the search field, with the key that changes how it matches.
func (p *pane) queryRow(width int) string {
	a := p.app
	other := "exact"
	if p.search.exact {
		other = "best first"
	}
	hint := a.Hints([]ui.Hint{{Key: a.Keys.For(keys.Exact), Does: other}}, width/3) + " "
	return ui.Spread("  "+p.Line(a.Look, width-ui.Width(hint)-3), hint, width)
}

func (p *pane) resultsFrame() ui.Frame {
	l := &p.shown
	f := ui.Frame{Title: "Best first"}
	if p.search.exact {
		f.Title = "Exact, newest first"
	}
	switch {
	case p.subject() != l.subject && p.search.indexing:
		f.Note = "searching…"
	case l.cutAt > 0:
		f.Note = words.Thousands(l.entries) + "+ found"
	case l.subject.query.Text != "":
		f.Note = words.Thousands(l.entries) + " found"
	}
	return f
}

// insteadOfResults is what fills the pane when the search has none, or nil.
func (p *pane) insteadOfResults(width, height int) []string {
	a := p.app
	toggle := a.Keys.For(keys.Exact)
	switch {
	case p.Query() == "":
		return a.EmptyState("Search the logs, the memory and the topic files",
			"Ask a question or type keywords, in any language.\nWords in \"double quotes\" are a phrase.", width, height)
	case p.shown.subject.mode == modeSearch && len(p.shown.rows) > 0:
		return nil
	case p.shown.subject.query.Text == "":
		return []string{}
	case p.shown.subject.query.Exact:
		return a.EmptyState("Nothing found",
			fmt.Sprintf("No entry has every word as you typed it. `%s` looks for the nearest.", toggle), width, height)
	}
	return a.EmptyState("Nothing found",
		fmt.Sprintf("Try other words, or `%s` to match parts of words.", toggle), width, height)
}

// drawResult puts a row that says where a result is from above its text.
func (p *rowPainter) drawResult(r *result, mark string, room excerpts.Room) []string {
	a := p.app
	query := p.list.subject.query
	var tags []string
	if r.Repeats > 0 {
		tags = append(tags, a.Muted.Render("×"+words.Thousands(r.Repeats+1)))
	}
	if r.Newer != nil {
		tags = append(tags, a.Warn.Render("older"))
	} else if r.isNewer {
		tags = append(tags, a.Good.Render("newer"))
	}
	tail := strings.Join(tags, " ")

	source := a.Info.Render("log " + a.ShortDay(r.Day))
	if r.InMemory() {
		source = a.Second.Render(records.FileName(a, r.File))
	}
	head := mark + " " + source
	about := a.PlainLine(r.Heading)
	if r.Kind == memory.KindTurn {
		about = a.PlainLine(speakerWords(r.Speaker))
	}
	const leastHeading = 6
	if spare := room.Width - ui.Width(head+tail) - ui.Width(memory.HeadingSeparator) - 1; about != "" &&
		spare >= leastHeading {
		head += a.Faint.Render(memory.HeadingSeparator) +
			excerpts.Highlighted(a.Look, a.Muted, clipPath(about, spare), query)
	}
	text := p.excerpts.Rows(a.Look, excerpts.Entry{ID: r.ID, Mark: " ", Style: a.Text}, query, room, func() string {
		return a.EntryText(r.Heading, ui.FirstBytes(r.Text, excerpts.MaxBytes))
	})
	return append([]string{ui.Spread(head, tail, room.Width)}, text...)
}

// relatives says how often a result recurs, and what a later entry says in its place.
func (c *logCard) relatives(r *result, width int) []string {
	a := c.app
	var rows []string
	if r.Repeats > 0 {
		rows = ui.Hang(a.Muted.Render("× "), a.Muted, "Also said "+words.Count(r.Repeats, "other time"), width)
	}
	if newer := r.Newer; newer != nil {
		where := a.ShortDay(newer.Day)
		if newer.InMemory() {
			where = records.FileName(a, newer.File)
		}
		said := ui.Clip(a.PlainLine(a.EntryText(newer.Heading, newer.Text)), 2*width)
		rows = append(rows, ui.Hang(a.Warn.Render("! "), a.Warn, "Newer, "+where+": “"+said+"”", width)...)
	}
	return rows
}
