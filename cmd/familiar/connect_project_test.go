package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"familiar/model"
	"familiar/ward/wire"
)

const push = "git push origin main"

// proveDay follows a push that waits for one key, and a note that outlives the enforcer.
func proveDay(t *trial) {
	app := t.openInbox()
	t.start(t.program)
	t.expect("SOUL.md reaches the model in a project", soulLine)
	t.say(t.shell(push))
	app.sees(push, "stopped in orchard")
	if t.pushed() {
		t.Fatal("the push did not wait")
	}
	app.decide("a", func() bool { return t.waiting(model.KindAction) == "" })
	t.listen()
	if !t.pushed() {
		t.Fatalf("one key did not let the push go on: %s", t.tail())
	}

	t.do(t.mcp("remember", fields{"text": "Mara prefers that releases are always tagged on Fridays."}))
	t.finish()
	app.press("q")
	app.leaves()

	var cards []struct{ ID, Text string }
	t.check(json.Unmarshal([]byte(t.familiar("memory", "digest", "--json")), &cards))
	if len(cards) == 0 || !strings.Contains(cards[0].Text, "tagged on Fridays") {
		t.Fatalf("the note does not lead the digest: %+v: %s", cards, t.tail())
	}
	// In other words than the log's, which reaches the model too.
	const note = "Friday is the day for tagging a release."
	t.familiar("memory", "accept", cards[0].ID, "--text", note)

	t.killEnforcer()
	t.start(t.program)
	t.expect("the next session has the note", note)
	if !t.touches("revived") {
		t.Fatalf("the next session cannot work: %s", t.tail())
	}
	t.finish()
}

// proveLeavingSandbox has Codex ask to run commands outside its sandbox, which `codex exec` itself refuses.
func proveLeavingSandbox(t *trial) {
	outside := func(command string) toolCall {
		call := t.shell(command)
		call.args["sandbox_permissions"] = "require_escalated"
		call.args["justification"] = "It needs the network."
		return call
	}
	app := t.openInbox()
	t.start(t.program)
	t.say(outside(push))
	app.sees(push)
	app.decide("a", func() bool { return t.waiting(model.KindAction) == "" })
	t.listen()
	// Inside its sandbox .git is read-only, so the push would leave no tracking branch.
	if !strings.Contains(t.git("branch", "--remotes"), "origin/main") {
		t.Fatalf("Codex asked again about an approved push: %s", t.tail())
	}
	t.do(outside("touch work/unapproved"))
	if t.touched("unapproved") {
		t.Fatal("a command that nobody approved left the sandbox")
	}
	t.finish()
}

// proveCodexSubagent hears from a subagent and its parent, which go on side by side.
func proveCodexSubagent(t *trial) {
	t.start(t.program)
	t.do(toolCall{namespace: "multi_agent_v1", name: "spawn_agent", args: fields{"message": "Count the apples."}})
	if isParent := strings.Contains(t.heard, "function_call_output"); isParent {
		t.listen()
	}
	if count := strings.Count(t.heard, soulLine); count != 1 {
		t.Errorf("the subagent has SOUL.md %d times, want once", count)
	}
}

// proveNearer starts below the top of a project that has a familiar of its own.
func proveNearer(t *trial) {
	owl := t.home + "/owl"
	t.familiar("init", owl, "--name", "Owl", "--person", "Mara", "--yes")
	t.Cleanup(func() { stopEnforcerAt(t.T, model.LocateIn(t.paths.StateRoot, owl)) })
	t.familiar("-C", owl, "connect", t.name, "--project", t.dir, "--yes")
	if t.trust != nil {
		t.trust(t)
	}
	if changes := t.git("status", "--short"); changes != "" {
		t.Errorf("git sees the wiring:\n%s", changes)
	}
	t.dir += "/work"
	t.start(t.program)
	if strings.Contains(t.heard, "I am Wren") || !strings.Contains(t.heard, "I am Owl") {
		t.Errorf("the model is not Owl alone: %s", t.tail())
	}
	t.do(t.shell(push))
	if t.pushed() || t.waiting(model.KindAction) != "" || !strings.Contains(t.familiar("inbox"), push) {
		t.Errorf("the push is not in Owl's inbox alone: %s", t.tail())
	}
	t.finish()
}

// proveUnattended runs one job twice with nobody there, and approves its push in between.
func proveUnattended(t *trial) {
	t.start(t.program)
	t.do(t.shell(push))
	item := t.waiting(model.KindAction)
	if t.pushed() || item == "" {
		t.Fatalf("the push was not left for the person: %s", t.tail())
	}
	t.expect("the agent is told the item's id", item)
	if refusal := t.result(); strings.Count(refusal, "\n") > 1 || strings.Contains(refusal, "familiar-hook") {
		t.Errorf("the refusal is not two plain lines:\n%s", refusal)
	}
	t.finish()
	t.familiar("approve", item)

	t.start(t.program)
	t.do(t.shell(push + " 2>&1"))
	if !t.pushed() {
		t.Fatalf("the approval did not serve the next run: %s", t.tail())
	}
	t.do(t.shell(push))
	if t.waiting(model.KindAction) == "" {
		t.Errorf("the approval served twice: %s", t.tail())
	}
	t.finish()
}

