package logs

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/logs"
	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/excerpts"
	"familiar/tui/keys"
	"familiar/tui/ui"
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
func (m logMode) action() keys.Action {
	return [...]keys.Action{keys.Day, keys.Queue, keys.Suggest, keys.Filter}[m]
}

func (m logMode) readsArchive() bool { return m == modeQueue || m == modeSuggested }

// logSubject says what a list of log rows is of.
type logSubject struct {
	mode  logMode
	day   string
	query excerpts.Query
}

// pane is the daily logs: a day, the review queue, suggestions or search results.
type pane struct {
	app *core.App
	ui.Filter
	split ui.Split[logRow]

	days     []logs.Day
	unlisted []model.Problem
	listed   bool
	// mode and day are what was asked for; shown is what has arrived. No day means the newest.
	mode  logMode
	day   string
	shown listing
	// target is the entry to select when its list arrives.
	target model.Citation
	// places remembers the selection of each list that has been left.
	places map[logSubject]string
	// flipped holds the transcripts that the person has unfolded or folded.
	flipped map[string]bool
	picked  pickedEntries
	// memory is the memory file as the pane last acted on it.
	memory *core.MemoryFile

	archive  archive
	search   search
	progress progress
	card     logCard
	rows     rowPainter
	calendar calendar
	// top and bottom bound the rows that the boxes had in the last frame.
	top, bottom int
	// modeEnds holds the column at which each name in the strip ends, for clicks.
	modeEnds [modeSearch + 1]int

	listing, arranging core.Slot
}

// New returns the Logs pane.
func New(a *core.App) *pane {
	p := &pane{
		app: a, Filter: ui.NewFilter("a question, or keywords"),
		places: map[logSubject]string{}, flipped: map[string]bool{}, picked: pickedEntries{},
	}
	p.archive = archive{app: a, changed: map[string]bool{}}
	p.search = search{app: a}
	p.progress = progress{app: a}
	p.card = logCard{app: a, progress: &p.progress, list: &p.shown, pager: &p.split.Detail}
	p.rows = rowPainter{app: a, progress: &p.progress, list: &p.shown, picked: p.picked}
	p.calendar = calendar{app: a, progress: &p.progress}
	p.split.List.ID = logRow.id
	p.split.List.Inert = logRow.isHeading
	return p
}

func (p *pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case core.Started:
		return p.list(true)
	case core.Entered:
		p.day = p.dayLabel() // from now on a new day does not take the screen
	case core.FilesChanged:
		return p.filesChanged(msg)
	case core.MemoryChanged:
		return p.fetchReview()
	case core.MemoryRead:
		if p.memory != p.app.Memory.File {
			p.memory = p.app.Memory.File
			return tea.Batch(p.syncArchive(), p.describe())
		}
	case core.OpenSearch:
		return p.openSearch(msg.From)
	case core.ShowSource:
		return p.showDay(msg.Source.Day, msg.Source)
	}
	return nil
}

func (p *pane) dayLabel() string {
	if len(p.days) == 0 {
		return ""
	}
	return p.days[p.dayIndex()].Label
}

func (p *pane) dayIndex() int {
	if p.day == "" {
		return 0
	}
	return dayIndex(p.days, p.day)
}

func (p *pane) subject() logSubject {
	switch p.mode {
	case modeDay:
		return logSubject{day: p.dayLabel()}
	case modeSearch:
		return logSubject{mode: modeSearch, query: excerpts.Query{Text: p.Query(), Exact: p.search.exact}}
	}
	return logSubject{mode: p.mode}
}

// selected is the row under the cursor, unless the list on screen is about to be replaced.
func (p *pane) selected() (logRow, bool) {
	if p.shown.subject != p.subject() || p.caughtUp() {
		return logRow{}, false
	}
	return p.split.List.Selected()
}

