package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"familiar/memory"
	"familiar/memory/recall"
	"familiar/model"
)

const (
	// A pane with fewer rows than these loses the calendar's box, then the calendar, then the strip at its top.
	boxedCalendarHeight, calendarHeight, stripHeight = 30, 16, 9
	progressFrame                                    = 80 * time.Millisecond
)

func (p *logsPane) view(width, height int) []string {
	var above, below []string
	if height >= stripHeight && len(p.days) > 0 {
		above = []string{fitBy(p.app.cells, p.strip(width), width)}
	}
	if height >= calendarHeight && len(p.days) > 0 {
		below = p.calendarRows(width, height >= boxedCalendarHeight)
	}
	height -= len(above) + len(below)
	p.top = len(above)
	p.bottom = len(above) + height
	left := p.listFrame()
	if rows := p.instead(width-boxInset, height-2); rows != nil {
		left.focused = true
		return slices.Concat(above, p.app.box(left, rows, width, height), below)
	}
	listWidth, _ := p.split.widths(width)
	room := roomIn(listWidth, height)
	if mode := p.shown.subject.mode; mode == modeSearch || mode == modeSuggested {
		room.height = max(room.height-1, 1)
	}
	draw := func(row logRow, _ int) []string { return p.drawRow(row, room) }
	p.split.list.tall = func(row logRow) int { return len(draw(row, 0)) }
	return slices.Concat(above, p.split.view(p.app, width, height, left, p.showCard(height), draw), below)
}

// strip names the four lists with their keys, and says how far the review has come.
func (p *logsPane) strip(width int) string {
	a := p.app
	g := &p.progress
	var names strings.Builder
	for mode, name := range [...]string{"Day", "Review", "Suggested", "Search"} {
		key := a.keys.key(logMode(mode).action())
		if logMode(mode) == p.mode {
			names.WriteString(a.activeTab.on("▸" + key + " " + name + " "))
		} else {
			names.WriteString(" " + a.key.on(key) + " " + a.muted.on(name) + " ")
		}
		p.modeEnds[mode] = 1 + cellsOf(names.String())
	}
	row := names.String()
	var words string
	var share float64
	switch done := g.promoted + g.skipped; {
	case p.archive.loading():
		read := int(p.archive.read.Load())
		words = fmt.Sprintf("reading %s of %s", thousands(read), count(p.archive.total, "log"))
		share = float64(read) / float64(p.archive.total)
		a.redrawAt(a.now().Add(progressFrame))
	case !g.counted:
		return " " + row
	case g.waiting == 0:
		return spread(" "+row, a.good.on("✓ all reviewed")+" ", width)
	default:
		words = fmt.Sprintf("%s of %s reviewed", thousands(done), thousands(done+g.waiting))
		share = float64(done) / float64(done+g.waiting)
	}
	room := width - cellsOf(row+words) - 5
	if room < -1 {
		return " " + row
	}
	return spread(" "+row, joined(" ", a.theme.Gauge(share, min(room, 24), a.theme.Accent), a.muted.on(words))+" ", width)
}

func (p *logsPane) listFrame() frame {
	a := p.app
	l := p.shown
	f := frame{title: "Logs"}
	switch p.mode {
	case modeDay:
		if l.subject.day != "" {
			f.title = longDay(l.subject.day)
			f.note = entryCount(l.entries)
		}
		if waiting := p.progress.days[l.subject.day]; waiting > 0 {
			f.note = thousands(waiting) + " new"
		} else if l.entries > 0 && p.progress.counted && l.subject.day >= p.progress.review.Since {
			f.note = a.good.on("✓ reviewed")
		}
	case modeQueue:
		if f.title = "Review"; p.progress.waiting > 0 {
			f.note = thousands(p.progress.waiting) + " left"
		}
	case modeSuggested:
		f.title = "Suggested"
		f.note = "best first"
	case modeSearch:
		if f.title = p.caption(a, "Search"); l.subject.query != "" {
			f.note = thousands(l.entries) + " found"
		}
	}
	if len(p.picked) > 0 {
		f.foot = thousands(len(p.picked)) + " selected"
	}
	return f
}

