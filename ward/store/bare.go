package store

import (
	"slices"

	"familiar/model"
	"familiar/ward"
	"familiar/ward/connect"
	"familiar/ward/ledger"
)

// bareFolder is set while all that made the folder a workspace is its MEMORY.md. It may well be
// a code repository, whose roles/ or skills/ are not a familiar's and are not ours to copy.
const bareFolder ledger.Setting[bool] = "bare"

// keptWhenBare reports whether a guarded file is followed even in a bare folder.
func keptWhenBare(path string) bool {
	names := append(model.MemoryNames(), model.SoulFile, model.IdentityFile, model.WardFile)
	return slices.ContainsFunc(names, func(name string) bool { return ward.Fold(name) == ward.Fold(path) })
}

// NoteAgent tells the store that an agent has called in, so that the folder is a familiar's.
func (s *Store) NoteAgent() { s.hasAgent.Store(true) }

// isBare reports whether the folder merely has a MEMORY.md, and no agent has been put under it.
func (s *Store) isBare() bool {
	proposed := slices.ContainsFunc(s.View().Waiting(), func(item ledger.Item) bool {
		return item.Kind == model.KindProposal
	})
	hasAgent := proposed || s.hasAgent.Load() || len(connect.Wired(s.options.Paths)) > 0
	return !hasAgent && model.HasMerelyMemory(s.options.Paths.Workspace)
}

// outgrow commits the rest of the guarded files once a bare folder has become a familiar's,
// so that they do not show as drift.
func (s *Store) outgrow() error {
	if !s.bare.Load() || s.isBare() {
		return nil
	}
	s.bare.Store(false)
	_, err := s.runFileTx(func(t *FileTx) error {
		bareFolder.Set(&t.Batch, false)
		t.adopt(t.unseenFiles(t.Policy.Committed[t.Policy.Path(model.WardFile)], func(path string) bool {
			return !keptWhenBare(path) && t.Policy.Committed[path] == ""
		}))
		return nil
	})
	s.bare.Store(err != nil)
	return err
}
