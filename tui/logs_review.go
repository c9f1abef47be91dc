package tui

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/memory"
	"familiar/model"
	"familiar/ward/wire"
)

// progress is how far the review has come. Its maps never change, so commands may read them.
type progress struct {
	// review is nil until the enforcer has answered.
	review *model.Review
	// earlier holds the marks that were made before this run and still stand.
	earlier model.Review
	reviewCounts
	counted bool

	fetching, counting slot
}

type reviewCounts struct {
	days    map[string]int
	waiting int
	// promoted and skipped count this run's decisions.
	promoted, skipped int
}

func (p *logsPane) markOf(e *memory.Entry) model.Mark {
	if p.progress.review == nil {
		return model.MarkNew
	}
	return p.progress.review.Mark(e.ID)
}

func (p *logsPane) isQueued(e *memory.Entry) bool {
	return p.progress.review != nil && !e.InMemory() && p.progress.review.Queued(e.ID, e.Day)
}

// caughtUp reports whether the closing summary stands in for the queue.
func (p *logsPane) caughtUp() bool {
	return p.mode == modeQueue && p.progress.counted && p.progress.waiting == 0
}

func (p *logsPane) fetchReview() tea.Cmd {
	type marks struct{ now, earlier model.Review }
	g := &p.progress
	ask := asking(p.app, wire.Review, wire.None{})
	earlier := g.earlier
	first := g.review == nil
	return reload(p.app, &g.fetching, func(ctx context.Context) (marks, error) {
		now, err := ask(ctx)
		if first {
			return marks{now, now}, err
		}
		standing := maps.Clone(earlier.Marks)
		maps.DeleteFunc(standing, func(id string, mark model.Mark) bool { return now.Mark(id) != mark })
		return marks{now, model.Review{Since: now.Since, Marks: standing}}, err
	}, func(m marks, err error) tea.Cmd {
		if err != nil {
			return nil // the link reports it, and asks again when it is back
		}
		reopened := len(m.earlier.Marks) != len(g.earlier.Marks) || m.earlier.Since != g.earlier.Since
		g.review = &m.now
		g.earlier = m.earlier
		cmds := []tea.Cmd{p.tally(), p.syncArchive()}
		if reopened && p.mode != modeDay {
			cmds = append(cmds, p.arrange())
		}
		return tea.Batch(cmds...)
	})
}

// tally counts in the background, so that no frame walks the entries.
func (p *logsPane) tally() tea.Cmd {
	g := &p.progress
	if g.review == nil || p.archive.shelf == nil {
		return nil
	}
	index := p.archive.index
	review := *g.review
	earlier := g.earlier
	return reload(p.app, &g.counting, func(context.Context) (reviewCounts, error) {
		counts := reviewCounts{days: index.Queued(review)}
		for _, queued := range counts.days {
			counts.waiting += queued
		}
		for id, mark := range review.Marks {
			switch {
			case mark == earlier.Mark(id):
			case mark == model.MarkPromoted:
				counts.promoted++
			case mark == model.MarkSkipped:
				counts.skipped++
			}
		}
		return counts, nil
	}, func(counts reviewCounts, _ error) tea.Cmd {
		resumed := p.caughtUp() && counts.waiting > 0
		g.reviewCounts = counts
		g.counted = true
		if resumed {
			p.advance(p.split.list.cursor, nil)
		}
		return p.describe()
	})
}

func (p *logsPane) isNew(e *memory.Entry) bool     { return p.markOf(e) == model.MarkNew }
func (p *logsPane) isSkipped(e *memory.Entry) bool { return p.markOf(e) == model.MarkSkipped }

// isPromotable is also true of an entry whose promotion has since been retired or lost.
func (p *logsPane) isPromotable(e *memory.Entry) bool { return !p.kept[e.ID] }

// candidates are the selected entries, or else those under the cursor.
func (p *logsPane) candidates() iter.Seq[*memory.Entry] {
	if len(p.picked) > 0 {
		return maps.Values(p.picked)
	}
	row, _ := p.selected()
	return slices.Values(row.entries())
}

