package tui

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/logs"
	"familiar/model"
	"familiar/model/words"
)

// logMode is which entries the Logs pane lists.
type logMode int

const (
	modeDay logMode = iota
	modeQueue
	modeSuggested
	modeSearch
)

// action is the key that shows the mode's list.
func (m logMode) action() action { return [...]action{actDay, actQueue, actSuggest, actFilter}[m] }

// logSubject says what a list of log rows is of.
type logSubject struct {
	mode       logMode
	day, query string
}

// showSource asks the Logs pane to select the entry that a note came from.
type showSource struct{ source model.Source }

// logsPane is the daily logs: a day, the review queue, suggestions or search results.
type logsPane struct {
	app *app
	filter
	split split[logRow]

	days     []logs.Day
	unlisted []model.Problem
	listed   bool
	// mode and day are what was asked for; shown is what has arrived. No day means the newest.
	mode, beforeSearch logMode
	day                string
	shown              listing
	// target is the entry to select when its list arrives.
	target model.Source
	// places remembers the selection of each list that has been left.
	places map[logSubject]string
	// flipped holds the transcripts that the person has unfolded or folded.
	flipped map[string]bool
	picked  pickedEntries
	// memory is the memory file as the pane last acted on it.
	memory *memoryFile

	archive  archive
	progress progress
	card     logCard
	rows     rowPainter
	calendar calendar
	// top and bottom bound the rows that the boxes had in the last frame.
	top, bottom int
	// modeEnds holds the column at which each name in the strip ends, for clicks.
	modeEnds [modeSearch + 1]int

	listing, arranging slot
}

func newLogsPane(a *app) *logsPane {
	p := &logsPane{
		app: a, filter: newFilter("words in any log"),
		places: map[logSubject]string{}, flipped: map[string]bool{}, picked: pickedEntries{},
	}
	p.archive = archive{app: a, changed: map[string]bool{}}
	p.progress = progress{app: a}
	p.card = logCard{app: a, progress: &p.progress, list: &p.shown, pager: &p.split.detail}
	p.rows = rowPainter{app: a, progress: &p.progress, list: &p.shown, picked: p.picked}
	p.calendar = calendar{app: a, progress: &p.progress}
	p.split.share = 50
	p.split.list.id = logRow.id
	p.split.list.inert = logRow.isHeading
	return p
}

func (p *logsPane) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case started:
		return p.list(true)
	case entered:
		p.day = p.dayLabel() // from now on a new day does not take the screen
	case filesChanged:
		return p.filesChanged(msg)
	case memoryChanged:
		return p.fetchReview()
	case memoryRead:
		if p.memory != p.app.memory.file {
			p.memory = p.app.memory.file
			return tea.Batch(p.syncArchive(), p.describe())
		}
	case showSource:
		return p.showDay(msg.source.Day, msg.source)
	}
	return nil
}

func (p *logsPane) dayLabel() string {
	if len(p.days) == 0 {
		return ""
	}
	return p.days[p.dayIndex()].Label
}

func (p *logsPane) dayIndex() int {
	if p.day == "" {
		return 0
	}
	return dayIndex(p.days, p.day)
}

func (p *logsPane) subject() logSubject {
	switch p.mode {
	case modeDay:
		return logSubject{day: p.dayLabel()}
	case modeSearch:
		return logSubject{mode: modeSearch, query: p.query()}
	}
	return logSubject{mode: p.mode}
}

// selected is the row under the cursor, unless the list on screen is about to be replaced.
func (p *logsPane) selected() (logRow, bool) {
	if p.shown.subject != p.subject() || p.caughtUp() {
		return logRow{}, false
	}
	return p.split.list.selected()
}

func (p *logsPane) act(act action) tea.Cmd {
	row, _ := p.selected()
	switch {
	case act == actPromote:
		return p.promote(row)
	case act == actSkip || act == actSkipSection || act == actSkipDay:
		return p.skip(row, act)
	case act == actUnskip:
		return p.mark(p.picked.chosen(row, p.progress.isSkipped), model.MarkNew)
	case act == actSelect:
		p.picked.toggle(row.entries())
		p.split.list.move(1)
	case act == actWiden:
		p.picked.toggle(p.sectionOf(row))
	case act == actEarlier || act == actLater:
		return p.stepDay(act == actEarlier)
	case act == actQueue:
		return p.toggle(modeQueue)
	case act == actSuggest:
		return p.toggle(modeSuggested)
	case act == actFilter:
		p.active = true
		p.split.reading = false
		return p.switchTo(modeSearch)
	case row.entry != nil && row.entry.InMemory() && (act == actDay || act == actOpen):
		return goTo(inMemory, showNote{row.entry.ID})
	case act == actDay && row.entry != nil:
		return p.showDay(row.entry.Day, row.entry.Source())
	case act == actDay:
		return p.switchTo(modeDay)
	case row.isTranscript() && (act == actFold || act == actOpen):
		p.flipped[row.aside.file] = !p.flipped[row.aside.file]
		return p.arrange()
	case act == actWholeFile:
		p.split.reading = true
		p.card.whole = !p.card.whole
	case act == actCopy && row.entry != nil:
		return p.app.copyText("the entry", p.app.entryText(row.entry.Heading, row.entry.Text))
	case act == actCopy:
		return p.app.copyText("the text", row.aside.text)
	case act == actFold:
		p.split.act(actOpen)
	default:
		if moved := p.split.act(act); !moved && act == actBack {
			return p.back()
		}
	}
	return p.describe()
}

