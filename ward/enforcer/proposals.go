package enforcer

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"familiar/memory"
	"familiar/model"
	"familiar/ward/gates"
	"familiar/ward/ledger"
	"familiar/ward/patch"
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
	err = e.mutate(func(t *txn) error {
		scene, err := e.scene(t.policy)
		if err != nil {
			return err
		}
		defer scene.Root.Close()
		item, err = t.intake(scene, p, key)
		return err
	})
	return item, err
}

func (e *enforcer) scene(p *policy) (gates.Scene, error) {
	root, err := os.OpenRoot(e.Paths.Workspace)
	return gates.Scene{
		Workspace: e.Paths.Workspace, Root: root, Surface: p.surface, Identity: p.identity,
		Ward: p.ward, WardBroken: p.hasWard() && p.ward == nil,
	}, err
}

func (t *txn) intake(scene gates.Scene, p wire.ProposeParams, key string) (ledger.Item, error) {
	item, folding := t.e.liveItem(key)
	folding = folding && key != ""
	edit := fingerprint(p.Edits)
	var earlier []model.Change
	if folding {
		if item.LastEdit == edit && !item.Stale {
			return item, nil
		}
		var err error
		if earlier, err = t.e.changesOf(item.Versions); err != nil {
			return item, err
		}
	}
	changes, refused := t.materialise(scene, p.Edits, earlier)
	var admission gates.Admission
	if refused == nil {
		admission, refused = gates.Admit(scene, changes)
	}
	if refused != nil {
		return t.refuse(p, changes, refused), nil
	}
	if !folding {
		var err error
		if item, err = t.newItem(model.KindProposal, key); err != nil {
			return t.refuse(p, changes, &gates.Refusal{Reason: err.Error()}), nil
		}
	}
	item.Revision++
	item.LastEdit, item.Stale, item.Alerts = edit, false, nil
	revisions := t.offer(&item, p, admission.Changes)
	t.startTrial(&item, scene, admission, t.e.runner())
	t.record(itemEntry(item, model.ProposalSubmitted, "submitted"), revisions...)
	return t.settle(item), nil
}

// offer puts what was proposed on an item.
func (t *txn) offer(item *ledger.Item, p wire.ProposeParams, changes []model.Change) []revision {
	item.Files, item.Versions = []string{}, nil
	var revisions []revision
	for _, c := range changes {
		r := revision{path: c.Path, offered: step{c.Before, c.After}}
		revisions = append(revisions, r)
		item.Files = append(item.Files, c.Path)
		item.Versions = append(item.Versions, model.Version{Path: c.Path, Offered: t.keepStep(r.offered)})
	}
	item.Why = excerpt(p.Why, maxWhy)
	item.Title = firstLine(cmp.Or(p.Title, p.Why, "Change "+listFiles(item.Files)), maxLabel)
	item.Harness, item.Session = excerpt(p.Harness, maxLabel), excerpt(p.Session, maxLabel)
	return revisions
}

// materialise turns edits into whole files, on top of what an earlier revision had.
func (t *txn) materialise(scene gates.Scene, edits []model.Edit, earlier []model.Change) ([]model.Change, *gates.Refusal) {
	var named []string
	for _, edit := range edits {
		named = append(named, edit.Path)
		if edit.MoveTo != "" {
			named = append(named, edit.MoveTo)
		}
	}
	// One file may be edited twice under one name; under two names Gate 2 refuses it.
	slices.Sort(named)
	named = slices.Compact(named)
	resolved, refused := gates.Resolve(scene, named)
	if refused != nil {
		return nil, refused
	}
	d := draft{txn: t, changes: earlier}
	for _, edit := range edits {
		edit.Path = resolved[slices.Index(named, edit.Path)]
		if edit.MoveTo != "" {
			edit.MoveTo = resolved[slices.Index(named, edit.MoveTo)]
		}
		if err := d.apply(edit); err != nil {
			return nil, &gates.Refusal{Reason: fmt.Sprintf("%s: %v", edit.Path, err), Files: []string{edit.Path}}
		}
	}
	if len(d.changes) > 1 {
		d.changes = slices.DeleteFunc(d.changes, func(c model.Change) bool { return !(step{c.Before, c.After}).changed() })
	}
	return d.changes, nil
}

// draft is a proposal's files while its edits are applied.
type draft struct {
	*txn
	changes []model.Change
}

