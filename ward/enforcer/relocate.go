package enforcer

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/store/disk"
)

// FormerPath returns the real path that a folder had, which may be gone or have a symlink in its place.
func FormerPath(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil || dir == "/" {
		return dir, err
	}
	parent, err := filepath.EvalSymlinks(filepath.Dir(dir))
	if err != nil {
		parent, err = FormerPath(filepath.Dir(dir))
	}
	return filepath.Join(parent, filepath.Base(dir)), err
}

// Adopt gives a moved workspace the ledger that it had at oldWorkspace. A
// ledger that the new place already has is set aside, not deleted.
func Adopt(paths model.Paths, oldWorkspace string) error {
	old, err := formerState(paths, oldWorkspace)
	if err != nil {
		return err
	}
	if store.StillAWorkspace(old.Workspace) {
		return model.Errorf("%s is still a workspace and needs its ledger", old.Workspace).
			WithHint("move or remove it first")
	}
	// After a move to another disk, the old enforcer has the ledger open but not this folder's lock.
	if status, err := statusAt(context.Background(), old.AgentSocket); err == nil {
		return stopFirst(status.PID, old.Workspace)
	}
	var lock *disk.Lock
	err = whileLocked(context.Background(), startPatience, func() (err error) {
		lock, err = disk.LockWorkspace(paths.Workspace)
		return err
	})
	if errors.Is(err, disk.ErrLocked) {
		if holder := lockHolder(paths.Workspace); holder != 0 {
			return stopFirst(holder, paths.Workspace)
		}
		return model.Errorf("%w by another command", err).WithHint("try again when it has ended")
	}
	if err != nil {
		return err
	}
	defer lock.Release()
	if _, err := os.Lstat(paths.State); err == nil {
		aside, err := os.MkdirTemp(paths.StateRoot, filepath.Base(paths.State)+"-replaced-")
		if err != nil {
			return err
		}
		if err := os.Rename(paths.State, filepath.Join(aside, "state")); err != nil {
			return err
		}
	}
	if err := os.Rename(old.State, paths.State); err != nil {
		return err
	}
	return store.RecordPlace(paths)
}

// formerState finds the ledger under the path as it resolves now, or else as it was
// typed, since a move may have left a symlink in place of a folder above it.
func formerState(paths model.Paths, oldWorkspace string) (model.Paths, error) {
	resolved, err := FormerPath(oldWorkspace)
	if err != nil {
		return model.Paths{}, err
	}
	typed, _ := filepath.Abs(oldWorkspace) // FormerPath has done the same
	for _, workspace := range []string{resolved, typed} {
		old := model.LocateIn(paths.StateRoot, workspace)
		if _, err := os.Stat(store.LedgerPath(old)); err == nil && old.State != paths.State {
			return old, nil
		}
	}
	return model.Paths{}, model.Errorf("no other ledger is kept for %s", resolved).
		WithHint("give the path that the workspace had before it moved")
}

func stopFirst(pid int, workspace string) error {
	return model.Errorf("an enforcer (process %d) is running for %s", pid, workspace).
		WithHint("run `%s`, then try again", store.StopLine(workspace))
}

// MovedFrom returns the path that a workspace seems to have had before: one that has a ledger but no
// workspace any more, and whose enforcer the hooks here call or whose core files are the same.
func MovedFrom(paths model.Paths) (oldWorkspace string, found bool) {
	folders, _ := os.ReadDir(paths.StateRoot)
	for _, folder := range folders {
		state := filepath.Join(paths.StateRoot, folder.Name())
		if _, err := os.Stat(filepath.Join(state, ledger.FileName)); err != nil || state == paths.State {
			continue
		}
		if old, found := store.LeftFor(paths, state); found {
			return old, true
		}
	}
	return "", false
}

// IsAt reports whether a folder is at this very path, and not behind a symlink that a move left there.
func IsAt(workspace string) bool { return store.IsAt(workspace) }
