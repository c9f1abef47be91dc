package store

import (
	"crypto/rand"
	"slices"

	"familiar/memory/logs"
	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward"
	"familiar/ward/ledger"
)

// takeFirstSight makes the files on disk the committed ones.
func (s *Store) takeFirstSight() error {
	start := origin{Workspace: s.options.Paths.Workspace}
	_, _ = rand.Read(start.Manifest[:])
	days, _ := logs.List(start.Workspace)
	start.Since = logs.Since(days)
	s.bare.Store(s.isBare())
	_, err := s.runFileTx(func(t *FileTx) error {
		t.Policy = s.firstPolicy(start)
		t.setCommitted(map[string]string{})
		originSetting.Set(&t.Batch, start)
		unusualSince.Set(&t.Batch, &start.Since)
		followed.Set(&t.Batch, t.Policy.reading.Loaded)
		bareFolder.Set(&t.Batch, s.bare.Load())
		var wardHash string
		if wards := t.unseenFiles("", isWard); len(wards) > 0 {
			wardHash = wards[len(wards)-1].Committed.After // in name order, the usual spelling comes last
		}
		files := t.unseenFiles(wardHash, func(string) bool { return true })
		t.ApplyKeptByPerson(&ledger.Entry{Event: model.Event{
			Type: model.PrincipalWrite, Kind: model.KindFirstSight,
			Summary: "First sight: took " + words.Count(len(files), "file") + " on disk as committed",
		}}, AlreadyWritten, files...)
		return nil
	})
	if err != nil {
		return err
	}
	s.firstSight = true
	if s.options.OnFirstSight != nil {
		s.options.OnFirstSight()
	}
	return nil
}

// unusualSince is nil in a ledger that was begun before unusual logs were read.
const unusualSince ledger.Setting[*string] = "unusual_since"

// UnusualSince returns the first day on which unusual entries are queued. For a ledger that lacks
// that day, now is their first sight.
func (s *Store) UnusualSince() string {
	if day, err := unusualSince.Get(s.ledger); err == nil && day != nil {
		return *day
	}
	days, _ := logs.List(s.options.Paths.Workspace)
	day := logs.Since(days)
	_ = s.UpdateRecords(func(t *Tx) error { // if it cannot be kept, it is worked out again
		unusualSince.Set(&t.Batch, &day)
		return nil
	})
	return day
}

// adoptNewlyGuarded commits the files that a new ward guards and the old one
// did not, so that they do not show as drift.
func (t *FileTx) adoptNewlyGuarded(wardHash string, written []model.Version) {
	t.adopt(t.unseenFiles(wardHash, func(path string) bool {
		return !t.Policy.Guards(path) &&
			!slices.ContainsFunc(written, func(v model.Version) bool { return v.Path == path })
	}))
}

func (t *FileTx) adopt(files []model.Version) {
	if len(files) > 0 {
		t.ApplyKeptByPerson(&ledger.Entry{Event: model.Event{
			Type: model.PrincipalWrite, Kind: model.KindFirstSight,
			Summary: "Took " + words.Count(len(files), "newly guarded file") + " as committed",
		}}, AlreadyWritten, files...)
	}
}

// unseenFiles returns the commits of the wanted files that a ward guards.
// One that cannot be read, or whose name holds a secret, is left out; the survey reports it.
func (t *FileTx) unseenFiles(wardHash string, wanted func(path string) bool) []model.Version {
	wardText, err := t.Content(wardHash)
	t.Fail(err)
	w, _ := ward.Load(wardText)
	paths, _ := t.store.guarded(t.Policy.reading.Loaded.Surface(w, t.Policy.MemoryFile))
	var files []model.Version
	for _, path := range paths {
		if !wanted(path) || redact.Mask(path) != path {
			continue
		}
		committed := t.Policy.Committed[path]
		if hash, err := t.KeepFile(path); err == nil && hash != committed {
			files = append(files, model.Version{Path: path, Committed: model.Step{Before: committed, After: hash}})
		}
	}
	return files
}
