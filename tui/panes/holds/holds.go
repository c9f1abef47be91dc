package holds

import (
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/editor"
	"familiar/tui/keys"
	"familiar/tui/records"
	"familiar/tui/ui"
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
	noHoldRow = "no hold"
	layersRow = "layers"
)

// pane shows who is held, and the habits and rules that hold them.
type pane struct {
	*core.App
	ui.Split[holdsRow]
	ui.Filter
	holds  []model.Item
	policy wire.HabitsReply
	guard  core.CursorGuard
	// whole is the selected hold with its call in full; lists cut it short.
	whole wire.Detail
	// sought is a rule to show once the policy has been read.
	sought *core.ShowRule

	policySlot, wholeSlot, trySlot core.Slot
}

// New returns the Holds pane.
func New(a *core.App) *pane {
	p := &pane{App: a, Filter: ui.NewFilter("habit, hold")}
	p.List.ID = func(row holdsRow) string { return row.id }
	p.List.Inert = func(row holdsRow) bool { return row.heading }
	p.List.Tall = func(row holdsRow) int {
		if row.hold != nil || (row.heading && row.id != "Held") {
			return 2
		}
		return 1
	}
	return p
}

func (p *pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case core.SnapshotChanged:
		p.holds = nil
		for _, item := range p.Snapshot.Items {
			if item.Kind == model.KindHold && item.Hold != nil {
				p.holds = append(p.holds, item)
			}
		}
		return tea.Batch(p.refreshed(), p.fetchPolicy())
	case core.Entered, core.LedgerChanged:
		return p.fetchPolicy()
	case core.ViewToggled:
		return p.present()
	case core.ShowItem:
		p.List.SelectID(string(msg))
		return p.moved()
	case core.ShowRule:
		p.Clear()
		p.sought = &msg
		return p.fetchPolicy()
	}
	return nil
}

func (p *pane) watched() bool { return p.Front == keys.InHolds && p.Connected() }

// fetchPolicy also runs once before the first visit, which then has the habits to show at once.
func (p *pane) fetchPolicy() tea.Cmd {
	isFirst := p.Connected() && p.policy.Habits == nil && !p.policySlot.Busy
	if !p.watched() && !isFirst {
		return nil
	}
	ask := core.Request(p.App, wire.Habits, wire.None{})
	return core.LoadLatest(p.App, &p.policySlot, ask, func(policy wire.HabitsReply, err error) tea.Cmd {
		if err != nil {
			if p.watched() {
				p.Toast.Fail(err)
			}
			return nil
		}
		p.policy = policy
		return tea.Batch(p.refreshed(), p.showSought())
	})
}

// showSought selects the habit that a verdict cites, or else scrolls the five layers to its rule's layer.
func (p *pane) showSought() tea.Cmd {
	rule := p.sought
	if rule == nil {
		return nil
	}
	p.sought = nil
	if rule.Layer == model.LayerHabit && p.List.SelectID("habit "+rule.Rule) {
		return p.moved()
	}
	p.List.SelectID(layersRow)
	moved := p.moved()
	_, starts := p.layersPage()
	p.Detail.GoTo(starts[rule.Layer])
	return moved
}

func (p *pane) relist() {
	query := p.Query()
	rows := []holdsRow{{id: "Held", heading: true}}
	for i, hold := range p.holds {
		if ui.Matches(ui.Joined(" ", hold.ID, hold.Harness, hold.Session, hold.Call), query) {
			rows = append(rows, holdsRow{id: hold.ID, hold: &p.holds[i]})
		}
	}
	if len(p.holds) == 0 {
		rows = append(rows, holdsRow{id: noHoldRow, label: "Nobody is held"})
	}
	lastHold := len(rows) - 1
	rows = append(rows, holdsRow{id: "Policy", heading: true}, holdsRow{id: layersRow, label: "The five layers"})
	if len(p.policy.Habits) > 0 {
		rows = append(rows, holdsRow{id: "Habits", heading: true})
	}
	for i, habit := range p.policy.Habits {
		if ui.Matches(habit.Name+" "+habit.Prompt, query) {
			rows = append(rows, holdsRow{id: "habit " + habit.Name, habit: &p.policy.Habits[i]})
		}
	}
	was, _ := p.List.Selected()
	at := p.List.Cursor
	p.List.Set(rows)
	// When a hold lifts, the cursor stays among the holds.
	if (was.hold != nil || was.id == noHoldRow) && p.List.Index(was.id) < 0 {
		p.List.MoveTo(min(at, lastHold))
	}
}

func (p *pane) refreshed() tea.Cmd {
	p.relist()
	row, _ := p.List.Selected()
	p.guard.Refreshed(p.App, row.id, p.Front == keys.InHolds)
	return p.present()
}

func (p *pane) moved() tea.Cmd {
	row, _ := p.List.Selected()
	if row.id == p.guard.Under {
		return nil
	}
	p.guard.Moved(row.id)
	return p.present()
}

func (p *pane) present() tea.Cmd {
	row, _ := p.List.Selected()
	p.Detail.Show(row.id, p.pageOf(row))
	if row.hold == nil || p.whole.ID == row.id || !p.Connected() {
		return nil
	}
	ask := core.Request(p.App, wire.Show, wire.Ref{ID: row.id})
	return core.LoadLatest(p.App, &p.wholeSlot, ask, func(whole wire.Detail, err error) tea.Cmd {
		if err != nil {
			return nil
		}
		p.whole = whole
		return p.present()
	})
}

