package enforcer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

func reviewOf(book *ledger.Ledger) (review model.Review, begun bool, err error) {
	start, startErr := beginning.Get(book)
	marks, marksErr := book.Marks()
	return model.Review{Since: start.Since, Marks: marks}, start.Workspace != "", cmp.Or(startErr, marksErr)
}

func (e *enforcer) review(peer, wire.None) (model.Review, error) {
	review, _, err := reviewOf(e.ledger)
	return review, err
}

func (e *enforcer) setMarks(_ peer, p wire.MarkParams) (wire.Receipt, error) {
	verb, known := map[model.Mark]string{model.MarkSkipped: "Skipped ", model.MarkNew: "Marked as new: "}[p.Mark]
	if !known {
		return wire.Receipt{}, fmt.Errorf("an entry can be marked %s or %s", model.MarkSkipped, model.MarkNew)
	}
	marked := 0
	err := e.update(func(t *txn) error {
		for _, id := range p.IDs {
			mark, notes, err := e.ledger.Mark(id)
			if err != nil {
				return err
			}
			// An entry whose text MEMORY.md already had is marked promoted with no event, so only this frees it.
			if mark != model.MarkPromoted || p.Mark == model.MarkNew && slices.Equal(notes, []string{""}) {
				t.SetMark(id, p.Mark, nil)
				marked++
			}
		}
		t.announce(wire.Update{Ledger: true, Memory: true})
		return nil
	})
	return wire.Receipt{Message: verb + count(marked, "entry", "entries")}, err
}

// withoutSecrets refuses text that holds a secret, unless the person accepted its redaction.
func withoutSecrets(masker redact.Masker, redact bool, texts ...*string) error {
	for _, text := range texts {
		*text = notes.Readable(*text) // an invisible character may split a secret
		if !redact && len(masker.Find(*text)) > 0 {
			return model.Errorf("the text holds a secret, and memory goes to the model on every call").WithCode(model.CodeSecret).
				WithHint("reword it with --text, or accept the redaction with --redact")
		}
		*text = masker.Mask(*text)
	}
	return nil
}

func (e *enforcer) promote(_ peer, p wire.PromoteParams) (wire.Receipt, error) {
	if err := logs.DamageOf(e.Paths.Workspace, p.Sources).Check(p.Text + "\n" + p.Section); err != nil {
		return wire.Receipt{}, err
	}
	masker := e.secrets.Current()
	if err := withoutSecrets(masker, p.Redact, &p.Text, &p.Section); err != nil {
		return wire.Receipt{}, err
	}
	for i := range p.Sources {
		p.Sources[i].Text = masker.Mask(p.Sources[i].Text)
	}
	return e.act(func(t *txn) (wire.Receipt, error) { return t.promote(p) })
}

func (t *txn) promote(p wire.PromoteParams) (wire.Receipt, error) {
	path := t.policy.memoryFile
	disk, committed, err := t.both(path)
	if err != nil {
		return wire.Receipt{}, err
	}
	details, promoted, err := t.sourcesOf(p.Sources, disk)
	if err == nil && promoted && (step{disk, committed}).changed() {
		_, promoted, err = t.sourcesOf(p.Sources, committed)
	}
	if err != nil || promoted {
		return wire.Receipt{Message: "Already promoted"}, err
	}
	onDisk, err := admit(disk, p, false)
	if err != nil {
		return wire.Receipt{}, err
	}
	inForce := onDisk
	if (step{disk, committed}).changed() {
		if onDisk.Added != nil {
			p.Section = onDisk.Section
		}
		if inForce, err = admit(committed, p, true); err != nil {
			return wire.Receipt{}, err
		}
	}
	added := onDisk
	if added.Added == nil {
		added = inForce
	}
	if added.Added == nil {
		for _, source := range p.Sources {
			t.SetMark(source.ID, model.MarkPromoted, nil)
		}
		t.announce(wire.Update{Ledger: true, Memory: true})
		return wire.Receipt{Message: "Already in " + path}, nil
	}
	authority, err := t.e.ledger.Authority()
	if err != nil {
		return wire.Receipt{}, err
	}
	entry := &ledger.Entry{Details: details, Event: model.Event{
		Type: model.MemoryAdmitted, Kind: model.KindPromotion, Decision: "promoted", Summary: "Promoted an entry to " + path,
		EntryHash: t.keep(added.Added), SourceAttestation: string(authority.Type) + ":" + authority.ID, Label: p.Text,
	}}
	t.byPerson(entry, revision{path: path, disk: step{disk, onDisk.Content}, committed: step{committed, inForce.Content}})
	for _, note := range slices.Compact([]string{added.ID, inForce.ID}) {
		if note != "" {
			t.SetOrigin(note, entry)
		}
	}
	for _, source := range p.Sources {
		t.SetMark(source.ID, model.MarkPromoted, entry)
	}
	return wire.Receipt{Item: added.ID, Message: strings.TrimSuffix("Promoted to "+path+" › "+added.Section, " › ")}, nil
}

// admit adds a promotion to one version of MEMORY.md, or returns it as it is if
// the text is there. orAdd is for the version that may lack the note to replace.
func admit(doc []byte, p wire.PromoteParams, orAdd bool) (edited notes.Edited, err error) {
	if p.Replace != "" {
		edited, err = notes.Reword(doc, p.Replace, p.Text)
	}
	if p.Replace == "" || orAdd && errors.Is(err, notes.ErrNoSuchNote) {
		edited, err = notes.Add(doc, p.Section, p.Text)
	}
	if errors.Is(err, notes.ErrAlreadyThere) {
		return notes.Edited{Content: doc}, nil
	}
	return edited, err
}

// sourcesOf returns what the ledger keeps of a promotion's sources, and whether
// they all have been promoted and are still in doc.
func (t *txn) sourcesOf(sources []model.Source, doc []byte) (details ledger.Details, promoted bool, err error) {
	promoted = len(sources) > 0
	present := sync.OnceValue(func() map[string]bool { return noteSet(doc) })
	for _, source := range sources {
		mark, notes, err := t.e.ledger.Mark(source.ID)
		if err != nil {
			return details, false, err
		}
		if mark == model.MarkSkipped {
			details.Skipped = append(details.Skipped, source.ID)
		}
		promoted = promoted && mark == model.MarkPromoted && slices.ContainsFunc(notes, func(id string) bool { return present()[id] })
		details.Sources = append(details.Sources, source)
	}
	return details, promoted, nil
}

// noteSet returns the ids of the notes in a MEMORY.md.
func noteSet(doc []byte) map[string]bool {
	ids := map[string]bool{}
	for _, note := range notes.Parse(doc).Notes {
		ids[note.ID] = true
	}
	return ids
}

func (e *enforcer) origins(peer, wire.None) (map[string]model.Provenance, error) {
	doc, err := e.read(e.policy.Load().memoryFile)
	if err != nil {
		return nil, err
	}
	return e.ledger.Origins(noteIDs(notes.Parse(doc).Notes))
}
