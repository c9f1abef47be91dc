package curation

import (
	"slices"
	"strings"
	"sync"

	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

func vetPromotion(workspace string, masker redact.Masker, p wire.PromoteParams) (plan, error) {
	change, err := curate.Vet(curate.Promotion(p.Text, p.Section, p.Replace, nil), curate.Options{
		Masker: masker, Redact: p.Redact, Damage: logs.DamageOf(workspace, p.Sources),
	})
	change.File = p.File
	for i := range p.Sources {
		p.Sources[i].Text = masker.Mask(p.Sources[i].Text)
	}
	return func(s *step) (outcome, error) { return s.promote(change, p.Sources) }, err
}

func (s *step) promote(change curate.Change, sources []model.Citation) (outcome, error) {
	file, err := s.Layout().Target(change.File)
	if err != nil {
		return outcome{}, err
	}
	details, promoted, err := s.sourcesOf(sources, file)
	if err != nil || promoted {
		return outcome{receipt: wire.Receipt{Message: "Already promoted"}}, err
	}
	made, replayed, err := s.apply(change)
	if err != nil {
		return outcome{}, err
	}
	added := slices.DeleteFunc(slices.Concat([]curate.Edit{made.Edit}, made.Edits, replayed), func(e curate.Edit) bool {
		return e.Added == nil
	})
	if len(added) == 0 {
		receipt := wire.Receipt{Message: "Already in " + made.File}
		return outcome{receipt: receipt, link: func() { s.markPromoted(sources, nil) }}, nil
	}
	authority, err := s.Ledger.Authority()
	if err != nil {
		return outcome{}, err
	}
	first := added[0]
	entry := &ledger.Entry{Details: details, Event: model.Event{
		Type: model.MemoryAdmitted, Kind: model.KindPromotion, Decision: model.DecisionPromoted,
		Summary: "Promoted an entry to " + first.File, Label: change.Text, EntryHash: s.Keep(first.Added),
		SourceAttestation: string(authority.Type) + ":" + authority.ID,
	}}
	said := []string{strings.TrimSuffix("Promoted to "+first.File+" › "+first.Section, " › ")}
	for _, edit := range made.Edits {
		if edit.Before == nil && edit.File != first.File {
			said = append(said, "with the new file "+edit.File)
		}
	}
	receipt := wire.Receipt{Item: first.ID, Message: strings.Join(said, ", ")}
	return outcome{receipt: receipt, event: entry, files: filesOf(made), link: func() {
		for _, edit := range added {
			s.SetOrigin(edit.ID, entry)
		}
		s.markPromoted(sources, entry)
	}}, nil
}

func (s *step) markPromoted(sources []model.Citation, by *ledger.Entry) {
	for _, source := range sources {
		s.SetMark(source.ID, model.MarkPromoted, by)
	}
}

// sourcesOf returns what the ledger keeps of a promotion's sources, and whether they all have been
// promoted and are still in file, both on disk and as committed.
func (s *step) sourcesOf(sources []model.Citation, file string) (ledger.Details, bool, error) {
	var details ledger.Details
	promoted := len(sources) > 0 && !s.ofCards
	onDisk := presentIn(s.onDisk, file)
	inForce := presentIn(s.inForce, file)
	for _, source := range sources {
		mark, notes, err := s.Ledger.Mark(source.ID)
		if err != nil {
			return details, false, err
		}
		if mark == model.MarkSkipped {
			details.Skipped = append(details.Skipped, source.ID)
		}
		promoted = promoted && mark == model.MarkPromoted &&
			slices.ContainsFunc(notes, onDisk) && slices.ContainsFunc(notes, inForce)
		details.Sources = append(details.Sources, source)
	}
	return details, promoted, nil
}

// presentIn returns a test for the ids of a file's notes, which reads the file when it is first used.
func presentIn(files *curate.Step, file string) func(id string) bool {
	ids := sync.OnceValue(func() map[string]bool {
		doc, _ := files.Document(file) // the edit reports a file that cannot be read
		return doc.IDs()
	})
	return func(id string) bool { return ids()[id] }
}
