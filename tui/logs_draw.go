package tui

import (
	"slices"
	"strings"
	"time"

	"familiar/memory"
	"familiar/memory/recall"
	"familiar/model/words"
)

// rowPainter draws the rows of the list.
type rowPainter struct {
	app      *app
	progress *progress
	list     *listing
	picked   pickedEntries
	glances  glances
}

func (p *rowPainter) draw(row logRow, room listRoom) []string {
	a := p.app
	e := row.entry
	switch {
	case row.isHeading():
		return room.heading(p.drawAside(row, room.width+gutter), row == p.list.rows[0] || row.aside.snug)
	case e == nil:
		return []string{p.drawAside(row, room.width)}
	}
	mark, _ := p.progress.standing(e)
	text := a.text
	tail := ""
	switch {
	case p.picked[e.ID] != nil:
		mark = a.key.on("◆")
		text = a.accent
	case !p.progress.isNew(e):
		text = a.muted
	}
	if e.Kind == memory.KindTurn {
		mark += " " + a.info.on(fit(strings.TrimSuffix(speakerWords(e.Speaker), " said"), len("you")))
	}
	if p.list.subject.mode == modeSearch {
		tail = a.muted.on(a.shortDay(e.Day))
	}
	rows := p.glances.of(a.look, listEntry{e.ID, mark, tail, text}, p.list.subject.query, room, func() string {
		shown := a.entryText(e.Heading, firstBytes(e.Text, excerptBytes))
		if query := p.list.subject.query; query != "" && e.Heading != "" && len(recall.Highlights(shown, query)) == 0 {
			return e.Heading + ": " + shown // it was found by its heading
		}
		return shown
	})
	if reasons, ok := p.list.reasons[e.ID]; ok {
		rows = append(rows, spread("  "+a.second.on(strings.Join(reasons, "; ")), a.muted.on(a.shortDay(e.Day)), room.width))
	}
	return rows
}

func (p *rowPainter) drawAside(row logRow, width int) string {
	a := p.app
	aside := row.aside
	label := a.glance(aside.label)
	switch aside.kind {
	case asideDay:
		return a.heading(label, width)
	case asideHeading:
		return a.section.on(clipPath(label, width))
	case asideProblem:
		return spread(a.bad.on("✗ "+label), a.bad.on("needs a look"), width)
	case asideFold:
		return spread(a.faint.on("▸ ")+a.muted.on(label), a.faint.on(words.Count(aside.last-aside.line+1, "line")), width)
	}
	mark := a.info.on("▸")
	turns := a.muted.on(words.Count(len(aside.turns), "turn"))
	if aside.open {
		mark = a.info.on("▾")
	} else if slices.ContainsFunc(aside.turns, func(e memory.Entry) bool { return p.progress.isQueued(&e) }) {
		turns = a.accent.on("• ") + turns
	}
	return spread(mark+" "+a.info.on("Conversation")+" "+a.muted.on(strings.Trim(strings.TrimSuffix(label[min(len(label), len(time.DateOnly)):], ".md"), "-_")), turns, width)
}