func (p *pane) Act(act keys.Action) tea.Cmd {
	row, _ := p.selected()
	switch {
	case act == keys.Promote:
		return p.promote(row)
	case act == keys.Skip || act == keys.SkipSection || act == keys.SkipDay:
		return p.skip(row, act)
	case act == keys.Unskip:
		return p.mark(p.picked.chosen(row, p.progress.isSkipped), model.MarkNew)
	case act == keys.Select:
		p.picked.toggle(row.entries())
		p.split.List.Move(1)
	case act == keys.Widen:
		p.picked.toggle(p.sectionOf(row))
	case act == keys.Earlier || act == keys.Later:
		return p.stepDay(act == keys.Earlier)
	case act == keys.Queue:
		return p.toggle(modeQueue)
	case act == keys.Suggest:
		return p.toggle(modeSuggested)
	case act == keys.Filter:
		return p.openSearch(keys.InLogs)
	case act == keys.Exact:
		p.search.exact = !p.search.exact
		return p.arrange()
	case row.entry != nil && (act == keys.Day || act == keys.Open && p.mode == modeSearch):
		return p.visit(row)
	case act == keys.Day:
		return p.switchTo(modeDay)
	case row.isTranscript() && (act == keys.Fold || act == keys.Open):
		p.flipped[row.aside.file] = !p.flipped[row.aside.file]
		return p.arrange()
	case act == keys.WholeFile:
		p.split.Reading = true
		p.card.whole = !p.card.whole
	case act == keys.Copy && row.entry != nil:
		return p.app.CopyText("the entry", p.app.EntryText(row.entry.Heading, row.entry.Text))
	case act == keys.Copy:
		return p.app.CopyText("the text", row.aside.text)
	case act == keys.Fold:
		p.split.Act(keys.Open)
	default:
		if moved := p.split.Act(act); !moved && act == keys.Back {
			return p.back()
		}
	}
	return p.describe()
}

// back drops the selection or, with none, leaves the list for the one before it.
func (p *pane) back() tea.Cmd {
	switch {
	case len(p.picked) > 0:
		clear(p.picked)
		return p.describe()
	case p.mode == modeSearch:
		return p.leaveSearch()
	case p.Query() != "": // a result led here
		return p.switchTo(modeSearch)
	}
	return p.switchTo(modeDay)
}

func (p *pane) Typed(msg tea.Msg) tea.Cmd {
	if key, ok := msg.(tea.KeyPressMsg); ok && key.Text == "" {
		if b, _ := p.app.Keys.Lookup(keys.InLogs, key.String()); b.Action == keys.Exact {
			return p.Act(keys.Exact)
		}
	}
	changed := p.Take(msg, p.split.List.Act)
	switch {
	case !p.Active && p.Query() == "":
		return p.leaveSearch()
	case changed:
		return p.arrange()
	}
	return p.describe()
}

func (p *pane) toggle(mode logMode) tea.Cmd {
	if p.mode == mode {
		mode = modeDay
	}
	return p.switchTo(mode)
}

func (p *pane) switchTo(mode logMode) tea.Cmd {
	if mode != modeSearch {
		p.Clear()
	}
	p.mode = mode
	p.split.Reading = false
	p.archive.wantAll = p.archive.wantAll || mode == modeSuggested
	return tea.Batch(p.syncArchive(), p.arrange())
}

func (p *pane) showDay(label string, target model.Citation) tea.Cmd {
	p.day = label
	p.target = target
	return p.switchTo(modeDay)
}

