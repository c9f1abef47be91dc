package inbox

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/dialog"
	"familiar/tui/keys"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

func isDecision(act keys.Action) bool {
	return scopeOf(act) != "" ||
		slices.Contains([]keys.Action{keys.Approve, keys.Veto, keys.VetoNote, keys.RunCheck}, act)
}

func takesRationale(item model.Item) bool {
	return item.Tier == model.TierHumanRequired && item.Kind == model.KindProposal
}

// isFree reports whether the enforcer has answered the last decision on an item, and says so if not.
func (p *pane) isFree(id string, act keys.Action) bool {
	if id == p.deciding {
		p.Toast.Notice("Ignored " + p.Keys.For(act) + ": the enforcer is still at work on " + id)
	}
	return id != p.deciding
}

// decide applies the guards, asks for whatever the decision needs, and sends it.
func (p *pane) decide(act keys.Action) tea.Cmd {
	c := p.card()
	key := p.Keys.For(act)
	switch {
	case !p.guard.Allows(p.App, act):
		return nil
	case len(p.picks) > 0:
		return p.decidePicks(act)
	case c == nil:
		p.Toast.Notice("Ignored " + key + ": this item has not loaded yet")
		return nil
	case !p.isFree(c.ID, act):
		return nil
	}
	approve := act != keys.Veto && act != keys.VetoNote
	if approve && !p.isRead() && p.armed != core.RevisionOf(c.Item) {
		p.armed = core.RevisionOf(c.Item)
		if p.ListWidth > 0 && p.Detail.Reached == 0 {
			p.Reading = true
			p.Toast.Notice("This is what you would approve. Press " + key + " again to go ahead")
		} else {
			p.Toast.Notice("There is more below. Read on with " + p.Keys.For(keys.HalfDown) + ", or press " +
				key + " again to go ahead")
		}
		return nil
	}
	params := wire.DecideParams{ID: c.ID, Revision: c.Revision, Approve: approve, Scope: scopeOf(act)}
	title := ui.Clip(p.SafeLine(c.Title), 200)
	switch {
	case act == keys.RunCheck:
		p.Dialogs.Confirm("Run the checks of "+c.ID+"?",
			"They cannot be confined on this machine, so the proposed code runs with all your rights.",
			"run them", func() tea.Cmd { return p.send(wire.RunChecks, params, nil) })
	case act == keys.Always:
		p.Dialogs.Confirm("Allow from now on?", p.whatAlwaysAllows(c.Item), "allow", func() tea.Cmd {
			return p.send(wire.Decide, params, nil)
		})
	case act == keys.VetoNote:
		p.askVetoNote(params, ui.Sentence(vetoWord(c.Kind))+" "+c.ID, vetoWord(c.Kind), title)
	case approve && takesRationale(c.Item):
		p.askRationale(params, "Approve "+c.ID, title)
	default:
		return p.send(wire.Decide, params, nil)
	}
	return nil
}

func (p *pane) askVetoNote(params wire.DecideParams, title, verb, about string) {
	p.askNote(params, &dialog.Prompt{
		Title: title, Verb: verb, Optional: true, Placeholder: "Why not, or what to do instead",
		Intro: ui.Joined("\n", about, p.Name()+" will read your note in its next context."),
	})
}

func (p *pane) askRationale(params wire.DecideParams, title, about string) {
	p.askNote(params, &dialog.Prompt{
		Title: title, Verb: "approve", Placeholder: "Why this is right",
		Intro: ui.Joined("\n", about, "This tier needs your rationale, which is kept in the ledger."),
	})
}

func (p *pane) askNote(params wire.DecideParams, ask *dialog.Prompt) {
	ask.Submit = func(ask *dialog.Prompt, note string) tea.Cmd {
		params.Note = note
		return p.send(wire.Decide, params, ask)
	}
	p.Dialogs.Ask(ask)
}

func (p *pane) send(method wire.Method[wire.DecideParams, wire.Receipt], params wire.DecideParams,
	ask *dialog.Prompt) tea.Cmd {
	p.deciding = params.Choices()[0].ID
	p.armed = ""
	p.guard.Expected = true
	goesOn := params.Approve && p.stopsAnAgent(params)
	return core.Write(p.App, method, params, func(receipt wire.Receipt, err error) tea.Cmd {
		p.deciding = ""
		if err == nil && len(params.Items) > 0 {
			clear(p.picks)
		}
		p.guard.Expected = p.guard.Expected && err == nil && method == wire.Decide
		if ask != nil {
			ask.Finish(err)
			if err != nil {
				return nil
			}
		}
		cmd := p.Writes.Report(receipt, err)
		if goesOn { // the call runs at once, so the toast must not promise a way back
			p.Toast.Undoable = false
		}
		return cmd
	})
}

func (p *pane) stopsAnAgent(params wire.DecideParams) bool {
	for _, choice := range params.Choices() {
		stops := func(item model.Item) bool { return item.ID == choice.ID && item.StopsAgent() }
		if slices.ContainsFunc(p.Snapshot.Items, stops) {
			return true
		}
	}
	return false
}
