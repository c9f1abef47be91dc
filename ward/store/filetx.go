package store

import (
	"io"
	"maps"
	"slices"

	"familiar/model"
	"familiar/model/textdiff"
	"familiar/ward/ledger"
)

// FileTx is the transaction of an Update, which may also change files and their committed versions.
type FileTx struct {
	*Tx
	writes []Write
	// emptied are removals after which empty folders are tidied away.
	emptied []model.Version
}

// Sides is a file's content before and after a change. Nil means no file.
type Sides struct{ Before, After []byte }

// FileChange is a change to one file: to what is on disk, and to the version that is in force.
// The two differ while the file has drifted.
type FileChange struct {
	Path            string
	Disk, Committed Sides
	How             WriteKind
	// Executable means that a new file is a program.
	Executable bool
}

// PlanChange makes a change on disk, and the same one in the committed version, so that drift stays
// drift. overlaps means that it touches the drift, so that the committed version would take that in.
func (t *FileTx) PlanChange(c model.Change) (planned FileChange, overlaps bool, err error) {
	onDisk, committed, err := t.Both(c.Path)
	if err != nil {
		return planned, false, err
	}
	if !textdiff.SameFile(c.Before, onDisk) {
		return planned, false, model.Errorf("%s has changed since you opened it", c.Path).
			WithCode(model.CodeChanged).WithHint("look at it again")
	}
	inForce, conflict := textdiff.Carry(onDisk, c.After, committed)
	if conflict != nil {
		inForce = c.After
	}
	planned = FileChange{Path: c.Path, Disk: Sides{onDisk, c.After}, Committed: Sides{committed, inForce}}
	return planned, conflict != nil, nil
}

// Apply adds an event, with the writes and the new committed versions that it stands for.
func (t *FileTx) Apply(entry *ledger.Entry, changes ...FileChange) {
	versions := make([]model.Version, len(changes))
	for i, c := range changes {
		if t.IsUnguardedMemory(c.Path) {
			c.Committed = Sides{}
		}
		versions[i] = model.Version{Path: c.Path, Disk: t.KeepSides(c.Disk), Committed: t.KeepSides(c.Committed)}
		w := Write{Path: c.Path, Step: versions[i].Disk, How: c.How}
		if c.Executable {
			w.NewMode = programMode
		}
		t.writeIfChanged(w)
	}
	t.applyKept(entry, AlreadyWritten, versions...)
}

// ApplyByPerson is Apply for what the person asked for.
func (t *FileTx) ApplyByPerson(entry *ledger.Entry, changes ...FileChange) {
	t.Apply(entry, changes...)
	t.authorize(entry)
}

// ApplyKeptByPerson is ApplyByPerson for content that is already kept, so that none of it need be held.
func (t *FileTx) ApplyKeptByPerson(entry *ledger.Entry, how WriteKind, versions ...model.Version) {
	t.applyKept(entry, how, versions...)
	t.authorize(entry)
}

func (t *FileTx) applyKept(entry *ledger.Entry, how WriteKind, versions ...model.Version) {
	wardAt := slices.IndexFunc(versions, func(v model.Version) bool {
		return isWard(v.Path) && v.Committed.Changed()
	})
	if wardAt >= 0 && entry.Kind != model.KindFirstSight {
		t.adoptNewlyGuarded(versions[wardAt].Committed.After, versions)
	}
	attach(entry, versions)
	for _, v := range versions {
		t.writeIfChanged(Write{Path: v.Path, Step: v.Disk, How: how})
	}
	t.moveCommitted(versions)
	if entry.Kind == model.KindProposal && entry.Type == model.ProposalApproved {
		// Nobody has reviewed what a proposal newly imports, so that file is drift.
		followed.Set(&t.Batch, t.Policy.reading.Loaded)
	}
	if wardAt >= 0 && (t.Policy.Ward != nil || entry.Kind != model.KindFirstSight) {
		var err error
		entry.Type = model.WardUpdated
		entry.WardVersion, entry.WardHash, err = t.WardSeal(t.Policy.Committed)
		t.Fail(err)
	}
	t.appendEvent(entry)
}

// AddWrite plans a write that the transaction's event has only as already written.
func (t *FileTx) AddWrite(w Write) {
	if w.How == ForPerson && t.IsUnguardedMemory(w.Path) {
		w.How = ForAgent // nothing says who made a symlink on the way to it
	}
	t.writes = append(t.writes, w)
}

