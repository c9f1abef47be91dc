package enforcer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// txn gathers changes to files and to the ledger that happen together or not at all.
type txn struct {
	ledger.Batch
	e   *enforcer
	now time.Time
	// policy is the one that the changes so far lead to.
	policy *policy
	blobs  map[string][]byte
	writes []write
	// added counts the new waiting items, for the limit.
	added int
	// done runs after a successful commit, and finally in any case.
	done, finally []func()
	err           error
}

// step is a file's content before and after. Nil means no file.
type step struct{ before, after []byte }

func (s step) changed() bool {
	return !bytes.Equal(s.before, s.after) || (s.before == nil) != (s.after == nil)
}

// revision is model.Version with the content.
type revision struct {
	path                     string
	disk, committed, offered step
	how                      writeKind
}

// writeAttempts bounds how often a write starts over because another program got in first.
const writeAttempts = 50

// mutate is the one write path. It looks at the disk, lets plan fill a txn, and
// commits it. If another program changes a file meanwhile, plan runs again.
func (e *enforcer) mutate(plan func(*txn) error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	for attempt := 1; ; attempt++ {
		if err := e.sync(); err != nil {
			return err
		}
		t := e.begin()
		err := t.run(plan)
		if errors.Is(err, errOvertaken) && attempt < writeAttempts {
			continue
		}
		if err == nil && len(t.Entries()) > 0 {
			// The write stands even if this fails; the next look reports it.
			_ = e.sync()
		}
		return err
	}
}

// act is mutate for a plan whose last event is what the person can undo.
func (e *enforcer) act(plan func(*txn) (wire.Receipt, error)) (receipt wire.Receipt, err error) {
	var last *txn
	err = e.mutate(func(t *txn) (err error) {
		last = t
		receipt, err = plan(t)
		return err
	})
	if err != nil {
		return wire.Receipt{}, err
	}
	if entries := last.Entries(); len(entries) > 0 {
		receipt.Event = entries[len(entries)-1].ID
	}
	return receipt, nil
}

// update is mutate for a plan that does not depend on the workspace's files.
func (e *enforcer) update(plan func(*txn) error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.begin().run(plan)
}

func (t *txn) run(plan func(*txn) error) error {
	defer func() {
		for _, finish := range t.finally {
			finish()
		}
	}()
	if err := plan(t); err != nil {
		return err
	}
	return t.commit()
}

func (e *enforcer) begin() *txn {
	return &txn{e: e, now: e.now(), policy: e.policy.Load(), blobs: map[string][]byte{}}
}

func (t *txn) keep(content []byte) string {
	hash := ledger.Hash(content)
	if _, kept := t.blobs[hash]; !kept && content != nil {
		t.blobs[hash] = content
		t.Keep(content)
	}
	return hash
}

func (t *txn) keepStep(s step) model.Step {
	if !s.changed() {
		return model.Step{}
	}
	return model.Step{Before: t.keep(s.before), After: t.keep(s.after)}
}

func (t *txn) content(hash string) ([]byte, error) {
	if content, ok := t.blobs[hash]; ok {
		return content, nil
	}
	return t.e.ledger.Exact(hash)
}

// both returns a file on disk and as committed.
func (t *txn) both(path string) (disk, committed []byte, err error) {
	if disk, err = t.e.read(path); err != nil {
		return nil, nil, err
	}
	if hash := t.policy.committed[path]; hash != ledger.Hash(disk) {
		committed, err = t.content(hash)
		return disk, committed, err
	}
	return disk, disk, nil
}

// byPerson records an event that the person asked for.
func (t *txn) byPerson(entry *ledger.Entry, revisions ...revision) {
	t.record(entry, revisions...)
	entry.Approver = t.policy.person()
	entry.Authorization = fmt.Sprintf("%s:%s:%s", entry.Approver, t.now.Format(time.RFC3339), entry.Kind)
}

// record adds an event, with the writes and the new committed versions that it stands for.
func (t *txn) record(entry *ledger.Entry, revisions ...revision) {
	changesWard := slices.IndexFunc(revisions, func(r revision) bool { return isWard(r.path) && r.committed.changed() })
	if changesWard >= 0 && entry.Kind != model.KindFirstSight {
		t.adoptNewlyGuarded(revisions[changesWard].committed.after, revisions)
	}
	t.revise(entry, revisions)
	if changesWard >= 0 && (t.policy.ward != nil || entry.Kind != model.KindFirstSight) {
		var err error
		entry.Type = model.WardUpdated
		entry.WardVersion, entry.WardHash, err = wardSeal(t.policy.origin.Manifest, t.policy.committed, t.content)
		t.err = cmp.Or(t.err, err)
	}
	entry.At, entry.Familiar = t.now, t.policy.familiarID()
	entry.Files = slices.Clone(entry.Files)
	for i, file := range entry.Files {
		entry.Files[i] = model.MaskSecrets(file)
	}
	entry.Summary, entry.Note = model.MaskSecrets(entry.Summary), model.MaskSecrets(entry.Note)
	entry.Label = firstLine(entry.Label, maxLabel)
	t.Append(entry)
}

func (t *txn) revise(entry *ledger.Entry, revisions []revision) {
	var committed map[string]string
	for _, r := range revisions {
		v := model.Version{Path: r.path, Disk: t.keepStep(r.disk), Committed: t.keepStep(r.committed), Offered: t.keepStep(r.offered)}
		if v == (model.Version{Path: r.path}) {
			continue
		}
		entry.Versions = append(entry.Versions, v)
		if !slices.Contains(entry.Files, r.path) {
			entry.Files = append(entry.Files, r.path)
		}
		if v.Disk.Changed() && r.how != alreadyWritten {
			t.writes = append(t.writes, write{path: r.path, step: r.disk, how: r.how})
		}
		if v.Committed.Changed() {
			if committed == nil {
				committed = maps.Clone(t.policy.committed)
			}
			if committed[r.path] = v.Committed.After; v.Committed.After == "" {
				delete(committed, r.path)
			}
		}
		if entry.DiffHash == "" {
			entry.DiffHash = shownStep(model.Version{Disk: v.Disk, Committed: v.Committed}).After
		}
	}
	if committed != nil {
		t.commitTo(committed)
	}
}

func (t *txn) commitTo(committed map[string]string) {
	next, err := t.e.newPolicy(t.policy, committed, t.content)
	if t.err = cmp.Or(t.err, err); err == nil {
		t.policy = next
	}
}

func (t *txn) commit() error {
	e := t.e
	if t.err != nil {
		return t.err
	}
	if err := e.writeThen(t.writes, &t.Batch); err != nil {
		return err
	}
	changed := e.policy.Swap(t.policy) != t.policy || len(t.Items()) > 0
	e.storeItems(t.Items())
	for _, done := range t.done {
		done()
	}
	e.mirror(t.Entries())
	e.updates.announce(wire.Update{Overview: changed, Ledger: len(t.Entries()) > 0})
	return nil
}

// shownStep is the one of a version's steps that History shows.
func shownStep(v model.Version) model.Step {
	for _, s := range []model.Step{v.Disk, v.Committed} {
		if s.Changed() {
			return s
		}
	}
	return v.Offered
}

// announce tells subscribers, after the commit, of a change that has no event or item.
func (t *txn) announce(update wire.Update) {
	t.done = append(t.done, func() { t.e.updates.announce(update) })
}
