package service

import (
	"context"
	"errors"
	"runtime"
	"time"

	"familiar/cmd/familiar/internal/cli"
	"familiar/model"
	"familiar/ward/connect"
	"familiar/ward/enforcer"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// UpgradeLedger does the upgrade that a new enforcer would have to do before it answers, so that
// no time limit on its start runs meanwhile. A ledger that an enforcer is serving is left alone.
func UpgradeLedger(ctx context.Context, paths model.Paths, watch ledger.Watcher) error {
	if err := ledger.AwaitUpgrade(paths.State, watch); err != nil || !cli.HasLedger(paths) {
		return err
	}
	briefly, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if Answers(briefly, paths) {
		return nil
	}
	book, err := ledger.OpenWatching(paths.State, watch)
	if err != nil {
		return err
	}
	book.LogUpgrade(enforcer.Log(paths))
	return book.Close()
}

// WhileStopped stops the workspace's enforcer if one runs, calls do, and starts it again. It cannot
// start one that the person ran themselves, whose flags and token it lacks: that is leftStopped.
func WhileStopped(ctx context.Context, paths model.Paths, do func() error) (leftStopped bool, err error) {
	if len(enforcer.Processes(ctx, paths)) == 0 {
		return false, do()
	}
	mode := RunningMode(ctx, paths)
	if _, err := stopEnforcers(ctx, paths); err != nil {
		return false, err
	}
	err = do()
	service := connect.ServiceFor(runtime.GOOS, paths)
	if installed, _ := service.Installed(); installed != nil {
		return manageService(ctx, service.Start) != nil, err
	}
	if mode == wire.Service {
		return true, err
	}
	return false, errors.Join(err, StartEmbedded(ctx, paths))
}
