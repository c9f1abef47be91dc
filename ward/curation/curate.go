package curation

import (
	"errors"
	"slices"

	"familiar/memory/curate"
	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Promote adds text from the logs to memory, or puts it in the place of a note.
func (c Curator) Promote(p wire.PromoteParams) (wire.Receipt, error) {
	return c.Curate(wire.CurateParams{Changes: []wire.MemoryChange{{Promote: &p}}})
}

// Prune rewords, moves, archives or removes notes.
func (c Curator) Prune(p wire.PruneParams) (wire.Receipt, error) {
	return c.Curate(wire.CurateParams{Changes: []wire.MemoryChange{{Prune: &p}}})
}

// Curate makes changes to memory as one step: all of them, or none.
func (c Curator) Curate(p wire.CurateParams) (wire.Receipt, error) {
	view := c.Store.View()
	masker := view.Secrets.Current()
	plans := make([]plan, len(p.Changes))
	for i, change := range p.Changes {
		var err error
		if plans[i], err = vetChange(view.Paths.Workspace, masker, change); err != nil {
			return wire.Receipt{}, err
		}
	}
	return c.Store.UpdateWithReceipt(func(t *store.FileTx) (wire.Receipt, error) {
		return newStep(t, masker).run(plans)
	})
}

func vetChange(workspace string, masker redact.Masker, change wire.MemoryChange) (plan, error) {
	switch {
	case (change.Promote == nil) == (change.Prune == nil):
		return nil, errors.New("a change to memory has either promote or prune")
	case change.Promote != nil:
		return vetPromotion(workspace, masker, *change.Promote)
	}
	return vetPruning(masker, *change.Prune)
}

// plan makes one change, whose words have been vetted, within a step.
type plan func(*step) (outcome, error)

// outcome is what one change came to.
type outcome struct {
	receipt wire.Receipt
	// event is nil if no file changed.
	event *ledger.Entry
	// files are those that it wrote to.
	files []string
	// link stores the marks and origins that go with it, once the event has been added.
	link func()
}

// step makes changes to the files on disk, and again to their committed versions, so that drift stays drift.
type step struct {
	*store.FileTx
	masker          redact.Masker
	onDisk, inForce *curate.Step
	// ofCards means that each change is a card's, and two of those may cite the same entry.
	ofCards bool
}

func newStep(t *store.FileTx, masker redact.Masker) *step {
	layout := t.Layout()
	committed := func(file string) ([]byte, error) {
		_, content, err := t.Both(file)
		return content, err
	}
	return &step{
		FileTx: t, masker: masker,
		onDisk: curate.NewStep(layout, t.Disk.Read), inForce: curate.NewStep(layout, committed),
	}
}

func (s *step) run(plans []plan) (wire.Receipt, error) {
	var outcomes []outcome
	for _, plan := range plans {
		made, err := plan(s)
		if err != nil {
			return wire.Receipt{}, err
		}
		outcomes = append(outcomes, made)
	}
	return s.finish(outcomes), nil
}

// apply returns the change as it was made on disk, and its edits of the committed versions.
func (s *step) apply(change curate.Change) (curate.Result, []curate.Edit, error) {
	made, err := s.onDisk.Apply(change)
	if err != nil {
		return made, nil, err
	}
	replayed, err := s.inForce.Replay(made.Edits)
	return made, replayed, err
}

func filesOf(made curate.Result) []string {
	var files []string
	for _, edit := range made.Edits {
		files = append(files, edit.File)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// finish records the step. One change is one event. Several have an event each, which says where its
// note came from, and then one more that has the files.
func (s *step) finish(outcomes []outcome) wire.Receipt {
	files := s.fileChanges()
	receipt := wire.Receipt{Message: "Nothing changed"}
	changed := slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return o.event == nil })
	switch {
	case len(changed) == 1:
		s.ApplyByPerson(changed[0].event, files...)
		receipt = changed[0].receipt
	case len(changed) > 1:
		receipt.Message = "Made " + words.Count(len(changed), "change") + " to memory"
		for _, o := range changed {
			o.event.Files = o.files
			s.RecordByPerson(o.event)
			receipt.HeldSecret = receipt.HeldSecret || o.receipt.HeldSecret
		}
		s.ApplyByPerson(&ledger.Entry{Event: model.Event{
			Type: model.PrincipalWrite, Kind: model.KindEdit, Summary: receipt.Message,
		}}, files...)
		s.Join()
	case len(outcomes) == 1:
		receipt = outcomes[0].receipt
	}
	for _, o := range outcomes {
		if o.link != nil {
			o.link()
		}
	}
	s.Announce(wire.Update{Ledger: true, Memory: true})
	return receipt
}

func (s *step) fileChanges() []store.FileChange {
	var files []store.FileChange
	fileAt := func(path string) *store.FileChange {
		at := slices.IndexFunc(files, func(file store.FileChange) bool { return file.Path == path })
		if at < 0 {
			at = len(files)
			files = append(files, store.FileChange{Path: path})
		}
		return &files[at]
	}
	for _, c := range s.onDisk.Changes() {
		fileAt(c.Path).Disk = store.Sides{Before: c.Before, After: c.After}
	}
	for _, c := range s.inForce.Changes() {
		fileAt(c.Path).Committed = store.Sides{Before: c.Before, After: c.After}
	}
	return files
}
