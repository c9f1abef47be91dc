package enforcer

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

// isBare reports whether the folder merely has a MEMORY.md, and no agent has been put under it.
func (e *enforcer) isBare() bool {
	proposed := slices.ContainsFunc(e.waiting(), func(item ledger.Item) bool { return item.Kind == model.KindProposal })
	hasAgent := proposed || len(e.recorder.lastCalls()) > 0 || len(connect.Wired(e.Paths)) > 0
	return !hasAgent && model.HasMerelyMemory(e.Paths.Workspace)
}

// outgrow commits the rest of the guarded files once a bare folder has become a familiar's,
// so that they do not show as drift. The caller holds mu.
func (e *enforcer) outgrow() error {
	if !e.bare.Load() || e.isBare() {
		return nil
	}
	e.bare.Store(false)
	t := e.begin()
	bareFolder.Set(&t.Batch, false)
	t.adopt(t.unseenFiles(t.policy.committed[t.policy.path(model.WardFile)], func(path string) bool {
		return !keptWhenBare(path) && t.policy.committed[path] == ""
	}))
	err := t.commit()
	e.bare.Store(err != nil)
	return err
}
