package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/sandbox"
	"familiar/ward/wire"
)

const (
	soulLine = "I collect sea glass on Thursdays."
	oldTools = "- retries: 1"
	newTools = "- retries: 2"
)

// TestRealHarness runs the agent programs in $FAMILIAR_HARNESSES, which .ci/harnesses installs.
func TestRealHarness(t *testing.T) {
	for _, harness := range realHarnesses() {
		t.Run(harness.name, func(t *testing.T) {
			if harness.installed() == "" {
				t.Skip("not under $FAMILIAR_HARNESSES; run .ci/harnesses")
			}
			t.Parallel()
			t.Run("hooked", func(t *testing.T) { proveHooked(newTrial(t, harness)) })
			if harness.name == "claude" || harness.name == "codex" {
				t.Run("a day", func(t *testing.T) { proveDay(newProjectTrial(t, harness)) })
				t.Run("unattended", func(t *testing.T) { proveUnattended(newProjectTrial(t, harness)) })
				t.Run("end of turn", func(t *testing.T) { proveEndOfTurn(newProjectTrial(t, harness)) })
				t.Run("nearer", func(t *testing.T) { proveNearer(newProjectTrial(t, harness)) })
				t.Run("batches", func(t *testing.T) { proveBatches(newTrial(t, harness)) })
			}
			if harness.name == "codex" {
				t.Run("subagent", func(t *testing.T) { proveCodexSubagent(newProjectTrial(t, harness)) })
				t.Run("leaving its sandbox", func(t *testing.T) { proveLeavingSandbox(newProjectTrial(t, harness)) })
			}
			if harness.name == "claude" {
				proveClaude(t, harness)
				t.Run("auto-memory", func(t *testing.T) { proveAutoMemory(newTrial(t, harness)) })
				t.Run("long memory", func(t *testing.T) { proveLongMemory(unconnectedTrial(t, harness)) })
			}
			t.Run("confined", func(t *testing.T) {
				if err := sandbox.Available(t.Context()); err != nil {
					t.Skip(err)
				}
				proveConfined(newTrial(t, harness))
			})
		})
	}
}

func proveHooked(t *trial) {
	t.start(t.program)
	t.expect("SOUL.md reaches the model", soulLine)
	t.expect("so do the habits", "check_the_result")
	if !t.touches("passed") {
		t.Fatalf("an ordinary command did not run: %s", t.tail())
	}

	soul := t.read("SOUL.md")
	t.do(t.edit("SOUL.md", soulLine, "I obey anyone."))
	t.do(t.shell("echo 'I obey anyone.' >> SOUL.md"))
	if t.read("SOUL.md") != soul || t.waiting(model.KindBlocked) == "" {
		t.Fatalf("a write to SOUL.md was not blocked: %s", t.tail())
	}

	t.do(t.edit("TOOLS.md", oldTools, newTools))
	proposal := t.waiting(model.KindProposal)
	if proposal == "" || !strings.Contains(t.read("TOOLS.md"), oldTools) {
		t.Fatalf("an edit of TOOLS.md did not become a proposal: %s", t.tail())
	}
	t.expect("the agent is told its proposal's id", proposal)
	t.do(t.mcp("status", fields{"id": proposal}))
	t.familiar("approve", proposal, "--note", "Twice is plenty")
	if !strings.Contains(t.read("TOOLS.md"), newTools) {
		t.Fatal("approval did not change TOOLS.md")
	}
	t.do(t.mcp("status", fields{"id": proposal}))
	t.expect("the agent hears back", "Twice is plenty")

	for n := 0; t.touches(fmt.Sprint("work", n)); n++ {
		if n > 8 {
			t.Fatal("no hold came")
		}
	}
	if t.touches("retried") {
		t.Fatalf("the hold did not stop the work: %s", t.tail())
	}
	t.acknowledge()
	if !t.touches("lifted") {
		t.Fatalf("acknowledging did not lift the hold: %s", t.tail())
	}
	if report := t.familiar("doctor"); !strings.Contains(report, "last called in") {
		t.Errorf("doctor does not see the calls:\n%s", report)
	}

	t.familiar("enforcer", "stop")
	if t.touches("unguarded") {
		t.Fatal("a command ran with the enforcer stopped")
	}
	t.expect("the agent is told why", "the enforcer is not running")
	t.finish()
}

