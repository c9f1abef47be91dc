package curation

import (
	"slices"

	"familiar/memory/curate"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/redact"
	"familiar/model/textdiff"
	"familiar/model/words"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Prune rewords, moves or removes notes.
func (c Curator) Prune(p wire.PruneParams) (wire.Receipt, error) {
	masker := c.Store.View().Secrets.Current()
	change, err := curate.Pruning(curate.Op(p.Op), p.IDs, p.Text, p.Section)
	if err == nil {
		change, err = curate.Vet(change, curate.Options{Masker: masker, Redact: p.Redact})
	}
	if err != nil {
		return wire.Receipt{}, err
	}
	return c.Store.UpdateWithReceipt(func(t *store.FileTx) (wire.Receipt, error) {
		return prune(t, masker, change)
	})
}

func prune(t *store.FileTx, masker redact.Masker, change curate.Change) (wire.Receipt, error) {
	onDisk, committed, err := t.Both(t.Policy.MemoryFile)
	if err != nil {
		return wire.Receipt{}, err
	}
	made, err := makeChange(t.Policy.MemoryFile, onDisk, committed, change)
	if err != nil || textdiff.SameFile(onDisk, made.onDisk.Content) {
		return wire.Receipt{Message: "Nothing changed"}, err
	}
	removed := made.onDisk.Gone()
	entry := &ledger.Entry{Event: model.Event{
		Type: model.PrincipalWrite, Kind: model.KindPrune, Decision: model.Decision(change.Op),
		Summary: pruneSummary(change, len(removed)), Label: change.Text,
	}}
	if entry.Label == "" && len(removed) > 0 {
		entry.Label = masker.Mask(removed[0].Masked())
	}
	t.ApplyByPerson(entry, made.file)
	if made.onDisk.ID != "" {
		t.CarryOrigin(change.Notes[0], made.onDisk.ID)
	}
	heldSecret := slices.ContainsFunc(removed, func(n notes.Note) bool { return masker.Mask(n.Masked()) != n.Text })
	return wire.Receipt{Item: made.onDisk.ID, Message: entry.Summary, HeldSecret: heldSecret}, nil
}

func pruneSummary(change curate.Change, removed int) string {
	switch change.Op {
	case curate.OpReword:
		return "Reworded an entry"
	case curate.OpMove:
		return "Moved an entry"
	case curate.OpClearMachine:
		return "Cleared " + words.Count(removed, "machine promotion")
	default:
		return "Retired " + words.Count(len(change.Notes), "entry")
	}
}