// chosen returns the candidates that fit, in the order in which they were written.
func (p *logsPane) chosen(fits func(*memory.Entry) bool) []*memory.Entry {
	entries := slices.SortedFunc(p.candidates(), func(a, b *memory.Entry) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return slices.DeleteFunc(entries, func(e *memory.Entry) bool { return !fits(e) })
}

// offers reports whether chosen may return anything. The footer asks for each frame, so it gives up on a huge selection.
func (p *logsPane) offers(fits func(*memory.Entry) bool) bool {
	patience := 1000
	for e := range p.candidates() {
		if patience--; patience == 0 || fits(e) {
			return true
		}
	}
	return false
}

func (p *logsPane) cannotReview(act action, row logRow) string {
	onPicked := len(p.picked) > 0 && (act == actPromote || act == actSkip || act == actUnskip)
	switch {
	case onPicked:
	case p.caughtUp():
		return "Nothing is left to review"
	case p.shown.subject != p.subject():
		return "The list is still being read"
	case row.entry != nil && row.entry.InMemory():
		return "That is in " + row.entry.File + " already"
	case row.entry == nil && !row.isTranscript():
		return "Move to a log entry first"
	case row.isTranscript() && act == actPromote:
		return "Unfold the conversation with " + p.app.keys.key(actFold) + " and choose a turn"
	case p.shown.partial && (row.isTranscript() || act == actSkipSection || act == actSkipDay || act == actWiden):
		return "The rest of this log is still being read"
	}
	switch {
	case act == actPromote && !p.offers(p.isPromotable):
		return "Promoted already; reword it in Memory"
	case act == actPromote && p.memory == nil:
		return "The memory file is still being read"
	case act == actSkip && !p.offers(p.isNew):
		return "Reviewed already"
	case act == actUnskip && !p.offers(p.isSkipped):
		return "Only a skipped entry can be made new again"
	}
	return ""
}

// pick selects entries for one decision, or deselects them if all were selected.
func (p *logsPane) pick(entries []*memory.Entry) {
	all := !slices.ContainsFunc(entries, func(e *memory.Entry) bool { return p.picked[e.ID] == nil })
	for _, e := range entries {
		if p.picked[e.ID] = e; all {
			delete(p.picked, e.ID)
		}
	}
}

func (p *logsPane) selection() (restore func()) {
	picked := maps.Clone(p.picked)
	return func() { p.picked = picked }
}

// sectionOf returns all of a row's section, also the entries that this list does not show.
func (p *logsPane) sectionOf(row logRow) []*memory.Entry {
	if row.entry == nil || p.shown.logs[row.entry.File] == nil {
		return row.entries()
	}
	var section []*memory.Entry
	for _, e := range p.shown.logs[row.entry.File].Section(*row.entry) {
		section = append(section, &e)
	}
	return section
}

func (p *logsPane) skip(act action) tea.Cmd {
	if act == actSkip {
		return p.mark(p.chosen(p.isNew), model.MarkSkipped)
	}
	l := &p.split.list
	here := l.items[l.cursor].entries()
	var rest []*memory.Entry
	for i, row := range l.items[l.cursor:] {
		if len(here) == 0 || i > 0 && row.isTranscript() && row.aside.open {
			continue
		}
		for _, e := range row.entries() {
			inSection := e.File == here[0].File && (e.SectionLine == here[0].SectionLine || l.items[l.cursor].isTranscript())
			if p.isNew(e) && (inSection || act == actSkipDay && e.Day == here[0].Day) {
				rest = append(rest, e)
			}
		}
	}
	return p.mark(rest, model.MarkSkipped)
}

// mark moves on at once and tells the enforcer meanwhile, so that keys typed ahead land on the next entries.
func (p *logsPane) mark(entries []*memory.Entry, mark model.Mark) tea.Cmd {
	a := p.app
	if len(entries) == 0 {
		a.notice("Nothing there is left to review")
		return nil
	}
	decided := idsOf(entries)
	ids := slices.Collect(maps.Keys(decided))
	was := p.markOf(entries[0])
	set := asking(a, wire.SetMarks, wire.MarkParams{IDs: ids, Mark: mark})
	unset := asking(a, wire.SetMarks, wire.MarkParams{IDs: ids, Mark: was})
	what := "“" + clip(a.glance(entries[0].Masked()), 40) + "”"
	if len(ids) > 1 {
		what = thousands(len(ids)) + " entries"
	}
	message := map[model.Mark]string{model.MarkSkipped: "Skipped " + what, model.MarkNew: "Back in review: " + what}
	a.undoable(message[mark], undoStep{then: p.returnTo(entries[0].ID), again: set, work: func(ctx context.Context) (wire.Receipt, error) {
		_, err := unset(ctx)
		return wire.Receipt{Message: message[was]}, err
	}})
	clear(p.picked)
	if mark == model.MarkSkipped {
		p.advance(p.split.list.cursor, decided)
	}
	a.writing++
	return tea.Batch(p.describe(), load(a, set, func(_ wire.Receipt, err error) tea.Cmd {
		if err != nil {
			a.fail(fmt.Errorf("not marked: %w", err))
		}
		return a.written(true)
	}))
}

func idsOf(entries []*memory.Entry) map[string]bool {
	ids := make(map[string]bool, len(entries))
	for _, e := range entries {
		ids[e.ID] = true
	}
	return ids
}

func (p *logsPane) returnTo(id string) func() tea.Cmd {
	return func() tea.Cmd {
		p.split.list.selectID(id)
		return p.describe()
	}
}

// advance moves to the first row from here on that still needs a decision. The queue goes round to its start.
func (p *logsPane) advance(from int, decided map[string]bool) {
	l := &p.split.list
	open := func(row logRow) bool {
		return (!row.isTranscript() || !row.aside.open) &&
			slices.ContainsFunc(row.entries(), func(e *memory.Entry) bool { return !decided[e.ID] && p.isNew(e) })
	}
	from = min(from, len(l.items))
	if at := slices.IndexFunc(l.items[from:], open); at >= 0 {
		l.moveTo(from + at)
	} else if at := slices.IndexFunc(l.items[:from], open); at >= 0 && p.mode == modeQueue {
		l.moveTo(at)
	}
}

func (p *logsPane) promote() tea.Cmd {
	entries := p.chosen(p.isPromotable)
	if len(entries) == 0 {
		return nil
	}
	return p.app.openPromotion(entries, p.memory, func() tea.Cmd {
		clear(p.picked)
		p.advance(p.split.list.cursor, idsOf(entries))
		return p.describe()
	}, p.returnTo(entries[0].ID))
}
