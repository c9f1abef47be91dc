package inbox

import (
	"cmp"
	"errors"
	"slices"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/store"
)

// Reopen makes the item that an undone event decided wait again.
func (in *Inbox) Reopen(t *store.FileTx, undone ledger.Entry) error {
	item, found, err := t.Item(undone.Item)
	switch {
	case !found:
		return err
	case item.Kind == model.KindDrift:
		driftAgain(t, item, undone)
		return nil
	case undone.Decision == model.DecisionWithdrawn:
		end(t.Tx, item, moveRegrant, "")
		return nil
	case item.Served:
		if phaseOf(item) == granted {
			end(t.Tx, item, moveClose, "its approval was undone")
		}
		return nil
	case HasRun(item) && len(undone.Versions) > 0:
		return nil // the undo still takes back the pattern that was allowed with it
	case HasRun(item):
		return HasRunError(item.ID)
	}
	if _, succeeded := t.LiveItem(item.Key); succeeded && !item.Live() {
		if item.Kind != model.KindProposal && item.Kind != model.KindHold {
			return nil // the same question already waits
		}
		item.Key = ""
	}
	if item.Kind == model.KindProposal {
		return in.reopenProposal(t, item, undone)
	}
	if item.Kind == model.KindHold {
		in.holds.HoldAgain(t.Tx, item)
	}
	reopen(t.Tx, &item)
	t.Put(item)
	return nil
}

func (in *Inbox) reopenProposal(t *store.FileTx, item ledger.Item, undone ledger.Entry) error {
	applied := undone.Type != model.ProposalVetoed
	switch _, err := changesOf(t.View, item); {
	case errors.Is(err, ledger.ErrErased) && applied:
		return nil // the undo still takes its change out of the files
	case errors.Is(err, ledger.ErrErased):
		return model.Errorf("%s cannot wait again: `familiar forget` erased some of its text", item.ID).
			WithHint("the familiar can propose it afresh")
	case err != nil:
		return err
	}
	item.Alerts = nil
	if applied {
		item.LeaveToPerson("you undid it")
	}
	item.Evidence = slices.DeleteFunc(item.Evidence, func(e model.Evidence) bool { return e.Gate == 4 })
	reopen(t.Tx, &item)
	if slices.ContainsFunc(item.Evidence, func(e model.Evidence) bool { return e.Result == model.Pending }) {
		recheck(t.Tx, &item)
		return in.checkAgain(t, item, in.runner)
	}
	t.Put(item)
	return nil
}

// driftAgain makes the files of an undone decision wait again, in their item.
func driftAgain(t *store.FileTx, item ledger.Item, undone ledger.Entry) {
	listed := driftedFiles(t.View)
	var versions []model.Version
	if item.State == model.Waiting {
		versions = slices.Clone(item.Versions)
	}
	for _, v := range undone.Versions {
		if !listed[v.Path] {
			offered := cmp.Or(v.Committed, v.Disk.Reversed())
			versions = append(versions, model.Version{Path: v.Path, Offered: offered})
		}
	}
	if len(versions) == 0 {
		return
	}
	slices.SortFunc(versions, shallowFirst)
	if !slices.Equal(versions, item.Versions) {
		item = withFiles(item, versions)
		item.Revision++
	}
	reopen(t.Tx, &item)
	t.Put(item)
}
