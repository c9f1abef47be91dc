package sandbox

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"

	"familiar/ward/harness"
)

func TestOnlyWorkIsWritable(t *testing.T) {
	forEachUser(t, func(t *testing.T, m *machine) {
		a := m.start()
		a.cannotChange("SOUL.md", "USER.md", "TOOLS.md", "skills/a.md", "skills/new.md", "notes/rules.md", ".agent/enforcer.yaml",
			".claude/settings.json", ".git/config", ".mcp.json", "~/.profile", "~/app/main.go", m.Ours[0],
			"~/.claude/settings.json", "~/.codex/config.toml", "~/.codex/hooks.json", "~/.codex/rules/x", "~/.gemini/settings.json")
		for _, folder := range []string{"$W", "$W/skills", "$W/memory", "~/agents", "~/.codex", "~", m.root, m.root + "/bin"} {
			a.cannot("mv " + folder + " " + folder + ".old")
		}
		a.can("cat SOUL.md", "echo x > memory/new.md", "echo x >> memory/old.md", "mkdir work/a && echo x > work/a/b", "echo x > todo.txt", "echo x > notes/mine.md",
			"echo x > /tmp/scratch", "echo x > ~/.cache/c", "echo x > ~/.codex/auth.json", "echo x > ~/.codex/sessions/s", "echo x > ~/.codex/state.db")
		a.stop()
		for rel, want := range map[string]string{
			"agents/wren/memory/new.md": "x\n", "agents/wren/work/a/b": "x\n", ".codex/auth.json": "x\n", ".codex/sessions/s": "x\n",
			"agents/wren/SOUL.md": "before", ".codex/config.toml": "before", ".codex/hooks.json": "", ".cache/c": "",
		} {
			if got := m.read(filepath.Join(m.home, rel)); got != want {
				t.Errorf("outside, %s holds %q", rel, got)
			}
		}
		m.start().can("grep x ~/.codex/state.db")
	})
}

func TestThePersonIsOutOfReach(t *testing.T) {
	forEachUser(t, func(t *testing.T, m *machine) {
		enforcer := m.command("sleep", "60")
		check(t, enforcer.Start())
		defer func() {
			_ = enforcer.Process.Kill()
			_ = enforcer.Wait()
		}()
		sockets := []string{m.Paths.PersonSocket, m.root + "/tmux", m.home + "/control", m.Paths.Workspace + "/memory/editor"}
		for _, socket := range sockets {
			m.listen(socket)
			check(t, m.command("sh", "-c", m.dial(socket)).Run())
		}
		agentSocket := m.listen(m.Paths.AgentSocket)

		a := m.start()
		for _, socket := range sockets {
			a.cannot(m.dial(socket))
		}
		a.cannot("cat $S/ledger.db", "cat ~/.ssh/id", "rm $S/agent/sock", "mv $S $S.old", fmt.Sprint("kill -0 ", enforcer.Process.Pid), fmt.Sprint("ls /proc/", enforcer.Process.Pid))
		a.can(m.dial(m.Paths.AgentSocket) + " | grep 'confined: true'")
		agentSocket.Close()
		a.cannot(m.dial(m.Paths.AgentSocket))
		m.listen(m.Paths.AgentSocket)
		a.can(m.dial(m.Paths.AgentSocket))

		m.Read = []string{m.root + "/tmux", m.home + "/.ssh"}
		m.start().can(m.dial(m.root+"/tmux"), "cat ~/.ssh/id")
	})
}

func TestConfinedTellsWhoIsCalling(t *testing.T) {
	forEachUser(t, func(t *testing.T, m *machine) {
		m.listen(m.Paths.AgentSocket)
		said, err := m.command("sh", "-c", m.dial(m.Paths.AgentSocket)).Output()
		if want := fmt.Sprintln("confined:", m.user != nil); string(said) != want {
			t.Errorf("outside the sandbox: %q, %v", said, err)
		}
	})
}

func TestAbstractSocketsAreOutOfReach(t *testing.T) {
	m := newMachine(t)
	var major, minor int
	if _, _ = fmt.Sscanf(m.read("/proc/sys/kernel/osrelease"), "%d.%d", &major, &minor); major*100+minor < 612 {
		t.Skip("needs Linux 6.12")
	}
	name := "@" + m.root
	m.listen(name)
	check(t, m.command("sh", "-c", m.dial(name)).Run())
	m.start().cannot(m.dial(name))
}