// back drops the selection or, with none, leaves the list for the one before it.
func (p *logsPane) back() tea.Cmd {
	switch {
	case len(p.picked) > 0:
		clear(p.picked)
		return p.describe()
	case p.mode == modeSearch:
		return p.switchTo(p.beforeSearch)
	}
	return p.switchTo(modeDay)
}

func (p *logsPane) typed(msg tea.Msg) tea.Cmd {
	changed := p.take(msg, p.split.list.act)
	switch {
	case !p.active && p.query() == "":
		return p.switchTo(p.beforeSearch)
	case changed:
		return p.arrange()
	}
	return p.describe()
}

func (p *logsPane) toggle(mode logMode) tea.Cmd {
	if p.mode == mode {
		mode = modeDay
	}
	return p.switchTo(mode)
}

func (p *logsPane) switchTo(mode logMode) tea.Cmd {
	if mode != modeSearch {
		p.clear()
	} else if p.mode != modeSearch {
		p.beforeSearch = p.mode
	}
	p.mode = mode
	p.split.reading = false
	p.archive.wantAll = p.archive.wantAll || mode == modeSearch || mode == modeSuggested
	return tea.Batch(p.syncArchive(), p.arrange())
}

func (p *logsPane) showDay(label string, target model.Source) tea.Cmd {
	p.day = label
	p.target = target
	return p.switchTo(modeDay)
}

// stepDay goes to the day before or after. The queue and search results already hold many days, so there it moves the cursor.
func (p *logsPane) stepDay(earlier bool) tea.Cmd {
	step := -1
	if earlier {
		step = 1
	}
	if row, ok := p.selected(); ok && row.entry != nil && (p.mode == modeQueue || p.mode == modeSearch) {
		l := &p.split.list
		other := func(i int, day string) bool { return l.items[i].entry != nil && l.items[i].entry.Day != day }
		at := l.cursor
		for at >= 0 && at < len(l.items) && !other(at, row.entry.Day) {
			at += step
		}
		if at >= 0 && at < len(l.items) {
			for found := l.items[at].entry.Day; !earlier && at > 0 && !other(at-1, found); {
				at--
			}
			l.moveTo(at)
		}
		return p.describe()
	}
	return p.showDay(p.days[min(max(p.dayIndex()+step, 0), len(p.days)-1)].Label, model.Source{})
}

func (p *logsPane) disabled(act action) string {
	row, selected := p.selected()
	switch act {
	case actEarlier, actLater:
		switch {
		case len(p.days) == 0:
			return "There are no logs yet"
		case p.mode == modeDay && act == actEarlier && p.dayIndex() == len(p.days)-1:
			return "This is the oldest day"
		case p.mode == modeDay && act == actLater && p.dayIndex() == 0:
			return "This is the newest day"
		}
	case actQueue, actSuggest:
		if p.progress.review == nil {
			return "The enforcer keeps what has been reviewed, and it is not connected"
		}
	case actCopy, actWholeFile, actOpen, actFold:
		if !selected {
			return "Nothing is selected"
		}
	case actPromote, actSkip, actUnskip, actSkipSection, actSkipDay, actSelect, actWiden:
		return p.cannotReview(act, row)
	}
	return ""
}

// label keeps the footer to what helps with the row under the cursor.
func (p *logsPane) label(act action, usual string) string {
	row, _ := p.selected()
	switch {
	case act == actPromote && len(p.picked) > 1:
		return fmt.Sprintf("merge %d", len(p.picked))
	case act == actSkip && len(p.picked) > 1:
		return fmt.Sprintf("skip %d", len(p.picked))
	case act == actBack && len(p.picked) > 0:
		return "deselect"
	case act == actBack && (p.split.reading || p.mode != modeDay):
		return "back"
	case act == actFold && row.isTranscript():
		return "fold/unfold"
	case act == actDay && row.entry != nil && p.mode != modeDay:
		return "show in place"
	case act == actFilter, act == actOpen && p.split.reading:
		return ""
	case p.mode != modeDay && (act == actEarlier || act == actLater):
		return ""
	}
	return usual
}

func (p *logsPane) point(at pointer) tea.Cmd {
	switch {
	case at.y < p.top:
		mode := slices.IndexFunc(p.modeEnds[:], func(end int) bool { return at.x < end })
		if mode >= 0 && at.wheel == 0 && logMode(mode) != p.mode && p.disabled(logMode(mode).action()) == "" {
			return p.act(logMode(mode).action())
		}
	case at.y < p.bottom:
		at.y -= p.top
		p.split.point(at)
	case at.wheel != 0 && len(p.days) > 0:
		return p.stepDay(at.wheel < 0)
	default:
		if day := p.calendar.dayAt(at.x); day != "" {
			return p.showDay(day, model.Source{})
		}
	}
	return p.describe()
}

func (p *logsPane) badge() (string, bool) {
	if p.progress.waiting == 0 {
		return "", false
	}
	return words.Thousands(p.progress.waiting) + " new", true
}
