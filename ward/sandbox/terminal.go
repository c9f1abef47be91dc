package sandbox

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"familiar/model"
)

// terminal stands between the person's terminal and the agent. A program can push
// keys into its own terminal, so the agent gets another. A nil one does nothing.
type terminal struct {
	outside, inside *os.File
	before          *term.State
	drained         chan struct{}
}

// attachTerminal gives cmd a terminal if the person is at one. It adds to the command that cmd runs inside.
func attachTerminal(cmd *exec.Cmd) (*terminal, error) {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
		return nil, nil
	}
	setsid, err := exec.LookPath("setsid")
	if err != nil {
		return nil, model.Errorf("cannot give the agent a terminal: setsid is missing").
			WithHint("install util-linux")
	}
	t := &terminal{drained: make(chan struct{})}
	if t.outside, t.inside, err = pty.Open(); err != nil {
		return nil, fmt.Errorf("cannot give the agent a terminal: %w", err)
	}
	if t.before, err = term.MakeRaw(int(os.Stdin.Fd())); err != nil {
		return nil, errors.Join(err, t.outside.Close(), t.inside.Close())
	}
	// The new terminal starts with the settings that the person's had.
	_ = term.Restore(int(t.inside.Fd()), t.before)
	t.resize()
	cmd.Args = append(cmd.Args, setsid, "-c")
	cmd.Stdin = t.inside
	cmd.Stdout = t.inside
	if isTerminal(os.Stderr) {
		cmd.Stderr = t.inside
	}
	go func() { _, _ = io.Copy(t.outside, os.Stdin) }()
	go func() {
		_, _ = io.Copy(os.Stdout, t.outside)
		close(t.drained)
	}()
	return t, nil
}

func isTerminal(f *os.File) bool {
	return term.IsTerminal(int(f.Fd()))
}

func (t *terminal) resize() {
	if t != nil {
		_ = pty.InheritSize(os.Stdin, t.outside)
	}
}

// foreground returns the process group that has the terminal, or zero.
func (t *terminal) foreground() int {
	if t == nil {
		return 0
	}
	group, _ := unix.IoctlGetInt(int(t.outside.Fd()), unix.TIOCGPGRP)
	return group
}

// close shows the agent's last output and gives the person's terminal back as it was.
func (t *terminal) close() {
	if t == nil {
		return
	}
	t.inside.Close()
	select {
	case <-t.drained:
	case <-time.After(stopTimeout):
	}
	t.outside.Close()
	_ = term.Restore(int(os.Stdin.Fd()), t.before)
}
