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
