package service

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"familiar/model"
	"familiar/ward/connect"
	"familiar/ward/enforcer"
	"familiar/ward/wire"
)

// serviceTimeout is how long a service has to take over before the person is told to look at it.
const serviceTimeout = 3 * time.Second

// serviceMode keeps the file private, since it may pin the token.
const serviceMode = 0o600

// serviceReport is `enforcer install --json` and `enforcer uninstall --json`.
type serviceReport struct {
	File      string    `json:"file"`
	Installed bool      `json:"installed"`
	Enforcer  wire.Mode `json:"enforcer"`
}

// keepAgentsWorking starts an enforcer if a connected harness would be blocked without one.
func keepAgentsWorking(ctx context.Context, paths model.Paths) error {
	if connect.Wired(paths) == nil || !enforcer.IsAt(paths.Workspace) {
		return nil
	}
	return StartEmbedded(ctx, paths)
}

func manageService(ctx context.Context, commands [][]string) error {
	for _, argv := range commands {
		if said, err := exec.CommandContext(ctx, argv[0], argv[1:]...).CombinedOutput(); err != nil {
			return errors.New(strings.TrimSpace(fmt.Sprintf("`%s`: %v\n%s", strings.Join(argv, " "), err, said)))
		}
	}
	return nil
}

// replacement puts one definition of a service in the place of another, or of none.
type replacement struct {
	present, next connect.Service
	change        model.Change
}

// carryOut puts the present service back, and starts it again, if the next does not start.
func (r replacement) carryOut(ctx context.Context) error {
	if err := connect.Write(r.change, serviceMode); err != nil {
		return err
	}
	hadService := r.change.Before != nil
	if hadService {
		unload(ctx, r.present)
	}
	err := manageService(ctx, r.next.Start)
	if err == nil {
		return nil
	}
	if undone := connect.Write(Reversed(r.change), serviceMode); undone != nil || !hadService {
		return errors.Join(err, undone)
	}
	_ = manageService(ctx, r.present.Start) // the first refusal is the one to tell
	return err
}

// unload returns once the job has gone, since launchd refuses to load one that it is still ending.
func unload(ctx context.Context, service connect.Service) {
	const patience = 25 * time.Second // launchd kills a job after 20
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_ = manageService(ctx, service.Stop) // it need not have been running
	for service.Loaded != nil && manageService(ctx, service.Loaded) == nil {
		time.Sleep(50 * time.Millisecond)
	}
}

// RunningMode says which kind of enforcer answers, and starts none.
func RunningMode(ctx context.Context, paths model.Paths) wire.Mode {
	ctx, cancel := context.WithTimeout(ctx, serviceTimeout)
	defer cancel()
	now, err := wire.Overview.Call(ctx, wire.Socket(paths.PersonSocket), wire.None{})
	if err != nil {
		return wire.Down
	}
	return now.Enforcer
}

// Reversed returns the change that undoes one.
func Reversed(change model.Change) model.Change {
	return model.Change{Path: change.Path, Before: change.After, After: change.Before}
}