func (d *draft) apply(edit model.Edit) error {
	c, err := d.file(edit.Path)
	if err != nil {
		return err
	}
	after, err := patch.Apply(c.After, edit)
	if err != nil && (step{c.Before, c.After}).changed() {
		// The agent sees the file on disk, without the changes that still wait.
		if after, err = patch.Apply(c.Before, edit); err == nil {
			if merged, conflict := memory.Rebase(c.Before, after, c.After); conflict == nil && after != nil {
				after = merged
			}
		}
	}
	if err != nil {
		return err
	}
	if edit.MoveTo != "" {
		c.After = nil
		if c, err = d.file(edit.MoveTo); err != nil {
			return err
		}
	}
	c.After = after
	return nil
}

// file returns the draft of a file, starting anew if the file has changed on disk.
func (d *draft) file(path string) (*model.Change, error) {
	disk, err := d.e.read(path)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(d.changes, func(c model.Change) bool { return c.Path == path })
	if at < 0 {
		at, d.changes = len(d.changes), append(d.changes, model.Change{})
	}
	if c := &d.changes[at]; c.Path == "" || (step{c.Before, disk}).changed() {
		*c = model.Change{Path: path, Before: disk, After: disk}
	}
	return &d.changes[at], nil
}

// refuse records a proposal that did not get past Gates 1 and 2.
func (t *txn) refuse(p wire.ProposeParams, changes []model.Change, refused *gates.Refusal) ledger.Item {
	if refused.Blocked {
		item := t.block(attempt{ProposeParams: p, changes: changes, refusal: refused})
		item.State, item.Note = model.Blocked, refused.Reason
		return item
	}
	item := t.unlisted(model.KindProposal, "")
	t.offer(&item, p, nil)
	item.Revision, item.Evidence = 1, refused.Evidence
	item.Files = namedFiles(refused.Files)
	return t.reject(item, model.Rejected, refused.Reason)
}

func (t *txn) reject(item ledger.Item, state model.State, reason string) ledger.Item {
	t.record(itemEntry(item, model.ProposalRejected, string(state)))
	return t.end(item, state, reason)
}

// attempt is a try at the protected surface, by proposal or by tool call.
type attempt struct {
	wire.ProposeParams
	call    string
	changes []model.Change
	refusal *gates.Refusal
}

// block lists an attempt. Further ones on the same files make that item louder.
func (t *txn) block(a attempt) ledger.Item {
	files := namedFiles(a.refusal.Files)
	key := "blocked:" + strings.ToLower(strings.Join(files, "\n"))
	item, repeated := t.e.liveItem(key)
	if repeated {
		item.Repeats++
		item.Alerts = []string{fmt.Sprintf("Tried %d times. Find out what is asking for this.", item.Repeats+1)}
	} else if listed, err := t.newItem(model.KindBlocked, key); err == nil {
		item = listed
	} else {
		item = t.unlisted(model.KindBlocked, key)
		item.State = model.Blocked
	}
	if a.changes == nil {
		a.changes = t.attempted(a.Edits, files)
	}
	revisions := t.offer(&item, a.ProposeParams, a.changes)
	item.Revision, item.Files, item.Evidence = 1, files, a.refusal.Evidence
	item.Title = firstLine("Blocked change to "+listFiles(files), maxLabel)
	item.Call, item.Why = model.MaskSecrets(a.call), excerpt(a.refusal.Reason, maxWhy)
	if a.Why != "" {
		item.Why += "\n\nIts reason: " + excerpt(a.Why, maxWhy)
	}
	t.record(itemEntry(item, model.ProposalRejected, "blocked"), revisions...)
	return t.put(item)
}

// attempted returns what refused edits would have made of the committed files, for the person to see.
func (t *txn) attempted(edits []model.Edit, files []string) []model.Change {
	var changes []model.Change
	for _, file := range files {
		at := slices.IndexFunc(edits, func(edit model.Edit) bool {
			return strings.EqualFold(filepath.Base(edit.Path), filepath.Base(file))
		})
		if at < 0 || t.policy.surface.Class(file) != model.Protected {
			continue
		}
		before, readErr := t.content(t.policy.committed[file])
		after, err := patch.Apply(before, edits[at])
		if errors.Join(readErr, err) == nil && len(after) <= model.MaxProposalBytes && (step{before, after}).changed() {
			changes = append(changes, model.Change{Path: file, Before: before, After: after})
		}
	}
	return changes
}

// namedFiles makes the agent's own spelling of paths fit for the record.
func namedFiles(paths []string) []string {
	files := []string{}
	for _, path := range paths[:min(len(paths), model.MaxProposalFiles)] {
		if path != "" {
			files = append(files, excerpt(path, maxListedCall))
		}
	}
	return files
}

func fingerprint(value any) string {
	line, _ := wire.Encode(value)
	return ledger.Hash(line)
}
