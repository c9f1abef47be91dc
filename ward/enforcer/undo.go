package enforcer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// undo reverses just one step: an event, or the events of items that were decided together.
func (e *enforcer) undo(_ peer, ref wire.Ref) (wire.Receipt, error) {
	return e.act(func(t *txn) (wire.Receipt, error) {
		named, err := e.toUndo(ref.ID)
		if err != nil {
			return wire.Receipt{}, err
		}
		step, spent, err := e.stepToUndo(named)
		if err != nil {
			return wire.Receipt{}, err
		}
		var ids []string
		var receipt wire.Receipt
		for _, undone := range step {
			if receipt, err = t.undoEvent(undone); err != nil {
				return wire.Receipt{}, err
			}
			ids = append(ids, undone.Item)
		}
		if len(step) > 1 {
			t.Join()
			receipt = wire.Receipt{Message: fmt.Sprintf("Undid the decision on %d items: %s", len(ids), listFiles(ids))}
		}
		if len(spent) > 0 {
			receipt.Message += ". What has already run cannot be undone: " + listFiles(spent)
		}
		return receipt, nil
	})
}

// stepToUndo returns the events of a step that can still be reversed, and the ids of its actions that have run.
func (e *enforcer) stepToUndo(named ledger.Entry) (step []ledger.Entry, spent []string, err error) {
	all, err := e.ledger.Step(named)
	if len(all) < 2 {
		return all, nil, err
	}
	for _, entry := range all {
		by, byErr := e.undoneBy(entry.ID)
		item, _, itemErr := e.ledger.Item(entry.Item)
		switch err := cmp.Or(byErr, itemErr); {
		case err != nil:
			return nil, nil, err
		case by != "" || !ledger.Reversible(entry.Event):
		case hasRun(item):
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
		return hasRunError(listFiles(spent))
	}
	return errors.New("nothing of " + named.ID + " is left to undo")
}

func hasRun(item ledger.Item) bool {
	return item.Kind == model.KindAction && item.State == model.Approved && !item.Live()
}

func hasRunError(id string) error { return errors.New(id + " has already run, which cannot be undone") }

func forgottenError(entry ledger.Entry) error {
	return errors.New(entry.ID + " cannot be undone: `familiar forget` erased its content")
}

// undoEvent reverses one event's change, as a new event.
func (t *txn) undoEvent(undone ledger.Entry) (wire.Receipt, error) {
	var versions []model.Version
	back := reversal{txn: t}
	for _, v := range undone.Versions {
		if behindLink(undone.Details.Links, v.Path) {
			versions = append(versions, model.Version{Path: v.Path, Disk: v.Disk.Reversed()})
			continue
		}
		r, err := back.reverse(v)
		if err != nil {
			return wire.Receipt{}, fmt.Errorf("cannot undo %s in %s: %w\n"+
				"`familiar restore %[1]s --before` brings back the whole earlier file", undone.ID, v.Path, err)
		}
		versions = append(versions, r)
		if r.Disk.Changed() {
			t.writes = append(t.writes, write{path: v.Path, Step: r.Disk, how: forPerson, newMode: undone.Details.Modes[v.Path]})
		}
	}
	for path, target := range undone.Details.Links {
		t.writes = append(t.writes, write{path: path, Step: target.Reversed(), how: asLink})
	}
	entry := &ledger.Entry{Event: model.Event{
		Type: model.PrincipalWrite, Kind: model.KindUndo, Undoes: undone.ID, Item: undone.Item,
		Summary: "Undid " + undone.ID + ": " + undone.Summary + back.caveat(),
	}}
	t.byPersonVersions(entry, alreadyWritten, versions...)
	for _, source := range undone.Details.Sources {
		mark := model.MarkNew
		if slices.Contains(undone.Details.Skipped, source.ID) {
			mark = model.MarkSkipped
		}
		t.SetMark(source.ID, mark, nil)
	}
	return wire.Receipt{Item: undone.Item, Message: entry.Summary}, t.reopen(undone)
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
		err = forgottenError(entry)
	case !ledger.Reversible(entry.Event) && entry.With == "":
		err = model.Errorf("%s cannot be undone: %s", entry.ID, entry.Summary).
			WithHint("`familiar restore` brings back any version of a file")
	}
	return entry, err
}

// reopen makes the item that an event decided wait again.
func (t *txn) reopen(undone ledger.Entry) error {
	item, found, err := t.e.ledger.Item(undone.Item)
	if !found {
		return err
	}
	if item.Kind == model.KindDrift {
		t.driftAgain(item, undone)
		return nil
	}
	if hasRun(item) {
		if len(undone.Versions) > 0 {
			return nil
		}
		return hasRunError(item.ID)
	}
	if _, taken := t.e.liveItem(item.Key); taken && !item.Live() {
		if item.Kind != model.KindProposal && item.Kind != model.KindHold {
			return nil
		}
		item.Key = ""
	}
	item.State = model.Waiting
	item.Note = ""
	item.GrantedUntil = time.Time{}
	item.Expired = false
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
