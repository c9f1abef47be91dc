package tui

import (
	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/ward/wire"
)

// decide applies the guards, asks for whatever the decision needs, and sends it.
func (p *proposalsPane) decide(act action) tea.Cmd {
	c, key := p.card(), p.keys.key(act)
	switch {
	case !p.settler.allows(p.app, act):
		return nil
	case c == nil:
		p.notice("Ignored " + key + ": this item has not loaded yet")
		return nil
	case c.ID == p.deciding:
		p.notice("Ignored " + key + ": the enforcer is still at work on " + c.ID)
		return nil
	}
	approve := act != actVeto && act != actVetoNote
	if approve && p.detail.reached < c.mustRead && p.armed != revisionOf(c.Item) {
		p.armed = revisionOf(c.Item)
		if p.listWidth > 0 && p.detail.reached == 0 {
			p.reading = true
			p.notice("This is what you would approve. Press " + key + " again to go ahead")
		} else {
			p.notice("There is more below. Read on with " + p.keys.key(actHalfDown) + ", or press " + key + " again to go ahead")
		}
		return nil
	}
	params := wire.DecideParams{ID: c.ID, Revision: c.Revision, Approve: approve, Always: act == actAlways}
	title := clip(p.safeLine(c.Title), 200)
	switch {
	case act == actRunCheck:
		p.confirm("Run the checks of "+c.ID+"?", "They cannot be confined on this machine, so the proposed code runs with all your rights.",
			"run them", func() tea.Cmd { return p.send(wire.RunChecks, params, nil) })
	case act == actAlways:
		p.confirm("Allow from now on?", "Every call that matches this will pass without asking:\n\n    "+p.safeLine(c.Pattern)+
			"\n\nThe pattern is added to "+model.PolicyFile+".", "allow", func() tea.Cmd { return p.send(wire.Decide, params, nil) })
	case act == actVetoNote:
		p.askNote(params, &prompt{title: sentence(vetoWord(c.Kind)) + " " + c.ID, verb: vetoWord(c.Kind), optional: true,
			intro: title + "\n" + p.name() + " will read your note in its next context.", placeholder: "Why not, or what to do instead"})
	case approve && c.Tier == model.TierHumanRequired && c.Kind == model.KindProposal:
		p.askNote(params, &prompt{title: "Approve " + c.ID, verb: "approve",
			intro: title + "\nThis tier needs your rationale, which is kept in the ledger.", placeholder: "Why this is right"})
	default:
		return p.send(wire.Decide, params, nil)
	}
	return nil
}

func (p *proposalsPane) askNote(params wire.DecideParams, ask *prompt) {
	ask.submit = func(ask *prompt, note string) tea.Cmd {
		params.Note = note
		return p.send(wire.Decide, params, ask)
	}
	p.ask(ask)
}

func (p *proposalsPane) send(method wire.Method[wire.DecideParams, wire.Receipt], params wire.DecideParams, ask *prompt) tea.Cmd {
	p.deciding, p.armed, p.settler.expected = params.ID, "", true
	return call(p.app, method, params, func(receipt wire.Receipt, err error) tea.Cmd {
		p.deciding = ""
		p.settler.expected = p.settler.expected && err == nil && method == wire.Decide
		if ask != nil {
			if ask.finish(err); err != nil {
				return nil
			}
		}
		return p.did(receipt, err)
	})
}
