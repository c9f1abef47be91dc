package curation

import (
	"slices"
	"strings"
	"sync"

	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/textdiff"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Promote adds text from the logs to memory, or puts it in the place of a note.
func (c Curator) Promote(p wire.PromoteParams) (wire.Receipt, error) {
	view := c.Store.View()
	masker := view.Secrets.Current()
	change, err := curate.Vet(curate.Promotion(p.Text, p.Section, p.Replace, nil), curate.Options{
		Masker: masker, Redact: p.Redact, Damage: logs.DamageOf(view.Paths.Workspace, p.Sources),
	})
	if err != nil {
		return wire.Receipt{}, err
	}
	for i := range p.Sources {
		p.Sources[i].Text = masker.Mask(p.Sources[i].Text)
	}
	return c.Store.UpdateWithReceipt(func(t *store.FileTx) (wire.Receipt, error) {
		return promote(t, change, p.Sources)
	})
}

func promote(t *store.FileTx, change curate.Change, sources []model.Citation) (wire.Receipt, error) {
	path := t.Policy.MemoryFile
	onDisk, committed, err := t.Both(path)
	if err != nil {
		return wire.Receipt{}, err
	}
	details, promoted, err := sourcesOf(t.View, sources, onDisk)
	if err == nil && promoted && !textdiff.SameFile(onDisk, committed) {
		_, promoted, err = sourcesOf(t.View, sources, committed)
	}
	if err != nil || promoted {
		return wire.Receipt{Message: "Already promoted"}, err
	}
	made, err := makeChange(path, onDisk, committed, change)
	if err != nil {
		return wire.Receipt{}, err
	}
	added := slices.DeleteFunc([]curate.Edit{made.onDisk, made.inForce}, func(e curate.Edit) bool {
		return e.Added == nil
	})
	if len(added) == 0 {
		markPromoted(t, sources, nil)
		t.Announce(wire.Update{Ledger: true, Memory: true})
		return wire.Receipt{Message: "Already in " + path}, nil
	}
	authority, err := t.Ledger.Authority()
	if err != nil {
		return wire.Receipt{}, err
	}
	entry := &ledger.Entry{Details: details, Event: model.Event{
		Type: model.MemoryAdmitted, Kind: model.KindPromotion, Decision: model.DecisionPromoted,
		Summary: "Promoted an entry to " + path, Label: change.Text, EntryHash: t.Keep(added[0].Added),
		SourceAttestation: string(authority.Type) + ":" + authority.ID,
	}}
	t.ApplyByPerson(entry, made.file)
	for _, edit := range slices.CompactFunc(slices.Clone(added), func(a, b curate.Edit) bool { return a.ID == b.ID }) {
		t.SetOrigin(edit.ID, entry)
	}
	markPromoted(t, sources, entry)
	message := strings.TrimSuffix("Promoted to "+path+" › "+added[0].Section, " › ")
	return wire.Receipt{Item: added[0].ID, Message: message}, nil
}

func markPromoted(t *store.FileTx, sources []model.Citation, by *ledger.Entry) {
	for _, source := range sources {
		t.SetMark(source.ID, model.MarkPromoted, by)
	}
}

// madeChange is one change, made to the memory file on disk and to its committed version.
type madeChange struct {
	onDisk, inForce curate.Edit
	file            store.FileChange
}

func makeChange(path string, onDisk, committed []byte, change curate.Change) (made madeChange, err error) {
	if made.onDisk, err = curate.Apply(onDisk, change); err != nil {
		return made, err
	}
	made.inForce, err = made.onDisk.Replay(committed)
	made.file = store.FileChange{
		Path:      path,
		Disk:      store.Sides{Before: onDisk, After: made.onDisk.Content},
		Committed: store.Sides{Before: committed, After: made.inForce.Content},
	}
	return made, err
}

// sourcesOf returns what the ledger keeps of a promotion's sources, and whether
// they all have been promoted and are still in doc.
func sourcesOf(view store.View, sources []model.Citation, doc []byte) (ledger.Details, bool, error) {
	var details ledger.Details
	promoted := len(sources) > 0
	present := sync.OnceValue(func() map[string]bool { return notes.Parse(doc).IDs() })
	for _, source := range sources {
		mark, notes, err := view.Ledger.Mark(source.ID)
		if err != nil {
			return details, false, err
		}
		if mark == model.MarkSkipped {
			details.Skipped = append(details.Skipped, source.ID)
		}
		promoted = promoted && mark == model.MarkPromoted &&
			slices.ContainsFunc(notes, func(id string) bool { return present()[id] })
		details.Sources = append(details.Sources, source)
	}
	return details, promoted, nil
}
