package inbox

import (
	"fmt"
	"os"
	"slices"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Copies has what was lost of logs and topic files.
type Copies interface {
	// Restored returns a lost file as it would be brought back, given what is on disk.
	Restored(path string, onDisk []byte) ([]byte, error)
}

const lossKey = "loss"

// WaitingLoss returns the one item that lists lost files, in order. It is zero if none waits.
func WaitingLoss(view store.View) ledger.Item {
	item, _ := view.LiveItem(lossKey)
	return item
}

// ListLoss makes these sorted files, and no others, wait as lost. noticed are those that were lost just now.
func ListLoss(s *store.Store, files, noticed []string) error {
	if len(noticed) == 0 && slices.Equal(files, WaitingLoss(s.View()).Files) {
		return nil
	}
	return s.UpdateRecords(func(t *store.Tx) error {
		item := WaitingLoss(t.View)
		if len(files) == 0 {
			end(t, item, moveClose, "the text came back, or its copy is gone")
			return nil
		}
		if item.ID == "" {
			item = newItem(t, model.KindLoss, lossKey)
			list(t, &item)
		}
		item.Revision++
		t.Put(withLost(item, files))
		if len(noticed) > 0 {
			entry := itemEvent(item, model.ProposalSubmitted, model.DecisionNoticed)
			entry.Files = slices.Compact(slices.Sorted(slices.Values(noticed)))
			entry.Summary = "Noticed the loss of " + words.Few(entry.Files)
			entry.Label = ""
			t.Record(entry)
		}
		return nil
	})
}

func withLost(item ledger.Item, files []string) ledger.Item {
	item.Files = files
	item.Title = "Lost: " + files[0]
	item.Why = "It was deleted, or most of it was cut. The enforcer keeps a copy until you decide."
	if len(files) > 1 {
		item.Title = "Lost: " + countLost(files)
		item.Why = "They were deleted, or most of each was cut. The enforcer keeps copies until you decide."
	}
	return item
}

func countLost(files []string) string {
	logs := 0
	for _, file := range files {
		if _, isLog := model.LogDay(file); isLog {
			logs++
		}
	}
	switch topics := words.Count(len(files)-logs, "topic file"); logs {
	case 0:
		return topics
	case len(files):
		return words.Count(logs, "log")
	default:
		return words.Count(logs, "log") + " and " + topics
	}
}

// pickLost is pick for a loss, whose files have no versions in the ledger.
func pickLost(view store.View, item ledger.Item, names []string) (chosen, rest []string, err error) {
	for _, file := range item.Files {
		item.Versions = append(item.Versions, model.Version{Path: file})
	}
	picked, others, err := pick(view, item, names)
	return pathsOf(picked), pathsOf(others), err
}

// lostChange leads from a file as it would be restored to what is on disk.
func (in *Inbox) lostChange(view store.View, file string) (model.Change, error) {
	onDisk, err := view.Disk.Read(file)
	if err != nil {
		return model.Change{}, err
	}
	restored, err := in.copies.Restored(file, onDisk)
	return model.Change{Path: file, Before: restored, After: onDisk}, err
}

func (in *Inbox) showLoss(view store.View, detail wire.Detail, item ledger.Item, names []string) (wire.Detail, error) {
	chosen, _, err := pickLost(view, item, names)
	if err != nil || item.State != model.Waiting {
		return detail, err
	}
	for _, file := range item.Files {
		verb := "cut"
		if _, err := os.Lstat(view.Disk.Abs(file)); err != nil {
			verb = "deleted"
		}
		detail.Listing = append(detail.Listing, wire.ListedFile{Path: file, Verb: verb})
	}
	size := 0
	for _, file := range chosen[:min(len(chosen), model.MaxProposalFiles)] {
		change, err := in.lostChange(view, file)
		if err != nil {
			return wire.Detail{}, err
		}
		change.Before = []byte(model.Legible(change.Before))
		if change.After != nil {
			change.After = []byte(model.Legible(change.After))
		}
		detail.Changes = append(detail.Changes, change)
		if size += len(change.Before) + len(change.After); size > model.MaxProposalBytes {
			break
		}
	}
	return detail, nil
}

// decideLoss lets the named files go, or restores them. No names mean all. The caller erases their copies.
func (in *Inbox) decideLoss(t *store.FileTx, item ledger.Item, names []string, d wire.DecideParams) (string, error) {
	chosen, rest, err := pickLost(t.View, item, names)
	if err != nil {
		return "", err
	}
	entry := itemEvent(item, model.PrincipalWrite, model.DecisionRestored)
	entry.Note = d.Note
	entry.Label = ""
	entry.Files = chosen
	what := chosen[0]
	if len(chosen) > 1 {
		what = countLost(chosen)
	}
	entry.Summary = "Restored " + what
	decision := moveVeto
	if d.Approve {
		decision = moveApprove
		entry.Decision = model.DecisionLetGo
		entry.Summary = "Let go of " + what + " for good"
		t.RecordByPerson(entry)
	} else if err := in.restoreLost(t, entry, chosen); err != nil {
		return "", err
	}
	if len(rest) == 0 {
		end(t.Tx, item, decision, d.Note)
		return entry.Summary, nil
	}
	t.Put(withLost(item, rest))
	left := words.CountOf(len(rest), "file still waits", "files still wait")
	return fmt.Sprintf("%s. %s in %s", entry.Summary, left, item.ID), nil
}

func (in *Inbox) restoreLost(t *store.FileTx, entry *ledger.Entry, files []string) error {
	versions := make([]model.Version, len(files))
	for i, file := range files {
		change, err := in.lostChange(t.View, file)
		if err != nil {
			return err
		}
		versions[i] = model.Version{Path: file, Disk: t.KeepSides(store.Sides{Before: change.After, After: change.Before})}
	}
	// The agent can make links among its logs, so none is followed.
	t.ApplyKeptByPerson(entry, store.ForAgent, versions...)
	return nil
}
