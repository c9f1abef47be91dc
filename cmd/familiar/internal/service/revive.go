package service

import (
	"context"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/model"
	"familiar/model/wired"
	"familiar/ward/enforcer"
	"familiar/ward/sandbox"
)

// reviveLock, in the state folder, lets one of many hooks start the enforcer.
const reviveLock = "revive.lock"

// reviveCommand is what the hook runs when no enforcer answers. The agent reads the first line of its error.
func reviveCommand(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:    "revive",
		Short:  "Start the enforcer for a hook, unless it was stopped",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if sandbox.Inside() {
				return cli.ErrConfined
			}
			paths, err := env.Paths()
			if err != nil {
				return err
			}
			return revive(cmd.Context(), paths)
		},
	}
}

// WouldRevive reports whether a hook would start the workspace's enforcer.
func WouldRevive(paths model.Paths) bool {
	_, err := wired.ReadRevival(paths.State)
	return err == nil && !enforcer.StoppedSince(paths, time.Time{})
}

func revive(ctx context.Context, paths model.Paths) error {
	// A new ledger would take whatever is on disk now as approved.
	if !cli.HasLedger(paths) {
		return model.Errorf("%s has no ledger", paths.Workspace)
	}
	lock, err := os.OpenFile(filepath.Join(paths.State, reviveLock), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	if enforcer.StoppedSince(paths, time.Time{}) {
		return model.Errorf("it was stopped for %s with `familiar enforcer stop`", paths.Workspace)
	}
	return StartEmbedded(ctx, paths)
}