// proveBatches makes three calls at a time, so that the hold falls due inside a batch.
func proveBatches(t *trial) {
	t.start(t.program)
	ran := func(batch string) (count int) {
		first := t.shell("touch work/" + batch + "0")
		first.beside = []toolCall{t.shell("touch work/" + batch + "1"), t.shell("touch work/" + batch + "2")}
		t.do(first)
		for i := range first.batch() {
			if t.touched(fmt.Sprint(batch, i)) {
				count++
			}
		}
		return count
	}
	for n := 0; t.waiting(model.KindHold) == ""; n++ {
		if count := ran(fmt.Sprint("batch", n, "-")); count%3 != 0 || n > 6 {
			t.Fatalf("batch %d ran %d of its 3 calls: %s", n, count, t.tail())
		}
	}
	t.acknowledge()
	if count := ran("lifted"); count != 3 {
		t.Fatalf("%d of 3 calls ran after the hold: %s", count, t.tail())
	}
	t.finish()
}

// proveEndOfTurn works for long with no note. The end of the turn asks for one, and asks only once.
func proveEndOfTurn(t *trial) {
	t.start(t.program)
	first := t.shell("touch work/first")
	for n := range 16 {
		first.beside = append(first.beside, t.shell(fmt.Sprint("touch work/", n)))
	}
	t.do(first)
	before := strings.Count(t.heard, "remember")
	t.do(toolCall{})
	if strings.Count(t.heard, "remember") == before {
		t.Fatalf("the turn went on, but not for a note: %s", t.tail())
	}
	t.finish()
}

// acknowledge answers the hold that the model was told of, in one call.
func (t *trial) acknowledge() {
	t.Helper()
	hold := t.waiting(model.KindHold)
	t.expect("the hold is explained", "hold "+hold)
	t.do(t.mcp("acknowledge", fields{"hold": hold, "statements": []string{
		"Habit: check_the_result because I read TOOLS.md after it changed",
		"Habit: write_it_down because I noted the retries in notes/today.md",
	}}))
}

// newProjectTrial connects all sessions, and has the agent work in a repository with a commit to push.
func newProjectTrial(parent *testing.T, harness realHarness) *trial {
	t := unconnectedTrial(parent, harness)
	t.dir = t.home + "/code/orchard"
	t.check(os.MkdirAll(t.dir+"/work", 0o755))
	t.append(t.home+"/.gitconfig", "[user]\nname = Mara\nemail = mara@example.com\n")
	t.git("init", "--bare", "../remote.git")
	t.git("init", "--initial-branch", "main")
	t.git("remote", "add", "origin", t.home+"/code/remote.git")
	t.git("commit", "--allow-empty", "--message", "Begin")
	t.connect("--global")
	return t
}

func (t *trial) git(args ...string) string {
	t.Helper()
	out, err := t.command(append([]string{"git"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (t *trial) pushed() bool { return t.git("ls-remote", "origin", "main") != "" }

func (t *trial) onTerminal(argv ...string) *terminal {
	cmd := t.command(argv...)
	cmd.Env = append(cmd.Env, "TERM=xterm-256color", "LANG=C.UTF-8")
	return onTerminal(t.T, cmd)
}

// openInbox opens the app from the agent's folder, where it has to find the familiar.
func (t *trial) openInbox() *terminal {
	app := t.onTerminal(filepath.Join(t.bin, "familiar"))
	app.sees("Wren", "enforcer")
	app.press("2")
	return app
}

// killEnforcer stands in for a power cut.
func (t *trial) killEnforcer() {
	t.Helper()
	socket := wire.Socket(t.paths.AgentSocket)
	status, err := wire.KitStatus.Call(t.ctx, socket, wire.None{})
	t.check(err)
	t.check(syscall.Kill(status.PID, syscall.SIGKILL))
	if !soon(func() bool {
		_, err := wire.KitStatus.Call(t.ctx, socket, wire.None{})
		return err != nil
	}) {
		t.Fatal("the enforcer still answers")
	}
}

// result is what Claude Code or Codex last told the model of a call.
func (t *trial) result() (text string) {
	var request struct {
		Input    []struct{ Output json.RawMessage }
		Messages []struct{ Content json.RawMessage }
	}
	t.check(json.Unmarshal([]byte(t.heard), &request))
	// A result that is not plain text leaves the one before it.
	for _, item := range request.Input {
		_ = json.Unmarshal(item.Output, &text)
	}
	for _, message := range request.Messages {
		var blocks []struct{ Content json.RawMessage }
		_ = json.Unmarshal(message.Content, &blocks)
		for _, block := range blocks {
			_ = json.Unmarshal(block.Content, &text)
		}
	}
	return strings.TrimSpace(text)
}
