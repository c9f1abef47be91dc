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
	"familiar/ward/wire"
)

func vetPruning(masker redact.Masker, p wire.PruneParams) (plan, error) {
	change, err := curate.Pruning(curate.Op(p.Op), p.IDs, p.Text, p.Section)
	if err == nil {
		change, err = curate.Vet(change, curate.Options{Masker: masker, Redact: p.Redact})
	}
	change.File = p.File
	return func(s *step) (outcome, error) { return s.prune(change) }, err
}

func (s *step) prune(change curate.Change) (outcome, error) {
	made, _, err := s.apply(change)
	changesFile := func(e curate.Edit) bool { return !textdiff.SameFile(e.Before, e.Content) }
	if err != nil || !slices.ContainsFunc(made.Edits, changesFile) {
		return outcome{receipt: wire.Receipt{Message: "Nothing changed"}}, err
	}
	var removed []notes.Note
	var deleted []string
	carried := 0
	for _, edit := range made.Edits {
		removed = append(removed, edit.Gone()...)
		if edit.Change.Op == curate.OpAdd {
			carried += len(edit.Change.Notes)
		}
		if edit.Content == nil && edit.Before != nil {
			deleted = append(deleted, edit.File)
		}
	}
	entry := &ledger.Entry{Event: model.Event{
		Type: model.PrincipalWrite, Kind: model.KindPrune, Decision: model.Decision(change.Op),
		Summary: pruneSummary(change, len(removed), carried), Label: change.Text,
	}}
	if len(deleted) > 0 {
		entry.Summary += " and removed " + words.Few(deleted)
	}
	if entry.Label == "" && len(removed) > 0 {
		entry.Label = s.masker.Mask(removed[0].Masked())
	}
	// An archived secret is still in a file, so erasing the ledger's copy would not help.
	holdsSecret := func(n notes.Note) bool {
		return change.Op != curate.OpArchive && s.masker.Mask(n.Masked()) != n.Text
	}
	receipt := wire.Receipt{
		Item: made.ID, Message: entry.Summary, HeldSecret: slices.ContainsFunc(removed, holdsSecret),
	}
	return outcome{receipt: receipt, event: entry, files: filesOf(made), link: func() {
		for _, edit := range made.Edits {
			if edit.ID != "" && len(edit.Change.Notes) > 0 {
				s.CarryOrigin(edit.Change.Notes[0], edit.ID)
			}
		}
	}}, nil
}

func pruneSummary(change curate.Change, removed, carried int) string {
	switch change.Op {
	case curate.OpReword:
		return "Reworded an entry"
	case curate.OpMove:
		return "Moved an entry"
	case curate.OpArchive:
		return "Archived " + words.Count(carried, "entry")
	case curate.OpClearMachine:
		return "Cleared " + words.Count(removed, "machine promotion")
	default:
		return "Retired " + words.Count(len(change.Notes), "entry")
	}
}
