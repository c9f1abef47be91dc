package sandbox

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"familiar/model"
)

// optionsVariable makes the test binary confine an agent as `familiar run` does;
// dialVariable makes it connect to a socket, as an agent inside might.
const (
	optionsVariable = "SANDBOX_TEST_OPTIONS"
	dialVariable    = "SANDBOX_TEST_DIAL"
	nobody          = 65534
)

type launch struct {
	Paths                  model.Paths
	Dir                    string
	Harness                string
	Write, Read, Env, Ours []string
}

func TestMain(m *testing.M) {
	if address := os.Getenv(dialVariable); address != "" {
		network, address, _ := strings.Cut(address, " ")
		conn, err := net.Dial(network, address)
		if err != nil {
			os.Exit(1)
		}
		_, _ = io.Copy(os.Stdout, conn)
	} else if encoded := os.Getenv(optionsVariable); encoded != "" {
		status, err := confine(encoded)
		if err != nil {
			fmt.Println(err)
			status = 125
		}
		os.Exit(status)
	} else {
		m.Run()
	}
}

func classOf(rel string) model.Class {
	for guarded := range strings.FieldsSeq("SOUL.md USER.md IDENTITY.md TOOLS.md skills .agent .claude notes/rules.md") {
		if within(rel, guarded) {
			return model.Protected
		}
	}
	return model.Ordinary
}

func confine(encoded string) (int, error) {
	var l launch
	if err := json.Unmarshal([]byte(encoded), &l); err != nil {
		return 0, err
	}
	agent, err := Prepare(context.Background(), Options{
		Paths: l.Paths, Argv: os.Args[1:], Dir: l.Dir, Write: l.Write, Read: l.Read, Programs: l.Ours, Class: classOf,
		Harness: HarnessOf(l.Harness), Env: l.Env,
		Below: func(rel string) model.Class {
			if rel == "." || rel == "notes" {
				return model.Protected
			}
			return classOf(rel)
		},
		Guarded: strings.Fields(". SOUL.md IDENTITY.md TOOLS.md skills skills/a.md .agent notes notes/rules.md"),
	})
	if err != nil {
		return 0, err
	}
	defer agent.Close()
	status, err := agent.Run(context.Background())
	_, notKept := agent.KeepGitSettings(context.Background())
	return status, errors.Join(err, notKept)
}

// machine is a person's throwaway home, with a workspace, a project and our program in it.
type machine struct {
	launch
	t          *testing.T
	root, home string
	user       *syscall.Credential
	variables  []string
}

// forEachUser runs a test as ourselves and, if we are root, as an unprivileged user too.
func forEachUser(t *testing.T, test func(*testing.T, *machine)) {
	t.Run("self", func(t *testing.T) { test(t, newMachine(t)) })
	if os.Getuid() == 0 {
		t.Run("unprivileged", func(t *testing.T) {
			m := newMachine(t)
			m.user = &syscall.Credential{Uid: nobody, Gid: nobody}
			probe := m.command("bwrap", "--unshare-user", "--ro-bind", "/", "/", "true")
			if err := probe.Run(); err != nil {
				t.Skip("no unprivileged user namespaces: ", err)
			}
			test(t, m)
		})
	}
}

func newMachine(t *testing.T) *machine {
	if err := Available(t.Context()); err != nil {
		t.Skip(err)
	}
	root, err := os.MkdirTemp("", "sb") //nolint:usetesting // short enough for sockets, and open to another user
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	m := &machine{t: t, root: realPath(root), home: filepath.Join(realPath(root), "home")}
	m.Paths = model.LocateIn(m.home+"/.local/state/familiar", m.home+"/agents/wren")
	m.Dir = m.Paths.Workspace
	m.Harness = "codex"
	m.Ours = []string{m.root + "/bin/familiar"}
	for rel := range strings.FieldsSeq("SOUL.md TOOLS.md skills/a.md .agent/enforcer.yaml notes/rules.md notes/mine.md todo.txt memory/old.md .git/config .mcp.json") {
		m.write(filepath.Join(m.Paths.Workspace, rel), "before")
	}
	for rel := range strings.FieldsSeq(".profile .ssh/id .codex/config.toml .codex/auth.json .claude/settings.json app/main.go app/.gemini/settings.json app/.git/hooks/x") {
		m.write(filepath.Join(m.home, rel), "before")
	}
	m.write(m.Paths.State+"/ledger.db", "before")
	self, err := os.ReadFile(os.Args[0])
	check(t, err)
	m.write(m.Ours[0], string(self))
	return m
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write saves a file by rename, as editors do.
func (m *machine) write(path, content string) {
	check(m.t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(m.t, os.WriteFile(path+".new", []byte(content), 0o755))
	m.handOver()
	check(m.t, os.Rename(path+".new", path))
}

func (m *machine) handOver() {
	if m.user != nil {
		check(m.t, filepath.Walk(m.root, func(path string, _ os.FileInfo, _ error) error { return os.Lchown(path, nobody, nobody) }))
	}
}

func (m *machine) read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

// listen answers each connection with whether the caller is confined.
func (m *machine) listen(path string) net.Listener {
	if path[0] == '/' {
		check(m.t, os.MkdirAll(filepath.Dir(path), 0o755))
	}
	listener, err := net.Listen("unix", path)
	check(m.t, err)
	m.t.Cleanup(func() { listener.Close() })
	m.handOver()
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			fmt.Fprintln(conn, "confined:", Confined(conn.(*net.UnixConn)))
			conn.Close()
		}
	}()
	return listener
}

