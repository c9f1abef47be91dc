package enforcer

import (
	"bytes"
	"cmp"
	"errors"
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
		err = model.Errorf("no event has the id %q", id).WithHint("`familiar audit` lists them")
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
	detail.Title = item.Title
	detail.Why = item.Why
	versions := entry.Versions
	if len(versions) == 0 && entry.Kind == model.KindProposal {
		versions = item.Versions
	}
	detail.Changes, err = e.shownChanges(versions)
	detail.Undoable = detail.Undoable && !slices.ContainsFunc(detail.Changes, func(c model.Change) bool {
		return c.Altered != nil && (c.Altered.Gone() || bytes.Equal(c.Before, c.After))
	})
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
		var restored []model.Version
		var files []string
		back := restoration{txn: t, RestoreParams: p, entry: entry}
		for _, v := range versions {
			r, err := back.bringBack(v)
			if err != nil {
				return wire.Receipt{}, err
			}
			if r.Disk.Changed() || r.Committed.Changed() {
				restored = append(restored, r)
				files = append(files, v.Path)
			}
		}
		if len(files) == 0 {
			return wire.Receipt{Message: "That version is already in place" + back.caveat}, nil
		}
		summary := "Restored " + listFiles(files) + back.when() + back.caveat
		event := model.Event{Type: model.PrincipalWrite, Kind: model.KindRestore, Summary: summary}
		t.byPersonVersions(&ledger.Entry{Event: event}, forPerson, restored...)
		return wire.Receipt{Message: summary}, nil
	})
}

// restoration returns files to one side of an event.
type restoration struct {
	*txn
	wire.RestoreParams
	entry ledger.Entry
	// caveat is what the summary must add if a version is not the original.
	caveat string
}

func (r *restoration) when() string {
	if r.Before {
		return " from before " + r.entry.ID
	}
	return " as of " + r.entry.ID
}

// bringBack returns to one side of a version. A write made during drift has the
// drift on both sides, which its diff does not show, so that comes back as drift.
func (r *restoration) bringBack(v model.Version) (model.Version, error) {
	committed := r.policy.committed[v.Path]
	disk, err := r.keepFile(v.Path)
	onDisk, diskErr := r.side(v.Path, shownStep(v))
	if err = cmp.Or(err, diskErr); err != nil {
		return model.Version{}, err
	}
	inForce := committed
	switch {
	case v.Committed.Changed():
		inForce, err = r.side(v.Path, v.Committed)
	case r.entry.Kind == model.KindDrift || !v.Disk.Changed():
		inForce = onDisk
	}
	return model.Version{
		Path:      v.Path,
		Disk:      model.Step{Before: disk, After: onDisk},
		Committed: model.Step{Before: committed, After: inForce},
	}, cmp.Or(err, r.mustLoadVersion(v.Path, inForce))
}

// side returns the hash to restore. What forget has left of a version comes only when asked for.
func (r *restoration) side(path string, s model.Step) (string, error) {
	hash := s.After
	if r.Before {
		hash = s.Before
	}
	if remains, err := r.e.ledger.Remains(hash); err != nil || remains.By == "" {
		return hash, err
	}
	left, err := r.e.storedVersion(path, hash)
	if err != nil {
		return "", err
	}
	left.Whole = left.Whole || left.Size == 0
	problem := "nothing was restored: " + left.Of(path+r.when())
	switch {
	case left.Whole:
		return "", model.Errorf("%s", problem).
			WithHint("`familiar audit --file %s` lists its other versions", path)
	case !r.Partial:
		return "", model.Errorf("%s", problem).WithHint("add --partial to restore the lines that are left")
	}
	r.caveat = withoutErased(left.By)
	return left.Hash, nil
}

// restorable returns the versions of an event that were ever on disk or committed.
func restorable(entry ledger.Entry, p wire.RestoreParams) ([]model.Version, error) {
	switch {
	case entry.Forgotten:
		return nil, errors.New("the content of " + entry.ID + " was erased by `familiar forget`")
	case entry.Kind == model.KindFirstSight && p.Before:
		return nil, errors.New("nothing is known from before " + entry.ID)
	case entry.Kind == model.KindBlocked || entry.Kind == model.KindProposal && entry.Type != model.ProposalApproved:
		return nil, model.Errorf("%s only proposed that version, so it cannot be restored", entry.ID).
			WithHint("approve the proposal, or use `familiar edit`")
	}
	versions := slices.DeleteFunc(entry.Versions, func(v model.Version) bool { return p.File != "" && !strings.EqualFold(v.Path, p.File) })
	if len(versions) == 0 {
		return nil, model.Errorf("%s has no version of %s", entry.ID, cmp.Or(p.File, "any file")).
			WithHint("`familiar show %s` lists its files", entry.ID)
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