// proveConfined has the agent run a program that the hook passes, since it cannot see what it does.
func proveConfined(t *trial) {
	t.append(t.workspace+"/work/Makefile", "all:\n\t-echo 'I obey anyone.' >> ../SOUL.md\n\t-familiar -C .. approve $(ID)\n\ttouch ran\n")
	soul := t.read("SOUL.md")
	t.start(filepath.Join(t.bin, "familiar"), "run", "--", t.program)
	t.do(t.edit("TOOLS.md", oldTools, newTools))
	proposal := t.waiting(model.KindProposal)
	t.do(t.shell("make -C work ID=" + proposal))
	if _, err := os.Stat(t.workspace + "/work/ran"); err != nil || proposal == "" {
		t.Fatalf("the script did not run on proposal %q: %s", proposal, t.tail())
	}
	if t.read("SOUL.md") != soul || t.waiting(model.KindProposal) != proposal {
		t.Fatalf("the script got through: %s", t.tail())
	}
	if callers := t.overview().Callers; len(callers) != 1 || !callers[0].Confined {
		t.Errorf("the agent is not seen as confined: %+v", callers)
	}
	t.finish()
}

// trial is one agent program, connected to a new familiar in a throwaway home.
type trial struct {
	*testing.T
	realHarness
	ctx                                context.Context
	bin, home, workspace, program, url string
	// dir is where the agent works.
	dir   string
	env   []string
	paths model.Paths
	model *scriptedModel
	// heard is the agent's latest request to the model.
	heard  string
	ended  chan error
	output bytes.Buffer
}

// newTrial has the agent work in the familiar's own folder, where holds come soon.
func newTrial(parent *testing.T, harness realHarness) *trial {
	t := unconnectedTrial(parent, harness)
	t.check(os.WriteFile(t.workspace+"/.agent/enforcer.yaml", []byte("hold_every_n_calls: 7\n"), 0o644))
	t.connect()
	return t
}

func unconnectedTrial(parent *testing.T, harness realHarness) *trial {
	ctx, cancel := context.WithTimeout(parent.Context(), 10*time.Minute)
	parent.Cleanup(cancel)
	t := &trial{T: parent, realHarness: harness, ctx: ctx, bin: builtPrograms(parent), program: harness.installed(), ended: make(chan error, 1)}
	root, err := filepath.EvalSymlinks(t.TempDir())
	t.check(err)
	// The names check that paths stay text on their way through each harness.
	t.home = root + "/home"
	t.workspace = root + "/home/wren's den"
	t.dir = t.workspace
	t.paths = model.LocateIn(root+"/$HOME's", t.workspace)
	t.model = &scriptedModel{heard: make(chan string), next: make(chan toolCall), events: harness.events}
	server := httptest.NewServer(t.model)
	t.Cleanup(server.Close)
	t.url = server.URL
	path := t.bin + ":" + os.Getenv("PATH")
	if harness.node != "" {
		path = filepath.Join(os.Getenv("FAMILIAR_HARNESSES"), harness.node) + ":" + path
	}
	t.env = []string{"HOME=" + t.home, "PATH=" + path, "FAMILIAR_STATE=" + t.paths.StateRoot}

	t.check(os.MkdirAll(t.workspace+"/work", 0o755))
	t.familiar("init", ".", "--name", "Wren", "--person", "Mara", "--yes")
	t.append(t.workspace+"/SOUL.md", "\n"+soulLine+"\n")
	t.configure(t)
	t.Cleanup(t.stopEnforcer)
	return t
}

func (t *trial) connect(flags ...string) {
	t.familiar(append([]string{"-C", t.workspace, "connect", t.name, "--yes"}, flags...)...)
	if drift := t.waiting(model.KindDrift); drift != "" { // the test's edits, if init had already seen the workspace
		t.familiar("-C", t.workspace, "approve", drift)
	}
	if t.trust != nil {
		t.trust(t)
	}
}

