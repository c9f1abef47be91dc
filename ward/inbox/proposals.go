package inbox

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"familiar/model"
	"familiar/model/textdiff"
	"familiar/ward/gates"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Propose takes a proposal and answers once Gate 3 has run.
func (in *Inbox) Propose(ctx context.Context, p wire.ProposeParams) (wire.Outcome, error) {
	item, err := in.submit(p, "")
	if err != nil {
		return wire.Outcome{}, err
	}
	if item.Checking {
		ctx, cancel := context.WithTimeout(ctx, wire.MaxAwaitSeconds*time.Second)
		defer cancel()
		item, err = in.waitFor(ctx, item.ID, func(i ledger.Item) bool { return !i.Checking })
	}
	return OutcomeOf(item, in.store.Now()), err
}

// Submit files a session's own edits, and returns at once, with the files that the proposal changes.
// They fold into the session's earlier proposal while that waits.
func (in *Inbox) Submit(p wire.ProposeParams) (outcome wire.Outcome, files []string, err error) {
	item, err := in.submit(p, "session:"+fingerprint([]string{p.Harness, p.Session}))
	return OutcomeOf(item, in.store.Now()), item.Files, err
}

// errOutdated means that the policy or the earlier revision changed during a screening.
var errOutdated = errors.New("the screening is out of date")

// submit runs the gates with no lock, as reading megabytes of text takes seconds, and then files the
// result if nothing that it rests on has changed. Submissions that share a non-empty key fold into one.
func (in *Inbox) submit(p wire.ProposeParams, key string) (item ledger.Item, err error) {
	for {
		s, screenErr := in.screen(p, key)
		err = in.store.UpdateRecords(func(t *store.Tx) error {
			earlier := foldsInto(t.View, key)
			if t.Policy != s.policy || earlier.ID != s.earlier.ID || earlier.Revision != s.earlier.Revision {
				return errOutdated
			}
			if screenErr == nil {
				item = in.intake(t, key, earlier, s)
			}
			return screenErr
		})
		if !errors.Is(err, errOutdated) {
			return item, err
		}
	}
}

// foldsInto returns the proposal that a submission revises, if there is one. One that is being
// decided at this moment stays as the person saw it, and the submission starts another.
func foldsInto(view store.View, key string) ledger.Item {
	if item, found := view.LiveItem(key); found && !view.IsTaken(item.ID) {
		return item
	}
	return ledger.Item{}
}

// screening is what the gates made of a submission, under a policy and on top of an earlier revision.
type screening struct {
	params  wire.ProposeParams
	policy  *store.Policy
	earlier ledger.Item
	// edits is the fingerprint of the submission's edits, and repeats means that they change nothing new.
	edits   string
	repeats bool
	// changes is nil if the edits could not be made.
	changes []model.Change
	refused *gates.Refusal
	// attempted is what a blocked submission would have done, for the person to see.
	attempted []model.Change
	checks    checks
}

// screen runs Gates 1 and 2, and Gate 3 if that needs no command.
func (in *Inbox) screen(p wire.ProposeParams, key string) (screening, error) {
	view := in.store.View()
	s := screening{params: p, policy: view.Policy, earlier: foldsInto(view, key), edits: fingerprint(p.Edits)}
	if s.earlier.LastEdit == s.edits && !outdatedOnDisk(view, s.earlier) {
		s.repeats = true
		return s, nil
	}
	earlier, err := changesOf(view, s.earlier)
	if err != nil {
		return s, err
	}
	scene, err := sceneOf(view)
	if err != nil {
		return s, err
	}
	defer scene.Root.Close()
	var admission gates.Admission
	s.changes, s.refused = draftChanges(view.Disk, scene, p.Edits, earlier)
	if s.refused == nil {
		admission, s.refused = gates.Admit(scene, s.changes)
	}
	switch {
	case s.refused == nil:
		s.checks = prepareChecks(scene, admission, in.runner)
	case s.refused.Blocked && s.changes == nil:
		s.attempted = attempted(view, p.Edits, namedFiles(s.refused.Files))
	default:
		s.attempted = s.changes
	}
	return s, nil
}

// outdatedOnDisk reports whether a proposal is stale, without waiting for the next look at the disk.
func outdatedOnDisk(view store.View, item ledger.Item) bool {
	return item.Stale || slices.ContainsFunc(item.Versions, func(v model.Version) bool {
		hash, err := view.Disk.HashFile(v.Path)
		return err != nil || hash != v.Offered.Before
	})
}

// sceneOf returns what the gates judge by. Its Root must be closed.
func sceneOf(view store.View) (gates.Scene, error) {
	p := view.Policy
	root, err := os.OpenRoot(view.Paths.Workspace)
	return gates.Scene{
		Workspace: view.Paths.Workspace, Root: root, Surface: p.Surface, Identity: p.Identity,
		Ward: p.Ward, WardBroken: p.HasWard() && p.Ward == nil,
	}, err
}

// intake files a screened submission: as a refusal, a new proposal, or the next revision of item.
func (in *Inbox) intake(t *store.Tx, key string, item ledger.Item, s screening) ledger.Item {
	folding := item.ID != ""
	changesAFile := slices.ContainsFunc(s.changes, func(c model.Change) bool {
		return !textdiff.SameFile(c.Before, c.After)
	})
	switch {
	case s.repeats:
		return item
	case folding && s.changes != nil && !changesAFile:
		in.stopTrial(t, item.ID)
		return reject(t, item, moveClose, "a later edit took its changes back")
	case s.refused != nil:
		return refuse(t, s.params, s.attempted, s.refused)
	case !folding:
		if err := checkRoom(t.View, model.KindProposal); err != nil {
			return refuse(t, s.params, nil, &gates.Refusal{Reason: err.Error()})
		}
		item = newItem(t, model.KindProposal, key)
	}
	revise(t, &item)
	offer(t, &item, s.params, s.checks.admission.Changes)
	item.LastEdit = s.edits
	item.Executable = nil
	for _, c := range s.changes {
		if c.Executable {
			item.Executable = append(item.Executable, c.Path)
		}
	}
	s.checks.show(&item)
	t.Record(itemEvent(item, model.ProposalSubmitted, model.DecisionSubmitted), item.Versions...)
	item, _ = in.takeChecks(t, item, s.checks)
	return item
}

// offer puts what was proposed on an item.
func offer(t *store.Tx, item *ledger.Item, p wire.ProposeParams, changes []model.Change) {
	item.Files = []string{}
	item.Versions = nil
	for _, c := range changes {
		offered := t.KeepSides(store.Sides{Before: c.Before, After: c.After})
		item.Files = append(item.Files, c.Path)
		item.Versions = append(item.Versions, model.Version{Path: c.Path, Offered: offered})
	}
	item.Why = store.Excerpt(p.Why, store.MaxWhy)
	item.Title = store.FirstLine(cmp.Or(p.Title, p.Why, "Change "+nameFew(item.Files)), store.MaxLabel)
	item.Harness = store.Excerpt(p.Harness, store.MaxLabel)
	item.Session = store.Excerpt(p.Session, store.MaxLabel)
}