// instead is what fills the pane when there is no list to show, or nil.
func (p *logsPane) instead(width, height int) []string {
	a := p.app
	key := p.app.keys.key
	calm := func(headline, advice string, keys ...any) []string {
		return a.calm(headline, fmt.Sprintf(advice, keys...), width, height)
	}
	rows := len(p.shown.rows)
	switch {
	case p.caughtUp():
		return p.summary(width, height)
	case p.mode == modeSearch && p.query() == "":
		return calm("Search every log and the memory", "Type words in any letter case or script, or a \"phrase in quotes\". Whatever is found can be promoted.")
	case p.archive.loading() && p.mode != modeDay && (p.shown.subject.mode != p.mode || rows == 0):
		return calm("Reading the logs…", "")
	case !p.listed || p.shown.subject != p.subject() && rows == 0:
		return []string{}
	case rows > 0:
		return nil
	case p.mode == modeSearch:
		return calm("Nothing found", "No entry has all of these words. Machine blocks are not searched.")
	case len(p.days) == 0:
		return calm("No logs yet", "What the familiar writes in `%s/%s.md` appears here, for you to choose what it remembers.", model.LogsDir, a.now().Format(time.DateOnly))
	case p.mode == modeSuggested:
		return calm("Nothing stands out", "Decisions, preferences, corrections and lessons are suggested here until you review them. `%s` goes through everything new.", key(actQueue))
	case p.mode == modeQueue:
		return []string{}
	}
	return calm("This day's log has no entries", "`%s` and `%s` change day.", key(actEarlier), key(actLater))
}

// summary closes a review.
func (p *logsPane) summary(width, height int) []string {
	a := p.app
	g := &p.progress
	headline := "Nothing to review"
	advice := "New entries appear here as they are written."
	if g.promoted+g.skipped > 0 {
		headline = "All caught up"
		advice = fmt.Sprintf("`%s` promoted and `%s` skipped in this sitting.", thousands(g.promoted), thousands(g.skipped))
	}
	if m := p.memory; m != nil && m.content != nil {
		advice += fmt.Sprintf("\n%s takes `%d%%` of what the agent loads.", a.safeLine(m.path), m.budget.Percent())
	}
	if p.archive.shelf != nil && len(p.archive.problems) > 0 {
		advice += "\n" + count(len(p.archive.problems), "log") + " to look at: " + a.safeLine(p.archive.problems[0].File)
	}
	advice += fmt.Sprintf("\n\n`%s` suggests more from older days.\n`%s` shows the memory.", a.keys.key(actSuggest), a.keys.key(actMemory))
	return a.calm(headline, advice, width, height)
}

func (p *logsPane) drawRow(row logRow, room listRoom) []string {
	a := p.app
	e := row.entry
	switch {
	case row.isHeading():
		return room.heading(p.drawAside(row, room.width+gutter), row == p.split.list.items[0] || row.aside.snug)
	case e == nil:
		return []string{p.drawAside(row, room.width)}
	}
	mark, _ := p.standing(e)
	text := a.text
	tail := ""
	switch {
	case p.picked[e.ID] != nil:
		mark = a.key.on("◆")
		text = a.accent
	case !p.isNew(e):
		text = a.muted
	}
	if e.Kind == memory.KindTurn {
		mark += " " + a.info.on(fit(strings.TrimSuffix(speakerWords(e.Speaker), " said"), len("you")))
	}
	if p.shown.subject.mode == modeSearch {
		tail = a.muted.on(a.shortDay(e.Day))
	}
	rows := p.glances.of(a, listEntry{e.ID, mark, tail, text}, p.shown.subject.query, room, func() string {
		shown := a.entryText(e.Heading, firstBytes(e.Text, excerptBytes))
		if query := p.shown.subject.query; query != "" && e.Heading != "" && len(recall.Highlights(shown, query)) == 0 {
			return e.Heading + ": " + shown // it was found by its heading
		}
		return shown
	})
	if reasons, ok := p.shown.reasons[e.ID]; ok {
		rows = append(rows, spread("  "+a.second.on(strings.Join(reasons, "; ")), a.muted.on(a.shortDay(e.Day)), room.width))
	}
	return rows
}

func (p *logsPane) drawAside(row logRow, width int) string {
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
		return spread(a.faint.on("▸ ")+a.muted.on(label), a.faint.on(count(aside.last-aside.line+1, "line")), width)
	}
	mark := a.info.on("▸")
	turns := a.muted.on(count(len(aside.turns), "turn"))
	if aside.open {
		mark = a.info.on("▾")
	} else if slices.ContainsFunc(aside.turns, func(e memory.Entry) bool { return p.isQueued(&e) }) {
		turns = a.accent.on("• ") + turns
	}
	return spread(mark+" "+a.info.on("Conversation")+" "+a.muted.on(strings.Trim(strings.TrimSuffix(label[min(len(label), len(time.DateOnly)):], ".md"), "-_")), turns, width)
}
