package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"familiar/cmd/familiar/internal/service"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/connect"
	"familiar/ward/harness"
	"familiar/ward/wire"
)

// newcomer is a person with a throwaway home and a new familiar, and nothing on PATH but what a test puts in ~/bin.
type newcomer struct {
	testing.TB
	bin, home string
	paths     model.Paths
}

func newNewcomer(t testing.TB) newcomer {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	n := newcomer{t, builtPrograms(t), home, model.LocateIn(home+"/state", home+`/wren's "$HOME"`)}
	n.put(n.paths.Workspace+"/memory/2026-03-04.md", "- hello\n")
	t.Cleanup(func() { stopEnforcerAt(t, n.paths) })
	n.run(0, "init . --name Wren --person Mara --yes")
	return n
}

func (n newcomer) put(path, text string) {
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		n.Fatal(err)
	}
}

func (n newcomer) get(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

// run checks the exit status of `familiar ARGS`, and that it says each of the wanted things.
func (n newcomer) run(status int, args string, wanted ...string) {
	n.Helper()
	cmd := exec.Command(n.bin+"/familiar", strings.Fields(args)...)
	cmd.Dir = n.paths.Workspace
	cmd.Env = []string{"HOME=" + n.home, "PATH=" + n.home + "/bin", "FAMILIAR_STATE=" + n.paths.StateRoot}
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		n.Fatalf("familiar %s: %v, want status %d\n%s", args, cmd.ProcessState, status, out)
	}
	for _, want := range wanted {
		if !strings.Contains(string(out), want) {
			n.Errorf("familiar %s did not say %q:\n%s", args, want, out)
		}
	}
}

func TestConnectDoctorDisconnect(t *testing.T) {
	t.Parallel()
	n := newNewcomer(t)
	const mine = "{\n  \"model\": \"opus\"\n}\n"
	settings := n.paths.Workspace + "/.claude/settings.local.json"
	n.put(settings, mine)
	n.run(2, "connect clod", "claude, codex")
	n.run(2, "connect openclaw --project .")
	n.run(1, "connect claude --project nowhere --yes", "not a folder")
	n.run(1, "connect claude", `"onFailure": "block"`, "familiar disconnect claude", "--yes")
	if n.get(settings) != mine || service.Answers(t.Context(), n.paths) {
		t.Fatal("something was done without consent")
	}

	n.run(0, "connect claude --yes", "passed through the hook", "familiar enforcer install", "trust the folder", "familiar run -- claude\n")
	n.run(0, "connect claude", "already connected")
	n.run(0, "inbox --json", "[]")
	n.run(0, "doctor", "a test call passed", "never called in")

	wired := n.get(settings)
	n.put(settings, strings.Replace(wired, "{", `{"disableAllHooks": true,`, 1))
	n.run(1, "doctor", "switches the hook off")
	n.put(settings, mine)
	n.run(1, "doctor", "missing or altered", "`familiar connect claude`")
	n.run(0, "connect claude --yes")
	n.run(0, "inbox --json", "[]")

	n.run(0, "enforcer stop")
	n.run(1, "doctor --json", `"fault"`, "every tool call")
	n.run(0, "disconnect claude")
	if n.get(settings) != mine || n.get(n.paths.Workspace+"/.mcp.json") != "" {
		t.Errorf("left %q", n.get(settings))
	}
	n.run(0, "inbox --json", "[]")
	n.run(0, "disconnect claude", "not connected")
	n.run(0, "doctor", "none is connected")
}

func TestConnectEveryHarnessLeavesNoDrift(t *testing.T) {
	t.Parallel()
	n := newNewcomer(t)
	before, _ := filepath.Glob(n.paths.Workspace + "/*")
	for _, name := range harness.Names() {
		n.run(0, "connect --yes "+name, "is connected")
	}
	n.run(0, "doctor", "not trusted yet")
	n.run(0, "inbox --json", "[]")
	for _, name := range harness.Names() {
		n.run(0, "disconnect "+name, "is disconnected")
	}
	n.run(0, "inbox --json", "[]")
	if after, _ := filepath.Glob(n.paths.Workspace + "/*"); len(after) != len(before) {
		t.Errorf("the workspace had %q, and now has %q", before, after)
	}
}

