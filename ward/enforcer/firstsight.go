package enforcer

import (
	"cmp"
	"crypto/rand"
	"slices"

	"familiar/memory/logs"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward"
	"familiar/ward/ledger"
)

// takeFirstSight makes the files on disk the committed ones.
func (e *enforcer) takeFirstSight() error {
	start := origin{Workspace: e.Paths.Workspace}
	_, _ = rand.Read(start.Manifest[:])
	days, _ := logs.List(e.Paths.Workspace)
	start.Since = logs.Since(days)
	t := e.begin()
	t.policy = &policy{origin: start}
	t.commitTo(map[string]string{})
	beginning.Set(&t.Batch, start)
	e.bare.Store(e.isBare())
	bareFolder.Set(&t.Batch, e.bare.Load())
	wards := t.unseenFiles("", isWard)
	var wardHash string
	if len(wards) > 0 {
		wardHash = wards[len(wards)-1].Committed.After // in name order, the usual spelling comes last
	}
	files := t.unseenFiles(wardHash, func(string) bool { return true })
	t.byPersonVersions(&ledger.Entry{Event: model.Event{
		Type: model.PrincipalWrite, Kind: model.KindFirstSight,
		Summary: "First sight: took " + count(len(files), "file", "files") + " on disk as committed",
	}}, alreadyWritten, files...)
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
func (t *txn) adoptNewlyGuarded(wardHash string, written []model.Version) {
	t.adopt(t.unseenFiles(wardHash, func(path string) bool {
		return !t.policy.guards(path) &&
			!slices.ContainsFunc(written, func(v model.Version) bool { return v.Path == path })
	}))
}

func (t *txn) adopt(files []model.Version) {
	if len(files) > 0 {
		t.byPersonVersions(&ledger.Entry{Event: model.Event{
			Type: model.PrincipalWrite, Kind: model.KindFirstSight,
			Summary: "Took " + count(len(files), "newly guarded file", "newly guarded files") + " as committed",
		}}, alreadyWritten, files...)
	}
}

// unseenFiles returns the commits of the wanted files that a ward guards.
// One that cannot be read, or whose name holds a secret, is left out; sync reports it.
func (t *txn) unseenFiles(wardHash string, wanted func(path string) bool) []model.Version {
	wardText, err := t.content(wardHash)
	t.err = cmp.Or(t.err, err)
	w, _ := ward.Load(wardText)
	paths, _ := t.e.guarded(ward.NewSurface(w, t.policy.memoryFile))
	var files []model.Version
	for _, path := range paths {
		if !wanted(path) || redact.Mask(path) != path {
			continue
		}
		committed := t.policy.committed[path]
		if disk, err := t.keepFile(path); err == nil && disk != committed {
			files = append(files, model.Version{Path: path, Committed: model.Step{Before: committed, After: disk}})
		}
	}
	return files
}
