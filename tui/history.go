package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

// eventsAtOnce is how many events are fetched for each stretch of the list.
const eventsAtOnce = 100

// historyPane lists the ledger's events, newest first, fetching older ones as the cursor nears them.
type historyPane struct {
	*app
	split[model.Event]
	filter
	kind     eventFilter
	unfolded bool
	// loaded is false until the first answer; more is true while older events may remain.
	loaded, more bool
	record       *record

	eventsSlot, recordSlot slot
}

// eventFilter is a kind or an RFC type of event, and its name for the person.
type eventFilter struct{ value, name string }

func eventFilters() []eventFilter {
	return []eventFilter{
		{"", "Every kind"},
		{string(model.ProposalApproved), "Approved"}, {string(model.ProposalVetoed), "Vetoed"},
		{string(model.ProposalRejected), "Refused by the ward"},
		{string(model.KindProposal), "Proposals"}, {string(model.KindAction), "Actions"}, {string(model.KindDrift), "Drift"},
		{string(model.KindBlocked), "Blocked attempts"}, {string(model.KindHold), "Holds"},
		{string(model.KindPromotion), "Promotions"}, {string(model.KindPrune), "Prunes"},
		{string(model.KindObserved), "The agent's writes to memory"}, {string(model.KindEdit), "Your edits"},
		{string(model.WardUpdated), "Ward changes"}, {string(model.KindRestore), "Restores"},
		{string(model.KindUndo), "Undos"}, {string(model.KindForget), "Erasures"},
	}
}

func newHistoryPane(a *app) *historyPane {
	p := &historyPane{app: a, filter: newFilter("file name")}
	p.list.id = func(e model.Event) string { return e.ID }
	p.list.tall = func(model.Event) int { return 2 }
	return p
}

func (p *historyPane) update(msg tea.Msg) tea.Cmd {
	switch msg.(type) {
	case entered:
		// Coming back starts from the newest event, which is what was just done.
		p.list.set(nil)
		p.loaded = false
		p.reading = false
		return p.fetchEvents("")
	case ledgerChanged:
		return p.fetchEvents("")
	case viewToggled:
		return p.fetchRecord()
	}
	return nil
}

// fetchEvents gets the stretch before an event or, with none, all that is listed and anything newer.
func (p *historyPane) fetchEvents(before string) tea.Cmd {
	if p.front != inHistory || !p.connected() {
		return nil
	}
	params := wire.EventsParams{Before: before, Limit: eventsAtOnce, Kind: p.kind.value, File: p.query()}
	if before == "" {
		params.Limit += p.list.cursor
	}
	return reload(p.app, &p.eventsSlot, asking(p.app, wire.Events, params), func(events []model.Event, err error) tea.Cmd {
		if err != nil {
			p.toast.fail(err)
			return nil
		}
		p.loaded = true
		p.more = len(events) == params.Limit
		if before != "" {
			events = slices.Concat(p.list.items, events)
		}
		p.list.set(events)
		return p.fetchRecord()
	})
}

func (p *historyPane) fetchRecord() tea.Cmd {
	event, ok := p.list.selected()
	if !ok || !p.connected() {
		return nil
	}
	show := asking(p.app, wire.ShowEvent, wire.Ref{ID: event.ID})
	a := p.app
	style := diffStyle{p.veil, p.unfolded}
	return reload(a, &p.recordSlot, func(ctx context.Context) (*record, error) {
		detail, err := show(ctx)
		return newRecord(a, detail, style), err
	}, func(r *record, err error) tea.Cmd {
		if err != nil {
			a.toast.fail(err)
		} else {
			p.record = r
			p.detail.show(r.Event.ID, r.page)
		}
		return nil
	})
}

// current returns the record of the selection, or nil until it has loaded.
func (p *historyPane) current() *record {
	if event, ok := p.list.selected(); ok && p.record != nil && p.record.Event.ID == event.ID {
		return p.record
	}
	return nil
}

func (p *historyPane) moved() tea.Cmd {
	var older tea.Cmd
	if items := p.list.items; p.more && !p.eventsSlot.busy && p.list.cursor > len(items)-eventsAtOnce/4 {
		older = p.fetchEvents(items[len(items)-1].ID)
	}
	if p.current() != nil && !p.recordSlot.busy {
		return older
	}
	return tea.Batch(older, p.fetchRecord())
}

func (p *historyPane) disabled(act action) string {
	r := p.current()
	switch {
	case r == nil && slices.Contains([]action{actUndoEvent, actRestore, actForget, actCopy}, act):
		return "No event is selected"
	case r == nil:
		return (*diff)(nil).lacks(act)
	case act == actUndoEvent && r.UndoneBy != "":
		return r.UndoneBy + " has already reversed this"
	case act == actUndoEvent && !r.Undoable:
		return "This event cannot be reversed"
	case act == actRestore && r.Forgotten:
		return "This event's content has been erased"
	case act == actRestore && len(r.Changes) == 0:
		return "This event changed no file"
	}
	return r.diff.lacks(act)
}

