package enforcer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

func (e *enforcer) events(_ peer, p wire.EventsParams) ([]model.Event, error) {
	return eventsOf(e.ledger, p)
}

func eventsOf(book *ledger.Ledger, p wire.EventsParams) ([]model.Event, error) {
	events := []model.Event{}
	filter := ledger.Filter{Before: p.Before, After: p.After, Kind: p.Kind, File: p.File, Limit: p.Limit, OldestFirst: p.OldestFirst}
	err := book.Walk(filter, func(entry ledger.Entry) error {
		events = append(events, entry.Event)
		return nil
	})
	return events, err
}

func (e *enforcer) event(id string) (ledger.Entry, error) {
	entry, err := e.ledger.Event(id)
	if errors.Is(err, ledger.ErrNotFound) {
		err = fmt.Errorf("no event has the id %q\n`familiar audit` lists them", id)
	}
	return entry, err
}

// undoneBy returns the id of the event that undid this one, if any did.
func (e *enforcer) undoneBy(id string) (string, error) {
	undo, err := e.ledger.UndoOf(id)
	if errors.Is(err, ledger.ErrNotFound) {
		return "", nil
	}
	return undo.ID, err
}

func (e *enforcer) showEvent(_ peer, ref wire.Ref) (wire.EventDetail, error) {
	entry, err := e.event(ref.ID)
	if err != nil {
		return wire.EventDetail{}, err
	}
	detail := wire.EventDetail{Event: entry.Event, Changes: []model.Change{}, Sources: entry.Details.Sources, Forgotten: entry.Forgotten}
	if detail.UndoneBy, err = e.undoneBy(entry.ID); err != nil || entry.Forgotten {
		return detail, err
	}
	detail.Undoable = detail.UndoneBy == "" && ledger.Reversible(entry.Event)
	item, _, err := e.ledger.Item(entry.Item)
	if err != nil {
		return detail, err
	}
	detail.Title, detail.Why = item.Title, item.Why
	versions := entry.Versions
	if len(versions) == 0 && entry.Kind == model.KindProposal {
		versions = item.Versions
	}
	detail.Changes, err = e.changesOf(versions)
	return detail, err
}

// restore brings back files as an event left or found them.
func (e *enforcer) restore(_ peer, p wire.RestoreParams) (wire.Receipt, error) {
	return e.act(func(t *txn) (wire.Receipt, error) {
		entry, err := e.event(p.Event)
		if err != nil {
			return wire.Receipt{}, err
		}
		versions, err := restorable(entry, p)
		if err != nil {
			return wire.Receipt{}, err
		}
		var revisions []revision
		var files []string
		for _, v := range versions {
			r, err := t.bringBack(v, entry.Kind, p.Before)
			if err != nil {
				return wire.Receipt{}, err
			}
			if r.disk.changed() || r.committed.changed() {
				revisions, files = append(revisions, r), append(files, v.Path)
			}
		}
		if len(files) == 0 {
			return wire.Receipt{Message: "That version is already in place"}, nil
		}
		when := " as of "
		if p.Before {
			when = " from before "
		}
		restored := &ledger.Entry{Event: model.Event{Type: model.PrincipalWrite, Kind: model.KindRestore, Summary: "Restored " + listFiles(files) + when + entry.ID}}
		t.byPerson(restored, revisions...)
		return wire.Receipt{Message: restored.Summary}, nil
	})
}

// bringBack returns to one side of a version. A write made during drift has the
// drift on both sides, which its diff does not show, so that comes back as drift.
func (t *txn) bringBack(v model.Version, kind model.Kind, before bool) (revision, error) {
	side := func(s model.Step) ([]byte, error) {
		if before {
			return t.e.ledger.Content(s.Before)
		}
		return t.e.ledger.Content(s.After)
	}
	disk, committed, err := t.both(v.Path)
	onDisk, diskErr := side(shownStep(v))
	if err = cmp.Or(err, diskErr); err != nil {
		return revision{}, err
	}
	inForce := committed
	switch {
	case v.Committed.Changed():
		inForce, err = side(v.Committed)
	case kind == model.KindDrift || !v.Disk.Changed():
		inForce = onDisk
	}
	return revision{path: v.Path, disk: step{disk, onDisk}, committed: step{committed, inForce}}, cmp.Or(err, mustLoad(v.Path, inForce))
}

// restorable returns the versions of an event that were ever on disk or committed.
func restorable(entry ledger.Entry, p wire.RestoreParams) ([]model.Version, error) {
	switch {
	case entry.Forgotten:
		return nil, errors.New("the content of " + entry.ID + " was erased by `familiar forget`")
	case entry.Kind == model.KindFirstSight && p.Before:
		return nil, errors.New("nothing is known from before " + entry.ID)
	case entry.Kind == model.KindBlocked || entry.Kind == model.KindProposal && entry.Type != model.ProposalApproved:
		return nil, errors.New(entry.ID + " only proposed that version, so it cannot be restored\napprove the proposal, or use `familiar edit`")
	}
	versions := slices.DeleteFunc(entry.Versions, func(v model.Version) bool { return p.File != "" && !strings.EqualFold(v.Path, p.File) })
	if len(versions) == 0 {
		return nil, fmt.Errorf("%s has no version of %s\n`familiar show %s` lists its files", entry.ID, cmp.Or(p.File, "any file"), entry.ID)
	}
	return versions, nil
}

func (e *enforcer) verify(peer, wire.None) (wire.Verification, error) {
	start, err := beginning.Get(e.ledger)
	if err != nil {
		return wire.Verification{}, err
	}
	events, err := e.ledger.Verify(func(event model.Event, committed map[string]string) error {
		if event.Type != model.WardUpdated {
			return nil
		}
		version, hash, err := wardSeal(start.Manifest, committed, e.ledger.Exact)
		if errors.Is(err, ledger.ErrErased) {
			return nil
		}
		if err == nil && (version != event.WardVersion || hash != event.WardHash) {
			err = errors.New("its ward_hash is not that of the committed files")
		}
		return err
	})
	if fault, ok := errors.AsType[*ledger.Fault](err); ok {
		return wire.Verification{Events: events, BadEvent: fault.Event, Problem: fault.Problem}, nil
	}
	return wire.Verification{OK: err == nil, Events: events}, err
}
