package logs

import (
	"context"
	"fmt"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/memory"
	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/promote"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// caughtUp reports whether the closing summary stands in for the queue.
func (p *pane) caughtUp() bool {
	return p.mode == modeQueue && p.progress.counted && p.progress.waiting == 0
}

func (p *pane) cannotReview(act keys.Action, row logRow) string {
	onPicked := len(p.picked) > 0 && (act == keys.Promote || act == keys.Skip || act == keys.Unskip)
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
	case row.isTranscript() && act == keys.Promote:
		return "Unfold the conversation with " + p.app.Keys.For(keys.Fold) + " and choose a turn"
	case p.shown.partial && (row.isTranscript() || act == keys.SkipSection || act == keys.SkipDay || act == keys.Widen):
		return "The rest of this log is still being read"
	}
	switch {
	case act == keys.Promote && !p.picked.offers(row, p.progress.isPromotable):
		return "Promoted already; reword it in Memory"
	case act == keys.Promote && p.memory == nil:
		return "The memory file is still being read"
	case act == keys.Promote && p.app.Memory.ReadOnly != nil:
		return p.app.Memory.WhyReadOnly()
	case act == keys.Skip && !p.picked.offers(row, p.progress.isNew):
		return "Reviewed already"
	case act == keys.Unskip && !p.picked.offers(row, p.progress.isSkipped):
		return "Only a skipped entry can be made new again"
	}
	return ""
}

func (p *pane) Selection() (restore func()) {
	picked := maps.Clone(p.picked)
	return func() {
		clear(p.picked)
		maps.Copy(p.picked, picked)
	}
}

// sectionOf returns all of a row's section, also the entries that this list does not show.
func (p *pane) sectionOf(row logRow) []*memory.Entry {
	if row.entry == nil {
		return row.entries()
	}
	log := p.shown.logs[row.entry.File]
	if row.result != nil && p.card.of == row {
		log = p.card.log
	}
	if log == nil {
		return row.entries()
	}
	var section []*memory.Entry
	for _, e := range log.Section(*row.entry) {
		section = append(section, &e)
	}
	return section
}

func (p *pane) skip(row logRow, act keys.Action) tea.Cmd {
	if act == keys.Skip {
		return p.mark(p.picked.chosen(row, p.progress.isNew), model.MarkSkipped)
	}
	rows := p.split.List.Items[p.split.List.Cursor:]
	here := row.entries()
	if len(here) == 0 {
		return p.mark(nil, model.MarkSkipped)
	}
	belongs := func(e *memory.Entry) bool { return e.Day == here[0].Day }
	switch {
	case act == keys.SkipDay:
	case row.isTranscript():
		rows = rows[:1]
	case p.mode == modeDay || p.mode == modeQueue:
		rows = restOfGroup(rows)
		belongs = func(*memory.Entry) bool { return true }
	default: // a ranked list shows no groups
		belongs = func(e *memory.Entry) bool { return e.File == here[0].File && e.Heading == here[0].Heading }
	}
	var rest []*memory.Entry
	for i, row := range rows {
		if i > 0 && row.isTranscript() && row.aside.open {
			continue
		}
		for _, e := range row.entries() {
			if p.progress.isNew(e) && belongs(e) {
				rest = append(rest, e)
			}
		}
	}
	return p.mark(rest, model.MarkSkipped)
}

// restOfGroup cuts rows before the next heading or conversation.
func restOfGroup(rows []logRow) []logRow {
	if end := slices.IndexFunc(rows, func(r logRow) bool { return r.isHeading() || r.isTranscript() }); end >= 0 {
		return rows[:end]
	}
	return rows
}

// mark moves on at once and tells the enforcer meanwhile, so that keys typed ahead land on the next entries.
func (p *pane) mark(entries []*memory.Entry, mark model.Mark) tea.Cmd {
	a := p.app
	if len(entries) == 0 {
		a.Toast.Notice("Nothing there is left to review")
		return nil
	}
	decided := idsOf(entries)
	ids := slices.Collect(maps.Keys(decided))
	was := p.progress.markOf(entries[0])
	set := core.Request(a, wire.SetMarks, wire.MarkParams{IDs: ids, Mark: mark})
	unset := core.Request(a, wire.SetMarks, wire.MarkParams{IDs: ids, Mark: was})
	what := "“" + ui.Clip(a.PlainLine(entries[0].Masked()), 40) + "”"
	if len(ids) > 1 {
		what = words.Thousands(len(ids)) + " entries"
	}
	message := map[model.Mark]string{model.MarkSkipped: "Skipped " + what, model.MarkNew: "Back in review: " + what}
	step := core.UndoStep{Then: p.returnTo(entries[0].ID), Redo: set}
	step.Work = func(ctx context.Context) (wire.Receipt, error) {
		_, err := unset(ctx)
		return wire.Receipt{Message: message[was]}, err
	}
	write := a.Writes.Assume(message[mark], step, func(err error) {
		a.Toast.Fail(fmt.Errorf("not marked: %w", err))
	})
	clear(p.picked)
	if mark == model.MarkSkipped {
		p.advance(p.split.List.Cursor, decided)
	}
	return tea.Batch(p.describe(), write)
}

func idsOf(entries []*memory.Entry) map[string]bool {
	ids := make(map[string]bool, len(entries))
	for _, e := range entries {
		ids[e.ID] = true
	}
	return ids
}

func (p *pane) returnTo(id string) func() tea.Cmd {
	return func() tea.Cmd {
		p.split.List.SelectID(id)
		return p.describe()
	}
}

// advance moves to the first row from here on that still needs a decision. The queue goes round to its start.
func (p *pane) advance(from int, decided map[string]bool) {
	l := &p.split.List
	open := func(row logRow) bool {
		return (!row.isTranscript() || !row.aside.open) &&
			slices.ContainsFunc(row.entries(), func(e *memory.Entry) bool {
				return !decided[e.ID] && p.progress.isNew(e)
			})
	}
	from = min(from, len(l.Items))
	if at := slices.IndexFunc(l.Items[from:], open); at >= 0 {
		l.MoveTo(from + at)
	} else if at := slices.IndexFunc(l.Items[:from], open); at >= 0 && p.mode == modeQueue {
		l.MoveTo(at)
	}
}

func (p *pane) promote(row logRow) tea.Cmd {
	entries := p.picked.chosen(row, p.progress.isPromotable)
	if len(entries) == 0 {
		return nil
	}
	return promote.Open(p.app, entries, func() tea.Cmd {
		clear(p.picked)
		p.advance(p.split.List.Cursor, idsOf(entries))
		return p.describe()
	}, p.returnTo(entries[0].ID))
}
