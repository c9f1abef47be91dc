package store

import (
	"os"
	"path/filepath"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/ledger"
)

// footing is where the workspace and the ledger were when the enforcer opened them. Calls are
// judged by path, so once either has gone from there, nothing may be cleared or confirmed.
type footing struct {
	paths model.Paths
	// realWorkspace tells the folder from a symlink that was left in its place.
	realWorkspace string
	ledger        os.FileInfo
}

func takeFooting(paths model.Paths) (footing, error) {
	realWorkspace, err := filepath.EvalSymlinks(paths.Workspace)
	if err != nil {
		return footing{}, err
	}
	book, err := os.Stat(LedgerPath(paths))
	return footing{paths: paths, realWorkspace: realWorkspace, ledger: book}, err
}

// check asks the disk each time, since the call that follows a move may come before any file event.
func (f footing) check() error {
	if now, err := filepath.EvalSymlinks(f.paths.Workspace); err != nil || now != f.realWorkspace {
		return model.Errorf("the workspace %s was moved or deleted, and its enforcer (process %d) guards nothing",
			f.paths.Workspace, os.Getpid()).
			WithHint("move it back, or run `%s`\nthen, in its new place, run %s",
				StopLine(f.paths.Workspace), AfterMoving(f.paths.Workspace))
	}
	if !f.hasLedger() {
		return model.Errorf("the ledger %s was deleted or replaced while the enforcer (process %d) had it open",
			LedgerPath(f.paths), os.Getpid()).
			WithHint("run `%s`\n%s", StopLine(f.paths.Workspace), AfterLosingTheLedger)
	}
	return nil
}

func (f footing) hasLedger() bool {
	now, err := os.Stat(LedgerPath(f.paths))
	return err == nil && os.SameFile(now, f.ledger)
}

// regainFooting lets a look at the disk begin. A folder that took the workspace's place becomes the workspace.
func (s *Store) regainFooting() error {
	if err := s.footing.check(); err != nil {
		return err
	}
	return s.lock.Follow(s.options.Paths.Workspace)
}

// AfterLosingTheLedger is the advice for a ledger that has gone.
const AfterLosingTheLedger = "then run `familiar backup --restore FILE` if you have a backup, " +
	"and run `familiar connect HARNESS` " +
	"for each agent; with no backup, the files on disk are taken as the committed ones"

// AfterMoving names the commands to run in a workspace that has moved.
func AfterMoving(oldWorkspace string) string {
	return "`familiar relocate " + words.Shell(oldWorkspace) + "`, and `familiar connect HARNESS` for each agent"
}

// StopLine is the command that stops a workspace's enforcer.
func StopLine(workspace string) string {
	return "familiar -C " + words.Shell(workspace) + " enforcer stop"
}

// LedgerPath returns where a workspace's ledger is.
func LedgerPath(paths model.Paths) string { return filepath.Join(paths.State, ledger.FileName) }

// IsAt reports whether a folder is at this very path, and not behind a symlink that a move left there.
func IsAt(workspace string) bool {
	real, _ := filepath.EvalSymlinks(workspace)
	return real == workspace
}

// CheckFooting fails while the workspace or the ledger is not where it was when the store opened.
func (s *Store) CheckFooting() error { return s.footing.check() }

// HasLedger reports whether the open ledger is still at its path.
func (s *Store) HasLedger() bool { return s.footing.hasLedger() }

// RealWorkspace is the workspace's path with no symlink in it.
func (s *Store) RealWorkspace() string { return s.footing.realWorkspace }
