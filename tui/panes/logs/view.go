package logs

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"familiar/model"
	"familiar/model/words"
	"familiar/tui/excerpts"
	"familiar/tui/keys"
	"familiar/tui/ui"
)

const (
	// A pane with fewer rows than these loses the calendar's box, then the calendar, then the strip at its top.
	boxedCalendarHeight = 30
	calendarHeight      = 16
	stripHeight         = 9

	// progressFrame is how often the gauge is drawn while the logs are being read or indexed.
	progressFrame = 80 * time.Millisecond
)

func (p *pane) View(width, height int) []string {
	var above, below []string
	if height >= stripHeight && (len(p.days) > 0 || p.mode == modeSearch) {
		above = []string{ui.FitBy(p.app.Cells, p.strip(width), width)}
	}
	p.split.Share = 50
	if p.mode == modeSearch {
		above = append(above, ui.FitBy(p.app.Cells, p.queryRow(width), width))
		p.split.Share = 56
	} else if height >= calendarHeight && len(p.days) > 0 {
		below = p.calendar.rows(p.days, p.dayInSight(), width, height >= boxedCalendarHeight)
	}
	height -= len(above) + len(below)
	p.top = len(above)
	p.bottom = len(above) + height
	left := p.listFrame()
	if rows := p.instead(width-ui.BoxInset, height-2); rows != nil {
		left.Focused = true
		return slices.Concat(above, p.app.Box(left, rows, width, height), below)
	}
	listWidth, _ := p.split.Widths(width)
	room := excerpts.RoomIn(listWidth, height)
	if p.shown.subject.mode == modeSuggested {
		room.Height = max(room.Height-1, 1)
	}
	draw := func(row logRow, _ int) []string { return p.rows.draw(row, room) }
	p.split.List.Tall = func(row logRow) int {
		if row.result != nil {
			return len(draw(row, 0)) + room.Gap()
		}
		return len(draw(row, 0))
	}
	return slices.Concat(above, p.split.View(p.app.Look, width, height, left, p.cardFrame(height), draw), below)
}

// strip names the four lists with their keys, and says how far the review has come.
func (p *pane) strip(width int) string {
	a := p.app
	g := &p.progress
	var names strings.Builder
	for mode, name := range [...]string{"Day", "Review", "Suggested", "Search"} {
		key := a.Keys.For(logMode(mode).action())
		if logMode(mode) == p.mode {
			names.WriteString(a.ActiveTab.Render("▸" + key + " " + name + " "))
		} else {
			names.WriteString(" " + a.Key.Render(key) + " " + a.Muted.Render(name) + " ")
		}
		p.modeEnds[mode] = 1 + ui.Width(names.String())
	}
	row := names.String()
	var caption string
	var share float64
	indexed, toIndex := a.Searcher.Progress()
	if p.search.indexing {
		a.RedrawAt(a.Now().Add(progressFrame))
	}
	switch done := g.promoted + g.skipped; {
	case p.search.indexing && toIndex > 0:
		share = float64(indexed) / float64(toIndex)
		caption = fmt.Sprintf("indexing %d%%", int(100*share))
	case p.archive.loading():
		read := int(p.archive.read.Load())
		caption = fmt.Sprintf("reading %s of %s", words.Thousands(read), words.Count(p.archive.total, "log"))
		share = float64(read) / float64(p.archive.total)
		a.RedrawAt(a.Now().Add(progressFrame))
	case !g.counted || p.mode == modeSearch:
		return " " + row
	case g.waiting == 0:
		return ui.Spread(" "+row, a.Good.Render("✓ all reviewed")+" ", width)
	default:
		caption = fmt.Sprintf("%s of %s reviewed", words.Thousands(done), words.Thousands(done+g.waiting))
		share = float64(done) / float64(done+g.waiting)
	}
	room := width - ui.Width(row+caption) - 5
	if room < -1 {
		return " " + row
	}
	return ui.Spread(" "+row, ui.Joined(" ", a.Theme.Gauge(share, min(room, 24), a.Theme.Accent),
		a.Muted.Render(caption))+" ", width)
}

