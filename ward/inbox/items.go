package inbox

import (
	"cmp"
	"fmt"
	"slices"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// idPrefix is the letter that the ids of a kind start with.
func idPrefix(kind model.Kind) string {
	return map[model.Kind]string{
		model.KindProposal: "p", model.KindAction: "a", model.KindDrift: "d",
		model.KindBlocked: "b", model.KindHold: "h", model.KindLoss: "l",
	}[kind]
}

// newItem starts an item, which has no state until its first move.
func newItem(t *store.Tx, kind model.Kind, key string) ledger.Item {
	id := fmt.Sprintf("%s-%d", idPrefix(kind), t.NextItemNumber())
	return ledger.Item{Key: key, Item: model.Item{ID: id, Kind: kind, Files: []string{}, Created: t.Now}}
}

// checkRoom fails if no more items of a kind may wait. Each kind has room of its own, so a flood of
// one keeps out no other. Holds and drift are never turned away.
func checkRoom(view store.View, kind model.Kind) error {
	count := 0
	live := view.Live()
	for i := range live {
		if live[i].Kind == kind && live[i].State == model.Waiting {
			count++
		}
	}
	if count < model.MaxWaiting {
		return nil
	}
	return model.Errorf("the limit of %d waiting items of this kind is reached", model.MaxWaiting).
		WithHint("the person must decide some first; `familiar veto --kind %s` clears them", kind)
}

// itemEvent starts the event that says what became of an item.
func itemEvent(item ledger.Item, eventType model.EventType, decision model.Decision) *ledger.Entry {
	return &ledger.Entry{Event: model.Event{
		Type: eventType, Kind: item.Kind, Item: item.ID, Tier: item.Tier, Decision: decision,
		Files: slices.Clone(item.Files), Label: item.Title, Summary: decision.Title() + " " + item.ID,
	}}
}

// changesOf returns the changes that a proposal would make.
func changesOf(view store.View, item ledger.Item) ([]model.Change, error) {
	changes := make([]model.Change, len(item.Versions))
	for i, v := range item.Versions {
		before, beforeErr := view.Ledger.Exact(v.Offered.Before)
		after, afterErr := view.Ledger.Exact(v.Offered.After)
		if err := cmp.Or(beforeErr, afterErr); err != nil {
			return nil, err
		}
		changes[i] = model.Change{
			Path: v.Path, Before: before, After: after, Executable: slices.Contains(item.Executable, v.Path),
		}
	}
	return changes, nil
}

func fingerprint[T any](value T) string {
	line, _ := wire.Encode(value)
	return ledger.Hash(line)
}
