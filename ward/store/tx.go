package store

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/textdiff"
	"familiar/ward/ledger"
	"familiar/ward/store/disk"
	"familiar/ward/wire"
)

// Tx gathers changes to the ledger that happen together or not at all.
// One exists only while its plan runs, under the store's lock.
type Tx struct {
	View
	ledger.Batch
	// holdsRecords is set throughout an UpdateRecords, and during the last commit of an Update.
	holdsRecords bool
	atCommit     []func() error
	afterCommit  []func()
	finally      []func()
	// news goes out with that of the events and items, so that one commit is one update.
	news wire.Update
	err  error
}

func (s *Store) newTx() *Tx {
	t := &Tx{View: s.View()}
	t.spool = disk.NewSpool(s.options.Paths.State)
	return t
}

// Fail keeps the transaction from being committed, unless err is nil. The first error is the one reported.
func (t *Tx) Fail(err error) { t.err = cmp.Or(t.err, err) }

// AtCommit leaves part of the plan until the moment of the commit, under the records lock.
// It is for a quick change to what verdicts use, which must not stay locked during a write.
func (t *Tx) AtCommit(plan func() error) { t.atCommit = append(t.atCommit, plan) }

// AfterCommit runs something quick once the commit has succeeded, still under the records lock.
func (t *Tx) AfterCommit(do func()) { t.afterCommit = append(t.afterCommit, do) }

// Finally runs something when the transaction ends, committed or not.
func (t *Tx) Finally(do func()) { t.finally = append(t.finally, do) }

// Announce tells subscribers, after the commit, of a change that has no event or item.
func (t *Tx) Announce(update wire.Update) { t.news = merged(t.news, update) }

// Item returns an item that the plan means to change. An Update takes it, until it ends.
func (t *Tx) Item(id string) (ledger.Item, bool, error) {
	if !t.holdsRecords {
		t.store.records.Lock()
		t.store.taken.Store(ledger.Seq(id), true)
		t.store.records.Unlock()
	}
	return t.Ledger.Item(id)
}

// Find is Item for an id that someone typed.
func (t *Tx) Find(id string) (ledger.Item, error) { return find(id, t.Item) }

// NextItemNumber returns a number that no item has.
func (t *Tx) NextItemNumber() int64 { return t.store.itemCount.Add(1) }

// Put stores an item as updated now. An Update must have taken it, unless it is drift,
// which nothing else changes.
func (t *Tx) Put(item ledger.Item) ledger.Item {
	switch taken := t.IsTaken(item.ID); {
	case t.holdsRecords && taken:
		t.Fail(errTaken)
	case !t.holdsRecords && !taken && item.Kind != model.KindDrift:
		t.Fail(fmt.Errorf("internal error: %s was changed without being taken", item.ID))
	}
	item.Updated = t.Now
	t.Batch.Put(item)
	return item
}

// Record adds an event that changes no file. It may offer kept versions for the person to see.
func (t *Tx) Record(entry *ledger.Entry, offered ...model.Version) {
	versions := make([]model.Version, len(offered))
	for i, v := range offered {
		versions[i] = model.Version{Path: v.Path, Offered: v.Offered}
	}
	attach(entry, versions)
	t.appendEvent(entry)
}

// RecordByPerson is Record for what the person asked for.
func (t *Tx) RecordByPerson(entry *ledger.Entry) {
	t.Record(entry)
	t.authorize(entry)
}

func (t *Tx) authorize(entry *ledger.Entry) {
	entry.Approver = t.Policy.person()
	entry.Authorization = fmt.Sprintf("%s:%s:%s", entry.Approver, t.Now.Format(time.RFC3339), entry.Kind)
}

// attach lists on an event the versions that change anything.
func attach(entry *ledger.Entry, versions []model.Version) {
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
		if entry.DiffHash == "" {
			entry.DiffHash = ShownStep(model.Version{Disk: v.Disk, Committed: v.Committed}).After
		}
	}
}

// appendEvent masks an event before it is chained, after which nothing can take a secret out of it.
func (t *Tx) appendEvent(entry *ledger.Entry) {
	entry.At = t.Now
	entry.Familiar = t.Policy.familiarID()
	if entry.Note != "" {
		entry.Note = t.Secrets.Current().Mask(entry.Note)
	}
	entry.Files = slices.Clone(entry.Files)
	for i, file := range entry.Files {
		// By shape alone, since an event must go on naming its file whatever is learnt later.
		entry.Files[i] = redact.Mask(file)
	}
	masker := t.Secrets.Recent()
	entry.Summary = masker.Mask(entry.Summary)
	entry.Label = masker.Mask(FirstLine(entry.Label, MaxLabel))
	t.Append(entry)
}

// Keep stores a version of a file with the transaction, and returns its hash.
func (t *Tx) Keep(content []byte) string {
	if content == nil {
		return ""
	}
	hash, err := t.keepFrom(bytes.NewReader(content), int64(len(content)))
	t.Fail(err)
	return hash
}

// KeepSides keeps both sides of a change, unless they are the same.
func (t *Tx) KeepSides(s Sides) model.Step {
	if textdiff.SameFile(s.Before, s.After) {
		return model.Step{}
	}
	return model.Step{Before: t.Keep(s.Before), After: t.Keep(s.After)}
}

func (t *Tx) keepFrom(from io.Reader, size int64) (string, error) {
	hash, added, err := t.spool.Add(from, size)
	if added {
		t.KeepFrom(hash, t.spool.Version(hash))
	}
	return hash, err
}

// commit stores the batch and makes it known. The caller holds the records lock.
// inForce is the policy from now on, or nil for a transaction that cannot change it.
func (t *Tx) commit(inForce *Policy) error {
	s := t.store
	for _, plan := range t.atCommit {
		t.Fail(plan())
	}
	if t.err != nil {
		return t.err
	}
	if err := s.ledger.Commit(&t.Batch); err != nil {
		return err
	}
	newPolicy := inForce != nil && s.policy.Swap(inForce) != inForce
	s.storeItems(t.Items())
	for _, do := range t.afterCommit {
		do()
	}
	s.LogFault("events were not mirrored", s.mirror.copyEvents(s.policy.Load(), t.Entries()))
	s.updates.Announce(merged(t.news, newsOf(t.Entries(), newPolicy || len(t.Items()) > 0)))
	return nil
}

func (t *Tx) finish() {
	t.spool.Close()
	t.runFinally()
}

func (t *Tx) runFinally() {
	for _, do := range t.finally {
		do()
	}
	t.finally = nil
}

// storeItems brings the list of live items up to date.
func (s *Store) storeItems(changed []ledger.Item) {
	if len(changed) == 0 {
		return
	}
	live := slices.Clone(*s.live.Load())
	for _, item := range changed {
		at, found := slices.BinarySearchFunc(live, ledger.Seq(item.ID), func(other ledger.Item, seq int64) int {
			return cmp.Compare(ledger.Seq(other.ID), seq)
		})
		switch {
		case found && item.Live():
			live[at] = item
		case found:
			live = slices.Delete(live, at, at+1)
		case item.Live():
			live = slices.Insert(live, at, item)
		}
	}
	s.live.Store(&live)
}
