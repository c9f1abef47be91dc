package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// programs builds both real programs once, and returns their folder.
var programs func() (string, error)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "familiar-bin")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	programs = sync.OnceValues(func() (string, error) {
		build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", dir+"/", "familiar/cmd/...")
		if out, err := build.CombinedOutput(); err != nil {
			return "", fmt.Errorf("go build: %w\n%s", err, out)
		}
		return dir, nil
	})
	m.Run()
}

func builtPrograms(t testing.TB) string {
	t.Helper()
	dir, err := programs()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// TestScripts runs testdata/script/*.txtar. Each has both programs on its PATH, its own HOME and
// FAMILIAR_STATE, and the repository's invented workspaces at $TESTDATA.
func TestScripts(t *testing.T) {
	t.Parallel()
	bin := builtPrograms(t)
	testdata, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			// Not under $WORK, so that a script can check that nothing there was written.
			state, err := os.MkdirTemp("", "fs") //nolint:usetesting // t is shared by all the scripts
			env.Defer(func() { _ = os.RemoveAll(state) })
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("HOME", home)
			env.Setenv("FAMILIAR_STATE", state)
			env.Setenv("TESTDATA", testdata)
			env.Setenv("TZ", "UTC")
			if err != nil {
				return err
			}
			return os.MkdirAll(home, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"enforcer": new(scriptEnforcers).command,
			"exits":    scriptExits,
			"json":     scriptJSON,
			"wren":     scriptWren,
		},
	})
}

// scriptEnforcers holds the enforcer that each script has running.
type scriptEnforcers struct{ running sync.Map }

// command is `enforcer start [FLAG...]`, which returns once it listens and sets $SOCKET to its
// agent socket, `enforcer stop` or `enforcer kill`. One left running ends with its script.
func (s *scriptEnforcers) command(ts *testscript.TestScript, _ bool, args []string) {
	end := func(signal os.Signal) error {
		running, ok := s.running.LoadAndDelete(ts)
		if !ok {
			return nil
		}
		_ = running.(*exec.Cmd).Process.Signal(signal)
		return running.(*exec.Cmd).Wait()
	}
	switch args[0] {
	case "stop":
		ts.Check(end(syscall.SIGTERM))
	case "kill":
		_ = end(syscall.SIGKILL)
	case "start":
		bin, _ := programs()
		cmd := exec.Command(filepath.Join(bin, "familiar"), append([]string{"enforcer"}, args[1:]...)...)
		cmd.Dir = ts.MkAbs(".")
		for _, name := range []string{"PATH", "HOME", "TZ", "TMPDIR", "FAMILIAR_STATE", "FAMILIAR_DIR", "ACK_AUTH_TOKEN"} {
			cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
		}
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		stdout, err := cmd.StdoutPipe()
		ts.Check(err)
		ts.Check(cmd.Start())
		s.running.Store(ts, cmd)
		ts.Defer(func() { _ = end(syscall.SIGKILL) })
		line, _ := bufio.NewReader(stdout).ReadString('\n')
		socket, ok := strings.CutPrefix(strings.TrimSpace(line), "listening on ")
		if !ok {
			ts.Fatalf("the enforcer did not start (%v): %s%s", end(syscall.SIGKILL), line, &stderr)
		}
		ts.Setenv("SOCKET", socket)
	default:
		ts.Fatalf("usage: enforcer start [FLAG...] | stop | kill")
	}
}

// scriptWren is `wren DIR`: it copies there a small familiar with a ward and habits, and makes it the workspace.
func scriptWren(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[0]), os.DirFS("testdata/wren")))
	ts.Setenv("FAMILIAR_DIR", ts.MkAbs(args[0]))
}

// scriptExits is `exits STATUS PROGRAM [ARG...]`: exec, with the exact exit status checked.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	status := 0
	if exit, ok := err.(*exec.ExitError); ok { //nolint:errorlint // Exec does not wrap
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// scriptJSON is `json PATH WANT` or `json PATH -> VARIABLE`, on the last standard output.
// PATH is keys and indexes between dots; -1 is the last element, and `length` the length.
func scriptJSON(ts *testscript.TestScript, negated bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for step := range strings.SplitSeq(args[0], ".") {
		found := false
		switch within := value.(type) {
		case map[string]any:
			value, found = within[step]
		case []any:
			index, err := strconv.Atoi(step)
			if index < 0 {
				index += len(within)
			}
			if step == "length" {
				value = len(within)
				found = true
			} else if err == nil && index >= 0 && index < len(within) {
				value = within[index]
				found = true
			}
		}
		if !found {
			ts.Fatalf("the JSON has no %q in %s", step, args[0])
		}
	}
	got := fmt.Sprint(value)
	if args[1] == "->" {
		ts.Setenv(args[2], got)
	} else if (got == args[1]) == negated {
		ts.Fatalf("%s is %q", args[0], got)
	}
}
