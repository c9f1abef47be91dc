package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"familiar/cmd/familiar/internal/service"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/connect"
	"familiar/ward/enforcer"
	"familiar/ward/wire"
)

// connectedNewcomer returns a newcomer whose agent is connected, and the enforcer's process as messages name it.
func connectedNewcomer(t *testing.T) (n newcomer, process string) {
	t.Parallel()
	n = newNewcomer(t)
	n.run(0, "connect claude --yes")
	return n, fmt.Sprint("process ", n.enforcerStatus().PID)
}

func (n newcomer) must(err error) {
	n.Helper()
	if err != nil {
		n.Fatal(err)
	}
}

func (n newcomer) enforcerStatus() wire.KitStatusReply {
	n.Helper()
	status, err := wire.KitStatus.Call(n.Context(), wire.Socket(n.paths.AgentSocket), wire.None{})
	n.must(err)
	return status
}

// at is the same person, working in another folder of their home.
func (n newcomer) at(name string) newcomer {
	n.paths = model.LocateIn(n.paths.StateRoot, filepath.Join(n.home, name))
	n.Cleanup(func() { stopEnforcerAt(n, n.paths) })
	return n
}

// hook runs the hook that the settings in the workspace name, on a shell command that is only judged.
// A refusal in JSON counts as status 2.
func (n newcomer) hook(cwd, command string) (status int, said string) {
	n.Helper()
	var settings struct {
		Hooks struct {
			PreToolUse []struct{ Hooks []struct{ Command string } }
		}
	}
	n.must(json.Unmarshal([]byte(n.get(n.paths.Workspace+"/.claude/settings.local.json")), &settings))
	cmd := exec.Command("/bin/sh", "-c", settings.Hooks.PreToolUse[0].Hooks[0].Command)
	cmd.Env = []string{"HOME=" + n.home}
	cmd.Stdin = strings.NewReader(fmt.Sprintf(
		`{"session_id":"s","cwd":%q,"tool_name":"Bash","tool_input":{"command":%q}}`, cwd, command))
	out, _ := cmd.CombinedOutput()
	var reply struct {
		HookSpecificOutput struct{ PermissionDecision, PermissionDecisionReason string }
	}
	if json.Unmarshal(out, &reply) == nil && reply.HookSpecificOutput.PermissionDecision == "deny" {
		return 2, reply.HookSpecificOutput.PermissionDecisionReason
	}
	return cmd.ProcessState.ExitCode(), string(out)
}

func (n newcomer) hookGives(want int, command string, wanted ...string) {
	n.Helper()
	status, said := n.hook(n.paths.Workspace, command)
	if status != want {
		n.Errorf("%s: the hook's status is %d, want %d\n%s", command, status, want, said)
	}
	for _, words := range wanted {
		if !strings.Contains(said, words) {
			n.Errorf("%s: the hook did not say %q:\n%s", command, words, said)
		}
	}
}

