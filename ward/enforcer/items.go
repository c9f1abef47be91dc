package enforcer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/ledger"
)

// waiting returns all that waits, oldest first.
func (e *enforcer) waiting() []ledger.Item {
	live := *e.live.Load()
	granted := func(item ledger.Item) bool { return item.State != model.Waiting }
	if slices.ContainsFunc(live, granted) {
		return slices.DeleteFunc(slices.Clone(live), granted)
	}
	return live
}

// liveItem returns the live item with this key.
func (e *enforcer) liveItem(key string) (ledger.Item, bool) {
	live := *e.live.Load()
	for i := range live {
		if key != "" && live[i].Key == key {
			return live[i], true
		}
	}
	return ledger.Item{}, false
}

func (e *enforcer) storeItems(changed []ledger.Item) {
	if len(changed) == 0 {
		return
	}
	live := slices.Clone(*e.live.Load())
	for _, item := range changed {
		at, found := slices.BinarySearchFunc(live, ledger.Seq(item.ID), func(other ledger.Item, seq int64) int {
			return cmp.Compare(ledger.Seq(other.ID), seq)
		})
		switch {
		case found && item.Live():
			live[at] = item
		case found:
			live = slices.Delete(live, at, at+1)
		case item.Live():
			live = slices.Insert(live, at, item)
		}
	}
	e.live.Store(&live)
}

// find returns the item with exactly this id, or this number.
func (e *enforcer) find(id string) (ledger.Item, error) {
	item, found, err := e.ledger.Item(strings.TrimSpace(id))
	if err != nil || found && item.HasID(id) {
		return item, err
	}
	return ledger.Item{}, model.Errorf("no item has the id %q", id).
		WithHint("`familiar inbox` lists what waits")
}

// newItem starts a waiting item. Each kind has room of its own, so a flood of one keeps out no other.
// A hold always has room, since its session could not go on without it.
func (t *txn) newItem(kind model.Kind, key string) (ledger.Item, error) {
	if kind != model.KindHold && t.e.countWaiting(kind) >= model.MaxWaiting {
		return ledger.Item{}, model.Errorf("the limit of %d waiting items of this kind is reached", model.MaxWaiting).
			WithHint("the person must decide some first; `familiar veto --kind %s` clears them", kind)
	}
	return t.unlisted(kind, key), nil
}

func (e *enforcer) countWaiting(kind model.Kind) (n int) {
	live := *e.live.Load()
	for i := range live {
		if live[i].Kind == kind && live[i].State == model.Waiting {
			n++
		}
	}
	return n
}

// unlisted starts an item that needs no room: one that ends at once, or drift, which is never turned away.
func (t *txn) unlisted(kind model.Kind, key string) ledger.Item {
	t.e.itemCount++
	return ledger.Item{Key: key, Item: model.Item{
		ID: fmt.Sprintf("%c-%d", kind[0], t.e.itemCount), Kind: kind, State: model.Waiting, Files: []string{}, Created: t.now,
	}}
}

func (t *txn) put(item ledger.Item) ledger.Item {
	item.Updated = t.now
	t.Put(item)
	return item
}

func (t *txn) end(item ledger.Item, state model.State, note string) ledger.Item {
	item.State = state
	item.Note = excerpt(note, maxWhy)
	item.Deadline = nil
	item.Checking = false
	t.done = append(t.done, func() { t.e.trials.cancel(item.ID) })
	return t.put(item)
}

// itemEntry starts the event that says what became of an item.
func itemEntry(item ledger.Item, eventType model.EventType, decision string) *ledger.Entry {
	return &ledger.Entry{Event: model.Event{
		Type: eventType, Kind: item.Kind, Item: item.ID, Tier: item.Tier, Decision: decision,
		Files: slices.Clone(item.Files), Label: item.Title,
		Summary: strings.ToUpper(decision[:1]) + decision[1:] + " " + item.ID,
	}}
}

// changesOf returns the changes that a proposal would make.
func (e *enforcer) changesOf(item ledger.Item) ([]model.Change, error) {
	changes := make([]model.Change, len(item.Versions))
	for i, v := range item.Versions {
		s, err := e.stepOf(shownStep(v))
		if err != nil {
			return nil, err
		}
		changes[i] = model.Change{
			Path: v.Path, Before: s.before, After: s.after, Executable: slices.Contains(item.Executable, v.Path),
		}
	}
	return changes, nil
}

func (e *enforcer) stepOf(hashes model.Step) (step, error) {
	before, beforeErr := e.ledger.Exact(hashes.Before)
	after, afterErr := e.ledger.Exact(hashes.After)
	return step{before, after}, cmp.Or(beforeErr, afterErr)
}
