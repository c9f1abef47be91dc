package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/ward/wire"
)

func isDecision(act action) bool {
	return slices.Contains([]action{actApprove, actAlways, actVeto, actVetoNote, actRunCheck}, act)
}

func takesRationale(item model.Item) bool {
	return item.Tier == model.TierHumanRequired && item.Kind == model.KindProposal
}

// isFree reports whether the enforcer has answered the last decision on an item, and says so if not.
func (p *proposalsPane) isFree(id string, act action) bool {
	if id == p.deciding {
		p.toast.notice("Ignored " + p.keys.key(act) + ": the enforcer is still at work on " + id)
	}
	return id != p.deciding
}

// decide applies the guards, asks for whatever the decision needs, and sends it.
func (p *proposalsPane) decide(act action) tea.Cmd {
	c := p.card()
	key := p.keys.key(act)
	switch {
	case !p.settler.allows(p.app, act):
		return nil
	case len(p.picks) > 0:
		return p.decidePicks(act)
	case c == nil:
		p.toast.notice("Ignored " + key + ": this item has not loaded yet")
		return nil
	case !p.isFree(c.ID, act):
		return nil
	}
	approve := act != actVeto && act != actVetoNote
	if approve && !p.isRead() && p.armed != revisionOf(c.Item) {
		p.armed = revisionOf(c.Item)
		if p.listWidth > 0 && p.detail.reached == 0 {
			p.reading = true
			p.toast.notice("This is what you would approve. Press " + key + " again to go ahead")
		} else {
			p.toast.notice("There is more below. Read on with " + p.keys.key(actHalfDown) + ", or press " + key + " again to go ahead")
		}
		return nil
	}
	params := wire.DecideParams{ID: c.ID, Revision: c.Revision, Approve: approve, Always: act == actAlways}
	title := clip(p.safeLine(c.Title), 200)
	switch {
	case act == actRunCheck:
		p.dialogs.confirm("Run the checks of "+c.ID+"?", "They cannot be confined on this machine, so the proposed code runs with all your rights.",
			"run them", func() tea.Cmd { return p.send(wire.RunChecks, params, nil) })
	case act == actAlways:
		p.dialogs.confirm("Allow from now on?", "Every call that matches this will pass without asking:\n\n    "+p.safeLine(c.Pattern)+
			"\n\nThe pattern is added to "+model.PolicyFile+".", "allow", func() tea.Cmd { return p.send(wire.Decide, params, nil) })
	case act == actVetoNote:
		p.askVetoNote(params, sentence(vetoWord(c.Kind))+" "+c.ID, vetoWord(c.Kind), title)
	case approve && takesRationale(c.Item):
		p.askRationale(params, "Approve "+c.ID, title)
	default:
		return p.send(wire.Decide, params, nil)
	}
	return nil
}

func (p *proposalsPane) askVetoNote(params wire.DecideParams, title, verb, about string) {
	p.askNote(params, &prompt{
		title: title, verb: verb, optional: true, placeholder: "Why not, or what to do instead",
		intro: joined("\n", about, p.name()+" will read your note in its next context."),
	})
}

func (p *proposalsPane) askRationale(params wire.DecideParams, title, about string) {
	p.askNote(params, &prompt{
		title: title, verb: "approve", placeholder: "Why this is right",
		intro: joined("\n", about, "This tier needs your rationale, which is kept in the ledger."),
	})
}

func (p *proposalsPane) askNote(params wire.DecideParams, ask *prompt) {
	ask.submit = func(ask *prompt, note string) tea.Cmd {
		params.Note = note
		return p.send(wire.Decide, params, ask)
	}
	p.dialogs.ask(ask)
}

func (p *proposalsPane) send(method wire.Method[wire.DecideParams, wire.Receipt], params wire.DecideParams, ask *prompt) tea.Cmd {
	p.deciding = params.Choices()[0].ID
	p.armed = ""
	p.settler.expected = true
	return callWrite(p.app, method, params, func(receipt wire.Receipt, err error) tea.Cmd {
		p.deciding = ""
		if err == nil && len(params.Items) > 0 {
			clear(p.picks)
		}
		p.settler.expected = p.settler.expected && err == nil && method == wire.Decide
		if ask != nil {
			if ask.finish(err); err != nil {
				return nil
			}
		}
		return p.writes.did(receipt, err)
	})
}
