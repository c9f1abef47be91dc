package tui

import (
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

// holdsRow is a row of the Holds pane's list: a heading, a hold, a habit or one of the fixed pages.
type holdsRow struct {
	id, label string
	heading   bool
	hold      *model.Item
	habit     *wire.HabitUse
}

const (
	noHoldRow   = "no hold"
	layersRow   = "layers"
	verdictsRow = "verdicts"
	// feedFrom is the pane's height from which the verdicts also have a box of their own.
	feedFrom = 30
)

// holdsPane shows who is held, the habits and rules that hold them, and each verdict as it is given.
type holdsPane struct {
	*app
	split[holdsRow]
	filter
	holds   []model.Item
	policy  wire.HabitsReply
	feed    []model.Activity
	settler settler
	// whole is the selected hold with its call in full; lists cut it short.
	whole wire.Detail

	policySlot, feedSlot, wholeSlot, trySlot slot
	splitHeight                              int
}

func newHoldsPane(a *app) *holdsPane {
	p := &holdsPane{app: a, filter: newFilter("habit, hold, verdict")}
	p.list.id = func(row holdsRow) string { return row.id }
	p.list.inert = func(row holdsRow) bool { return row.heading }
	p.list.tall = func(row holdsRow) int {
		if row.hold != nil || (row.heading && row.id != "Held") {
			return 2
		}
		return 1
	}
	return p
}

func (p *holdsPane) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case snapshotChanged:
		p.holds = nil
		for _, item := range p.snapshot.Items {
			if item.Kind == model.KindHold && item.Hold != nil {
				p.holds = append(p.holds, item)
			}
		}
		return tea.Batch(p.refreshed(), p.fetchPolicy())
	case entered:
		return tea.Batch(p.fetchPolicy(), p.fetchFeed())
	case ledgerChanged:
		return p.fetchPolicy()
	case activityChanged:
		return p.fetchFeed()
	case viewToggled:
		return p.present()
	case wanted:
		p.list.selectID(string(msg))
		return p.moved()
	}
	return nil
}

func (p *holdsPane) watched() bool { return p.front == inHolds && p.connected() }

func (p *holdsPane) fetchPolicy() tea.Cmd {
	if !p.watched() {
		return nil
	}
	return reload(p.app, &p.policySlot, asking(p.app, wire.Habits, wire.None{}), func(policy wire.HabitsReply, err error) tea.Cmd {
		if err != nil {
			p.toast.fail(err)
			return nil
		}
		p.policy = policy
		return p.refreshed()
	})
}

func (p *holdsPane) fetchFeed() tea.Cmd {
	if !p.watched() {
		return nil
	}
	return reload(p.app, &p.feedSlot, asking(p.app, wire.Activity, wire.None{}), func(feed []model.Activity, err error) tea.Cmd {
		if err == nil {
			p.feed = feed
		}
		if row, _ := p.list.selected(); row.id == verdictsRow {
			return p.present()
		}
		return nil
	})
}

func (p *holdsPane) relist() {
	query := p.query()
	rows := []holdsRow{{id: "Held", heading: true}}
	for i, hold := range p.holds {
		if matches(joined(" ", hold.ID, hold.Harness, hold.Session, hold.Call), query) {
			rows = append(rows, holdsRow{id: hold.ID, hold: &p.holds[i]})
		}
	}
	if len(p.holds) == 0 {
		rows = append(rows, holdsRow{id: noHoldRow, label: "Nobody is held"})
	}
	lastHold := len(rows) - 1
	rows = append(rows, holdsRow{id: "Policy", heading: true},
		holdsRow{id: layersRow, label: "The five layers"}, holdsRow{id: verdictsRow, label: "Live verdicts"})
	if len(p.policy.Habits) > 0 {
		rows = append(rows, holdsRow{id: "Habits", heading: true})
	}
	for i, habit := range p.policy.Habits {
		if matches(habit.Name+" "+habit.Prompt, query) {
			rows = append(rows, holdsRow{id: "habit " + habit.Name, habit: &p.policy.Habits[i]})
		}
	}
	was, _ := p.list.selected()
	at := p.list.cursor
	p.list.set(rows)
	// When a hold lifts, the cursor stays among the holds.
	if (was.hold != nil || was.id == noHoldRow) && p.list.index(was.id) < 0 {
		p.list.moveTo(min(at, lastHold))
	}
}

func (p *holdsPane) refreshed() tea.Cmd {
	p.relist()
	row, _ := p.list.selected()
	p.settler.refreshed(p.app, row.id, p.front == inHolds)
	return p.present()
}

func (p *holdsPane) moved() tea.Cmd {
	row, _ := p.list.selected()
	if row.id == p.settler.under {
		return nil
	}
	p.settler.moved(row.id)
	return p.present()
}

func (p *holdsPane) present() tea.Cmd {
	row, _ := p.list.selected()
	p.detail.show(row.id, p.pageOf(row))
	if row.hold == nil || p.whole.ID == row.id || !p.connected() {
		return nil
	}
	return reload(p.app, &p.wholeSlot, asking(p.app, wire.Show, wire.Ref{ID: row.id}), func(whole wire.Detail, err error) tea.Cmd {
		if err != nil {
			return nil
		}
		p.whole = whole
		return p.present()
	})
}

