package enforcer

import (
	"errors"
	"fmt"
	"slices"

	"familiar/memory"
	"familiar/model"
	"familiar/ward"
	"familiar/ward/connect"
	"familiar/ward/habits"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// differs handles a guarded file whose content or place on disk is not the committed one.
func (s *survey) differs(path, hash string, disk []byte) error {
	if s.policy.committed[path] == "" && model.MaskSecrets(path) != path {
		return errors.New("it is new, and its name holds a secret, which no event may\nrename or remove it")
	}
	problems := problemsOf(path, disk)
	s.problems = append(s.problems, problems...)
	if habits.IsFile(path) && s.policy.committed[path] == "" {
		s.unloadable = append(s.unloadable, problems...)
	}
	if path == s.policy.path(model.WardFile) {
		s.wardDrifted, s.wardLost = true, s.policy.hasWard() && (disk == nil || len(problems) > 0)
	}
	item, listed := s.drifts[path]
	if listed && item.Versions[0].Offered == (model.Step{Before: s.policy.committed[path], After: hash}) {
		return nil
	}
	committed, err := s.content(s.policy.committed[path])
	if err != nil {
		return err
	}
	change := step{committed, disk}
	alerts, err := s.memoryAlerts(path, change)
	if err != nil {
		return err
	}
	if len(alerts) == 0 && s.expected(path, change) {
		s.observed = append(s.observed, revision{path: path, disk: change, committed: change, how: alreadyWritten})
		s.closeDrift(path)
		return nil
	}
	for _, problem := range problems {
		alerts = append(alerts, "It cannot be kept: "+problem.Error())
	}
	if !listed {
		if item, err = s.newItem(model.KindDrift, "drift:"+path); err != nil {
			return fmt.Errorf("it changed, but %w", err)
		}
	}
	return s.listDrift(item, path, change, alerts)
}

// expected reports whether a change is one that the agent or its harness is free to make.
func (s *survey) expected(path string, change step) bool {
	if s.relinked(path) {
		return false
	}
	if before, isHookFile := connect.HookKeys(path, change.before); isHookFile {
		after, _ := connect.HookKeys(path, change.after)
		return before == after
	}
	return !s.policy.hasWard() &&
		(path == s.policy.memoryFile || s.policy.surface.Class(path) == model.Editable && !ward.IsInstructionFile(path))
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
	if path != s.policy.memoryFile {
		return nil, nil
	}
	var alerts []string
	if memory.SharpShrink(change.before, change.after) || change.after == nil {
		alerts = append(alerts, fmt.Sprintf("%s shrank from %d to %d bytes.", path, len(change.before), len(change.after)))
	}
	lost, err := s.e.ledger.Origins(noteIDs(notesOnlyIn(change.before, change.after)))
	if len(lost) > 0 {
		alerts = append(alerts, count(len(lost), "entry that you promoted has", "entries that you promoted have")+" vanished.")
	}
	return alerts, err
}

func (s *survey) listDrift(item ledger.Item, path string, change step, alerts []string) error {
	verb := "changed"
	if change.before == nil {
		verb = "created"
	} else if change.after == nil {
		verb = "deleted"
	}
	offered := model.Step{Before: s.keep(change.before), After: s.keep(change.after)}
	last, _, err := s.e.ledger.LastItem(item.Key)
	if err != nil {
		return err
	}
	if last.State == model.Vetoed {
		item.Repeats = last.Repeats + 1
		if last.Versions[0].Offered.After == offered.After {
			alerts = append(alerts, "This very change came back after you restored "+path+". Something keeps making it.")
		} else {
			alerts = append(alerts, path+" changed again after you restored it.")
		}
	}
	if link := s.newLink(path); link != "" {
		alerts = append(alerts, path+" is now a symlink to "+link+".")
	}
	item.Revision++
	item.Title, item.Alerts, item.Files = path+" "+verb+" outside", alerts, []string{path}
	item.Why = path + " was " + verb + " behind the enforcer. The committed version stays in force until you keep this one."
	item.Versions = []model.Version{{Path: path, Offered: offered}}
	s.put(item)
	entry := itemEntry(item, model.ProposalSubmitted, "noticed")
	entry.Summary, entry.Label = "Noticed "+item.Title, ""
	s.record(entry, revision{path: path, offered: change})
	return nil
}

func (s *survey) closeDrift(path string) {
	if item, listed := s.drifts[path]; listed {
		s.end(item, model.Closed, "")
	}
}

func (s *survey) recordObserved() {
	if len(s.observed) == 0 {
		return
	}
	entry := &ledger.Entry{Event: model.Event{Type: model.ProposalApproved, Kind: model.KindObserved, Decision: "observed"}}
	s.record(entry, s.observed...)
	entry.Summary = listFiles(entry.Files) + " changed outside, as it may"
}

// decideDrift keeps the version on disk, or restores the committed one. The ledger has both either way.
func (t *txn) decideDrift(item ledger.Item, d wire.DecideParams) (string, error) {
	changes, err := t.e.changesOf(item.Versions)
	if err != nil {
		return "", err
	}
	path, committed, disk := changes[0].Path, changes[0].Before, changes[0].After
	entry := itemEntry(item, model.PrincipalWrite, "restored")
	entry.Note, entry.Label = d.Note, ""
	if !(step{committed, disk}).changed() {
		t.decideLink(path, disk, d.Approve)
	}
	if !d.Approve {
		entry.Summary = "Restored " + path
		t.end(item, model.Vetoed, d.Note)
		t.byPerson(entry, revision{path: path, disk: step{disk, committed}, how: overDrift})
		return entry.Summary + "; the other version is in History", nil
	}
	if err := mustLoad(path, disk); err != nil {
		return "", fmt.Errorf("%w\nmend it with `familiar edit %s`, or restore it with `familiar veto %s`", err, path, item.ID)
	}
	entry.Decision, entry.Summary = "kept", "Kept the change to "+path
	t.end(item, model.Approved, d.Note)
	t.byPerson(entry, revision{path: path, committed: step{committed, disk}})
	return entry.Summary, nil
}

// decideLink settles a new symlink to the committed content, which no revision would touch.
func (t *txn) decideLink(path string, content []byte, keep bool) {
	if !keep {
		hash := t.keep(content)
		t.writes = append(t.writes, write{path: path, Step: model.Step{Before: hash, After: hash}, how: overDrift})
		return
	}
	seen := t.e.sightings[path]
	seen.Link = t.e.linkOf(path)
	t.Sight(path, seen)
	t.done = append(t.done, func() { t.e.sightings[path] = seen })
}

func mustLoad(path string, content []byte) error {
	if problems := problemsOf(path, content); len(problems) > 0 {
		return refusal(wire.CodeInvalid, "%v", problems[0])
	}
	return nil
}

// notesOnlyIn returns the notes of one MEMORY.md whose text the other lacks.
func notesOnlyIn(doc, other []byte) []memory.Note {
	kept := map[string]bool{}
	for _, note := range memory.ParseDocument(other).Notes {
		kept[note.Text] = true
	}
	return slices.DeleteFunc(memory.ParseDocument(doc).Notes, func(note memory.Note) bool { return kept[note.Text] })
}

func noteIDs(notes []memory.Note) []string {
	ids := make([]string, len(notes))
	for i, note := range notes {
		ids[i] = note.ID
	}
	return ids
}
