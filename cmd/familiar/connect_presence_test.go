package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"familiar/cmd/familiar/internal/service"
	"familiar/model"
	"familiar/ward/connect"
	"familiar/ward/enforcer"
	"familiar/ward/sandbox"
	"familiar/ward/wire"
)

// hookCommand is the line of the newcomer's first connection, about to get a payload with these members.
func (n newcomer) hookCommand(members, cwd string, environment ...string) *exec.Cmd {
	connections, err := connect.Connections(n.paths)
	if err != nil || connections == nil {
		n.Fatalf("no connection: %v", err)
	}
	folder, _ := json.Marshal(cwd)
	cmd := exec.Command("/bin/sh", "-c", connections[0].HookLine())
	cmd.Env = append([]string{"HOME=/nowhere"}, environment...)
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"s","cwd":%s,%s}`, folder, members))
	return cmd
}

// hookSays returns all that the hook line prints. A call that passes prints nothing.
func (n newcomer) hookSays(members, cwd string, environment ...string) string {
	said, _ := n.hookCommand(members, cwd, environment...).CombinedOutput()
	return string(said)
}

const (
	listing      = `"tool_name":"Bash","tool_input":{"command":"ls"}`
	pushing      = `"tool_name":"Bash","tool_use_id":"t1","tool_input":{"command":"git push"}`
	sessionStart = `"hook_event_name":"SessionStart"`
)

func (n newcomer) killEnforcer() {
	for _, process := range enforcer.Processes(n.Context(), n.paths) {
		_ = syscall.Kill(process.PID, syscall.SIGKILL)
		n.until("the enforcer ends", func() bool {
			return !slices.Contains(enforcer.Processes(n.Context(), n.paths), process)
		})
	}
}

func (n newcomer) until(what string, done func() bool) {
	n.Helper()
	for limit := time.Now().Add(30 * time.Second); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(limit) {
			n.Fatalf("gave up waiting until %s", what)
		}
	}
}

// sibling is another familiar of the same person.
func (n newcomer) sibling(name string) newcomer {
	other := n
	other.paths = model.LocateIn(n.paths.StateRoot, n.home+"/"+name)
	other.put(other.paths.Workspace+"/memory/2026-03-04.md", "- hello\n")
	n.Cleanup(func() { stopEnforcerAt(n, other.paths) })
	other.run(0, "init . --person Mara --yes --name "+name)
	return other
}

// in is the newcomer with their shell in another folder.
func (n newcomer) in(folder string) newcomer {
	_ = os.MkdirAll(folder, 0o755)
	n.paths.Workspace = folder
	return n
}

func TestTheHookRevivesTheEnforcerUnlessItWasStopped(t *testing.T) {
	for name, depth := range map[string]string{"short state": "", "deep state": strings.Repeat("/deep", 20)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNewcomer(t)
			state, _ := os.MkdirTemp("", "fs") //nolint:usetesting // a socket's path must be short
			n.paths = model.LocateIn(state+depth, n.paths.Workspace)
			t.Cleanup(func() {
				stopEnforcerAt(t, n.paths)
				_ = os.RemoveAll(state)
			})
			n.run(0, "connect claude --yes")
			n.killEnforcer()
			if n.paths.Sockets != n.paths.State {
				_ = os.RemoveAll(n.paths.Sockets) // as a restart empties /tmp
			}
			n.run(0, "doctor", "the next call of a connected agent starts it")

			var hooks sync.WaitGroup
			for range 4 {
				hooks.Go(func() {
					said := n.hookSays(sessionStart, n.home, "FAMILIAR_STATE=/nowhere", "ACK_AUTH_TOKEN=theirs")
					if !strings.Contains(said, "Wren") {
						t.Errorf("the session was told %q", said)
					}
				})
			}
			hooks.Wait()
			if said := n.hookSays(listing, n.home); said != "" {
				t.Errorf("the enforcer took the agent's token: %q", said)
			}
			if log := n.get(n.paths.State + "/diagnostics.log"); strings.Count(log, `"started"`) != 2 {
				t.Errorf("want one start by connect and one by the hooks:\n%s", log)
			}

			n.run(0, "enforcer stop")
			said := n.hookSays(listing, n.home)
			if !strings.Contains(said, "was stopped for "+n.paths.Workspace) || strings.Count(said, "\n") != 2 ||
				service.Answers(t.Context(), n.paths) {
				t.Errorf("after a stop, the hook said %q", said)
			}
			n.run(0, "status --prompt", "enforcer down")
		})
	}
}

func TestAHookInsideRunStartsNoEnforcer(t *testing.T) {
	t.Parallel()
	if err := sandbox.Available(t.Context()); err != nil {
		t.Skip(err)
	}
	n := newNewcomer(t)
	bwrap, _ := exec.LookPath("bwrap")
	n.put(n.home+"/bin/bwrap", "#!/bin/sh\nexec "+bwrap+` "$@"`)
	n.put(n.paths.Workspace+"/agent", "#!/bin/sh\n'"+n.bin+"/familiar' enforcer revive")
	n.run(0, "connect claude --yes")
	n.run(1, "run -- ./agent", "cannot run inside")
}

func TestAQuestionWaitsAcrossARestart(t *testing.T) {
	t.Parallel()
	n := newNewcomer(t)
	n.put(n.home+"/.config/familiar/config.toml", `notify_command = ["/bin/sh", "-c", ":"]`)
	n.run(0, "connect claude --yes")
	said := make(chan string, 1)
	go func() { said <- n.hookSays(pushing, n.home) }()
	var now wire.Snapshot
	isAsked := func() bool {
		now, _ = wire.Overview.Call(t.Context(), wire.Socket(n.paths.PersonSocket), wire.None{})
		return len(now.Items) == 1
	}
	n.until("the question is filed", isAsked)
	n.killEnforcer()
	n.until("the hook revives the enforcer", isAsked)
	n.run(0, "approve "+now.Items[0].ID)
	if reply := <-said; !strings.Contains(reply, `"permissionDecision":"allow"`) {
		t.Errorf("the hook said %q", reply)
	}
}

func TestTheNearerFamiliarWins(t *testing.T) {
	t.Parallel()
	wren := newNewcomer(t)
	owl := wren.sibling("Owl")
	wren.run(0, "connect claude --global --yes")
	owl.run(0, "connect claude --yes")
	nest := owl.paths.Workspace
	startedIn := func(folder string) string { return "CLAUDE_PROJECT_DIR=" + folder }

	for _, members := range []string{sessionStart, pushing} {
		if said := wren.hookSays(members, nest) + wren.hookSays(members, wren.home, startedIn(nest)); said != "" {
			t.Errorf("in Owl's session, Wren's hook said %q", said)
		}
	}
	wren.run(0, "inbox --json", "[]")
	if said := owl.hookSays(sessionStart, nest); !strings.Contains(said, "Owl") {
		t.Errorf("Owl's hook said %q", said)
	}
	if wren.hookSays(pushing, nest, startedIn(wren.home)) == "" {
		t.Error("an agent left its ward by changing folder")
	}
	wren.put(nest+"/work/notes.txt", "")
	if wren.hookSays(sessionStart, nest+"/work") == "" {
		t.Error("below Owl's folder, where its hook is not loaded, nobody speaks")
	}
	wren.put(nest+"/.git/HEAD", "")
	if said := wren.hookSays(sessionStart, nest+"/work"); said != "" {
		t.Errorf("in Owl's repository, Wren's hook said %q", said)
	}
	settings := "/.claude/settings.local.json"
	wren.put(wren.home+"/clone"+settings, wren.get(nest+settings))
	if wren.hookSays(pushing, wren.home+"/clone") == "" {
		t.Error("a hook file that connect did not write was believed")
	}
	judging := regexp.MustCompile(`(?s)"PreToolUse":.*?"block"\s*}\s*]\s*}\s*],`)
	wren.put(nest+settings, judging.ReplaceAllString(wren.get(nest+settings), ""))
	if wren.hookSays(pushing, nest) == "" {
		t.Error("with Owl's hook for tool calls gone, nobody judges")
	}
}

func TestInAProjectTheCommandsFindItsFamiliar(t *testing.T) {
	t.Parallel()
	wren := newNewcomer(t)
	owl := wren.sibling("Owl")
	app := wren.in(wren.home + "/code/app/src")
	other := wren.in(wren.home + "/code/other")
	app.run(1, "status", "no workspace")
	owl.run(0, "connect gemini --yes --project ../code/app")
	other.run(1, "status", "no workspace")
	wren.run(0, "connect claude --global --yes")
	app.run(0, "status", "Owl")
	other.run(0, "status", "Wren")
	owl.run(0, "status", "Owl")

	wren.put(wren.home+"/code/other/MEMORY.md", "- the build needs make\n")
	wren.put(wren.home+"/code/other/.git/HEAD", "")
	other.run(0, "status", "Wren")
	owl.run(0, "connect codex --global --yes")
	other.run(1, "status", "more than one familiar", "-C")
	owl.run(0, "connect claude --global --yes")
	other.run(0, "status", "Owl")
}

func TestOldWiringWorksAndIsPointedOut(t *testing.T) {
	t.Parallel()
	n := newNewcomer(t)
	n.run(0, "connect claude --yes")
	record := n.paths.State + "/connections.json"
	n.put(record, strings.Replace(n.get(record), `"edition": 1,`, "", 1))
	n.run(0, "doctor", "earlier release", "`familiar connect claude`")
	n.run(0, "status", "earlier release", "`familiar connect claude`")
	n.run(0, "connect claude --yes")
	if problems := connect.Outdated(n.paths); problems != nil {
		t.Errorf("after connecting again: %v", problems)
	}
}