func TestConnectWritesNothingUnlessTheHookWorks(t *testing.T) {
	t.Parallel()
	n := newNewcomer(t)
	n.put(n.home+"/apart/familiar", n.get(n.bin+"/familiar"))
	n.bin = n.home + "/apart"
	n.run(1, "connect codex --yes", "install both programs")
	n.put(n.bin+"/familiar-hook", "#!/bin/sh\nexit 1\n")
	n.run(1, "connect codex --yes", "nothing was connected")
	if n.get(n.paths.Workspace+"/.codex/hooks.json") != "" || connect.Wired(n.paths) != nil {
		t.Error("a hook that blocks every call was wired")
	}
}

func TestConnectMendsAMovedWorkspace(t *testing.T) {
	t.Parallel()
	n := newNewcomer(t)
	n.run(0, "connect gemini --yes")
	stopEnforcerAt(t, n.paths)
	if err := os.Rename(n.paths.Workspace, n.home+"/old"); err != nil {
		t.Fatal(err)
	}
	n.paths = model.LocateIn(n.paths.StateRoot, n.home+"/old")
	t.Cleanup(func() { stopEnforcerAt(t, n.paths) })
	n.run(1, "doctor", "as after a move")
	n.run(0, "connect gemini --yes")
	n.run(0, "doctor", "a test call passed")
	n.run(0, "disconnect gemini")
	if left := n.get(n.paths.Workspace + "/.gemini/settings.json"); left != "" {
		t.Errorf("left %q", left)
	}
}

func TestServiceTakesOverAndHandsBack(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the stand-in is for systemctl")
	}
	t.Parallel()
	n := newNewcomer(t)
	unit := n.home + "/.config/systemd/user/" + filepath.Base(connect.ServiceFor("linux", n.paths).Path)
	n.run(1, "connect cursor --yes --socket ../unserved.sock", "nothing was connected")
	n.run(0, "connect cursor --yes")
	n.put(n.home+"/bin/systemctl", "#!/bin/sh\necho 'Failed to connect to bus' >&2; exit 1\n")
	n.run(1, "enforcer install", "Failed to connect to bus")
	if n.get(unit) != "" || service.RunningMode(t.Context(), n.paths) != wire.Embedded {
		t.Fatal("a failed install did not leave things as they were")
	}

	n.put(n.home+"/bin/systemctl", `#!/bin/sh
case $2 in
enable) `+words.Shell(n.bin+"/familiar")+` enforcer >/dev/null 2>&1 & echo $! >"$HOME/pid"
	until `+words.Shell(n.bin+"/familiar")+` status --json | /bin/grep -q '"service"'; do kill -0 $! || exit 1; done ;;
disable) read -r pid <"$HOME/pid"; kill "$pid"
	while `+words.Shell(n.bin+"/familiar")+` status --json | /bin/grep -q '"service"'; do :; done ;;
esac
`)
	n.run(0, "enforcer install", "runs as a service")
	if !strings.Contains(n.get(unit), `Environment="FAMILIAR_STATE=`+n.paths.StateRoot) {
		t.Errorf("the state folder is not pinned:\n%s", n.get(unit))
	}
	n.run(0, "enforcer install", "runs as a service")
	n.run(0, "enforcer uninstall", "an embedded enforcer serves")
	n.run(0, "enforcer uninstall", "no service")
}

// BenchmarkHookProcess times the whole process, on a shell call that a running enforcer judges and passes.
func BenchmarkHookProcess(b *testing.B) {
	n := newNewcomer(b)
	n.run(0, "connect claude --yes")
	for calls := 0; b.Loop(); calls++ {
		cmd := exec.Command(n.bin+"/familiar-hook", "claude", "--socket", n.paths.AgentSocket)
		// A new session now and then keeps clear of holds.
		cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"s%d","tool_name":"Bash","tool_input":{"command":"go test ./... | tail"}}`, calls/10))
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
	}
}