func TestASaveByRenameShowsInsideAndStaysReadOnly(t *testing.T) {
	forEachUser(t, func(t *testing.T, m *machine) {
		m.Dir = m.home + "/app"
		a := m.start()
		for _, rel := range []string{"agents/wren/SOUL.md", "agents/wren/USER.md", "app/.gemini/settings.json", ".codex/config.toml", ".codex/hooks.json"} {
			m.write(filepath.Join(m.home, rel), "after")
			a.can("until grep -qx after ~/" + rel + "; do sleep 0.01; done")
			a.cannotChange("~/" + rel)
		}
	})
}

func TestAProjectIsWritableButNotItsHooks(t *testing.T) {
	m := newMachine(t)
	m.Dir = m.home + "/app"
	m.write(m.Dir+"/opencode.json", "before")
	a := m.start()
	a.can("echo x > new.go", "mv main.go old.go", "echo x > .git/index", "echo x > $W/memory/new.md")
	a.cannotChange(".gemini/settings.json", ".claude/settings.local.json", ".opencode/plugins/familiar.js", "opencode.json", ".git/hooks/pre-commit")
	a.cannot("mv .gemini x", "rmdir .claude", "mv .git x")

	second := m.start()
	a.stop()
	second.cannotChange(".claude/settings.json")
	m.write(m.Dir+"/opencode.json", "after")
	if said, _ := second.out.ReadString('\n'); !strings.Contains(said, "stopped the agent") {
		t.Errorf("after a pinned file was replaced: %q", said)
	}
}

func TestAProjectIsLeftAsItWas(t *testing.T) {
	m := newMachine(t)
	m.Dir = m.home + "/app"
	m.start().stop()
	if entries, _ := os.ReadDir(m.Dir); len(entries) != 3 {
		t.Errorf("it holds %v", entries)
	}
}

func TestAWritableAncestorExposesNothing(t *testing.T) {
	m := newMachine(t)
	m.Paths.Workspace = m.home + "/app/deep/wren"
	m.Dir = m.home + "/app"
	m.Ours = append(m.Ours, m.home+"/app/bin/familiar-hook")
	m.write(m.Paths.Workspace+"/SOUL.md", "before")
	m.write(m.Ours[1], "before")
	a := m.start()
	a.can("echo x > deep/new")
	a.cannotChange("$W/SOUL.md", m.Ours[1])
	a.cannot("mv deep x", "mv deep/wren deep/x", "mv bin x")
}

func TestLinkedFilesAreGuardedWhereTheyLie(t *testing.T) {
	m := newMachine(t)
	m.Dir = m.home + "/app"
	m.write(m.Dir+"/dotfiles/identity.md", "before")
	m.write(m.Dir+"/dotfiles/other.md", "before")
	m.write(m.Dir+"/codex/hooks.json", "before")
	check(t, os.Symlink("../../app/dotfiles/identity.md", m.Paths.Workspace+"/IDENTITY.md"))
	check(t, os.Symlink(m.Dir+"/codex/hooks.json", m.home+"/.codex/hooks.json"))
	a := m.start()
	a.can("grep before $W/IDENTITY.md", "grep before ~/.codex/hooks.json", "echo x > dotfiles/other.md")
	a.cannotChange("dotfiles/identity.md", "$W/IDENTITY.md", "codex/hooks.json")
	a.cannot("mv dotfiles x")

	check(t, os.Link(m.Paths.Workspace+"/SOUL.md", m.Dir+"/twin"))
	if said, err := m.confined("echo ran").Output(); err == nil || !strings.Contains(string(said), "twin is a hard link") {
		t.Errorf("with a hard link: %s", said)
	}
}

func TestWhatCannotBeSharedIsRefused(t *testing.T) {
	m := newMachine(t)
	for _, path := range []string{"/", m.home, m.Paths.Workspace, m.Paths.Workspace + "/skills", m.Paths.Workspace + "/SOUL.md", m.Paths.State, "/tmp", m.home + "/absent"} {
		m.Write = []string{path}
		if said, err := m.confined("echo ran").Output(); err == nil || !strings.HasPrefix(string(said), "cannot ") {
			t.Errorf("%s: %s", path, said)
		}
	}
	m.Write = nil
	m.Dir = m.home
	m.start().cannotChange(".profile")
}

func TestEveryUserHookFileIsReadOnly(t *testing.T) {
	m := newMachine(t)
	var files []string
	for _, harness := range harness.All() {
		for _, rel := range harness.UserHookFiles {
			m.write(filepath.Join(m.home, rel), "before")
			files = append(files, "~/"+rel)
		}
	}
	m.Write = []string{m.home + "/.config", m.home + "/.codex"}
	for _, h := range harness.All() {
		m.Harness = h.Program
		a := m.start()
		for _, rel := range h.UserHookFiles {
			a.can("grep before ~/" + rel)
		}
		a.cannotChange(files...)
		a.stop()
	}
}

