package store

import (
	"path/filepath"
	"slices"

	"familiar/model"
	"familiar/ward/connect"
	"familiar/ward/ledger"
)

// RecordPlace tells the ledger where its workspace is now, so that another move can be traced too.
func RecordPlace(paths model.Paths) error {
	book, err := ledger.Open(paths.State)
	if err != nil {
		return err
	}
	defer book.Close()
	start, err := originSetting.Get(book)
	if err != nil || start.Workspace == "" {
		return err
	}
	start.Workspace = paths.Workspace
	var batch ledger.Batch
	originSetting.Set(&batch, start)
	return book.Commit(&batch)
}

// LeftFor returns the workspace of the ledger in a state folder, and whether it seems to have moved
// to paths: it is gone, and the hooks here call its enforcer or a core file here is the same.
func LeftFor(paths model.Paths, state string) (oldWorkspace string, found bool) {
	book, err := ledger.OpenAsIs(state)
	if err != nil {
		return "", false
	}
	defer book.Close()
	start, _ := originSetting.Get(book) // a ledger that cannot be read gives no hint
	old := model.LocateIn(paths.StateRoot, start.Workspace)
	if old.State != state || StillAWorkspace(old.Workspace) {
		return "", false
	}
	committed, _ := book.Committed()
	unchanged := func(name string) bool {
		content, _ := model.ReadFile(filepath.Join(paths.Workspace, name), model.MaxDocumentBytes)
		return len(content) > 0 && ledger.Hash(content) == committed[spelled(committed, name)]
	}
	core := []string{model.SoulFile, model.IdentityFile, model.WardFile, model.MemoryPath(paths.Workspace)}
	return old.Workspace, connect.Calls(paths.Workspace, old.AgentSocket) || slices.ContainsFunc(core, unchanged)
}

// StillAWorkspace reports whether a workspace is at this very path.
func StillAWorkspace(dir string) bool { return IsAt(dir) && model.LooksLikeWorkspace(dir) }