func (p *historyPane) label(act action, usual string) string {
	switch {
	case act == actOpen && p.reading:
		return ""
	case act == actBack && (p.reading || p.filtering()):
		return "back"
	case act == actFilter:
		return "file"
	}
	return usual
}

func (p *historyPane) filtering() bool { return p.query() != "" || p.kind.value != "" }

func (p *historyPane) act(act action) tea.Cmd {
	r := p.current()
	switch act {
	case actUndoEvent:
		return callWrite(p.app, wire.Undo, wire.Ref{ID: r.Event.ID}, func(receipt wire.Receipt, err error) tea.Cmd {
			if err == nil {
				p.writes.dropUndo(r.Event.ID)
			}
			return p.writes.did(receipt, err)
		})
	case actRestore:
		p.chooseVersion(r)
	case actForget:
		return p.offerToForget(r.Event.ID, "Erase the content of "+r.Event.ID+"?",
			"It can no longer be shown, undone or restored. The event and its hashes stay, and no file changes.")
	case actVerify:
		p.toast.notice("Verifying the ledger…")
		return load(p.app, asking(p.app, wire.Verify, wire.None{}), p.verified)
	case actKind:
		p.chooseKind()
	case actFilter:
		p.active = true
		p.reading = false
	case actUnfold:
		p.unfolded = !p.unfolded
		return p.fetchRecord()
	case actCopy:
		return p.copyChanges(r.Event.ID, r.Changes, dotted(r.Event.Summary, r.Event.Label))
	default:
		handled := p.split.act(act) || (r != nil && r.diff.act(p.toast, act, &p.detail, r.diffAt))
		if !handled && act == actBack && p.filtering() {
			p.clear()
			p.kind = eventFilter{}
			return p.fetchEvents("")
		}
		return p.moved()
	}
	return nil
}

func (p *historyPane) verified(v wire.Verification, err error) tea.Cmd {
	switch {
	case err != nil:
		p.toast.fail(err)
	case v.OK:
		p.toast.say("The ledger is sound: " + words.Count(v.Events, "event") + " and their hashes check out")
	default:
		p.toast.fail(fmt.Errorf("the ledger fails at %s: %s", v.BadEvent, v.Problem))
	}
	return nil
}

func (p *historyPane) chooseKind() {
	m := &menu{title: "Show", current: p.kind.name}
	for _, f := range eventFilters() {
		m.options = append(m.options, option{label: f.name, also: f.value, run: func() tea.Cmd {
			p.kind = f
			p.list.set(nil)
			p.loaded = false
			return p.fetchEvents("")
		}})
	}
	p.dialogs.choose(m)
}

func (p *historyPane) chooseVersion(r *record) {
	m := &menu{title: "Restore"}
	for _, change := range r.Changes {
		m.options = append(m.options, p.versionOption(r, change, true), p.versionOption(r, change, false))
	}
	p.dialogs.choose(m)
}

func (p *historyPane) versionOption(r *record, change model.Change, before bool) option {
	altered := cmp.Or(change.Altered, &model.Altered{})
	when := "after"
	content := change.After
	erasure := altered.After
	if before {
		when = "before"
		content = change.Before
		erasure = altered.Before
	}
	params := wire.RestoreParams{Event: r.Event.ID, File: change.Path, Before: before, Partial: erasure.By != ""}
	o := option{
		label: fmt.Sprintf("%s as it was %s %s", p.safeLine(change.Path), when, r.Event.ID),
		run:   func() tea.Cmd { return callWrite(p.app, wire.Restore, params, p.writes.did) },
	}
	switch {
	case erasure.Whole:
		o.aside = "erased"
		o.disabled = sentence(erasure.Of("that version"))
	case params.Partial:
		o.aside = "less erased lines"
	case content == nil:
		o.aside = "deletes it"
	}
	return o
}

func (p *historyPane) typed(msg tea.Msg) tea.Cmd {
	if p.take(msg, p.list.act) {
		return p.fetchEvents("")
	}
	return p.moved()
}

func (p *historyPane) point(at pointer) tea.Cmd {
	p.split.point(at)
	return p.moved()
}

func (p *historyPane) badge() (string, bool) { return "", false }

func (p *historyPane) view(width, height int) []string {
	if rows := p.offline(width, height); rows != nil {
		return rows
	}
	left := frame{title: p.caption(p.look, "Events")}
	if p.kind.value != "" {
		left.note = strings.ToLower(p.kind.name)
	}
	if len(p.list.items) == 0 {
		var rows []string
		if p.loaded {
			rows = p.calm("No event matches", "`"+p.keys.key(actBack)+"` clears the filters.", width-boxInset, height-2)
		}
		return p.box(left, rows, width, height)
	}
	if left.foot = fmt.Sprintf("%d of %d", p.list.cursor+1, len(p.list.items)); p.more {
		left.foot += "+"
	}
	var right frame
	if r := p.record; r != nil {
		right = frame{title: r.Event.ID, note: string(r.Event.Type), foot: r.diff.notice(p.look)}
	}
	return p.split.view(p.look, width, height, left, right, func(e model.Event, width int) []string {
		return p.eventRows(e, width)
	})
}