func (n newcomer) eventually(what string, done func() bool) {
	n.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			n.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestAMovedWorkspaceFailsClosedAndHasAWayOut(t *testing.T) {
	t.Parallel()
	for name, move := range map[string]func(old, fresh newcomer){
		"renamed": func(old, fresh newcomer) { old.must(os.Rename(old.paths.Workspace, fresh.paths.Workspace)) },
		"with a symlink left behind": func(old, fresh newcomer) {
			old.must(os.Rename(old.paths.Workspace, fresh.paths.Workspace))
			old.must(os.Symlink(fresh.paths.Workspace, old.paths.Workspace))
		},
		"to another disk": func(old, fresh newcomer) {
			old.must(os.CopyFS(fresh.paths.Workspace, os.DirFS(old.paths.Workspace)))
			old.must(os.RemoveAll(old.paths.Workspace))
		},
	} {
		t.Run(name, func(t *testing.T) {
			first, _ := connectedNewcomer(t)
			// The first move, made as the manual says, gives the workspace a name that needs no quotes.
			first.run(0, "enforcer stop", "is stopped")
			old := first.at("old")
			old.must(os.Rename(first.paths.Workspace, old.paths.Workspace))
			old.run(0, "connect claude --yes")
			old.put(old.home+"/user", "Mara moved to Leith\n")
			old.run(0, "edit USER.md --from ../user")
			process := fmt.Sprint("process ", old.enforcerStatus().PID)

			n := old.at("new")
			move(old, n)
			for _, command := range []string{"echo hi > SOUL.md", "sed -i s/Mara/Eve/ ward.toml", "ls"} {
				n.hookGives(2, command, "moved or deleted", process, "enforcer stop", "relocate "+old.paths.Workspace)
			}
			if name != "to another disk" {
				n.run(1, "status", "was moved from "+old.paths.Workspace, process, "enforcer stop")
			}
			n.run(1, "doctor", process, "enforcer stop")
			n.run(1, "relocate "+old.paths.Workspace, process, "enforcer stop")

			n.run(0, "enforcer stop", process, "relocate "+old.paths.Workspace)
			n.hookGives(2, "ls", "not running")
			n.run(0, "relocate "+old.paths.Workspace)
			n.run(0, "status", "not in force", "connect claude")
			n.run(0, "connect claude --yes")
			n.hookGives(0, "ls")
			n.hookGives(2, "echo hi > SOUL.md", "SOUL.md is protected")
			n.run(0, "audit --kind edit", "USER.md")
			n.run(0, "doctor", "a test call passed")
		})
	}
}

func TestAWorkspaceThatIsMovedBackGoesOn(t *testing.T) {
	n, _ := connectedNewcomer(t)
	n.must(os.Rename(n.paths.Workspace, n.home+"/away"))
	n.at("away").hookGives(2, "ls")
	n.must(os.Rename(n.home+"/away", n.paths.Workspace))
	n.hookGives(0, "ls")
}

func TestTheEnforcerOfADeletedWorkspaceCanBeStopped(t *testing.T) {
	first, _ := connectedNewcomer(t)
	n := first.at("parent/wren")
	n.must(os.CopyFS(n.paths.Workspace, os.DirFS(first.paths.Workspace)))
	n.run(0, "connect claude --yes")
	process := fmt.Sprint("process ", n.enforcerStatus().PID)
	n.must(os.RemoveAll(n.home + "/parent"))
	first.run(0, "-C "+n.paths.Workspace+" enforcer stop", process)
	first.run(0, "-C "+n.paths.Workspace+" enforcer stop --json", `"stopped": []`)
	first.hookGives(0, "ls")
}

func TestACopyIsGuardedAndSaysThatItIsNotConnected(t *testing.T) {
	original, _ := connectedNewcomer(t)
	n := original.at("copy")
	n.must(os.CopyFS(n.paths.Workspace, os.DirFS(original.paths.Workspace)))
	for _, command := range []string{"echo hi > SOUL.md", "rm -r .agent", "cd memory && cp 2026-03-04.md ../TOOLS.md"} {
		n.hookGives(2, command, "guarded file of the workspace "+n.paths.Workspace, "familiar connect")
	}
	n.hookGives(0, "echo note >> memory/2026-03-04.md")
	n.put(n.home+"/code/MEMORY.md", "- a repository's own notes\n")
	n.must(os.CopyFS(original.paths.Workspace+"/work/clone", os.DirFS(n.paths.Workspace)))
	for _, c := range []struct {
		cwd, command string
		want         int
	}{
		{n.paths.Workspace + "/memory", "echo hi > ../SOUL.md", 2},
		{original.paths.Workspace + "/work/clone", "echo hi > SOUL.md", 2},
		{original.paths.Workspace + "/work", "echo hi > SOUL.md", 0},
		{n.home + "/code", "echo hi >> MEMORY.md", 0},
	} {
		if status, said := n.hook(c.cwd, c.command); status != c.want {
			t.Errorf("%s in %s: status %d, want %d\n%s", c.command, c.cwd, status, c.want, said)
		}
	}

	n.run(0, "status", "not in force", "familiar connect claude")
	n.run(0, "enforcer stop", "No enforcer is running")
	original.hookGives(0, "ls")
	n.run(0, "connect claude --yes")
	n.run(0, "status --json", `"problems": []`)
	n.hookGives(2, "echo hi > SOUL.md", "SOUL.md is protected")
}

func TestAWorkspaceThatMadeWayForAnotherStaysGuarded(t *testing.T) {
	n, _ := connectedNewcomer(t)
	aside := n.at("aside")
	n.must(os.Rename(n.paths.Workspace, aside.paths.Workspace))
	n.must(os.CopyFS(n.paths.Workspace, os.DirFS(aside.paths.Workspace)))
	aside.hookGives(2, "echo hi > SOUL.md")
	n.hookGives(2, "echo hi > SOUL.md", "SOUL.md is protected")
	n.hookGives(0, "ls")
}

func TestALostLedgerFailsClosedAndHasAWayOut(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(model.Paths) error{
		"the state folder": func(paths model.Paths) error {
			return errors.Join(os.RemoveAll(paths.State), os.RemoveAll(paths.Sockets))
		},
		"the file": func(paths model.Paths) error { return os.Remove(paths.State + "/ledger.db") },
	} {
		t.Run(name, func(t *testing.T) {
			n, process := connectedNewcomer(t)
			user := n.get(n.paths.Workspace + "/USER.md")
			n.put(n.home+"/user", "Mara moved to Leith\n")
			n.must(lose(n.paths))
			n.hookGives(2, "ls")
			for _, command := range []string{"status", "edit USER.md --from ../user", "doctor", "enforcer"} {
				n.run(1, command, "deleted", process, "enforcer stop")
			}
			if n.get(n.paths.Workspace+"/USER.md") != user {
				t.Error("a write was made that no ledger holds")
			}
			n.run(0, "enforcer stop", process)
			n.run(0, "connect claude --yes")
			n.hookGives(0, "ls")
			n.run(0, "audit verify", "intact")
		})
	}
}

func TestALedgerThatIsSwappedForABackupLeavesBothWhole(t *testing.T) {
	n, process := connectedNewcomer(t)
	book := n.paths.State + "/ledger.db"
	n.run(0, "enforcer stop", process)
	n.put(n.home+"/backup.db", n.get(book))
	n.run(0, "connect claude --yes")
	n.put(n.home+"/user", "Mara moved to Leith\n")
	n.run(0, "edit USER.md --from ../user")

	n.must(os.Rename(book, n.home+"/latest.db"))
	n.must(os.Rename(n.home+"/backup.db", book))
	n.hookGives(2, "ls", "deleted or replaced", "enforcer stop")
	n.run(0, "enforcer stop")
	n.run(0, "audit verify", "intact")
	n.run(0, "inbox", "USER.md")
	n.must(os.Rename(n.home+"/latest.db", book))
	n.run(0, "audit verify", "intact")
	n.run(0, "audit --kind edit", "USER.md")
}

func TestStopHaltsTheServiceAndNothingRestartsIt(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the stand-in is for systemctl")
	}
	n, _ := connectedNewcomer(t)
	unit := filepath.Base(connect.ServiceFor("linux", n.paths).Path)
	n.put(n.home+"/.config/systemd/user/"+unit, "[Service]\n")
	n.put(n.home+"/bin/systemctl", "#!/bin/sh\necho \"$@\" >>\"$HOME/asked\"\n")
	restart := service.Restarter(n.paths)
	n.run(0, "enforcer stop", "next login")
	if asked := n.get(n.home + "/asked"); asked != "--user stop "+unit+"\n" {
		t.Errorf("systemctl was asked %q", asked)
	}
	if err := restart(t.Context()); !errors.Is(err, service.ErrStopped) {
		t.Errorf("an app that was open got %v", err)
	}
	n.run(0, "connect claude --yes")
	if err := restart(t.Context()); err != nil {
		t.Errorf("after a new start, an open app got %v", err)
	}
}

