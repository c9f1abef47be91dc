package soul_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/tuitest"
	"familiar/ward/wire"
)

func TestSoulIsReadableWithoutAnEnforcer(t *testing.T) {
	r := tuitest.NewOffline(t)
	r.Sees("Wren", "belongs to Mara", "small, loud bird", "connecting")
	r.Deliver(core.LinkLost{Reason: errors.New("the ledger is from a newer version")})
	r.Sees("small, loud bird", "disconnected")
	r.Press("2")
	r.Sees("Disconnected", "The ledger is from a newer version")
	r.Lacks("Nothing waits")
	r.Press("a")
	r.Sees("not connected")
	r.StartEnforcer()
	r.Sees("Nothing waits for you", "ward sealed")
}

func TestAnEmptyWorkspaceSaysWhatToDoAndStaysEmpty(t *testing.T) {
	r := tuitest.New(t, func(workspace string) {
		tuitest.Must(t, os.RemoveAll(workspace))
		tuitest.Must(t, os.Mkdir(workspace, 0o755))
	})
	r.Sees("No SOUL.md yet", "familiar init", "no ward")
	r.Press("2")
	r.Sees("familiar connect")
	r.Press("3")
	r.Sees("begin once there are two")
	r.Press("4 5 6")
	if files, _ := os.ReadDir(r.Paths.Workspace); len(files) > 0 {
		t.Fatalf("looking wrote %v", files)
	}
}

func TestABrokenWardIsShownWithItsLine(t *testing.T) {
	r := tuitest.New(t, func(workspace string) {
		tuitest.Must(t, os.WriteFile(filepath.Join(workspace, model.WardFile),
			[]byte("[meta]\nversion = \"1\"\nfamiliar =\n"), 0o644))
	})
	r.Sees("ward broken", "ward.toml:3")
	r.Press("[")
	r.Sees("does not load", "ward.toml:3")
}

func TestSoulShowsTheLastContextAndCaller(t *testing.T) {
	r := tuitest.New(t)
	reply, err := wire.Context.Call(r.Context(), r.Agent, wire.ContextParams{Harness: "codex", Session: "s"})
	tuitest.Must(t, err)
	r.Sync()
	r.Press("[ [ y")
	r.Sees("Exactly what Codex was told", "agent unconfined")
	if !r.WasSent(reply.Text) {
		t.Fatalf("copied %v", r.Sent)
	}
}

func TestEditingIsAuditedAndUndoable(t *testing.T) {
	r := tuitest.New(t)
	soul := r.File("SOUL.md")
	r.UseEditor(`echo "- I sing at dawn." >> "$1"`)
	r.Press("e G")
	r.Sees("I sing at dawn.")
	r.Waits(0)
	r.Press("z")
	if r.File("SOUL.md") != soul {
		t.Fatal("the edit was not undone")
	}
	if left, _ := os.ReadDir(os.TempDir()); len(left) > 0 {
		t.Fatalf("a draft was left: %v", left)
	}
}

func TestAnInvalidEditIsHandedBack(t *testing.T) {
	r := tuitest.New(t)
	r.UseEditor(`if grep -q BROKEN "$1"
		then sed 's/^BROKEN/# mended/' "$1" > "$1.new"; mv "$1.new" "$1"
		else echo BROKEN >> "$1"; fi`)
	r.Press("[ e enter")
	r.Sees("ward.toml was not saved", "Your text is kept")
	r.Press("e")
	if !strings.HasSuffix(r.File(model.WardFile), "# mended\n") {
		t.Fatalf("the second try did not start from the first:\n%s", r.Shown())
	}
}

func TestAnEditMergesWithAChangeMadeMeanwhile(t *testing.T) {
	r := tuitest.New(t)
	r.UseEditor(fmt.Sprintf(`sed s/loud/quiet/ "$1" > "$1.new"; mv "$1.new" "$1"
		echo "- Theirs." >> '%s/SOUL.md'`, r.Paths.Workspace))
	r.Press("e")
	r.Sees("SOUL.md was not saved")
	r.Press("m")
	if soul := r.File("SOUL.md"); !strings.Contains(soul, "quiet") || !strings.Contains(soul, "Theirs") {
		t.Fatalf("a change was lost:\n%s\n%s", soul, r.Shown())
	}
}
