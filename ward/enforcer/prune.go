package enforcer

import (
	"errors"
	"fmt"
	"slices"

	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

func (e *enforcer) prune(_ peer, p wire.PruneParams) (wire.Receipt, error) {
	if err := new(logs.Damage).Check(p.Text + "\n" + p.Section); err != nil {
		return wire.Receipt{}, err
	}
	masker := e.secrets.Current()
	if err := withoutSecrets(masker, p.Redact, &p.Text, &p.Section); err != nil {
		return wire.Receipt{}, err
	}
	if (p.Op == wire.PruneReword || p.Op == wire.PruneMove) && len(p.IDs) != 1 {
		return wire.Receipt{}, fmt.Errorf("%s takes one entry", p.Op)
	}
	return e.act(func(t *txn) (wire.Receipt, error) { return t.prune(masker, p) })
}

func (t *txn) prune(masker redact.Masker, p wire.PruneParams) (wire.Receipt, error) {
	path := t.policy.memoryFile
	disk, committed, err := t.both(path)
	if err != nil {
		return wire.Receipt{}, err
	}
	onDisk, err := pruned(disk, p)
	if err != nil || !(step{disk, onDisk.Content}).changed() {
		return wire.Receipt{Message: "Nothing changed"}, err
	}
	inForce := onDisk
	if (step{disk, committed}).changed() {
		if inForce, err = prunedCommitted(committed, p); err != nil {
			return wire.Receipt{}, err
		}
	}
	removed := notesOnlyIn(disk, onDisk.Content)
	entry := &ledger.Entry{Event: model.Event{Type: model.PrincipalWrite, Kind: model.KindPrune, Decision: string(p.Op), Label: p.Text}}
	switch p.Op {
	case wire.PruneReword:
		entry.Summary = "Reworded an entry"
	case wire.PruneMove:
		entry.Summary = "Moved an entry"
	case wire.PruneRetire:
		entry.Summary = "Retired " + count(len(p.IDs), "entry", "entries")
	case wire.PruneMachine:
		entry.Summary = "Cleared " + count(len(removed), "machine promotion", "machine promotions")
	}
	if entry.Label == "" && len(removed) > 0 {
		entry.Label = masker.Mask(removed[0].Masked())
	}
	t.byPerson(entry, revision{path: path, disk: step{disk, onDisk.Content}, committed: step{committed, inForce.Content}})
	if onDisk.ID != "" {
		t.CarryOrigin(p.IDs[0], onDisk.ID)
	}
	heldSecret := slices.ContainsFunc(removed, func(n notes.Note) bool { return masker.Mask(n.Masked()) != n.Text })
	return wire.Receipt{Item: onDisk.ID, Message: entry.Summary, HeldSecret: heldSecret}, nil
}

func pruned(doc []byte, p wire.PruneParams) (notes.Edited, error) {
	switch p.Op {
	case wire.PruneRetire:
		return notes.Retire(doc, p.IDs)
	case wire.PruneReword:
		return notes.Reword(doc, p.IDs[0], p.Text)
	case wire.PruneMove:
		return notes.Move(doc, p.IDs[0], p.Section)
	case wire.PruneMachine:
		return notes.ClearMachine(doc)
	}
	return notes.Edited{}, fmt.Errorf("%q is not an edit of memory", p.Op)
}

// prunedCommitted makes the edit in the committed version too, which during drift may lack the entries.
func prunedCommitted(doc []byte, p wire.PruneParams) (edited notes.Edited, err error) {
	has := noteSet(doc)
	p.IDs = slices.DeleteFunc(slices.Clone(p.IDs), func(id string) bool { return !has[id] })
	switch {
	case len(p.IDs) > 0 || p.Op == wire.PruneMachine:
		edited, err = pruned(doc, p)
	case p.Op == wire.PruneReword:
		// The new words are the person's own, so restoring the drift must not lose them.
		edited, err = notes.Add(doc, "", p.Text)
	default:
		return notes.Edited{Content: doc}, nil
	}
	if errors.Is(err, notes.ErrAlreadyThere) || errors.Is(err, notes.ErrNoSuchNote) || errors.Is(err, notes.ErrNoMachineNotes) {
		return notes.Edited{Content: doc}, nil
	}
	return edited, err
}