// stepDay goes to the day before or after. The queue and search results already hold many days, so
// there it moves the cursor.
func (p *pane) stepDay(earlier bool) tea.Cmd {
	step := -1
	if earlier {
		step = 1
	}
	if row, ok := p.selected(); ok && row.entry != nil && (p.mode == modeQueue || p.mode == modeSearch) {
		l := &p.split.List
		other := func(i int, day string) bool { return l.Items[i].entry != nil && l.Items[i].entry.Day != day }
		at := l.Cursor
		for at >= 0 && at < len(l.Items) && !other(at, row.entry.Day) {
			at += step
		}
		if at >= 0 && at < len(l.Items) {
			for found := l.Items[at].entry.Day; !earlier && at > 0 && !other(at-1, found); {
				at--
			}
			l.MoveTo(at)
		}
		return p.describe()
	}
	return p.showDay(p.days[min(max(p.dayIndex()+step, 0), len(p.days)-1)].Label, model.Citation{})
}

func (p *pane) Disabled(act keys.Action) string {
	row, selected := p.selected()
	switch act {
	case keys.Earlier, keys.Later:
		switch {
		case len(p.days) == 0:
			return "There are no logs yet"
		case p.mode == modeDay && act == keys.Earlier && p.dayIndex() == len(p.days)-1:
			return "This is the oldest day"
		case p.mode == modeDay && act == keys.Later && p.dayIndex() == 0:
			return "This is the newest day"
		}
	case keys.Exact:
		if p.mode != modeSearch {
			return "No search is open"
		}
	case keys.Queue, keys.Suggest:
		if p.progress.review == nil {
			return "The enforcer keeps what has been reviewed, and it is not connected"
		}
	case keys.Copy, keys.WholeFile, keys.Open, keys.Fold:
		if !selected {
			return "Nothing is selected"
		}
	case keys.Promote, keys.Skip, keys.Unskip, keys.SkipSection, keys.SkipDay, keys.Select, keys.Widen:
		return p.cannotReview(act, row)
	}
	return ""
}

// Label keeps the footer to what helps with the row under the cursor.
func (p *pane) Label(act keys.Action, usual string) string {
	row, _ := p.selected()
	switch {
	case act == keys.Promote && len(p.picked) > 1:
		return fmt.Sprintf("merge %d", len(p.picked))
	case act == keys.Skip && len(p.picked) > 1:
		return fmt.Sprintf("skip %d", len(p.picked))
	case act == keys.Back && len(p.picked) > 0:
		return "deselect"
	case act == keys.Back && (p.split.Reading || p.mode != modeDay):
		return "back"
	case act == keys.Open && row.result != nil:
		return "go to it"
	case act == keys.Right && row.result != nil && !p.split.Reading:
		return "read"
	case p.mode == modeSearch && slices.Contains([]keys.Action{
		keys.Day, keys.SkipSection, keys.SkipDay, keys.Select, keys.Widen, keys.WholeFile,
	}, act):
		return ""
	case act == keys.Fold && row.isTranscript():
		return "fold/unfold"
	case act == keys.Day && row.entry != nil && p.mode != modeDay:
		return "show in place"
	case act == keys.Filter, act == keys.Search, act == keys.Open && p.split.Reading:
		return ""
	case p.mode != modeDay && (act == keys.Earlier || act == keys.Later):
		return ""
	}
	return usual
}

func (p *pane) Point(at ui.Pointer) tea.Cmd {
	switch {
	case at.Y == p.top-1 && p.mode == modeSearch:
		p.Active = p.Active || at.Wheel == 0
	case at.Y < p.top:
		mode := slices.IndexFunc(p.modeEnds[:], func(end int) bool { return at.X < end })
		if mode >= 0 && at.Wheel == 0 && logMode(mode) != p.mode && p.Disabled(logMode(mode).action()) == "" {
			return p.Act(logMode(mode).action())
		}
	case at.Y < p.bottom:
		at.Y -= p.top
		p.split.Point(at)
	case at.Wheel != 0 && len(p.days) > 0:
		return p.stepDay(at.Wheel < 0)
	default:
		if day := p.calendar.dayAt(at.X); day != "" {
			return p.showDay(day, model.Citation{})
		}
	}
	return p.describe()
}

// Badge is empty, since the digest counts what is worth a look.
func (p *pane) Badge() (string, bool) { return "", false }
