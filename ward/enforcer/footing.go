package enforcer

import (
	"os"
	"path/filepath"

	"familiar/model"
	"familiar/ward/habits"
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
	book, err := os.Stat(ledgerPath(paths))
	return footing{paths: paths, realWorkspace: realWorkspace, ledger: book}, err
}

// check asks the disk each time, since the call that follows a move may come before any file event.
func (f footing) check() error {
	if now, err := filepath.EvalSymlinks(f.paths.Workspace); err != nil || now != f.realWorkspace {
		return model.Errorf("the workspace %s was moved or deleted, and its enforcer (process %d) guards nothing", f.paths.Workspace, os.Getpid()).
			WithHint("move it back, or run `%s`\nthen, in its new place, run %s", stopLine(f.paths.Workspace), afterMoving(f.paths.Workspace))
	}
	if !f.hasLedger() {
		return model.Errorf("the ledger %s was deleted or replaced while the enforcer (process %d) had it open", ledgerPath(f.paths), os.Getpid()).
			WithHint("run `%s`\n%s", stopLine(f.paths.Workspace), afterLosingTheLedger)
	}
	return nil
}

func (f footing) hasLedger() bool {
	now, err := os.Stat(ledgerPath(f.paths))
	return err == nil && os.SameFile(now, f.ledger)
}

// regainFooting lets a look at the disk begin. A folder that took the workspace's place becomes the workspace.
func (e *enforcer) regainFooting() error {
	if err := e.footing.check(); err != nil {
		return err
	}
	return e.lock.follow(e.Paths.Workspace)
}

const afterLosingTheLedger = "then put back a backup of the ledger, if you have one, and run `familiar connect HARNESS` " +
	"for each agent; with no backup, the files on disk are taken as the committed ones"

func afterMoving(oldWorkspace string) string {
	return "`familiar relocate " + habits.ShellWord(oldWorkspace) + "`, and `familiar connect HARNESS` for each agent"
}

func stopLine(workspace string) string {
	return "familiar -C " + habits.ShellWord(workspace) + " enforcer stop"
}

func ledgerPath(paths model.Paths) string { return filepath.Join(paths.State, ledger.FileName) }

// IsAt reports whether a folder is at this very path, and not behind a symlink that a move left there.
func IsAt(workspace string) bool {
	real, _ := filepath.EvalSymlinks(workspace)
	return real == workspace
}
