package enforcer

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"familiar/model"
	"familiar/ward/store/disk"
)

const (
	// stopPatience is how long an enforcer has to end by itself. Killing it loses nothing that it confirmed.
	stopPatience = 5 * time.Second
	// reapPatience is how long its parent has to take an ended process off the system's list.
	reapPatience = 200 * time.Millisecond
	// stoppedFile is in the state folder from the person's stop until an enforcer next starts.
	stoppedFile = "stopped"
)

// Stop ends the process, and returns once it has ended.
func (p Process) Stop(ctx context.Context) error {
	ended := func() bool { return !isEnforcer(p.PID) }
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		// The id came over a socket, and may mean another process here, as it does outside a container.
		if ended() {
			break
		}
		if err := syscall.Kill(p.PID, signal); err != nil && !errors.Is(err, syscall.ESRCH) {
			return model.Errorf("the enforcer (process %d) cannot be stopped: %w", p.PID, err).
				WithHint("run this as the user who started it")
		}
		waitUntil(ctx, stopPatience, ended)
	}
	if !ended() {
		return model.Errorf("the enforcer (process %d) did not end, even when killed", p.PID).
			WithHint("it may wait for a disk; try again")
	}
	waitUntil(ctx, reapPatience, func() bool { return syscall.Kill(p.PID, 0) != nil })
	return nil
}

func waitUntil(ctx context.Context, patience time.Duration, done func() bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for !done() && ctx.Err() == nil {
		time.Sleep(5 * time.Millisecond)
	}
}

// MarkStopped records that the person wants no enforcer, so that nothing restarts one by itself.
func MarkStopped(paths model.Paths) error {
	if err := disk.MakePrivate(paths.State); err != nil {
		return err
	}
	return os.WriteFile(stoppedPath(paths), []byte(time.Now().Format(time.RFC3339Nano)), 0o600)
}

// StoppedSince reports whether the person has stopped the enforcer after a time, and none has started since.
func StoppedSince(paths model.Paths, since time.Time) bool {
	mark, _ := os.ReadFile(stoppedPath(paths))
	at, err := time.Parse(time.RFC3339Nano, string(mark))
	return err == nil && at.After(since)
}

func stoppedPath(paths model.Paths) string { return filepath.Join(paths.State, stoppedFile) }