func (p *pane) listFrame() ui.Frame {
	a := p.app
	l := p.shown
	f := ui.Frame{Title: "Logs"}
	switch p.mode {
	case modeDay:
		if l.subject.day != "" {
			f.Title = ui.LongDay(l.subject.day)
			f.Note = words.Count(l.entries, "entry")
		}
		if waiting := p.progress.days[l.subject.day]; waiting > 0 {
			f.Note = words.Thousands(waiting) + " new"
		} else if l.entries > 0 && p.progress.counted && l.subject.day >= p.progress.review.Since {
			f.Note = a.Good.Render("✓ reviewed")
		}
	case modeQueue:
		f.Title = "Review"
		if p.progress.waiting > 0 {
			f.Note = words.Thousands(p.progress.waiting) + " left"
		}
	case modeSuggested:
		f.Title = "Suggested"
		f.Note = "best first"
	case modeSearch:
		f = p.resultsFrame()
	}
	if len(p.picked) > 0 {
		f.Foot = words.Thousands(len(p.picked)) + " selected"
	} else if p.mode == modeDay && p.Query() != "" {
		f.Foot = a.Key.Render(a.Keys.For(keys.Back)) + a.Muted.Render(" back to the results")
	}
	return f
}

// instead is what fills the pane when there is no list to show, or nil.
func (p *pane) instead(width, height int) []string {
	a := p.app
	key := p.app.Keys.For
	empty := func(headline, advice string, keys ...any) []string {
		return a.EmptyState(headline, fmt.Sprintf(advice, keys...), width, height)
	}
	rows := len(p.shown.rows)
	switch {
	case p.caughtUp():
		return p.summary(width, height)
	case p.mode == modeSearch:
		return p.insteadOfResults(width, height)
	case p.archive.loading() && p.mode != modeDay && (p.shown.subject.mode != p.mode || rows == 0):
		return empty("Reading the logs…", "")
	case !p.listed || p.shown.subject != p.subject() && rows == 0:
		return []string{}
	case rows > 0:
		return nil
	case len(p.days) == 0:
		return empty("No logs yet", "What the familiar writes in `%s/%s.md` appears here, "+
			"for you to choose what it remembers.", model.LogsDir, a.Now().Format(time.DateOnly))
	case p.mode == modeSuggested:
		return empty("Nothing stands out",
			"Decisions, preferences, corrections and lessons are suggested here until you review them. "+
				"`%s` goes through everything new.", key(keys.Queue))
	case p.mode == modeQueue:
		return []string{}
	}
	return empty("This day's log has no entries", "`%s` and `%s` change day.", key(keys.Earlier), key(keys.Later))
}

// summary closes a review.
func (p *pane) summary(width, height int) []string {
	a := p.app
	g := &p.progress
	headline := "Nothing to review"
	advice := "New entries appear here as they are written."
	if g.promoted+g.skipped > 0 {
		headline = "All caught up"
		advice = fmt.Sprintf("`%s` promoted and `%s` skipped in this sitting.", words.Thousands(g.promoted),
			words.Thousands(g.skipped))
	}
	if m := p.memory; m != nil && m.Content != nil && m.Budget.Limit > 0 {
		advice += fmt.Sprintf("\n%s takes `%d%%` of what the agent loads.", a.SafeLine(m.Path), m.Budget.Percent())
	}
	if p.archive.logSet != nil && len(p.archive.problems) > 0 {
		advice += "\n" + words.Count(len(p.archive.problems), "log") + " to look at: " +
			a.SafeLine(p.archive.problems[0].File)
	}
	advice += fmt.Sprintf("\n\n`%s` suggests more from older days.\n`%s` shows the memory.",
		a.Keys.For(keys.Suggest), a.Keys.For(keys.InMemory.Action()))
	return a.EmptyState(headline, advice, width, height)
}

// dayInSight is the day that the calendar marks. In a list of many days it is the selected entry's.
func (p *pane) dayInSight() int {
	row, ok := p.split.List.Selected()
	if ok && p.mode != modeDay && row.entry != nil && !row.entry.InMemory() {
		return dayIndex(p.days, row.entry.Day)
	}
	return p.dayIndex()
}

func (p *pane) cardFrame(height int) ui.Frame {
	if row, ok := p.split.List.Selected(); ok {
		return p.card.show(row, height)
	}
	p.card.clear()
	return ui.Frame{}
}
