package enforcer

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// undo reverses just one event's change, as a new event.
func (e *enforcer) undo(_ peer, ref wire.Ref) (wire.Receipt, error) {
	return e.act(func(t *txn) (wire.Receipt, error) {
		undone, err := e.toUndo(ref.ID)
		if err != nil {
			return wire.Receipt{}, err
		}
		var versions []model.Version
		back := reversal{txn: t}
		for _, v := range undone.Versions {
			r, err := back.reverse(v)
			if err != nil {
				return wire.Receipt{}, fmt.Errorf("cannot undo %s in %s: %w\n`familiar restore %s --before` brings back the whole earlier file",
					undone.ID, v.Path, err, undone.ID)
			}
			versions = append(versions, r)
		}
		entry := &ledger.Entry{Event: model.Event{
			Type: model.PrincipalWrite, Kind: model.KindUndo, Undoes: undone.ID, Item: undone.Item,
			Summary: "Undid " + undone.ID + ": " + undone.Summary + back.caveat(),
		}}
		t.byPersonVersions(entry, forPerson, versions...)
		for _, source := range undone.Details.Sources {
			mark := model.MarkNew
			if slices.Contains(undone.Details.Skipped, source.ID) {
				mark = model.MarkSkipped
			}
			t.SetMark(source.ID, mark, nil)
		}
		return wire.Receipt{Item: undone.Item, Message: entry.Summary}, t.reopen(undone)
	})
}

func (e *enforcer) toUndo(id string) (ledger.Entry, error) {
	if id == "" {
		entry, err := e.ledger.LastToUndo()
		if errors.Is(err, ledger.ErrNotFound) {
			return entry, errors.New("nothing is left to undo")
		}
		if id = entry.ID; err != nil {
			return entry, err
		}
	}
	entry, err := e.event(id)
	if err != nil {
		return entry, err
	}
	by, err := e.undoneBy(entry.ID)
	switch {
	case by != "":
		err = fmt.Errorf("%s was already undone by %s", entry.ID, by)
	case entry.Forgotten:
		err = errors.New(entry.ID + " cannot be undone: `familiar forget` erased its content")
	case !ledger.Reversible(entry.Event):
		err = fmt.Errorf("%s cannot be undone: %s\n`familiar restore` brings back any version of a file", entry.ID, entry.Summary)
	}
	return entry, err
}

// reopen makes the item that an event decided wait again.
func (t *txn) reopen(undone ledger.Entry) error {
	item, found, err := t.e.ledger.Item(undone.Item)
	if !found {
		return err
	}
	if item.Kind == model.KindAction && item.State == model.Approved && !item.Live() {
		if len(undone.Versions) > 0 {
			return nil
		}
		return errors.New(item.ID + " has already run, which cannot be undone")
	}
	if _, taken := t.e.liveItem(item.Key); taken && !item.Live() {
		if item.Kind != model.KindProposal && item.Kind != model.KindHold {
			return nil
		}
		item.Key = ""
	}
	item.State, item.Note, item.GrantedUntil, item.Expired = model.Waiting, "", time.Time{}, false
	switch item.Kind {
	case model.KindHold:
		err = t.holdAgain(&item)
	case model.KindProposal:
		item.Alerts = nil
		item.Evidence = slices.DeleteFunc(item.Evidence, func(e model.Evidence) bool { return e.Gate == 4 })
		if slices.ContainsFunc(item.Evidence, func(e model.Evidence) bool { return e.Result == model.Pending }) {
			return t.retry(item, t.e.runner())
		}
		t.openWindow(&item)
	}
	t.put(item)
	return err
}
