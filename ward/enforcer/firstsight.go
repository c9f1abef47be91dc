package enforcer

import (
	"crypto/rand"
	"slices"

	"familiar/memory"
	"familiar/model"
	"familiar/ward"
	"familiar/ward/ledger"
)

// takeFirstSight makes the files on disk the committed ones.
func (e *enforcer) takeFirstSight() error {
	start := origin{Workspace: e.Paths.Workspace}
	_, _ = rand.Read(start.Manifest[:])
	days, _ := memory.List(e.Paths.Workspace)
	start.Since = memory.Since(days)
	t := e.begin()
	t.policy = &policy{origin: start}
	t.commitTo(map[string]string{})
	beginning.Set(&t.Batch, start)
	wards := t.unseenFiles(nil, isWard)
	var wardText []byte
	if len(wards) > 0 {
		wardText = wards[len(wards)-1].committed.after // in name order, the usual spelling comes last
	}
	files := t.unseenFiles(wardText, func(string) bool { return true })
	t.byPerson(&ledger.Entry{Event: model.Event{
		Type: model.PrincipalWrite, Kind: model.KindFirstSight,
		Summary: "First sight: took " + count(len(files), "file", "files") + " on disk as committed",
	}}, files...)
	if err := t.commit(); err != nil {
		return err
	}
	if e.firstSight = true; e.OnFirstSight != nil {
		e.OnFirstSight()
	}
	return nil
}

// adoptNewlyGuarded commits the files that a new ward guards and the old one
// did not, so that they do not show as drift.
func (t *txn) adoptNewlyGuarded(wardText []byte, written []revision) {
	files := t.unseenFiles(wardText, func(path string) bool {
		return !t.policy.guards(path) && !slices.ContainsFunc(written, func(r revision) bool { return r.path == path })
	})
	if len(files) > 0 {
		t.byPerson(&ledger.Entry{Event: model.Event{
			Type: model.PrincipalWrite, Kind: model.KindFirstSight,
			Summary: "Took " + count(len(files), "newly guarded file", "newly guarded files") + " as committed",
		}}, files...)
	}
}

// unseenFiles returns the commits of the wanted files that a ward guards.
// One that cannot be read, or whose name holds a secret, is left out; sync reports it.
func (t *txn) unseenFiles(wardText []byte, wanted func(path string) bool) []revision {
	w, _ := ward.Load(wardText)
	paths, _ := t.e.guarded(ward.NewSurface(w, t.policy.memoryFile))
	var files []revision
	for _, path := range paths {
		if !wanted(path) || model.MaskSecrets(path) != path {
			continue
		}
		if disk, committed, err := t.both(path); err == nil && (step{committed, disk}).changed() {
			files = append(files, revision{path: path, committed: step{committed, disk}})
		}
	}
	return files
}
