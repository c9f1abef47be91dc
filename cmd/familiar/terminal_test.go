package main

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"

	"familiar/cmd/familiar/internal/start"
	"familiar/ward/wire"
)

// testPatience is how long a test waits for what should come at once. It only matters when the test fails.
const testPatience = 30 * time.Second

// desk is one person's machine: a copy of testdata/wren, and a HOME and state of its own.
type desk struct {
	t         *testing.T
	bin       string
	home      string
	workspace string
	env       []string
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	t.Parallel()
	home, err := os.MkdirTemp("", "desk") //nolint:usetesting // short, so that the sockets stay inside it
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	d := &desk{t: t, bin: builtPrograms(t), home: home, workspace: filepath.Join(home, "wren")}
	d.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home, "FAMILIAR_STATE=" + filepath.Join(home, "state"), "TERM=xterm-256color", "LANG=C.UTF-8"}
	if err := os.CopyFS(d.workspace, os.DirFS("testdata/wren")); err != nil {
		t.Fatal(err)
	}
	return d
}

func (d *desk) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(d.bin, program), args...)
	cmd.Dir = d.workspace
	cmd.Env = d.env
	return cmd
}

// familiar runs a command that must succeed, and returns what it prints.
func (d *desk) familiar(stdin string, args ...string) []byte {
	d.t.Helper()
	cmd := d.command("familiar", args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = d.t.Output()
	out, err := cmd.Output()
	if err != nil {
		d.t.Fatalf("familiar %v: %v\n%s", args, err, out)
	}
	return out
}

func (d *desk) status() (report start.StatusReport) {
	d.t.Helper()
	if err := json.Unmarshal(d.familiar("", "status", "--json"), &report); err != nil {
		d.t.Fatal(err)
	}
	return report
}

// toolCall sends a shell command through the real hook, and reports whether it may run.
func (d *desk) toolCall(socket, command string) bool {
	cmd := d.command("familiar-hook", "claude", "--socket", socket)
	cmd.Stdin = strings.NewReader(`{"hook_event_name":"PreToolUse","session_id":"one","tool_name":"Bash","tool_input":{"command":"` + command + `"}}`)
	return cmd.Run() == nil
}

func (d *desk) read(name string) string {
	d.t.Helper()
	content, err := os.ReadFile(filepath.Join(d.workspace, name))
	if err != nil {
		d.t.Fatal(err)
	}
	return string(content)
}

func (d *desk) awaitEnforcer(mode wire.Mode) {
	d.t.Helper()
	if !soon(func() bool { return d.status().Enforcer == mode }) {
		d.t.Fatalf("the enforcer is %s, want %s", d.status().Enforcer, mode)
	}
}

func soon(met func() bool) bool {
	for deadline := time.Now().Add(testPatience); !met(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// terminal is the built program on a pty, seen through an emulated screen.
type terminal struct {
	t        *testing.T
	cmd      *exec.Cmd
	keyboard *os.File
	modes    term.State
	ended    chan struct{}

	drawing sync.Mutex
	screen  *vt.Emulator
}

func (d *desk) open(args ...string) *terminal {
	d.t.Helper()
	return onTerminal(d.t, d.command("familiar", args...))
}

// onTerminal runs a program in a terminal of 120 by 40.
func onTerminal(t *testing.T, cmd *exec.Cmd) *terminal {
	t.Helper()
	keyboard, tty, err := pty.Open()
	if err != nil {
		t.Skipf("no pty: %v", err)
	}
	s := &terminal{t: t, cmd: cmd, keyboard: keyboard, screen: vt.NewEmulator(120, 40), ended: make(chan struct{})}
	s.modes = s.currentModes()
	s.cmd.Stdin = tty
	s.cmd.Stdout = tty
	s.cmd.Stderr = tty
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := pty.Setsize(keyboard, &pty.Winsize{Cols: 120, Rows: 40}); err != nil {
		t.Fatal(err)
	}
	if err := s.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = io.Copy(s, keyboard) }()
	go func() { _, _ = io.Copy(keyboard, s.screen) }() // the terminal's answers to queries
	go func() { _ = s.cmd.Wait(); close(s.ended) }()
	t.Cleanup(func() {
		_ = s.cmd.Process.Kill()
		<-s.ended
		_ = tty.Close()
		_ = keyboard.Close()
	})
	return s
}

func (s *terminal) Write(output []byte) (int, error) {
	s.drawing.Lock()
	defer s.drawing.Unlock()
	return s.screen.Write(output)
}

func (s *terminal) text() string {
	s.drawing.Lock()
	defer s.drawing.Unlock()
	return s.screen.String()
}

func (s *terminal) currentModes() term.State {
	s.t.Helper()
	modes, err := term.GetState(int(s.keyboard.Fd()))
	if err != nil {
		s.t.Fatal(err)
	}
	return *modes
}

func (s *terminal) press(keys string) {
	s.t.Helper()
	if _, err := s.keyboard.WriteString(keys); err != nil {
		s.t.Fatal(err)
	}
}

func (s *terminal) until(what string, met func() bool) {
	s.t.Helper()
	if !soon(met) {
		s.t.Fatalf("waited in vain for %s; the screen:\n%s", what, s.text())
	}
}

func (s *terminal) sees(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		s.until(text, func() bool { return strings.Contains(s.text(), text) })
	}
}

// decide presses a decision key until it takes effect, as a person does: the app
// ignores one that comes just after an arrival, or so soon after the last that it may be a repeat.
func (s *terminal) decide(key string, done func() bool) {
	s.t.Helper()
	var pressed time.Time
	s.until("the effect of "+key, func() bool {
		if done() {
			return true
		}
		if time.Since(pressed) > 1500*time.Millisecond {
			s.press(key)
			pressed = time.Now()
		}
		return false
	})
}

// leaves waits for the program to end well, and for the terminal to be as it was found.
func (s *terminal) leaves() {
	s.t.Helper()
	select {
	case <-s.ended:
	case <-time.After(testPatience):
		s.t.Fatalf("it did not end; the screen:\n%s", s.text())
	}
	if !s.cmd.ProcessState.Success() {
		s.t.Errorf("%v; the screen:\n%s", s.cmd.ProcessState, s.text())
	}
	if s.currentModes() != s.modes {
		s.t.Error("the terminal's modes were not restored")
	}
	s.until("the main screen and the cursor", func() bool {
		s.drawing.Lock()
		defer s.drawing.Unlock()
		return !s.screen.IsAltScreen() && !s.screen.CursorHidden()
	})
}
