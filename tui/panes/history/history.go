package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/dialog"
	"familiar/tui/diffview"
	"familiar/tui/forget"
	"familiar/tui/keys"
	"familiar/tui/records"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// eventsAtOnce is how many events are fetched for each stretch of the list.
const eventsAtOnce = 100

// pane lists the ledger's events, newest first, fetching older ones as the cursor nears them.
type pane struct {
	*core.App
	ui.Split[model.Event]
	ui.Filter
	kind     eventFilter
	unfolded bool
	// loaded is false until the first answer; more is true while older events may remain.
	loaded, more bool
	record       *record
	// sought is an event, or an item whose last event is to be selected, however far back that lies.
	sought string

	eventsSlot, recordSlot core.Slot
}

// eventFilter is a kind or an RFC type of event, and its name for the person.
type eventFilter struct{ value, name string }

func eventFilters() []eventFilter {
	return []eventFilter{
		{"", "Every kind"},
		{string(model.ProposalApproved), "Approved"}, {string(model.ProposalVetoed), "Vetoed"},
		{string(model.ProposalRejected), "Refused by the ward"},
		{string(model.KindProposal), "Proposals"}, {string(model.KindAction), "Actions"},
		{string(model.KindDrift), "Drift"}, {string(model.KindLoss), "Lost logs"},
		{string(model.KindBlocked), "Blocked attempts"}, {string(model.KindHold), "Holds"},
		{string(model.KindPromotion), "Promotions"}, {string(model.KindPrune), "Prunes"},
		{string(model.KindObserved), "The agent's writes to memory"}, {string(model.KindEdit), "Your edits"},
		{string(model.WardUpdated), "Ward changes"}, {string(model.KindRestore), "Restores"},
		{string(model.KindUndo), "Undos"}, {string(model.KindForget), "Erasures"},
	}
}

// New returns the History pane.
func New(a *core.App) *pane {
	p := &pane{App: a, Filter: ui.NewFilter("file name")}
	p.List.ID = func(e model.Event) string { return e.ID }
	p.List.Tall = func(model.Event) int { return 2 }
	return p
}

func (p *pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case core.ShowItem:
		p.sought = string(msg)
		p.Clear()
		p.kind = eventFilter{}
		return p.fetchEvents("")
	case core.Entered:
		// Coming back starts from the newest event, which is what was just done.
		p.List.Set(nil)
		p.loaded = false
		p.Reading = false
		return p.fetchEvents("")
	case core.LedgerChanged:
		return p.fetchEvents("")
	case core.ViewToggled:
		return p.fetchRecord()
	}
	return nil
}

// fetchEvents gets the stretch before an event or, with none, all that is listed and anything newer.
func (p *pane) fetchEvents(before string) tea.Cmd {
	if p.Front != keys.InHistory || !p.Connected() {
		return nil
	}
	params := wire.EventsParams{Before: before, Limit: eventsAtOnce, Kind: p.kind.value, File: p.Query()}
	if before == "" {
		params.Limit += p.List.Cursor
	}
	ask := core.Request(p.App, wire.Events, params)
	return core.LoadLatest(p.App, &p.eventsSlot, ask, func(events []model.Event, err error) tea.Cmd {
		if err != nil {
			p.Toast.Fail(err)
			return nil
		}
		p.loaded = true
		p.more = len(events) == params.Limit
		if before != "" {
			events = slices.Concat(p.List.Items, events)
		}
		p.List.Set(events)
		if p.sought != "" && !p.eventsSlot.Busy {
			return p.seek()
		}
		return p.fetchRecord()
	})
}

func (p *pane) seek() tea.Cmd {
	events := p.List.Items
	isSought := func(e model.Event) bool { return e.Item == p.sought || e.ID == p.sought }
	switch at := slices.IndexFunc(events, isSought); {
	case at >= 0:
		p.List.MoveTo(at)
	case p.more:
		return p.fetchEvents(events[len(events)-1].ID)
	default:
		p.Toast.Notice("No event is about " + p.sought)
	}
	p.sought = ""
	return p.fetchRecord()
}

func (p *pane) fetchRecord() tea.Cmd {
	event, ok := p.List.Selected()
	if !ok || !p.Connected() {
		return nil
	}
	show := core.Request(p.App, wire.ShowEvent, wire.Ref{ID: event.ID})
	a := p.App
	style := diffview.Options{Masking: p.Masking, Unfolded: p.unfolded}
	return core.LoadLatest(a, &p.recordSlot, func(ctx context.Context) (*record, error) {
		detail, err := show(ctx)
		return newRecord(a, detail, style), err
	}, func(r *record, err error) tea.Cmd {
		if err != nil {
			a.Toast.Fail(err)
		} else {
			p.record = r
			p.Detail.Show(r.Event.ID, r.page)
		}
		return nil
	})
}

// Current returns the record of the selection, or nil until it has loaded.
func (p *pane) Current() *record {
	if event, ok := p.List.Selected(); ok && p.record != nil && p.record.Event.ID == event.ID {
		return p.record
	}
	return nil
}

func (p *pane) moved() tea.Cmd {
	var older tea.Cmd
	if items := p.List.Items; p.more && !p.eventsSlot.Busy && p.List.Cursor > len(items)-eventsAtOnce/4 {
		older = p.fetchEvents(items[len(items)-1].ID)
	}
	if p.Current() != nil && !p.recordSlot.Busy {
		return older
	}
	return tea.Batch(older, p.fetchRecord())
}

