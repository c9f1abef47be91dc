package enforcer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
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
	spool  spool
	writes []write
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
		t.spool.close()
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
	return &txn{
		e: e, now: e.now(), policy: e.policy.Load(),
		spool: spool{dir: e.Paths.State, versions: map[string]*io.SectionReader{}},
	}
}

func (t *txn) keepStep(s step) model.Step {
	if !s.changed() {
		return model.Step{}
	}
	return model.Step{Before: t.keep(s.before), After: t.keep(s.after)}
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
	t.authorize(entry)
}

// byPersonVersions is byPerson for content that is already kept.
func (t *txn) byPersonVersions(entry *ledger.Entry, how writeKind, versions ...model.Version) {
	t.recordVersions(entry, how, versions...)
	t.authorize(entry)
}

func (t *txn) authorize(entry *ledger.Entry) {
	entry.Approver = t.policy.person()
	entry.Authorization = fmt.Sprintf("%s:%s:%s", entry.Approver, t.now.Format(time.RFC3339), entry.Kind)
}

// record adds an event, with the writes and the new committed versions that it stands for.
func (t *txn) record(entry *ledger.Entry, revisions ...revision) {
	versions := make([]model.Version, len(revisions))
	for i, r := range revisions {
		versions[i] = model.Version{
			Path: r.path, Disk: t.keepStep(r.disk), Committed: t.keepStep(r.committed), Offered: t.keepStep(r.offered),
		}
		t.planWrite(versions[i], r.how)
	}
	t.recordVersions(entry, alreadyWritten, versions...)
}

func (t *txn) planWrite(v model.Version, how writeKind) {
	if v.Disk.Changed() && how != alreadyWritten {
		t.writes = append(t.writes, write{path: v.Path, Step: v.Disk, how: how})
	}
}

// recordVersions is record for content that is already kept, so that none of it need be held.
func (t *txn) recordVersions(entry *ledger.Entry, how writeKind, versions ...model.Version) {
	changesWard := slices.IndexFunc(versions, func(v model.Version) bool { return isWard(v.Path) && v.Committed.Changed() })
	if changesWard >= 0 && entry.Kind != model.KindFirstSight {
		t.adoptNewlyGuarded(versions[changesWard].Committed.After, versions)
	}
	t.revise(entry, how, versions)
	if changesWard >= 0 && (t.policy.ward != nil || entry.Kind != model.KindFirstSight) {
		var err error
		entry.Type = model.WardUpdated
		entry.WardVersion, entry.WardHash, err = wardSeal(t.policy.origin.Manifest, t.policy.committed, t.content)
		t.err = cmp.Or(t.err, err)
	}
	entry.At = t.now
	entry.Familiar = t.policy.familiarID()
	t.e.maskEvent(entry)
	t.Append(entry)
}

func (t *txn) revise(entry *ledger.Entry, how writeKind, versions []model.Version) {
	var committed map[string]string
	listed := map[string]bool{}
	for _, file := range entry.Files {
		listed[file] = true
	}
	for _, v := range versions {
		for _, s := range []*model.Step{&v.Disk, &v.Committed, &v.Offered} {
			if !s.Changed() {
				*s = model.Step{}
			}
		}
		if v == (model.Version{Path: v.Path}) {
			continue
		}
		entry.Versions = append(entry.Versions, v)
		if !listed[v.Path] {
			listed[v.Path] = true
			entry.Files = append(entry.Files, v.Path)
		}
		t.planWrite(v, how)
		if v.Committed.Changed() {
			if committed == nil {
				committed = maps.Clone(t.policy.committed)
			}
			if committed[v.Path] = v.Committed.After; v.Committed.After == "" {
				delete(committed, v.Path)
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
	defer t.spool.close()
	if t.err != nil {
		return t.err
	}
	if err := t.writeThenCommit(); err != nil {
		return err
	}
	changed := e.policy.Swap(t.policy) != t.policy || len(t.Items()) > 0
	e.storeItems(t.Items())
	for _, done := range t.done {
		done()
	}
	e.mirror(t.Entries())
	e.updates.announce(newsOf(t.Entries(), changed))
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