func (t *FileTx) writeIfChanged(w Write) {
	if w.How != AlreadyWritten && w.Changed() {
		t.AddWrite(w)
	}
}

// moveCommitted makes the transaction's policy that of the new committed versions.
func (t *FileTx) moveCommitted(versions []model.Version) {
	if !slices.ContainsFunc(versions, func(v model.Version) bool { return v.Committed.Changed() }) {
		return
	}
	committed := maps.Clone(t.Policy.Committed)
	for _, v := range versions {
		switch {
		case !v.Committed.Changed():
		case v.Committed.After == "":
			delete(committed, v.Path)
		default:
			committed[v.Path] = v.Committed.After
		}
	}
	t.setCommitted(committed)
}

func (t *FileTx) setCommitted(committed map[string]string) {
	next, err := t.store.newPolicy(t.Policy, committed, t.Content)
	t.Fail(err)
	if err == nil {
		t.Policy = next
	}
}

// KeepFile is Keep for a file of the workspace, which it never holds whole. With no file, the hash is empty.
func (t *FileTx) KeepFile(path string) (hash string, err error) {
	err = t.Disk.Stream(path, func(file io.Reader, size int64) (err error) {
		hash, err = t.keepFrom(file, size)
		return err
	})
	return hash, err
}

// Sighting returns how a file's committed version was last seen on disk.
func (t *FileTx) Sighting(path string) ledger.Sighting { return t.store.writer.sightings[path] }

// KeepLink accepts a new symlink to the committed content, which no version would record.
func (t *FileTx) KeepLink(path string) {
	seen := t.Sighting(path)
	seen.Link = t.Disk.LinkOf(path)
	t.Sight(path, seen)
	t.AfterCommit(func() { t.store.writer.sightings[path] = seen })
}

// TidyFolders removes, after the commit, the folders that these versions leave empty.
func (t *FileTx) TidyFolders(versions []model.Version) { t.emptied = append(t.emptied, versions...) }

const (
	// instalment is about how many bytes of versions one commit stores ahead. SQLite has one writer
	// at a time, so this bounds how long a verdict's own commit waits for a large one.
	instalment = 1 << 20
	// versionCost is what storing any version costs, counted in bytes.
	versionCost = 8 << 10
)

// commit does the slow parts under the files lock alone, and the rest under both locks.
func (t *FileTx) commit() error {
	if t.err != nil {
		return t.err
	}
	w := &t.store.writer
	err := t.storeAhead()
	if err == nil {
		err = w.replaceFiles(t)
	}
	if err != nil {
		w.unfinished = true
		// It is tried again before anything else is written.
		t.store.LogFault("a failed write was not rolled back", w.rollBack())
		return err
	}
	w.removeEmptyFolders(t.emptied, t.Policy)
	return nil
}

// storeAhead stores the kept versions in instalments, and leaves less than one for the last commit.
func (t *FileTx) storeAhead() error {
	var batch ledger.Batch
	var size int64
	changes := t.changesByResult()
	for _, hash := range t.spool.Hashes() {
		version := t.spool.Version(hash)
		batch.KeepFrom(hash, version)
		batch.Expect(changes[hash])
		size += version.Size() + versionCost
		if size < instalment {
			continue
		}
		if err := t.store.ledger.Commit(&batch); err != nil {
			return err
		}
		t.store.reached(Storing)
		batch = ledger.Batch{}
		size = 0
	}
	return nil
}

// changesByResult finds, by a version's hash, the changes that lead to it.
// The ledger stores a version as its difference from the one before.
func (t *FileTx) changesByResult() map[string][]model.Version {
	changes := map[string][]model.Version{}
	for _, entry := range t.Entries() {
		for _, v := range entry.Versions {
			for _, step := range []model.Step{v.Disk, v.Committed, v.Offered} {
				if step.After != "" {
					changes[step.After] = append(changes[step.After], v)
				}
			}
		}
	}
	return changes
}

// confirm is the last commit, which makes the write stand and gives its items back.
func (t *FileTx) confirm() error {
	t.store.records.Lock()
	defer t.store.records.Unlock()
	defer t.runFinally()
	t.holdsRecords = true
	t.store.taken.Clear()
	return t.Tx.commit(t.Policy)
}