func (p *pane) Disabled(act keys.Action) string {
	row, _ := p.List.Selected()
	switch {
	case (act == keys.Release || act == keys.Vouch) && row.hold == nil:
		return "No hold is selected"
	case act == keys.Edit && row.habit == nil && row.id != layersRow:
		return "Select a habit, or the five layers, to edit its file"
	case act == keys.Copy && row.hold == nil && row.habit == nil:
		return "Select a hold or a habit to copy"
	}
	return ""
}

func (p *pane) Label(act keys.Action, usual string) string {
	switch {
	case act == keys.Open && p.Reading:
		return ""
	case act == keys.Back && (p.Reading || p.Query() != ""):
		return "back"
	}
	return usual
}

func (p *pane) Act(act keys.Action) tea.Cmd {
	row, _ := p.List.Selected()
	switch {
	case act == keys.Release && p.guard.Allows(p.App, act):
		p.guard.Expected = true
		params := wire.DecideParams{ID: row.id, Approve: true, Revision: row.hold.Revision}
		return core.Write(p.App, wire.Decide, params, func(receipt wire.Receipt, err error) tea.Cmd {
			p.guard.Expected = p.guard.Expected && err == nil
			return p.Writes.Report(receipt, err)
		})
	case act == keys.Vouch:
		p.vouch(*row.hold)
	case act == keys.NewHabit:
		p.newHabit()
	case act == keys.Edit && row.habit != nil:
		return editor.File(p.App, row.habit.File, 0, "")
	case act == keys.Edit:
		p.editRules()
	case act == keys.Copy && row.hold != nil:
		return p.CopyText("the held call", p.callOf(*row.hold))
	case act == keys.Copy:
		return p.CopyText("the habit", row.habit.Name+": "+row.habit.Prompt)
	case act == keys.Filter:
		p.Active = true
		p.Reading = false
	case !p.Split.Act(act) && act == keys.Back && p.Clear():
		return p.refiltered()
	}
	return p.moved()
}

func (p *pane) Typed(msg tea.Msg) tea.Cmd {
	if p.Take(msg, p.List.Act) {
		return p.refiltered()
	}
	return p.moved()
}

func (p *pane) refiltered() tea.Cmd {
	p.relist()
	return tea.Batch(p.moved(), p.present())
}

func (p *pane) Point(at ui.Pointer) tea.Cmd {
	p.Split.Point(at)
	return p.moved()
}

// Badge is quiet while the agent may still lift its holds by itself.
func (p *pane) Badge() (string, bool) {
	if p.Link.State == core.Disconnected {
		return "?", true
	}
	if len(p.holds) == 0 {
		return "", false
	}
	loud := false
	for _, hold := range p.holds {
		loud = loud || hold.NeedsAttention(p.Now())
		p.RedrawAt(hold.Created.Add(model.HoldGrace))
	}
	return strconv.Itoa(len(p.holds)), loud
}

func (p *pane) View(width, height int) []string {
	if rows := p.Offline(width, height); rows != nil {
		return rows
	}
	row, _ := p.List.Selected()
	right := ui.Frame{Title: row.label}
	switch {
	case row.hold != nil:
		right = ui.Frame{Title: row.id, Note: "hold"}
	case row.habit != nil:
		right = ui.Frame{Title: "Habit", Note: p.SafeLine(row.habit.File)}
	case row.id == noHoldRow:
		right.Title = ""
	}
	return p.Split.View(p.Look, width, height, ui.Frame{Title: p.Caption(p.Look, "Holds and habits")}, right, p.drawRow)
}

func (p *pane) drawRow(row holdsRow, width int) []string {
	switch {
	case row.heading && row.id == "Held":
		return []string{p.Heading(row.id, width)}
	case row.heading:
		return []string{"", p.Heading(row.id, width)}
	case row.hold != nil:
		return []string{
			ui.Spread(p.Text.Render(heldAgent(p.App, *row.hold)), acknowledged(p.App, *row.hold.Hold), width),
			ui.Spread(p.Muted.Render(p.SafeLine(row.hold.Call)),
				p.Muted.Render(p.AgoWithin(row.hold.Created, width/3)), width),
		}
	case row.habit != nil:
		return []string{
			ui.Spread(p.Text.Render(p.SafeLine(row.habit.Name)),
				p.Muted.Render(fmt.Sprintf("%d×", row.habit.Uses)), width),
		}
	case row.id == layersRow && len(p.policy.Problems) > 0:
		return []string{
			ui.Spread(p.Text.Render(row.label), p.Bad.Render("✗ "+words.Count(len(p.policy.Problems), "fault")), width),
		}
	}
	return []string{p.Text.Render(row.label)}
}

func heldAgent(a *core.App, hold model.Item) string {
	if hold.Harness == "" {
		return a.Name()
	}
	return records.HarnessTitle(a, hold.Harness)
}

// acknowledged is a hold's progress, as in "●○ 1/2".
func acknowledged(a *core.App, hold model.Hold) string {
	done := len(hold.Acknowledged)
	dots := a.Good.Render(strings.Repeat("●", min(done, 8))) +
		a.Muted.Render(strings.Repeat("○", min(max(hold.Required-done, 0), 8)))
	return dots + a.Text.Render(fmt.Sprintf(" %d/%d", done, hold.Required))
}
