package enforcer

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"familiar/model"
	"familiar/ward/connect"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Process is a running enforcer.
type Process struct {
	PID int `json:"pid"`
	// Workspace is the path that it guards, which after a move is the old one. It is empty
	// if the process cannot be asked.
	Workspace string `json:"workspace,omitempty"`
}

// Processes finds the enforcers of a workspace, whose folder may be gone: the one on its socket,
// the one that holds its lock, and the one that its hooks still call from before a move.
func Processes(ctx context.Context, paths model.Paths) []Process {
	holder := lockHolder(paths.Workspace)
	var found []Process
	for _, status := range neighbours(ctx, paths) {
		leftBehind := !store.IsAt(status.Workspace) && connect.Calls(paths.Workspace, status.Socket)
		if status.Workspace == paths.Workspace || status.PID == holder || leftBehind {
			found = append(found, Process{PID: status.PID, Workspace: status.Workspace})
		}
	}
	if holder != 0 && !slices.ContainsFunc(found, func(p Process) bool { return p.PID == holder }) {
		found = append(found, Process{PID: holder})
	}
	return found
}

// neighbours asks each enforcer under the same state root who it is.
func neighbours(ctx context.Context, paths model.Paths) []wire.KitStatusReply {
	root := filepath.Dir(paths.Sockets)
	within, _ := filepath.Rel(paths.Sockets, paths.AgentSocket)
	folders, _ := os.ReadDir(root)
	var running []wire.KitStatusReply
	for _, folder := range folders {
		if status, err := statusAt(ctx, filepath.Join(root, folder.Name(), within)); err == nil {
			running = append(running, status)
		}
	}
	return running
}

func statusAt(ctx context.Context, socket string) (wire.KitStatusReply, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return wire.KitStatus.Call(ctx, wire.Socket(socket), wire.None{})
}

// lockHolder asks the system, as the state folder may be gone. It is zero if no enforcer holds the lock.
func lockHolder(workspace string) int {
	for _, pid := range processes() {
		if isEnforcer(pid) && holdsLock(pid, workspace) {
			return pid
		}
	}
	return 0
}

func isEnforcer(pid int) bool {
	return pid != os.Getpid() && slices.Contains(commandLine(pid), "enforcer")
}

// whyLocked names who holds a workspace's lock without answering on its socket, and the way out.
// orphaned means that it never will answer, so waiting is of no use.
func whyLocked(ctx context.Context, paths model.Paths) (orphaned bool, why error) {
	holder := lockHolder(paths.Workspace)
	if holder == 0 {
		return false, model.Errorf("%s is locked by another command, "+
			"or by an enforcer with another state folder than %s",
			paths.Workspace, paths.StateRoot).
			WithHint("try again when it has ended, or set FAMILIAR_STATE to its folder")
	}
	stop := store.StopLine(paths.Workspace)
	for _, status := range neighbours(ctx, paths) {
		if status.PID == holder && status.Workspace != paths.Workspace {
			return true, model.Errorf("this workspace was moved from %s, and its enforcer (process %d) still holds it",
				status.Workspace, holder).
				WithHint("run `%s`\nthen, here, run %s",
					stop, store.AfterMoving(status.Workspace))
		}
	}
	if _, err := os.Stat(store.LedgerPath(paths)); err != nil {
		return true, model.Errorf("%s is held by an enforcer (process %d) whose state folder was deleted, "+
			"or is not under %s", paths.Workspace, holder, paths.StateRoot).
			WithHint("set FAMILIAR_STATE to its folder, or run `%s`\n%s", stop, store.AfterLosingTheLedger)
	}
	return false, model.Errorf("%s is held by an enforcer (process %d) that does not answer at %s",
		paths.Workspace, holder, paths.PersonSocket).
		WithHint("if it has another state folder, set FAMILIAR_STATE to that; "+
			"else run `%s` and start it again", stop)
}
