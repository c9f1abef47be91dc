package logs

import (
	"context"
	"maps"
	"slices"
	"sort"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/logs"
	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/keys"
)

// dayIndex finds a day among days that run newest first; for one that is gone, the next older.
func dayIndex(days []logs.Day, label string) int {
	return min(sort.Search(len(days), func(i int) bool { return days[i].Label <= label }), len(days)-1)
}

// list reads the folders, and then the day on screen if that may have changed.
func (p *pane) list(reread bool) tea.Cmd {
	type found struct {
		days     []logs.Day
		problems []model.Problem
	}
	workspace := p.app.Paths.Workspace
	p.shown.stale = p.shown.stale || reread
	return core.LoadLatest(p.app, &p.listing, func(context.Context) (f found, _ error) {
		f.days, f.problems = logs.List(workspace)
		return f, nil
	}, func(f found, _ error) tea.Cmd {
		p.days = f.days
		p.unlisted = f.problems
		p.listed = true
		if p.app.Front == keys.InLogs {
			p.day = p.dayLabel()
		}
		if p.mode == modeDay && (p.shown.stale || p.shown.subject != p.subject()) {
			return tea.Batch(p.arrange(), p.syncArchive())
		}
		return tea.Batch(p.measureDays(), p.syncArchive())
	})
}

func (p *pane) filesChanged(change core.FilesChanged) tea.Cmd {
	var cmds []tea.Cmd
	if p.mode == modeSearch {
		cmds = append(cmds, p.arrange())
	}
	touched := change.All
	reread := change.All
	if change.All {
		p.archive.stale = true
	}
	for _, path := range change.Paths {
		if label, isLog := logs.DayOf(path); isLog {
			touched = true
			reread = reread || label == p.dayLabel() || label == ""
			p.archive.changed[path] = true
		}
	}
	if touched {
		cmds = append(cmds, p.list(reread))
	}
	return tea.Batch(cmds...)
}

// arrange builds the rows of the current list in the background.
func (p *pane) arrange() tea.Cmd {
	subject := p.subject()
	set := p.archive.logSet
	earlier := p.progress.earlier
	var build func() listing
	switch {
	case p.mode == modeSearch:
		return p.fetch(subject, p.search.ask(subject.query))
	case !p.listed:
		return nil
	case p.mode == modeDay:
		var logs logs.Day
		if len(p.days) > 0 {
			logs = p.days[p.dayIndex()]
		}
		r := dayReader{
			workspace: p.app.Paths.Workspace, flipped: maps.Clone(p.flipped), target: p.target, unlisted: p.unlisted,
			headOnly: subject != p.shown.subject && p.target.File == "" && p.places[subject] == "",
		}
		build = func() listing { return r.read(logs) }
	case set == nil || p.mode == modeSuggested && !p.archive.complete():
		return nil
	case p.mode == modeQueue:
		build = func() listing { return set.queue(earlier) }
	default:
		workspace := p.app.Paths.Workspace
		build = func() listing { return set.suggestions(earlier, set.known(workspace)) }
	}
	p.shown.stale = false
	return tea.Batch(p.measureDays(), p.fetch(subject, func(context.Context) (listing, error) { return build(), nil }))
}

func (p *pane) fetch(subject logSubject, build func(context.Context) (listing, error)) tea.Cmd {
	return core.LoadLatest(p.app, &p.arranging, build, func(l listing, err error) tea.Cmd {
		if err != nil {
			return nil // a later search took its place
		}
		l.subject = subject
		return p.arrived(l)
	})
}

func (p *pane) arrived(l listing) tea.Cmd {
	if l.subject != p.subject() {
		return nil
	}
	rows := &p.split.List
	was := p.shown
	l.stale = was.stale
	p.shown = l
	if l.subject == was.subject && len(rows.Items) > 0 {
		rows.Set(l.rows)
	} else {
		if row, ok := rows.Selected(); ok && was.subject.mode != modeSearch {
			p.places[was.subject] = row.id()
		}
		rows.Items = l.rows
		rows.Top = 0
		rows.MoveTo(max(slices.IndexFunc(l.rows, func(row logRow) bool { return row.entry != nil }), 0))
		if l.subject.mode == modeQueue || l.subject.mode == modeSuggested {
			p.advance(rows.Cursor, nil)
		}
		if place := p.places[l.subject]; place != "" {
			rows.SelectID(place)
		}
		if l.subject.mode == modeSearch {
			delete(p.places, l.subject) // asked again, it starts at the best
		}
	}
	if l.target != (model.Citation{}) && l.target == p.target {
		p.selectSource(p.target)
		p.target = model.Citation{}
	}
	if l.partial {
		return tea.Batch(p.describe(), p.arrange())
	}
	if l.behind {
		return tea.Batch(p.describe(), p.search.index())
	}
	return tea.Batch(p.describe(), p.syncArchive())
}

// selectSource selects an entry by its id or, as a machine's citation has none, by its line.
func (p *pane) selectSource(source model.Citation) {
	rows := &p.split.List
	if source.ID != "" && rows.SelectID(source.ID) {
		return
	}
	at := slices.IndexFunc(rows.Items, func(row logRow) bool {
		return row.entry != nil && row.entry.File == source.File && row.entry.EndLine >= source.Line
	})
	if at >= 0 {
		rows.MoveTo(at)
	}
	if at < 0 || source.ID != "" {
		p.app.Toast.Notice(source.File + " no longer has that entry; Memory keeps what it said")
	}
}

func (p *pane) fetchReview() tea.Cmd {
	return p.progress.fetch(func(reopened bool) tea.Cmd {
		cmds := []tea.Cmd{p.tally(), p.syncArchive()}
		if reopened && p.mode.readsArchive() {
			cmds = append(cmds, p.arrange())
		}
		return tea.Batch(cmds...)
	})
}

// tally counts what waits for review, once both the marks and the logs are here.
func (p *pane) tally() tea.Cmd {
	if p.progress.review == nil || p.archive.logSet == nil {
		return nil
	}
	return p.progress.count(p.archive.index, func(resumed bool) tea.Cmd {
		if resumed && p.mode == modeQueue {
			p.advance(p.split.List.Cursor, nil)
		}
		return p.describe()
	})
}

// syncArchive starts the next piece of loading that is due, unless the first screen still waits.
func (p *pane) syncArchive() tea.Cmd {
	if !p.listed || p.listing.Busy || (p.shown.partial && p.mode == modeDay) {
		return nil
	}
	want := archiveScope{days: p.days, memory: p.memory, parsed: p.shown.logs}
	if !p.archive.wantAll {
		if p.progress.review == nil {
			return nil
		}
		want.since = p.progress.review.Since
	}
	return p.archive.sync(want, func() tea.Cmd {
		cmds := []tea.Cmd{p.tally(), p.syncArchive()}
		if p.mode.readsArchive() {
			cmds = append(cmds, p.arrange())
		}
		return tea.Batch(cmds...)
	})
}

func (p *pane) measureDays() tea.Cmd {
	if len(p.days) == 0 || p.mode == modeSearch {
		return nil
	}
	return p.calendar.measure(p.days, p.dayIndex())
}

// describe starts on the card of the selected row, and on the results below it.
func (p *pane) describe() tea.Cmd {
	p.card.whole = p.card.whole && p.split.Reading
	row, ok := p.split.List.Selected()
	if !ok {
		return nil
	}
	if p.mode == modeSearch && p.search.widen(&p.shown, p.split.List.Cursor) {
		return tea.Batch(p.card.prepare(row), p.arrange())
	}
	return p.card.prepare(row)
}
