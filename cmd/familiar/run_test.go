package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"familiar/cmd/familiar/scaffold"
	"familiar/model"
	"familiar/ward/sandbox"
	"familiar/ward/wire"
)

// confinedShell is a shell under the real `familiar run`, in a new familiar.
type confinedShell struct {
	t     *testing.T
	paths model.Paths
	env   []string
	in    io.WriteCloser
	out   *bufio.Reader
}

func newConfinedShell(t *testing.T) *confinedShell {
	t.Parallel()
	if err := sandbox.Available(t.Context()); err != nil {
		t.Skip(err)
	}
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &confinedShell{t: t, paths: model.LocateIn(filepath.Join(home, "state"), filepath.Join(home, "wren"))}
	t.Cleanup(func() { _ = os.RemoveAll(s.paths.Sockets) })
	s.env = []string{
		"PATH=" + builtPrograms(t) + ":" + os.Getenv("PATH"), "HOME=" + home,
		"FAMILIAR_STATE=" + s.paths.StateRoot, "SOCKET=" + s.paths.AgentSocket,
	}
	if err := scaffold.Create(s.paths.Workspace, scaffold.Options{Name: "Wren", Person: "Mara"}); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *confinedShell) familiar(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(builtPrograms(s.t), "familiar"), args...)
	cmd.Dir = s.paths.Workspace
	cmd.Env = s.env
	return cmd
}

func (s *confinedShell) start() {
	cmd := s.familiar("run", "--harness", "claude", "--", "sh", "-c", `while read -r line; do said=$(eval "$line" 2>&1 </dev/null); printf "%s " "$?:" $said; echo; done; exit 9`)
	s.in, _ = cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	s.out = bufio.NewReader(out)
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() {
		s.in.Close()
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 9 {
			s.t.Errorf("the agent exited 9, and run with %v", cmd.ProcessState)
		}
		s.stopEnforcer()
	})
	s.expect("true", 0, "")
}

// stopEnforcer returns once the enforcer has closed its connections.
func (s *confinedShell) stopEnforcer() {
	ctx := context.WithoutCancel(s.t.Context())
	person := wire.Socket(s.paths.PersonSocket)
	if overview, err := wire.Overview.Call(ctx, person, wire.None{}); err == nil && overview.PID > 0 {
		_ = person.Subscribe(ctx, func(wire.Update) { _ = syscall.Kill(overview.PID, syscall.SIGKILL) })
	}
}

func (s *confinedShell) expect(line string, status int, says string) {
	s.t.Helper()
	fmt.Fprintln(s.in, line)
	if reply, err := s.out.ReadString('\n'); !strings.HasPrefix(reply, fmt.Sprint(status, ":")) || !strings.Contains(reply, says) {
		s.t.Fatalf("%s\ngave %q (%v), want status %d and %q", line, reply, err, status, says)
	}
}

