package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"familiar/model"
)

// stopTimeout is how long an agent has to end after it is told to.
const stopTimeout = 5 * time.Second

// Run runs the agent on this process's standard files, passes signals on to
// it, and returns its exit status. Nothing that it started outlives it.
func (a *Agent) Run(ctx context.Context) (status int, err error) {
	watcher, err := a.layout.watch()
	if err != nil {
		return 0, fmt.Errorf("cannot watch the hook configuration: %w", err)
	}
	defer watcher.Close()
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGWINCH)
	defer signal.Stop(signals)

	// The sandbox is not in the person's terminal session, so a ctrl+c reaches only the agent.
	cmd := exec.Command(a.bwrap, slices.Concat(isolation(), a.args, []string{"--info-fd", "3", "--"})...)
	cmd.Env = a.environment
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	terminal, err := attachTerminal(cmd)
	if err != nil {
		return 0, err
	}
	defer terminal.close()
	cmd.Args = append(cmd.Args, a.options.Argv...)
	group, ended, err := start(cmd)
	if err != nil {
		return 0, err
	}

	var killAt <-chan time.Time
	stop := func(with syscall.Signal) {
		signalAgent(group, terminal, with)
		if killAt == nil {
			killAt = time.After(stopTimeout)
		}
	}
	for done := ctx.Done(); ; {
		select {
		case <-ended:
			return exitCode(cmd.ProcessState), cmp.Or(err, a.layout.removeForbidden())
		case <-done:
			done = nil
			stop(syscall.SIGTERM)
		case <-killAt:
			_ = cmd.Process.Kill()
		case received := <-signals:
			switch received := received.(syscall.Signal); received {
			case syscall.SIGWINCH:
				terminal.resize()
			case syscall.SIGTERM, syscall.SIGHUP:
				stop(received)
			default:
				signalAgent(group, terminal, received)
			}
			continue
		case <-watcher.Events:
		case <-watcher.Errors: //nolint:errcheck // events were lost, and all is looked at anyway
		}
		if err == nil {
			if err = a.layout.followSaves(); err != nil {
				_ = cmd.Process.Kill()
			}
		}
	}
}

// start starts bubblewrap and returns the sandbox's process group, or zero if it failed at once.
func start(cmd *exec.Cmd) (group int, ended <-chan struct{}, err error) {
	info, infoInside, err := os.Pipe()
	if err != nil {
		return 0, nil, err
	}
	defer info.Close()
	cmd.ExtraFiles = []*os.File{infoInside}
	started := make(chan error)
	waited := make(chan struct{})
	go func() {
		// The restriction and --die-with-parent both belong to this thread, which ends with the goroutine.
		runtime.LockOSThread()
		closeAbstractSockets()
		started <- cmd.Start()
		_ = cmd.Wait() // the status is in cmd.ProcessState
		close(waited)
	}()
	err = <-started
	infoInside.Close()
	var sandbox struct {
		PID int `json:"child-pid"`
	}
	_ = json.NewDecoder(info).Decode(&sandbox) // bubblewrap has said why there is none
	return sandbox.PID, waited, err
}

func signalAgent(group int, terminal *terminal, with syscall.Signal) {
	if foreground := terminal.foreground(); foreground > 0 {
		group = foreground
	}
	if group > 0 {
		_ = syscall.Kill(-group, with)
	}
}

func exitCode(state *os.ProcessState) int {
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// watch reports changes in the folders of the mirrored, the pinned and the forbidden files.
func (l *layout) watch() (*fsnotify.Watcher, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	files := slices.Clone(l.forbidden)
	for file := range l.mirrors {
		files = append(files, file, realPath(file))
	}
	for file := range l.pins {
		files = append(files, file)
	}
	for _, file := range files {
		if err := watcher.Add(filepath.Dir(file)); err != nil && !errors.Is(err, os.ErrNotExist) {
			watcher.Close()
			return nil, err
		}
	}
	return watcher, nil
}

// followSaves shows the person's saves inside, and fails if one has left a pinned file writable.
func (l *layout) followSaves() error {
	for file, mirror := range l.mirrors {
		_ = refresh(file, mirror) // a file that cannot be read just now keeps its last content
	}
	for file, pinned := range l.pins {
		if now, err := os.Lstat(file); err != nil || !os.SameFile(pinned, now) {
			return model.Errorf("stopped the agent: %s was replaced, which would have left it writable inside", file).
				WithHint("start the agent again")
		}
	}
	return l.removeForbidden()
}

// removeForbidden fails if it had to remove a file.
func (l *layout) removeForbidden() (err error) {
	for _, file := range l.forbidden {
		if _, missing := os.Lstat(file); missing == nil {
			found := fmt.Errorf("stopped the agent: it made %s, which would have git use other settings and hooks", file)
			err = errors.Join(err, found, os.RemoveAll(file))
		}
	}
	return err
}
