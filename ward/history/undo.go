package history

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/inbox"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Undo reverses just one step: an event, or the events of items that were decided together.
func (h History) Undo(ref wire.Ref) (wire.Receipt, error) {
	return h.Store.UpdateWithReceipt(func(t *store.FileTx) (wire.Receipt, error) {
		named, err := toUndo(t.View, ref.ID)
		if err != nil {
			return wire.Receipt{}, err
		}
		step, spent, err := stepToUndo(t.View, named)
		if err != nil {
			return wire.Receipt{}, err
		}
		var ids []string
		var receipt wire.Receipt
		for _, undone := range step {
			if receipt, err = h.undoEvent(t, undone); err != nil {
				return wire.Receipt{}, err
			}
			if undone.Item != "" {
				ids = append(ids, undone.Item)
			}
		}
		if len(step) > 1 {
			t.Join()
		}
		if len(ids) > 1 {
			message := fmt.Sprintf("Undid the decision on %d items: %s", len(ids), words.Few(ids))
			receipt = wire.Receipt{Message: message}
		}
		if len(spent) > 0 {
			receipt.Message += ". What has already run cannot be undone: " + words.Few(spent)
		}
		return receipt, nil
	})
}

// stepToUndo returns the events of a step that can still be reversed, and the ids of its actions that have run.
func stepToUndo(view store.View, named ledger.Entry) (step []ledger.Entry, spent []string, err error) {
	all, err := view.Ledger.Step(named)
	if len(all) < 2 {
		return all, nil, err
	}
	for _, entry := range all {
		by, byErr := undoneBy(view, entry.ID)
		item, _, itemErr := view.Ledger.Item(entry.Item)
		switch err := cmp.Or(byErr, itemErr); {
		case err != nil:
			return nil, nil, err
		case by != "" || !ledger.Reversible(entry.Event):
		case inbox.HasRun(item):
			spent = append(spent, item.ID)
		case entry.Forgotten:
			return nil, nil, forgottenError(entry)
		default:
			step = append(step, entry)
		}
	}
	if len(step) == 0 {
		return nil, nil, nothingLeft(named, spent)
	}
	return step, spent, nil
}

func nothingLeft(named ledger.Entry, spent []string) error {
	if len(spent) > 0 {
		return inbox.HasRunError(spent...)
	}
	return errors.New("nothing of " + named.ID + " is left to undo")
}

func forgottenError(entry ledger.Entry) error {
	return errors.New(entry.ID + " cannot be undone: `familiar forget` erased its content")
}

// undoEvent reverses one event's change, as a new event.
func (h History) undoEvent(t *store.FileTx, undone ledger.Entry) (wire.Receipt, error) {
	var versions []model.Version
	back := reversal{FileTx: t}
	for _, v := range undone.Versions {
		if store.BehindLink(undone.Details.Links, v.Path) {
			versions = append(versions, model.Version{Path: v.Path, Disk: v.Disk.Reversed()})
			continue
		}
		r, err := back.reverse(v)
		if err != nil {
			return wire.Receipt{}, model.Errorf("cannot undo %s in %s: %w", undone.ID, v.Path, err).
				WithHint("`familiar restore %s --before` brings back the whole earlier file", undone.ID)
		}
		versions = append(versions, r)
		if r.Disk.Changed() {
			t.AddWrite(store.Write{
				Path: v.Path, Step: r.Disk, How: store.ForPerson, NewMode: undone.Details.Modes[v.Path],
			})
		}
	}
	for path, target := range undone.Details.Links {
		t.AddWrite(store.Write{Path: path, Step: target.Reversed(), How: store.AsLink})
	}
	entry := &ledger.Entry{Event: model.Event{
		Type: model.PrincipalWrite, Kind: model.KindUndo, Undoes: undone.ID, Item: undone.Item,
		Summary: "Undid " + undone.ID + ": " + undone.Summary + back.caveat(),
	}}
	t.ApplyKeptByPerson(entry, store.AlreadyWritten, versions...)
	for _, source := range undone.Details.Sources {
		mark := model.MarkNew
		if slices.Contains(undone.Details.Skipped, source.ID) {
			mark = model.MarkSkipped
		}
		t.SetMark(source.ID, mark, nil)
	}
	for _, id := range undone.Details.Marked {
		t.SetMark(id, model.MarkNew, nil)
		t.Announce(wire.Update{Memory: true})
	}
	return wire.Receipt{Item: undone.Item, Message: entry.Summary}, h.Inbox.Reopen(t, undone)
}

func toUndo(view store.View, id string) (ledger.Entry, error) {
	if id == "" {
		entry, err := view.Ledger.LastToUndo()
		if errors.Is(err, ledger.ErrNotFound) {
			return entry, errors.New("nothing is left to undo")
		}
		if id = entry.ID; err != nil {
			return entry, err
		}
	}
	entry, err := findEvent(view, id)
	if err != nil {
		return entry, err
	}
	by, err := undoneBy(view, entry.ID)
	switch {
	case by != "":
		err = fmt.Errorf("%s was already undone by %s", entry.ID, by)
	case entry.Forgotten:
		err = forgottenError(entry)
	case !ledger.Reversible(entry.Event) && entry.With == "":
		err = model.Errorf("%s cannot be undone: %s", entry.ID, entry.Summary).
			WithHint("`familiar restore` brings back any version of a file")
	}
	return entry, err
}
