package service

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"familiar/model"
	"familiar/ward/enforcer"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

const (
	// startTimeout is how long a new enforcer has to open its sockets.
	startTimeout = 20 * time.Second
	// embeddedLog, in the state folder, takes what an embedded enforcer prints.
	embeddedLog = "enforcer.log"
)

// StartEmbedded makes sure that an enforcer serves the workspace, and returns once one answers.
// A new one is detached, so that suspending or closing this terminal stops no agent.
func StartEmbedded(ctx context.Context, paths model.Paths) error {
	if err := UpgradeLedger(ctx, paths, func(ledger.Progress) error { return ctx.Err() }); err != nil {
		return fmt.Errorf("the enforcer cannot start: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if Answers(ctx, paths) {
		return nil
	}
	if _, err := os.Stat(paths.Workspace); err != nil {
		return model.Errorf("the workspace %s was moved or deleted", paths.Workspace).
			WithHint("run `familiar doctor` in its new place")
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(paths.State, 0o700); err != nil {
		return model.Errorf("no place for the ledger: %w", err).
			WithHint("set FAMILIAR_STATE to a private folder that you can write")
	}
	logFile := filepath.Join(paths.State, embeddedLog)
	log, err := os.OpenFile(logFile, os.O_RDWR|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return fmt.Errorf("the enforcer cannot start: %w", err)
	}
	defer log.Close()

	child := exec.Command(program, "enforcer", "--embedded", "-C", paths.Workspace)
	if name, err := installedFamiliar(); err == nil {
		child.Args[0] = name // the name that an upgrade replaces
	}
	child.Dir = "/"
	child.Env = append(os.Environ(), "FAMILIAR_STATE="+paths.StateRoot)
	child.Stderr = log
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := child.Start(); err != nil {
		return fmt.Errorf("the enforcer cannot start: %w", err)
	}
	ended := make(chan error, 1)
	go func() { ended <- child.Wait() }()

	for !Answers(ctx, paths) {
		select {
		case status := <-ended:
			if Answers(ctx, paths) { // another one got there first
				return nil
			}
			return whyEnded(log, status)
		case <-ctx.Done():
			return model.Errorf("the enforcer did not start in time: %w", ctx.Err()).
				WithHint("run `familiar enforcer` to see why")
		case <-time.After(2 * time.Millisecond):
		}
	}
	return nil
}

// ErrStopped is a Restarter's answer once the person has stopped the enforcer.
var ErrStopped = model.Errorf("the enforcer was stopped with `familiar enforcer stop`").
	WithHint("start it with `familiar enforcer`, or open the app again")

// Restarter returns a function that starts an embedded enforcer, unless the person has stopped one since.
func Restarter(paths model.Paths) func(context.Context) error {
	since := time.Now()
	return func(ctx context.Context) error {
		if enforcer.StoppedSince(paths, since) {
			return ErrStopped
		}
		return StartEmbedded(ctx, paths)
	}
}

// Answers reports whether an enforcer listens on the workspace's person socket.
func Answers(ctx context.Context, paths model.Paths) bool {
	_, err := wire.Identity.Call(ctx, wire.Socket(paths.PersonSocket), wire.None{})
	_, refused := errors.AsType[*wire.Refusal](err)
	return err == nil || refused
}

func whyEnded(log *os.File, status error) error {
	said, _ := io.ReadAll(io.NewSectionReader(log, 0, 4096))
	why := strings.TrimPrefix(strings.TrimSpace(string(said)), "familiar: ")
	if why == "" {
		why = fmt.Sprintf("it ended at once (%v)\nrun `familiar enforcer` to see why", status)
	}
	return fmt.Errorf("the enforcer cannot start: %s", strings.ReplaceAll(why, "\n  ", "\n"))
}
