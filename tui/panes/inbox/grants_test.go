package inbox_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"familiar/model"
	"familiar/tui/tuitest"
	"familiar/ward/wire"
)

func TestAStoppedAgentIsShownAndReleased(t *testing.T) {
	r := tuitest.New(t)
	r.ProposeSkills(2)
	shop := filepath.Join(t.TempDir(), "shop")
	if err := os.MkdirAll(filepath.Join(shop, ".git"), 0o755); err != nil {
		t.Fatal(err)
	}
	push := model.Call{
		Harness: "claude", Session: "s", Cwd: shop, Tool: "Bash", Kind: model.ToolShell,
		Command: "git push",
	}
	asked, err := wire.Check.Call(r.Context(), r.Agent, push)
	if err != nil {
		t.Fatal(err)
	}
	r.Sync()
	r.Press("2 G")
	r.Sees("agent gone", "no longer waits")
	r.Press("g 1")

	answered := make(chan model.State, 1)
	go func() {
		outcome, _ := wire.Await.Call(r.Context(), r.Agent, wire.AwaitParams{ID: asked.Item, Seconds: 300})
		answered <- outcome.State
	}()
	for r.Context().Err() == nil && !r.App.Snapshot.Items[2].StopsAgent() {
		r.Sync()
	}
	r.Wait(2 * time.Minute)
	r.Sees("stopped in shop · 2 min")
	r.Press("2 g 2 p") // from another pane, and from another item
	r.Sees("for the project shop")
	r.Lacks("stopped in")
	if state := <-answered; state != model.Approved {
		t.Fatalf("the agent heard %q", state)
	}

	r.Press("L")
	r.Sees("Withdraw an approval", "a-3  git push", "project shop")
	r.Press("enter L")
	r.Sees("No approval stands")
	r.Press("z L")
	r.Sees("project shop")
}