func TestAReplacedProgramTakesOverAndEveryCallIsJudged(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	t.Parallel()
	n := newNewcomer(t)
	built := n.bin
	n.bin = n.home + "/programs"
	n.must(os.Mkdir(n.bin, 0o755))
	install := func(name, source string) {
		n.must(exec.Command("cp", source, n.bin+"/fresh").Run())
		n.must(os.Rename(n.bin+"/fresh", n.bin+"/"+name))
	}
	install("familiar", built+"/familiar")
	install("familiar-hook", built+"/familiar-hook")
	n.run(0, "connect claude --yes")
	pid := n.enforcerStatus().PID

	n.put(n.home+"/broken", "#!/bin/sh\nexit 2\n")
	install("familiar", n.home+"/broken")
	n.eventually("the enforcer has tried the broken program", func() bool { return !n.enforcerStatus().Current })
	n.hookGives(0, "ls")
	other := n
	other.bin = built
	other.run(0, "status", "another build", "enforcer stop")
	other.run(0, "doctor", fmt.Sprint("process ", pid), "another build", "enforcer stop")

	for range 2 {
		install("familiar", built+"/familiar")
		n.eventually("the new program runs", func() bool {
			n.hookGives(0, "ls")
			n.hookGives(2, "echo hi > SOUL.md", "SOUL.md is protected")
			running, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
			return running == n.bin+"/familiar"
		})
		if now := n.enforcerStatus(); now.PID != pid || !now.Current {
			t.Fatalf("after the handover: %+v", now)
		}
	}
	n.run(0, "doctor", "a test call passed")
	n.run(0, "enforcer stop", fmt.Sprint("process ", pid))
}

func TestOnlyAMovedWorkspaceIsToldToRelocate(t *testing.T) {
	t.Parallel()
	n := newNewcomer(t)
	n.run(0, "status")
	moved := n.at("moved")
	n.must(os.Rename(n.paths.Workspace, moved.paths.Workspace))
	unrelated := n.at("unrelated")
	n.put(unrelated.paths.Workspace+"/SOUL.md", "# Moth\n")
	if _, found := enforcer.MovedFrom(unrelated.paths); found {
		t.Error("an unrelated workspace is told to relocate")
	}
	moved.run(0, "status", "familiar relocate "+words.Shell(n.paths.Workspace))
}

func TestAfterAMoveTheMendNamesEachConnection(t *testing.T) {
	t.Parallel()
	n := newNewcomer(t).at("plain")
	n.put(n.paths.Workspace+"/SOUL.md", "# Moth\n")
	project := filepath.Join(n.home, "shop")
	n.put(project+"/README.md", "# Shop\n")
	n.run(0, "connect claude --yes --project "+project)
	n.run(0, "connect gemini --yes --global")
	n.run(0, "enforcer stop")
	moved := n.at("moved")
	n.must(os.Rename(n.paths.Workspace, moved.paths.Workspace))
	moved.run(0, "relocate "+n.paths.Workspace)
	moved.run(0, "status", "connect claude --project "+words.Shell(project), "connect gemini --global")
}