func (p *pane) Disabled(act keys.Action) string {
	r := p.Current()
	switch {
	case r == nil && slices.Contains([]keys.Action{keys.UndoEvent, keys.Restore, keys.Forget, keys.Copy}, act):
		return "No event is selected"
	case r == nil:
		return (*diffview.Diff)(nil).Lacks(act)
	case act == keys.UndoEvent && r.UndoneBy != "":
		return r.UndoneBy + " has already reversed this"
	case act == keys.UndoEvent && !r.Undoable:
		return "This event cannot be reversed"
	case act == keys.Restore && r.Forgotten:
		return "This event's content has been erased"
	case act == keys.Restore && len(r.Changes) == 0:
		return "This event changed no file"
	}
	return r.diff.Lacks(act)
}

func (p *pane) Label(act keys.Action, usual string) string {
	switch {
	case act == keys.Open && p.Reading:
		return ""
	case act == keys.Back && (p.Reading || p.filtering()):
		return "back"
	case act == keys.Filter:
		return "file"
	}
	return usual
}

func (p *pane) filtering() bool { return p.Query() != "" || p.kind.value != "" }

func (p *pane) Act(act keys.Action) tea.Cmd {
	r := p.Current()
	switch act {
	case keys.UndoEvent:
		return core.Write(p.App, wire.Undo, wire.Ref{ID: r.Event.ID}, func(receipt wire.Receipt, err error) tea.Cmd {
			if err == nil {
				p.Writes.DropUndo(r.Event.ID)
			}
			return p.Writes.Report(receipt, err)
		})
	case keys.Restore:
		p.chooseVersion(r)
	case keys.Forget:
		return forget.Offer(p.App, r.Event.ID, "Erase the content of "+r.Event.ID+"?",
			"It can no longer be shown, undone or restored. The event and its hashes stay, and no file changes.")
	case keys.Verify:
		p.Toast.Notice("Verifying the ledger…")
		return core.Load(p.App, core.Request(p.App, wire.Verify, wire.None{}), p.verified)
	case keys.Kind:
		p.chooseKind()
	case keys.Filter:
		p.Active = true
		p.Reading = false
	case keys.Unfold:
		p.unfolded = !p.unfolded
		return p.fetchRecord()
	case keys.Copy:
		return records.CopyChanges(p.App, r.Event.ID, r.Changes, ui.Dotted(r.Event.Summary, r.Event.Label))
	default:
		handled := p.Split.Act(act) || (r != nil && r.diff.Act(p.Toast, act, &p.Detail, r.diffAt))
		if !handled && act == keys.Back && p.filtering() {
			p.Clear()
			p.kind = eventFilter{}
			return p.fetchEvents("")
		}
		return p.moved()
	}
	return nil
}

func (p *pane) verified(v wire.Verification, err error) tea.Cmd {
	switch {
	case err != nil:
		p.Toast.Fail(err)
	case v.OK:
		p.Toast.Done("The ledger is sound: " + words.Count(v.Events, "event") + " and their hashes check out")
	default:
		p.Toast.Fail(fmt.Errorf("the ledger fails at %s: %s", v.BadEvent, v.Problem))
	}
	return nil
}

func (p *pane) chooseKind() {
	m := &dialog.Menu{Title: "Show", Current: p.kind.name}
	for _, f := range eventFilters() {
		m.Options = append(m.Options, dialog.Option{Label: f.name, Also: f.value, Run: func() tea.Cmd {
			p.kind = f
			p.List.Set(nil)
			p.loaded = false
			return p.fetchEvents("")
		}})
	}
	p.Dialogs.Choose(m)
}

func (p *pane) chooseVersion(r *record) {
	m := &dialog.Menu{Title: "Restore"}
	for _, change := range r.Changes {
		m.Options = append(m.Options, p.versionOption(r, change, true), p.versionOption(r, change, false))
	}
	p.Dialogs.Choose(m)
}

func (p *pane) versionOption(r *record, change model.Change, before bool) dialog.Option {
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
	o := dialog.Option{
		Label: fmt.Sprintf("%s as it was %s %s", p.SafeLine(change.Path), when, r.Event.ID),
		Run:   func() tea.Cmd { return core.Write(p.App, wire.Restore, params, p.Writes.Report) },
	}
	switch {
	case erasure.Whole:
		o.Aside = "erased"
		o.Disabled = ui.Sentence(erasure.Of("that version"))
	case params.Partial:
		o.Aside = "less erased lines"
	case content == nil:
		o.Aside = "deletes it"
	}
	return o
}

func (p *pane) Typed(msg tea.Msg) tea.Cmd {
	if p.Take(msg, p.List.Act) {
		return p.fetchEvents("")
	}
	return p.moved()
}

func (p *pane) Point(at ui.Pointer) tea.Cmd {
	p.Split.Point(at)
	return p.moved()
}

func (p *pane) Badge() (string, bool) { return "", false }

func (p *pane) View(width, height int) []string {
	if rows := p.Offline(width, height); rows != nil {
		return rows
	}
	left := ui.Frame{Title: p.Caption(p.Look, "Events")}
	if p.kind.value != "" {
		left.Note = strings.ToLower(p.kind.name)
	}
	if len(p.List.Items) == 0 {
		var rows []string
		if p.loaded {
			rows = p.EmptyState("No event matches", "`"+p.Keys.For(keys.Back)+"` clears the filters.",
				width-ui.BoxInset, height-2)
		}
		return p.Box(left, rows, width, height)
	}
	left.Foot = fmt.Sprintf("%d of %d", p.List.Cursor+1, len(p.List.Items))
	if p.more {
		left.Foot += "+"
	}
	var right ui.Frame
	if r := p.record; r != nil {
		right = ui.Frame{Title: r.Event.ID, Note: string(r.Event.Type), Foot: r.diff.Notice(p.Look)}
	}
	return p.Split.View(p.Look, width, height, left, right, func(e model.Event, width int) []string {
		return records.EventRows(p.App, e, width)
	})
}