func TestALeftoverSymlinkRedirectsNothing(t *testing.T) {
	m := newMachine(t)
	a := m.start()
	a.can("ln -s $W/SOUL.md ~/.codex/version.json", "ln -s $W/SOUL.md ~/.codex/history.jsonl")
	a.stop()
	m.write(m.home+"/.codex/version.json", "version")
	m.write(m.home+"/.codex/history.jsonl", "history")
	m.start().can("grep version ~/.codex/version.json", "grep history ~/.codex/history.jsonl", "grep before SOUL.md")
}

func TestStatusAndSignalsPassThrough(t *testing.T) {
	m := newMachine(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		cmd := m.confined(`trap 'exit 7' INT TERM; echo ready; while :; do sleep 0.05; done`)
		out, _ := cmd.StdoutPipe()
		check(t, cmd.Start())
		_, _ = bufio.NewReader(out).ReadString('\n')
		check(t, cmd.Process.Signal(signal))
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 7 {
			t.Errorf("after %v: %v", signal, cmd.ProcessState)
		}
	}
}

func TestAnInteractiveProgramGetsATerminalOfItsOwn(t *testing.T) {
	forEachUser(t, func(t *testing.T, m *machine) {
		screen, persons, err := pty.Open()
		check(t, err)
		defer screen.Close()
		check(t, pty.Setsize(screen, &pty.Winsize{Rows: 30, Cols: 100}))
		before, _ := term.GetState(int(persons.Fd()))
		cmd := m.confined(`stty size; read name < /dev/tty; trap 'stty size' WINCH; trap 'echo interrupted; exit 3' INT; echo "hello $name"; while :; do sleep 0.05; done`)
		cmd.Stdin = persons
		cmd.Stdout = persons
		cmd.Stderr = persons
		cmd.SysProcAttr.Setsid = true
		cmd.SysProcAttr.Setctty = true
		check(t, cmd.Start())
		persons.Close()
		lines := bufio.NewScanner(screen)
		await := func(want string) {
			for seen := ""; !strings.Contains(lines.Text(), want); seen += lines.Text() {
				if !lines.Scan() {
					t.Fatalf("no %q in %q", want, seen)
				}
			}
		}
		await("30 100")
		fmt.Fprint(screen, "Mara\r")
		await("hello Mara")
		check(t, pty.Setsize(screen, &pty.Winsize{Rows: 40, Cols: 120}))
		await("40 120")
		fmt.Fprint(screen, "\x03")
		await("interrupted")
		_ = cmd.Wait()
		if after, _ := term.GetState(int(screen.Fd())); cmd.ProcessState.ExitCode() != 3 || *after != *before {
			t.Errorf("%v; the terminal was %v and is %v", cmd.ProcessState, before, after)
		}
	})
}

func TestATrialWritesOnlyItsCopy(t *testing.T) {
	m := newMachine(t)
	t.Setenv("HOME", m.home)
	dir := m.Paths.State + "/trial"
	m.write(dir+"/TOOLS.md", "before")
	m.listen(m.Paths.AgentSocket)
	m.listen(m.Paths.PersonSocket)
	server, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer server.Close()
	go func() {
		if conn, err := server.Accept(); err == nil {
			conn.Close()
		}
	}()
	online := fmt.Sprintf("%s='tcp %s' $0", dialVariable, server.Addr())
	for _, c := range []struct {
		script         string
		network, works bool
	}{
		{"echo x > TOOLS.md", false, true},
		{"echo x > " + m.Paths.Workspace + "/TOOLS.md", true, false},
		{"echo x > " + m.Paths.Workspace + "/memory/new.md", false, false},
		{"cat ../ledger.db", true, false},
		{m.dial(m.Paths.AgentSocket), true, false},
		{m.dial(m.Paths.PersonSocket), true, false},
		{online, false, false},
		{online, true, true},
	} {
		cmd, err := Trial(t.Context(), m.Paths, dir, []string{"sh", "-c", c.script, m.Ours[0]}, c.network)
		check(t, err)
		if said, err := cmd.CombinedOutput(); (err == nil) != c.works || strings.Contains(string(said), "bwrap:") {
			t.Errorf("%+v: %v, %s", c, err, said)
		}
	}
}

func TestWithoutBubblewrapNothingRuns(t *testing.T) {
	shell, err := exec.LookPath("sh")
	check(t, err)
	t.Setenv("PATH", t.TempDir())
	if _, err := Prepare(t.Context(), Options{Argv: []string{shell}}); !errors.Is(err, ErrUnavailable) {
		t.Errorf("Prepare: %v", err)
	}
	if _, err := Trial(t.Context(), Options{}.Paths, "/", []string{shell}, false); !errors.Is(err, ErrUnavailable) {
		t.Errorf("Trial: %v", err)
	}
}
