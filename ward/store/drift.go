package store

import (
	"fmt"
	"slices"
	"time"

	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward"
	"familiar/ward/connect"
	"familiar/ward/habits"
	"familiar/ward/ledger"
)

// Drifted is a guarded file that is not as committed.
type Drifted struct {
	Path   string
	Step   model.Step
	Alerts []string
	// At is when it changed, by the file system's clock.
	At time.Time
	// Alone means that it never shares an item.
	Alone bool
	// Link is where a protected file newly leads.
	Link      string
	Oversized bool
}

// DriftList turns what one look at the disk finds into waiting items, in the look's own transaction.
type DriftList interface {
	// Lists reports whether an item already has the file just as it is.
	Lists(Drifted) bool
	// Note takes a file that has newly drifted, or has changed again. Its version is kept.
	Note(Drifted)
	// Drop takes a file that has not drifted.
	Drop(path string)
	// Finish stores the items. onDisk has the hash of each file that could be read.
	Finish(onDisk map[string]string) error
}

// differs handles a guarded file whose content or place on disk is not the committed one.
func (s *survey) differs(path, hash string) error {
	file := Drifted{Path: path, Step: model.Step{Before: s.Policy.Committed[path], After: hash}}
	if s.Policy.Surface.Class(path) == model.Protected {
		file.Alone = true
		file.Link = s.newLink(path)
	}
	if s.drifts.Lists(file) && !isPolicy(path) {
		return nil
	}
	if file.Step.Before == "" && redact.Mask(path) != path {
		return model.Errorf("it is new, and its name holds a secret, which no event may").
			WithHint("rename or remove it")
	}
	problems, err := s.checkPolicy(path, hash)
	if err != nil || s.drifts.Lists(file) {
		return err
	}
	if hash != "" && s.spool.Version(hash) == nil {
		if file.Step.After, err = s.KeepFile(path); err != nil {
			return err
		}
	}
	expected, err := s.weigh(&file)
	if err != nil {
		return err
	}
	if expected {
		s.observed = append(s.observed, model.Version{Path: path, Disk: file.Step, Committed: file.Step})
		s.drifts.Drop(path)
		return nil
	}
	for _, problem := range problems {
		file.Alerts = append(file.Alerts, "It cannot be kept: "+problem.Error())
	}
	if link := s.newLink(path); link != "" {
		file.Alerts = append(file.Alerts, path+" is now a symlink to "+link+".")
	}
	file.At = s.Disk.ChangedAt(path)
	s.drifts.Note(file)
	return nil
}

// checkPolicy returns why a changed ward or habits file would not load, and notes what follows from that.
func (s *survey) checkPolicy(path, hash string) ([]model.Problem, error) {
	if !isPolicy(path) {
		return nil, nil
	}
	var content []byte
	if hash != "" {
		var err error
		if content, err = s.Disk.Read(path); err != nil {
			return nil, err
		}
	}
	problems := problemsOf(path, content)
	s.Problems = append(s.Problems, problems...)
	if habits.IsFile(path) && s.Policy.Committed[path] == "" {
		s.Unloadable = append(s.Unloadable, problems...)
	}
	s.noteWard(path, content == nil || len(problems) > 0)
	return problems, nil
}

func (s *survey) noteWard(path string, unusable bool) {
	if path == s.Policy.Path(model.WardFile) {
		s.WardDrifted = true
		s.WardLost = s.Policy.HasWard() && unusable
	}
}

// oversized handles a guarded file that is too large to read. One that is new and only editable,
// such as a skill's data, could never be kept, so it is a problem and no item.
func (s *survey) oversized(path string) {
	committed := s.Policy.Committed[path]
	if committed == "" && s.Policy.Surface.Class(path) != model.Protected || !s.Policy.Guards(path) {
		s.drifts.Drop(path)
		return
	}
	s.noteWard(path, true)
	file := Drifted{Path: path, Step: model.Step{Before: committed}, Alone: true, Oversized: true}
	if !s.drifts.Lists(file) {
		file.Alerts = []string{fmt.Sprintf("It is over the limit of %d MiB, so it cannot be shown or kept. "+
			"Restoring moves it aside.", model.MaxDocumentBytes>>20)}
		s.drifts.Note(file)
	}
}

// weigh reports whether a change is one that the agent or its harness is free to make,
// and adds what the person should know of a change to memory.
func (s *survey) weigh(file *Drifted) (expected bool, err error) {
	surface := s.Policy.Surface
	if file.Step.Before == "" && surface.IsUnsought(file.Path) || file.Step.After == "" && ward.IsReadOnce(file.Path) {
		return true, nil
	}
	if file.Step.Before == "" && slices.Contains(s.Policy.reading.Loaded.Imports, file.Path) {
		file.Alerts = []string{
			"An instruction file imports " + file.Path + ", so the model reads it. Restoring removes it.",
		}
	}
	_, isHookFile := connect.HookKeys(file.Path, nil)
	isMemory := slices.Contains(model.MemoryFiles(s.Policy.MemoryFile), file.Path) || surface.IsHarnessMemory(file.Path)
	if !isHookFile && !isMemory {
		return false, nil
	}
	var change Sides
	if change.Before, err = s.Content(file.Step.Before); err != nil {
		return false, err
	}
	if change.After, err = s.Content(file.Step.After); err != nil {
		return false, err
	}
	if isHookFile {
		before, _ := connect.HookKeys(file.Path, change.Before)
		after, _ := connect.HookKeys(file.Path, change.After)
		return file.Link == "" && before == after, nil
	}
	if s.Layout().Runtime != model.Codex { // which writes its memory anew as a matter of course
		file.Alerts, err = s.memoryAlerts(file.Path, change)
	}
	return file.Link == "" && len(file.Alerts) == 0 && !s.Policy.HasWard(), err
}

// relinked reports whether a protected file leads somewhere new. Whatever is there now, that would
// let the agent choose what is read into its context, and where the person's writes land.
func (s *survey) relinked(path string) bool {
	return s.Policy.Surface.Class(path) == model.Protected && s.newLink(path) != ""
}

// newLink returns where a file leads, if the committed version did not lead there.
func (s *survey) newLink(path string) string {
	if link := s.Disk.LinkOf(path); link != s.Sighting(path).Link {
		return link
	}
	return ""
}

func (s *survey) memoryAlerts(path string, change Sides) ([]string, error) {
	var alerts []string
	if notes.SharpShrink(change.Before, change.After) || change.After == nil {
		alerts = append(alerts, fmt.Sprintf("%s shrank from %d to %d bytes.",
			path, len(change.Before), len(change.After)))
	}
	var gone []string
	for _, note := range s.Layout().File(path).OnlyIn(change.Before, change.After) {
		gone = append(gone, note.ID)
	}
	lost, err := s.Ledger.Origins(gone)
	if len(lost) > 0 {
		subject := words.CountOf(len(lost), "entry that you promoted has", "entries that you promoted have")
		alerts = append(alerts, subject+" vanished.")
	}
	return alerts, err
}

func (s *survey) recordObserved() {
	if len(s.observed) == 0 {
		return
	}
	entry := &ledger.Entry{Event: model.Event{
		Type: model.ProposalApproved, Kind: model.KindObserved, Decision: model.DecisionObserved,
	}}
	s.applyKept(entry, AlreadyWritten, s.observed...)
	entry.Summary = words.Few(entry.Files) + " changed outside, as it may"
}
