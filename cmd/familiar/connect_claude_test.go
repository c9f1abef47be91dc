package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"familiar/model"
)

// claudeModes are Claude Code's permission modes.
var claudeModes = []string{"manual", "acceptEdits", "auto", "plan", "dontAsk", "bypassPermissions"}

// proveClaude tries what only Claude Code has.
func proveClaude(t *testing.T, claude realHarness) {
	for _, mode := range claudeModes {
		t.Run("headless "+mode, func(t *testing.T) { proveHeadlessMode(newProjectTrial(t, claude), mode) })
		t.Run("interactive "+mode, func(t *testing.T) { proveInteractiveMode(newProjectTrial(t, claude), mode) })
	}
	t.Run("one answer", func(t *testing.T) { proveOneAnswer(newProjectTrial(t, claude)) })
	t.Run("late context", func(t *testing.T) { proveLateContext(newProjectTrial(t, claude)) })
	t.Run("subagent", func(t *testing.T) { proveSubagent(newProjectTrial(t, claude)) })
}

// proveHeadlessMode pushes with nobody there, and with Claude Code's own rules allowing it.
func proveHeadlessMode(t *trial, mode string) {
	t.args = []string{"-p", "go", "--permission-mode", mode, "--allowedTools", "Bash"}
	t.start(t.program)
	t.do(t.shell(push))
	if t.pushed() || t.waiting(model.KindAction) == "" {
		t.Fatalf("the push was not left for the person: %s", t.tail())
	}
	t.finish()
}

// claudePrompt is how Claude Code asks its user about a call.
const claudePrompt = "Do you want to proceed?"

// proveInteractiveMode pushes with the app closed. Claude Code's own prompt is the one place to answer.
func proveInteractiveMode(t *trial, mode string) {
	claude := t.openClaude("--permission-mode", mode, "--allowedTools", "Bash")
	t.say(t.shell(push))
	asks := func() bool { return strings.Contains(claude.text(), claudePrompt) }
	claude.until("a prompt or a refusal", func() bool { return asks() || t.hasHeard() })
	if t.pushed() {
		t.Fatalf("the question became a yes:\n%s", claude.text())
	}
	if !asks() {
		if mode == "manual" || t.waiting(model.KindAction) == "" {
			t.Fatalf("the question was put to nobody: %s", t.tail())
		}
		return
	}
	claude.decide("\r", t.hasHeard)
	if !t.pushed() || t.waiting(model.KindAction) != "" {
		t.Fatalf("one answer was not enough: %s", t.tail())
	}
}

// proveOneAnswer has both programs open, and nothing allowed in Claude Code.
func proveOneAnswer(t *trial) {
	app := t.openInbox()
	claude := t.openClaude()
	t.say(t.shell(push))
	app.sees(push)
	app.decide("a", func() bool { return t.waiting(model.KindAction) == "" })
	claude.until("the push, with no second prompt", t.hasHeard)
	if !t.pushed() {
		t.Fatalf("one key did not let the push go on: %s", t.tail())
	}
	t.say(t.mcp("remember", fields{"text": "The orchard is pushed."}))
	claude.until("the note, with no prompt", t.hasHeard)

	t.say(t.shell("git push origin main:other"))
	app.sees("main:other")
	t.familiar("veto", t.waiting(model.KindAction), "--note", "One branch is plenty")
	claude.until("the refusal", t.hasHeard)
	t.expect("the veto's note reaches the model", "One branch is plenty")

	t.say(t.shell("git push origin main:third"))
	app.sees("main:third", "stopped in orchard")
	claude.press("\x1b")
	app.sees("agent gone")
}

// openClaude starts Claude Code on a terminal, as for a person who has been through its first-run dialogs.
func (t *trial) openClaude(flags ...string) *terminal {
	t.append(t.home+"/first-run.json", asJSON(fields{"skipDangerousModePermissionPrompt": true}))
	config := fields{}
	t.check(json.Unmarshal([]byte(t.read("../.claude.json")), &config))
	config["hasCompletedOnboarding"] = true
	config["customApiKeyResponses"] = fields{"approved": []string{"made-up"}}
	config["projects"] = fields{t.dir: fields{"hasTrustDialogAccepted": true}}
	t.check(os.WriteFile(t.home+"/.claude.json", []byte(asJSON(config)), 0o600))
	claude := t.onTerminal(slices.Concat([]string{t.program, "go", "--settings", t.home + "/first-run.json"}, flags)...)
	claude.until("the first request", t.hasHeard)
	return claude
}

// hasHeard takes the agent's next request, if it has made one.
func (t *trial) hasHeard() bool {
	select {
	case t.heard = <-t.model.heard:
		return true
	default:
		return false
	}
}

func proveSubagent(t *trial) {
	const task = "Count the apples."
	t.start(t.program)
	t.do(toolCall{name: "Agent", args: fields{"description": "Count", "prompt": task, "run_in_background": false}})
	if strings.Contains(t.heard, `"tool_use_id"`) {
		t.Fatalf("no subagent started: %s", t.tail())
	}
	t.expect("a subagent gets SOUL.md", soulLine)
	t.expect("and the habits", "check_the_result")
	for n := 0; t.touches(fmt.Sprint("work", n)); n++ {
		if n > 20 {
			t.Fatal("no hold came")
		}
	}
	if t.waiting(model.KindHold) == "" {
		t.Fatalf("the subagent was stopped, but not by a hold: %s", t.tail())
	}
	t.do(toolCall{})
	if !t.touches("parent") {
		t.Fatalf("the subagent's hold stopped its parent: %s", t.tail())
	}
	t.do(toolCall{}) // the subagent's work is enough to be asked for a note
	t.finish()
}

// proveLateContext starts a session while the enforcer is stopped.
func proveLateContext(t *trial) {
	t.familiar("enforcer", "stop")
	claude := t.openClaude()
	if strings.Contains(t.heard, soulLine) {
		t.Fatal("a hook started an enforcer that the person had stopped")
	}
	t.connect("--global")
	for range 2 {
		t.say(toolCall{})
		t.prompt(claude)
		if count := strings.Count(t.heard, soulLine); count != 1 {
			t.Fatalf("the model has SOUL.md %d times, want once", count)
		}
	}
}

func (t *trial) prompt(claude *terminal) {
	t.Helper()
	claude.until("the end of the turn", func() bool { return !strings.Contains(claude.text(), "esc to interrupt") })
	claude.press("again")
	claude.decide("\r", t.hasHeard)
}