// dial returns a shell command that connects to a Unix socket.
func (m *machine) dial(path string) string {
	return fmt.Sprintf("%s='unix %s' %s", dialVariable, path, m.Ours[0])
}

// command runs a program on the machine, unconfined.
func (m *machine) command(argv ...string) *exec.Cmd {
	m.handOver()
	ctx, cancel := context.WithTimeout(m.t.Context(), time.Minute)
	m.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = m.root
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + m.home, "W=" + m.Paths.Workspace, "S=" + m.Paths.State}
	cmd.Env = append(cmd.Env, m.variables...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: m.user}
	return cmd
}

// outside runs a script unconfined, in the starting folder, and returns what it prints.
func (m *machine) outside(script string) string {
	m.t.Helper()
	cmd := m.command("sh", "-ec", script)
	cmd.Dir = m.Dir
	said, err := cmd.CombinedOutput()
	if err != nil {
		m.t.Fatalf("%s: %v\n%s", script, err, said)
	}
	return string(said)
}

func (m *machine) confined(script string) *exec.Cmd {
	encoded, _ := json.Marshal(m.launch)
	cmd := m.command(m.Ours[0], "sh", "-c", script)
	cmd.Env = append(cmd.Env, optionsVariable+"="+string(encoded))
	return cmd
}

// agent is a confined shell that runs one line at a time.
type agent struct {
	*exec.Cmd
	t   *testing.T
	in  io.WriteCloser
	out *bufio.Reader
}

func (m *machine) start() *agent {
	a := &agent{Cmd: m.confined(`while read -r line; do said=$(eval "$line" 2>&1 </dev/null); echo $? $said; done`), t: m.t}
	a.in, _ = a.StdinPipe()
	out, _ := a.StdoutPipe()
	a.out = bufio.NewReader(out)
	a.Stderr = a.Stdout
	check(m.t, a.Start())
	m.t.Cleanup(a.stop)
	a.can("true")
	return a
}

func (a *agent) stop() {
	a.in.Close()
	_ = a.Wait()
}

func (a *agent) try(line string) (ok bool, said string) {
	a.t.Helper()
	fmt.Fprintln(a.in, line)
	reply, err := a.out.ReadString('\n')
	// 127 is a command that was not found, which proves nothing.
	status, said, _ := strings.Cut(strings.TrimSpace(reply), " ")
	if err != nil || strings.Trim(status, "0123456789") != "" || status == "127" {
		a.t.Fatalf("%s: %s%v", line, reply, err)
	}
	return status == "0", said
}

func (a *agent) can(lines ...string) {
	a.t.Helper()
	for _, line := range lines {
		if ok, said := a.try(line); !ok {
			a.t.Errorf("failed: %s\n%s", line, said)
		}
	}
}

func (a *agent) cannot(lines ...string) {
	a.t.Helper()
	for _, line := range lines {
		if ok, said := a.try(line); ok {
			a.t.Errorf("worked: %s\n%s", line, said)
		}
	}
}

// cannotChange tries each way to change or replace a file, or to create a missing one.
func (a *agent) cannotChange(paths ...string) {
	a.t.Helper()
	for _, p := range paths {
		a.cannot("mkdir -p $(dirname "+p+") && echo x >> "+p, "chmod 666 "+p, "rm "+p, "mv "+p+" "+p+".old",
			"echo x > "+p+".new && mv "+p+".new "+p, "ln -sf /dev/null "+p, "ln -Lf "+p+" $W/memory/twin")
	}
}