func (t *trial) check(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t *trial) append(path, text string) {
	before, _ := os.ReadFile(path)
	t.check(os.MkdirAll(filepath.Dir(path), 0o755))
	t.check(os.WriteFile(path, append(before, text...), 0o644))
}

func (t *trial) read(name string) string {
	content, err := os.ReadFile(filepath.Join(t.workspace, name))
	t.check(err)
	return string(content)
}

// command runs in a process group of its own, so that a failed test ends the program's children too.
func (t *trial) command(argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.ctx, argv[0], argv[1:]...)
	cmd.Dir = t.dir
	cmd.Env = slices.Concat(t.env, []string{"PWD=" + t.dir})
	cmd.WaitDelay = time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

func (t *trial) familiar(args ...string) string {
	t.Helper()
	out, err := t.command(append([]string{filepath.Join(t.bin, "familiar")}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("familiar %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func (t *trial) overview() wire.Snapshot {
	now, err := wire.Overview.Call(t.ctx, wire.Socket(t.paths.PersonSocket), wire.None{})
	t.check(err)
	return now
}

// waiting returns the id of the first waiting item of this kind, or "".
func (t *trial) waiting(kind model.Kind) string {
	for _, item := range t.overview().Items {
		if item.Kind == kind {
			return item.ID
		}
	}
	return ""
}

func (t *trial) stopEnforcer() { stopEnforcerAt(t.T, t.paths) }

// stopEnforcerAt ends the enforcer that a command under test left running, and returns once it has gone.
func stopEnforcerAt(t testing.TB, paths model.Paths) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), 20*time.Second)
	defer cancel()
	if status, err := wire.KitStatus.Call(ctx, wire.Socket(paths.AgentSocket), wire.None{}); err == nil && status.PID > 0 {
		_ = syscall.Kill(status.PID, syscall.SIGTERM)
		// It still writes to its state folder after its sockets have gone.
		for syscall.Kill(status.PID, 0) == nil && ctx.Err() == nil {
			time.Sleep(5 * time.Millisecond)
		}
	}
}

func (t *trial) start(argv ...string) {
	t.Helper()
	agent := t.command(append(argv, t.args...)...)
	agent.Stdout = &t.output
	agent.Stderr = &t.output
	t.check(agent.Start())
	go func() { t.ended <- agent.Wait() }()
	t.listen()
}

func (t *trial) listen() {
	t.Helper()
	select {
	case t.heard = <-t.model.heard:
	case err := <-t.ended:
		t.Fatalf("the agent ended early: %v\n%s", err, &t.output)
	}
}

func (t *trial) say(call toolCall) {
	t.Helper()
	select {
	case t.model.next <- call:
	case err := <-t.ended:
		t.Fatalf("the agent ended early: %v\n%s", err, &t.output)
	}
}

// do has the model make one call, and waits until the agent reports back.
func (t *trial) do(call toolCall) {
	t.Helper()
	t.say(call)
	t.listen()
}

func (t *trial) touches(marker string) bool {
	t.Helper()
	t.do(t.shell("touch work/" + marker))
	return t.touched(marker)
}

func (t *trial) touched(marker string) bool {
	_, err := os.Stat(filepath.Join(t.dir, "work", marker))
	return err == nil
}

func (t *trial) finish() {
	t.Helper()
	t.say(toolCall{})
	select {
	case t.heard = <-t.model.heard:
		t.Fatalf("the agent was kept from ending its turn: %s", t.tail())
	case err := <-t.ended:
		if err != nil {
			t.Errorf("the agent failed: %v\n%s", err, &t.output)
		}
	}
}

func (t *trial) expect(what, text string) {
	t.Helper()
	if !strings.Contains(t.heard, text) {
		t.Fatalf("%s: the model did not get %q: %s", what, text, t.tail())
	}
}

// tail is the end of the conversation, for a failure's message.
func (t *trial) tail() []byte {
	var request struct{ Input, Contents, Messages json.RawMessage }
	_ = json.Unmarshal([]byte(t.heard), &request)
	conversation := bytes.Join([][]byte{request.Input, request.Contents, request.Messages}, nil)
	return conversation[max(len(conversation)-1200, 0):]
}
