package history

import (
	"bytes"
	"errors"
	"slices"

	"familiar/model"
	"familiar/ward/inbox"
	"familiar/ward/keeper"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// History works on a workspace's events.
type History struct {
	Store  *store.Store
	Inbox  *inbox.Inbox
	Keeper *keeper.Keeper
}

// Events returns a page of events.
func (h History) Events(p wire.EventsParams) ([]model.Event, error) {
	events := []model.Event{}
	filter := ledger.Filter{
		Before: p.Before, After: p.After, Kind: p.Kind, File: p.File, Limit: p.Limit, OldestFirst: p.OldestFirst,
	}
	err := h.Store.View().Ledger.Walk(filter, func(entry ledger.Entry) error {
		events = append(events, entry.Event)
		return nil
	})
	return events, err
}

func findEvent(view store.View, id string) (ledger.Entry, error) {
	entry, err := view.Ledger.Event(id)
	if errors.Is(err, ledger.ErrNotFound) {
		err = model.Errorf("no event has the id %q", id).WithHint("`familiar audit` lists them")
	}
	return entry, err
}

// undoneBy returns the id of the event that undid this one, if any did.
func undoneBy(view store.View, id string) (string, error) {
	undo, err := view.Ledger.UndoOf(id)
	if errors.Is(err, ledger.ErrNotFound) {
		return "", nil
	}
	return undo.ID, err
}

// ShowEvent returns an event with its changes, and whether it can be undone.
func (h History) ShowEvent(ref wire.Ref) (wire.EventDetail, error) {
	view := h.Store.View()
	entry, err := findEvent(view, ref.ID)
	if err != nil {
		return wire.EventDetail{}, err
	}
	detail := wire.EventDetail{
		Event: entry.Event, Changes: []model.Change{}, Sources: entry.Details.Sources, Forgotten: entry.Forgotten,
	}
	if detail.UndoneBy, err = undoneBy(view, entry.ID); err != nil || entry.Forgotten {
		return detail, err
	}
	detail.Undoable = detail.UndoneBy == "" && ledger.Reversible(entry.Event)
	item, _, err := view.Ledger.Item(entry.Item)
	if err != nil {
		return detail, err
	}
	detail.Title = item.Title
	detail.Why = item.Why
	versions := entry.Versions
	if len(versions) == 0 && entry.Kind == model.KindProposal {
		versions = item.Versions
	}
	detail.Changes, err = view.ShownChanges(versions)
	detail.Undoable = detail.Undoable && !slices.ContainsFunc(detail.Changes, func(c model.Change) bool {
		return c.Altered != nil && (c.Altered.Gone() || bytes.Equal(c.Before, c.After))
	})
	return detail, err
}

// Verify checks the chain of events, the stored versions and each ward_hash.
func (h History) Verify() (wire.Verification, error) {
	view := h.Store.View()
	events, err := view.Ledger.Verify(func(event model.Event, committed map[string]string) error {
		if event.Type != model.WardUpdated {
			return nil
		}
		version, hash, err := view.WardSeal(committed)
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
