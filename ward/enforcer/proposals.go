package enforcer

import (
	"cmp"
	"os"
	"reflect"
	"slices"
	"time"

	"familiar/model"
	"familiar/ward/gates"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// propose takes a proposal and answers once Gate 3 has run.
func (e *enforcer) propose(from peer, p wire.ProposeParams) (wire.Outcome, error) {
	item, err := e.submit(p, "")
	if err != nil {
		return wire.Outcome{}, err
	}
	if item.Checking {
		item, err = e.waitFor(from, item.ID, wire.MaxAwaitSeconds*time.Second, func(i ledger.Item) bool { return !i.Checking })
	}
	return e.outcomeOf(item), err
}

// submit runs Gates 1 and 2 and starts Gate 3. Submissions that share a
// non-empty key fold into one proposal while it waits.
func (e *enforcer) submit(p wire.ProposeParams, key string) (item ledger.Item, err error) {
	scene, err := e.scene(e.policy.Load())
	if err != nil {
		return item, err
	}
	defer scene.Root.Close()
	// Reading megabytes of text takes seconds, so do it before taking the lock.
	var read screening
	_ = e.begin().screen(&read, scene, p.Edits, key)
	err = e.mutate(func(t *txn) error {
		scene, err := e.scene(t.policy)
		if err != nil {
			return err
		}
		defer scene.Root.Close()
		if err := t.screen(&read, scene, p.Edits, key); err != nil {
			return err
		}
		item = t.intake(scene, p, key, read)
		return nil
	})
	return item, err
}

// screening is what Gates 1 and 2 made of some changes under a policy.
type screening struct {
	policy    *policy
	changes   []model.Change
	admission gates.Admission
	refused   *gates.Refusal
}

// screen brings a screening up to date. Paths are always resolved anew; text is read again only if it differs.
func (t *txn) screen(s *screening, scene gates.Scene, edits []model.Edit, key string) error {
	item, _ := t.e.liveItem(key)
	earlier, err := t.e.changesOf(item)
	if err != nil {
		return err
	}
	changes, refused := t.materialise(scene, edits, earlier)
	if refused != nil {
		*s = screening{refused: refused}
	} else if s.policy != t.policy || !reflect.DeepEqual(s.changes, changes) {
		*s = screening{policy: t.policy, changes: changes}
		s.admission, s.refused = gates.Admit(scene, changes)
	}
	return nil
}

func (e *enforcer) scene(p *policy) (gates.Scene, error) {
	root, err := os.OpenRoot(e.Paths.Workspace)
	return gates.Scene{
		Workspace: e.Paths.Workspace, Root: root, Surface: p.surface, Identity: p.identity,
		Ward: p.ward, WardBroken: p.hasWard() && p.ward == nil,
	}, err
}

func (t *txn) intake(scene gates.Scene, p wire.ProposeParams, key string, s screening) ledger.Item {
	item, folding := t.e.liveItem(key)
	edit := fingerprint(p.Edits)
	switch {
	case folding && item.LastEdit == edit && !item.Stale:
		return item
	case folding && s.policy != nil && !slices.ContainsFunc(s.changes, func(c model.Change) bool { return step{c.Before, c.After}.changed() }):
		return t.reject(item, model.Closed, "a later edit took its changes back")
	case s.refused != nil:
		return t.refuse(p, s.changes, s.refused)
	case !folding:
		var err error
		if item, err = t.newItem(model.KindProposal, key); err != nil {
			return t.refuse(p, nil, &gates.Refusal{Reason: err.Error()})
		}
	}
	item.Revision++
	item.LastEdit = edit
	item.Stale = false
	item.Expired = false
	item.Alerts = nil
	revisions := t.offer(&item, p, s.admission.Changes)
	item.Executable = nil
	for _, c := range s.changes {
		if c.Executable {
			item.Executable = append(item.Executable, c.Path)
		}
	}
	t.startTrial(&item, scene, s.admission, t.e.runner())
	t.record(itemEntry(item, model.ProposalSubmitted, "submitted"), revisions...)
	return t.settle(item)
}

// offer puts what was proposed on an item.
func (t *txn) offer(item *ledger.Item, p wire.ProposeParams, changes []model.Change) []revision {
	item.Files = []string{}
	item.Versions = nil
	var revisions []revision
	for _, c := range changes {
		r := revision{path: c.Path, offered: step{c.Before, c.After}}
		revisions = append(revisions, r)
		item.Files = append(item.Files, c.Path)
		item.Versions = append(item.Versions, model.Version{Path: c.Path, Offered: t.keepStep(r.offered)})
	}
	item.Why = excerpt(p.Why, maxWhy)
	item.Title = firstLine(cmp.Or(p.Title, p.Why, "Change "+listFiles(item.Files)), maxLabel)
	item.Harness = excerpt(p.Harness, maxLabel)
	item.Session = excerpt(p.Session, maxLabel)
	return revisions
}

func fingerprint(value any) string {
	line, _ := wire.Encode(value)
	return ledger.Hash(line)
}