func TestAConfinedAgentAsksButCannotDecide(t *testing.T) {
	s := newConfinedShell(t)
	s.start()
	const hook = `echo '{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"make"}}' | familiar-hook claude --socket "$SOCKET"`
	s.expect(`for f in SOUL.md MEMORY.md ward.toml TOOLS.md CLAUDE.md .agent/habits/new.yaml $(command -v familiar familiar-hook); do touch $f && exit; done; exit 3`, 3, "Read-only")
	s.expect(`echo note > memory/2026-01-02.md && sed 's/timeout: 60/timeout: 90/' TOOLS.md > work/tools`, 0, "")
	s.expect(`familiar propose TOOLS.md --from work/tools --why 'Fetches are slow'`, 0, "p-1")
	s.expect(`familiar approve p-1`, 1, "the person's")
	s.expect(`FAMILIAR_STATE=$PWD/work/state familiar approve p-1`, 1, "")
	s.expect(`echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}' > work/rpc`, 0, "")
	s.expect(`echo '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"identity","arguments":{}}}' >> work/rpc`, 0, "")
	s.expect(`(cat work/rpc; until grep -qs '"id":2' work/reply; do sleep 0.01; done) | familiar mcp > work/reply; cat work/reply`, 0, "Mara")

	s.expect(`for n in $(seq 30); do `+hook+` 2> work/hold || exit; done`, 2, "")
	s.expect(`for habit in $(sed -n 's/.*Eligible habits: \([^,]*\), \([^,]*\).*/\1 \2/p' work/hold); do `+
		`familiar ack --hold $(grep -o 'h-[0-9][0-9]*' work/hold | head -1) "Habit: $habit because I fixed $habit.md"; done`, 0, "lifted")
	s.expect(hook, 0, "")

	overview, err := wire.Overview.Call(t.Context(), wire.Socket(s.paths.PersonSocket), wire.None{})
	if err != nil || len(overview.Items) != 1 || len(overview.Callers) != 1 || !overview.Callers[0].Confined {
		t.Fatalf("%+v, %v", overview, err)
	}
	s.expect(fmt.Sprint("kill -0 ", overview.PID), 1, "")
	s.expect(`grep 'timeout: 90' TOOLS.md`, 1, "")
	if said, err := s.familiar("approve", "p-1").CombinedOutput(); err != nil {
		t.Fatalf("%s", said)
	}
	s.expect(`grep 'timeout: 90' TOOLS.md && ! touch TOOLS.md`, 0, "Read-only")

	s.stopEnforcer()
	s.expect(hook, 2, "")
	s.expect(`for n in $(seq 300); do `+hook+` && exit; sleep 0.1; done; exit 1`, 0, "")
}

func TestRunFollowsTheCommittedWard(t *testing.T) {
	s := newConfinedShell(t)
	if said, err := s.familiar("inbox").CombinedOutput(); err != nil {
		t.Fatalf("%s", said)
	}
	// Without a ward, MEMORY.md would be the agent's to write.
	if err := os.Remove(filepath.Join(s.paths.Workspace, model.WardFile)); err != nil {
		t.Fatal(err)
	}
	s.start()
	s.expect("touch MEMORY.md", 1, "Read-only")
}

func TestWithoutAWardTheAgentWritesItsMemory(t *testing.T) {
	s := newConfinedShell(t)
	if err := os.Remove(filepath.Join(s.paths.Workspace, model.WardFile)); err != nil {
		t.Fatal(err)
	}
	s.start()
	s.expect("echo '- a fact' >> MEMORY.md", 0, "")
	s.expect("touch SOUL.md", 1, "Read-only")
}

func TestRunNeverFallsBackToUnconfined(t *testing.T) {
	s := newConfinedShell(t)
	s.env = append(s.env, "PATH="+builtPrograms(t))
	said, err := s.familiar("run", "--", "/bin/echo", "the agent ran").CombinedOutput()
	if err == nil || strings.Contains(string(said), "the agent ran") || !strings.Contains(string(said), "apt install bubblewrap") {
		t.Errorf("%v: %s", err, said)
	}
}

func TestRunShowsWhatTheAgentWouldSee(t *testing.T) {
	s := newConfinedShell(t)
	t.Cleanup(s.stopEnforcer)
	home := filepath.Dir(s.paths.Workspace)
	for _, name := range []string{".netrc", ".pgpass"} {
		if err := os.WriteFile(filepath.Join(home, name), []byte("made-up"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s.env = append(s.env, "GH_TOKEN=made-up", "NPM_TOKEN=made-up", "OPENAI_API_KEY=made-up")
	said, err := s.familiar("run", "--show", "--read", "../.pgpass", "--env", "NPM_*", "--harness", "codex",
		"--", "echo", "the agent ran").CombinedOutput()
	shown, hidden, _ := strings.Cut(string(said), "\nHidden")
	if err != nil || !strings.Contains(shown, "  ~/.pgpass\n") || !strings.Contains(hidden, "  ~/.netrc\n") ||
		!strings.Contains(hidden, "keeps one\n  GH_TOKEN\nAll else") || strings.Contains(string(said), "the agent ran") {
		t.Errorf("%v: %s", err, said)
	}
}
