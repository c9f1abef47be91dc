package questions

import (
	"cmp"
	"slices"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward/habits"
	"familiar/ward/inbox"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Grants is the approvals that can still let a call through.
type Grants struct{ Store *store.Store }

// List returns them: those in the ledger, oldest first, and then the policy's.
func (g Grants) List() ([]model.Grant, error) {
	grants := grantsIn(g.Store.View())
	for i := range grants {
		grants[i].Allows = redact.Mask(grants[i].Allows)
	}
	return grants, nil
}

func grantsIn(view store.View) []model.Grant {
	grants := []model.Grant{}
	for _, item := range view.Live() {
		if !item.GrantedUntil.After(view.Now) || item.Scope == model.Always {
			continue
		}
		grant := model.Grant{
			ID: item.ID, Scope: cmp.Or(item.Scope, model.Once), Allows: item.Title, Project: item.Project,
		}
		if item.Scope.IsStanding() && item.Pattern != "" {
			grant.Allows = item.Grantable()
		}
		if item.Scope != model.ForProject {
			grant.Until = item.GrantedUntil
		}
		if item.Scope == model.ForSession {
			grant.Harness = item.Harness
			grant.Session = item.Session
		}
		grants = append(grants, grant)
	}
	for _, pattern := range view.Policy.Habits().Allowed {
		id := "g-" + ledger.Hash([]byte(pattern))[:6]
		grants = append(grants, model.Grant{ID: id, Scope: model.Always, Allows: pattern})
	}
	return grants
}

// Withdraw ends grants, so that their calls ask again.
func (g Grants) Withdraw(p wire.WithdrawParams) (wire.Receipt, error) {
	return g.Store.UpdateWithReceipt(func(t *store.FileTx) (wire.Receipt, error) {
		chosen, err := choose(grantsIn(t.View), p.IDs)
		if err != nil {
			return wire.Receipt{}, err
		}
		var patterns, allowed []string
		for _, grant := range chosen {
			allowed = append(allowed, redact.Mask(grant.Allows))
			if grant.Scope == model.Always {
				patterns = append(patterns, grant.Allows)
			} else {
				t.Fail(inbox.Withdraw(t.Tx, grant.ID))
			}
		}
		if len(patterns) > 0 {
			t.Fail(disallow(t, patterns))
		}
		if len(t.Entries()) > 1 {
			t.Join()
		}
		return wire.Receipt{Message: "Withdrew your approval of " + words.Few(allowed)}, nil
	})
}

func choose(grants []model.Grant, ids []string) ([]model.Grant, error) {
	const hint = "`familiar grants` lists them"
	if len(ids) == 0 {
		return nil, model.Errorf("no grant was named").WithHint(hint)
	}
	var chosen []model.Grant
	for _, id := range ids {
		at := slices.IndexFunc(grants, func(g model.Grant) bool { return model.Item{ID: g.ID}.HasID(id) })
		if at < 0 {
			return nil, model.Errorf("no grant has the id %q, so nothing was withdrawn", id).WithHint(hint)
		}
		if !slices.Contains(chosen, grants[at]) {
			chosen = append(chosen, grants[at])
		}
	}
	return chosen, nil
}

// disallow takes patterns out of the policy, with any pass that was given along with one and never used.
func disallow(t *store.FileTx, patterns []string) error {
	change, err := inbox.EditPolicy(t, habits.DisallowPattern, patterns)
	if err != nil {
		return err
	}
	isGone := func(entry string) bool { return slices.Contains(patterns, entry) }
	for _, item := range t.Live() {
		if item.Scope == model.Always && item.State == model.Approved && slices.ContainsFunc(item.Entries(), isGone) {
			t.Fail(inbox.Withdraw(t.Tx, item.ID))
		}
	}
	t.ApplyByPerson(&ledger.Entry{Event: model.Event{
		Type: model.PrincipalWrite, Kind: model.KindAction, Decision: model.DecisionWithdrawn,
		Label: words.Few(patterns), Summary: "Withdrew " + words.Count(len(patterns), "allowed pattern"),
	}}, change)
	return nil
}