func (p *holdsPane) disabled(act action) string {
	row, _ := p.list.selected()
	switch {
	case (act == actRelease || act == actVouch) && row.hold == nil:
		return "No hold is selected"
	case act == actEdit && row.habit == nil && row.id != layersRow:
		return "Select a habit, or the five layers, to edit its file"
	case act == actCopy && row.hold == nil && row.habit == nil:
		return "Select a hold or a habit to copy"
	}
	return ""
}

func (p *holdsPane) label(act action, usual string) string {
	switch {
	case act == actOpen && p.reading:
		return ""
	case act == actBack && (p.reading || p.query() != ""):
		return "back"
	}
	return usual
}

func (p *holdsPane) act(act action) tea.Cmd {
	row, _ := p.list.selected()
	switch {
	case act == actRelease && p.settler.allows(p.app, act):
		p.settler.expected = true
		return callWrite(p.app, wire.Decide, wire.DecideParams{ID: row.id, Approve: true, Revision: row.hold.Revision}, func(receipt wire.Receipt, err error) tea.Cmd {
			p.settler.expected = p.settler.expected && err == nil
			return p.writes.did(receipt, err)
		})
	case act == actVouch:
		p.vouch(*row.hold)
	case act == actNewHabit:
		p.newHabit()
	case act == actEdit && row.habit != nil:
		return p.editFile(row.habit.File, 0, "")
	case act == actEdit:
		p.editRules()
	case act == actCopy && row.hold != nil:
		return p.copyText("the held call", p.callOf(*row.hold))
	case act == actCopy:
		return p.copyText("the habit", row.habit.Name+": "+row.habit.Prompt)
	case act == actFilter:
		p.active = true
		p.reading = false
	case !p.split.act(act) && act == actBack && p.clear():
		return p.refiltered()
	}
	return p.moved()
}

func (p *holdsPane) typed(msg tea.Msg) tea.Cmd {
	if p.take(msg, p.list.act) {
		return p.refiltered()
	}
	return p.moved()
}

func (p *holdsPane) refiltered() tea.Cmd {
	p.relist()
	return tea.Batch(p.moved(), p.present())
}

func (p *holdsPane) point(at pointer) tea.Cmd {
	if at.y >= p.splitHeight {
		p.list.selectID(verdictsRow)
	} else {
		p.split.point(at)
	}
	return p.moved()
}

// badge is quiet while the agent may still lift its holds by itself.
func (p *holdsPane) badge() (string, bool) {
	if p.link.state == disconnected {
		return "?", true
	}
	if len(p.holds) == 0 {
		return "", false
	}
	loud := false
	for _, hold := range p.holds {
		loud = loud || hold.NeedsAttention(p.now())
		p.redrawAt(hold.Created.Add(model.HoldGrace))
	}
	return strconv.Itoa(len(p.holds)), loud
}

func (p *holdsPane) view(width, height int) []string {
	if rows := p.offline(width, height); rows != nil {
		return rows
	}
	row, _ := p.list.selected()
	p.splitHeight = height
	if height >= feedFrom && row.id != verdictsRow {
		p.splitHeight = min(height*7/10, feedFrom+2)
	}
	right := frame{title: row.label}
	switch {
	case row.hold != nil:
		right = frame{title: row.id, note: "hold"}
	case row.habit != nil:
		right = frame{title: "Habit", note: p.safeLine(row.habit.File)}
	case row.id == noHoldRow:
		right.title = ""
	}
	rows := p.split.view(p.look, width, p.splitHeight, frame{title: p.caption(p.look, "Holds and habits")}, right, p.drawRow)
	if rest := height - p.splitHeight; rest > 0 {
		rows = append(rows, p.box(frame{title: "Live verdicts"}, p.feedRows(p.feed, width-boxInset, rest-2), width, rest)...)
	}
	return rows
}

func (p *holdsPane) drawRow(row holdsRow, width int) []string {
	switch {
	case row.heading && row.id == "Held":
		return []string{p.heading(row.id, width)}
	case row.heading:
		return []string{"", p.heading(row.id, width)}
	case row.hold != nil:
		return []string{
			spread(p.text.on(p.heldAgent(*row.hold)), p.acknowledged(*row.hold.Hold), width),
			spread(p.muted.on(p.safeLine(row.hold.Call)), p.muted.on(p.agoWithin(row.hold.Created, width/3)), width),
		}
	case row.habit != nil:
		return []string{spread(p.text.on(p.safeLine(row.habit.Name)), p.muted.on(fmt.Sprintf("%d×", row.habit.Uses)), width)}
	case row.id == layersRow && len(p.policy.Problems) > 0:
		return []string{spread(p.text.on(row.label), p.bad.on("✗ "+words.Count(len(p.policy.Problems), "fault")), width)}
	}
	return []string{p.text.on(row.label)}
}

func (a *app) heldAgent(hold model.Item) string {
	if hold.Harness == "" {
		return a.name()
	}
	return a.harnessTitle(hold.Harness)
}

// acknowledged is a hold's progress, as in "●○ 1/2".
func (a *app) acknowledged(hold model.Hold) string {
	done := len(hold.Acknowledged)
	dots := a.good.on(strings.Repeat("●", min(done, 8))) + a.muted.on(strings.Repeat("○", min(max(hold.Required-done, 0), 8)))
	return dots + a.text.on(fmt.Sprintf(" %d/%d", done, hold.Required))
}
