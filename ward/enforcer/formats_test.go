package enforcer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// Each folder of testdata/ledgers holds a workspace and the ledger that the release of that format
// wrote for it. They are never rewritten: a new format adds a folder with the same story.
func TestALedgerOfEveryFormatOpensWhole(t *testing.T) {
	for format := 1; format <= ledger.Format; format++ {
		t.Run(fmt.Sprint(format), func(t *testing.T) {
			r := fromFixture(t, fmt.Sprint(format))
			last := call(r, r.local, wire.ShowEvent, wire.Ref{ID: "e-9"})
			r.clock.Store(last.Event.At.Add(time.Minute).UnixNano())
			r.start().tellsTheKeptStory()
		})
	}
}

// fromFixture returns a copy of a folder of testdata/ledgers, which nothing has opened yet.
func fromFixture(t testing.TB, name string) *rig {
	r := plain(t, nil)
	kept := "../../testdata/ledgers/" + name
	book, err := os.ReadFile(filepath.Join(kept, ledger.FileName))
	r.ok(err)
	r.ok(os.CopyFS(r.Paths.Workspace, os.DirFS(kept+"/workspace")))
	r.ok(os.MkdirAll(r.Paths.State, 0o700))
	r.ok(os.WriteFile(filepath.Join(r.Paths.State, ledger.FileName), book, 0o600))
	return r
}

func (r *rig) tellsTheKeptStory() {
	equal(r, "events", len(r.events("")), 10)
	var waiting []string
	for _, item := range r.overview().Items {
		waiting = append(waiting, item.ID)
	}
	equal(r, "what waits", strings.Join(waiting, " "), "p-2 b-3 a-4 h-5 d-6")
	marks := map[model.Mark]int{}
	for _, mark := range call(r, r.person, wire.Review, wire.None{}).Marks {
		marks[mark]++
	}
	equal(r, "promoted entries", marks[model.MarkPromoted], 2)
	equal(r, "skipped entries", marks[model.MarkSkipped], 1)
	r.has(r.judge("s1", "make test").Reason, "h-5")
	r.has(fmt.Sprint(call(r, r.person, wire.Activity, wire.None{})), "git push")

	r.approve("p-2")
	r.has(r.read("skills/weather/SKILL.md"), "forecast")
	r.veto("d-6")
	r.lacks(r.read("USER.md"), "river")
	r.undo("e-9")
	r.has(r.read("MEMORY.md"), "blue pot")
	r.undo("e-5")
	r.has(r.read("TOOLS.md"), "retries: 1")
}

// In this ledger a-1 was approved once and a-2 for good, neither has run, and a-3 waits.
func TestActionsFromBeforeGrantsStillServeTheirCalls(t *testing.T) {
	r := fromFixture(t, "2-actions")
	r.clock.Store(r.events("")[0].At.Add(time.Minute).UnixNano())
	r.start()
	ask := func(command string) model.Effect {
		asked := shell("s1", command)
		asked.Cwd = "/tmp/wren"
		return call(r, r.agent, wire.Check, asked).Effect
	}
	equal(r, "what waits", r.only(model.KindAction).ID, "a-3")
	equal(r, "a retry passes", ask("git push origin other") == model.Allow, false)
	r.approve(r.only(model.KindAction).ID)
	equal(r, "what was allowed for good", ask("npm publish"), model.Allow)
	for _, approved := range []string{"git push origin main", "git push origin other"} {
		equal(r, approved, ask(approved), model.Allow)
		equal(r, approved+" passes twice", ask(approved) == model.Allow, false)
	}
}
