package enforcer

import (
	"fmt"
	"slices"

	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/connect"
	"familiar/ward/habits"
	"familiar/ward/ledger"
)

// differs handles a guarded file whose content or place on disk is not the committed one.
func (s *survey) differs(path, hash string) error {
	file := drifted{path: path, step: model.Step{Before: s.policy.committed[path], After: hash}}
	if s.policy.surface.Class(path) == model.Protected {
		file.alone = true
		file.link = s.newLink(path)
	}
	if s.drifts.lists(file) && !isPolicy(path) {
		return nil
	}
	if file.step.Before == "" && redact.Mask(path) != path {
		return model.Errorf("it is new, and its name holds a secret, which no event may").
			WithHint("rename or remove it")
	}
	problems, err := s.checkPolicy(path, hash)
	if err != nil || s.drifts.lists(file) {
		return err
	}
	if hash != "" && s.spool.version(hash) == nil {
		if file.step.After, err = s.keepFile(path); err != nil {
			return err
		}
	}
	expected, err := s.weigh(&file)
	if err != nil {
		return err
	}
	if expected {
		s.observed = append(s.observed, model.Version{Path: path, Disk: file.step, Committed: file.step})
		s.drifts.drop(path)
		return nil
	}
	for _, problem := range problems {
		file.alerts = append(file.alerts, "It cannot be kept: "+problem.Error())
	}
	if link := s.newLink(path); link != "" {
		file.alerts = append(file.alerts, path+" is now a symlink to "+link+".")
	}
	file.at = s.e.changedAt(path)
	s.drifts.note(file)
	return nil
}

func isPolicy(path string) bool { return isWard(path) || habits.IsFile(path) }

// checkPolicy returns why a changed ward or habits file would not load, and notes what follows from that.
func (s *survey) checkPolicy(path, hash string) ([]model.Problem, error) {
	if !isPolicy(path) {
		return nil, nil
	}
	var disk []byte
	if hash != "" {
		var err error
		if disk, err = s.e.read(path); err != nil {
			return nil, err
		}
	}
	problems := problemsOf(path, disk)
	s.problems = append(s.problems, problems...)
	if habits.IsFile(path) && s.policy.committed[path] == "" {
		s.unloadable = append(s.unloadable, problems...)
	}
	s.noteWard(path, disk == nil || len(problems) > 0)
	return problems, nil
}

func (s *survey) noteWard(path string, unusable bool) {
	if path == s.policy.path(model.WardFile) {
		s.wardDrifted = true
		s.wardLost = s.policy.hasWard() && unusable
	}
}

// oversized handles a guarded file that is too large to read. One that is new and only editable,
// such as a skill's data, could never be kept, so it is a problem and no item.
func (s *survey) oversized(path string) {
	committed := s.policy.committed[path]
	if committed == "" && s.policy.surface.Class(path) != model.Protected || !s.policy.guards(path) {
		s.drifts.drop(path)
		return
	}
	s.noteWard(path, true)
	file := drifted{path: path, step: model.Step{Before: committed}, alone: true, oversized: true}
	if !s.drifts.lists(file) {
		file.alerts = []string{fmt.Sprintf("It is over the limit of %d MiB, so it cannot be shown or kept. "+
			"Restoring moves it aside.", model.MaxDocumentBytes>>20)}
		s.drifts.note(file)
	}
}

// weigh reports whether a change is one that the agent or its harness is free to make,
// and adds what the person should know of a change to memory.
func (s *survey) weigh(file *drifted) (expected bool, err error) {
	_, isHookFile := connect.HookKeys(file.path, nil)
	if !isHookFile && file.path != s.policy.memoryFile {
		return false, nil
	}
	var change step
	if change.before, err = s.content(file.step.Before); err != nil {
		return false, err
	}
	if change.after, err = s.content(file.step.After); err != nil {
		return false, err
	}
	if isHookFile {
		before, _ := connect.HookKeys(file.path, change.before)
		after, _ := connect.HookKeys(file.path, change.after)
		return file.link == "" && before == after, nil
	}
	file.alerts, err = s.memoryAlerts(file.path, change)
	return file.link == "" && len(file.alerts) == 0 && !s.policy.hasWard(), err
}

// relinked reports whether a protected file leads somewhere new. Whatever is there now, that would
// let the agent choose what is read into its context, and where the person's writes land.
func (s *survey) relinked(path string) bool {
	return s.policy.surface.Class(path) == model.Protected && s.newLink(path) != ""
}

// newLink returns where a file leads, if the committed version did not lead there.
func (s *survey) newLink(path string) string {
	if link := s.e.linkOf(path); link != s.e.sightings[path].Link {
		return link
	}
	return ""
}

func (s *survey) memoryAlerts(path string, change step) ([]string, error) {
	var alerts []string
	if notes.SharpShrink(change.before, change.after) || change.after == nil {
		alerts = append(alerts, fmt.Sprintf("%s shrank from %d to %d bytes.", path, len(change.before), len(change.after)))
	}
	lost, err := s.e.ledger.Origins(noteIDs(notesOnlyIn(change.before, change.after)))
	if len(lost) > 0 {
		alerts = append(alerts, count(len(lost), "entry that you promoted has", "entries that you promoted have")+" vanished.")
	}
	return alerts, err
}

func (s *survey) recordObserved() {
	if len(s.observed) == 0 {
		return
	}
	entry := &ledger.Entry{Event: model.Event{Type: model.ProposalApproved, Kind: model.KindObserved, Decision: "observed"}}
	s.recordVersions(entry, alreadyWritten, s.observed...)
	entry.Summary = listFiles(entry.Files) + " changed outside, as it may"
}

func mustLoad(path string, content []byte) error {
	if problems := problemsOf(path, content); len(problems) > 0 {
		return model.Errorf("%v", problems[0]).WithCode(model.CodeInvalid)
	}
	return nil
}

// notesOnlyIn returns the notes of one MEMORY.md whose text the other lacks.
func notesOnlyIn(doc, other []byte) []notes.Note {
	kept := map[string]bool{}
	for _, note := range notes.Parse(other).Notes {
		kept[note.Text] = true
	}
	return slices.DeleteFunc(notes.Parse(doc).Notes, func(note notes.Note) bool { return kept[note.Text] })
}

func noteIDs(notes []notes.Note) []string {
	ids := make([]string, len(notes))
	for i, note := range notes {
		ids[i] = note.ID
	}
	return ids
}
