package inbox

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/dialog"
	"familiar/tui/keys"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// scopeOf is how far the approval that a key gives reaches, or empty for once.
func scopeOf(act keys.Action) model.Scope {
	return map[keys.Action]model.Scope{
		keys.ForSession: model.ForSession, keys.ForProject: model.ForProject, keys.Always: model.Always,
	}[act]
}

// openGrants lists the approvals that stand. Choosing one withdraws it.
func (p *pane) openGrants() tea.Cmd {
	list := core.Request(p.App, wire.Grants, wire.None{})
	return core.Load(p.App, list, func(grants []model.Grant, err error) tea.Cmd {
		switch {
		case err != nil:
			return p.Writes.Report(wire.Receipt{}, err)
		case len(grants) == 0:
			p.Toast.Notice("No approval stands")
		case p.Front == keys.InProposals && p.Dialogs.Top() == nil:
			p.Dialogs.Choose(&dialog.Menu{Title: "Withdraw an approval", Options: p.withdrawals(grants)})
		}
		return nil
	})
}

func (p *pane) withdrawals(grants []model.Grant) []dialog.Option {
	var options []dialog.Option
	for _, grant := range grants {
		reach := ui.Clip(p.SafeLine(grant.Reach()), 28)
		options = append(options, dialog.Option{
			Label: grant.ID + "  " + p.SafeLine(grant.Allows), Aside: reach, Also: reach,
			Run: func() tea.Cmd {
				return core.Write(p.App, wire.Withdraw, wire.WithdrawParams{IDs: []string{grant.ID}}, p.Writes.Report)
			},
		})
	}
	return options
}

// selectStopped brings the person to an agent that is stopped, unless they are at one, or at work on others.
func (p *pane) selectStopped() tea.Cmd {
	if item, _ := p.item(); item.StopsAgent() || p.files != nil || len(p.picks) > 0 {
		return nil
	}
	for _, item := range p.List.Items {
		if item.StopsAgent() {
			p.List.SelectID(item.ID)
			return p.moved()
		}
	}
	return nil
}

// whatAlwaysAllows spells out an approval for good, before it is given.
func (p *pane) whatAlwaysAllows(item model.Item) string {
	var paragraphs []string
	added := "The pattern is added to "
	for _, entry := range item.Entries() {
		lead := "Every call that matches this will pass without asking:"
		if len(model.FingerprintsIn(entry)) > 0 {
			lead = "The agent may then use this value in any call, wherever that sends it:"
			added = "Only this hash of it is added to "
		}
		paragraphs = append(paragraphs, lead, "    "+p.SafeLine(entry))
	}
	if item.Credential != "" {
		added = "The pattern, and only this hash of the value, are added to "
	}
	return strings.Join(append(paragraphs, added+model.PolicyFile+"."), "\n\n")
}
