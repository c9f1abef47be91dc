package tui

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/wire"
)

func TestSoulIsReadableWithoutAnEnforcer(t *testing.T) {
	r := newOfflineRig(t)
	r.sees("Wren", "belongs to Mara", "small, loud bird", "connecting")
	r.deliver(linkLost{errors.New("the ledger is from a newer version")})
	r.sees("small, loud bird", "disconnected")
	r.keys("2")
	r.sees("Disconnected", "The ledger is from a newer version")
	r.lacks("Nothing waits")
	r.keys("a")
	r.sees("not connected")
	r.startEnforcer()
	r.sees("Nothing waits for you", "ward sealed")
}

func TestAnEmptyWorkspaceSaysWhatToDoAndStaysEmpty(t *testing.T) {
	r := newRig(t, func(workspace string) {
		must(t, os.RemoveAll(workspace))
		must(t, os.Mkdir(workspace, 0o755))
	})
	r.sees("No SOUL.md yet", "familiar init", "no ward")
	r.keys("2")
	r.sees("familiar connect")
	r.keys("3")
	r.sees("begin once there are two")
	r.keys("4 5 6")
	if files, _ := os.ReadDir(r.paths.Workspace); len(files) > 0 {
		t.Fatalf("looking wrote %v", files)
	}
}

func TestABrokenWardIsShownWithItsLine(t *testing.T) {
	r := newRig(t, func(workspace string) {
		must(t, os.WriteFile(filepath.Join(workspace, model.WardFile), []byte("[meta]\nversion = \"1\"\nfamiliar =\n"), 0o644))
	})
	r.sees("ward broken", "ward.toml:3")
	r.keys("[")
	r.sees("does not load", "ward.toml:3")
}

func TestSoulShowsTheLastContextAndCaller(t *testing.T) {
	r := newRig(t)
	reply, err := wire.Context.Call(r.Context(), r.agent, wire.ContextParams{Harness: "codex", Session: "s"})
	must(t, err)
	r.sync()
	r.keys("[ [ y")
	r.sees("Exactly what Codex was told", "agent unconfined")
	if !r.wasSent(reply.Text) {
		t.Fatalf("copied %v", r.sent)
	}
}

func TestEditingIsAuditedAndUndoable(t *testing.T) {
	r := newRig(t)
	soul := r.file("SOUL.md")
	r.useEditor(`echo "- I sing at dawn." >> "$1"`)
	r.keys("e G")
	r.sees("I sing at dawn.")
	r.waits(0)
	r.keys("z")
	if r.file("SOUL.md") != soul {
		t.Fatal("the edit was not undone")
	}
	if left, _ := os.ReadDir(os.TempDir()); len(left) > 0 {
		t.Fatalf("a draft was left: %v", left)
	}
}

func TestAnInvalidEditIsHandedBack(t *testing.T) {
	r := newRig(t)
	r.useEditor(`if grep -q BROKEN "$1"; then sed 's/^BROKEN/# mended/' "$1" > "$1.new"; mv "$1.new" "$1"; else echo BROKEN >> "$1"; fi`)
	r.keys("[ e enter")
	r.sees("ward.toml was not saved", "Your text is kept")
	r.keys("e")
	if !strings.HasSuffix(r.file(model.WardFile), "# mended\n") {
		t.Fatalf("the second try did not start from the first:\n%s", r.shown())
	}
}

func TestAnEditMergesWithAChangeMadeMeanwhile(t *testing.T) {
	r := newRig(t)
	r.useEditor(fmt.Sprintf(`sed s/loud/quiet/ "$1" > "$1.new"; mv "$1.new" "$1"; echo "- Theirs." >> '%s/SOUL.md'`, r.paths.Workspace))
	r.keys("e")
	r.sees("SOUL.md was not saved")
	r.keys("m")
	if soul := r.file("SOUL.md"); !strings.Contains(soul, "quiet") || !strings.Contains(soul, "Theirs") {
		t.Fatalf("a change was lost:\n%s\n%s", soul, r.shown())
	}
}

func TestAHoldIsReleased(t *testing.T) {
	r := newRig(t)
	r.hold("s", "make survey")
	r.keys("3")
	r.sees("Claude Code is held", "0/2", "make survey")
	r.keys("a")
	r.sees("Nobody is held")
	if got := r.shell("s", "make survey"); got.Effect != model.Allow {
		t.Fatalf("got %+v", got)
	}
}

func TestAnAcknowledgmentIsJudgedAsItIsTyped(t *testing.T) {
	r := newRig(t)
	r.hold("s", "make survey")
	r.keys("3 i enter")
	r.typeText("yes")
	r.lacks("would be accepted")
	r.keys("enter")
	r.sees("Habit: check_first because yes")
	r.typeText(", I fixed the dates in survey.md")
	r.sees("would be accepted")
	r.keys("enter")
	r.sees("1/2", "typed by you", "rejected")
}

func TestAHabitIsCreated(t *testing.T) {
	r := newRig(t)
	r.keys("3 n")
	r.typeText("Ask twice")
	r.keys("enter")
	r.typeText(`Is it: "really" so? #1`)
	r.keys("enter /")
	r.typeText("twice")
	r.keys("enter G")
	r.sees("ask_twice", `Is it: "really" so? #1`)
}

func TestLayersAndVerdictsAreListed(t *testing.T) {
	r := newRig(t)
	r.shell("s", "rm notes/herons.md")
	r.resize(120, 44)
	r.keys("3 j")
	r.sees("1 Habits", "5 The model's defaults", "not machine-checked", "git push", "rm notes/herons.md")
}

func TestHistoryFiltersRestoresAndForgets(t *testing.T) {
	r := newRig(t)
	tools := r.file("TOOLS.md")
	r.propose("Retry twice", "TOOLS.md", strings.Replace(tools, "retries: 1", "retries: 2", 1))
	r.propose("Longer summaries", "skills/summaries.md", "Five.\n")
	r.keys("2 a a 6 /")
	r.typeText("tools")
	r.keys("enter f")
	r.typeText("approved")
	r.keys("enter")
	r.sees("Retry twice", "1 of 1", "+ - retries: 2")
	r.keys("R enter")
	if r.file("TOOLS.md") != tools {
		t.Fatalf("not restored:\n%s", r.shown())
	}
	r.keys("D y")
	r.sees("has been erased", "from the other events too?")
	r.keys("n V")
	r.sees("The ledger is sound")
}

func TestHistoryReachesTheOldestEvent(t *testing.T) {
	r := newRig(t)
	before := []byte(r.file("USER.md"))
	for i := range 110 {
		after := fmt.Appendf(nil, "Mara, %d.\n", i)
		_, err := wire.Write.Call(r.Context(), r, wire.WriteParams{Changes: []model.Change{{Path: "USER.md", Before: before, After: after}}})
		must(t, err)
		before = after
	}
	r.keys("6")
	r.sees("1 of 100+")
	r.keys("G G")
	r.sees("111 of 111", "─ e-1 ─")
}
