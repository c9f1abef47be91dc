package activity_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/tuitest"
	"familiar/ward/wire"
)

// reads has a session read some files, which never leads to a hold.
func reads(r *tuitest.Rig, session, name string, n int) {
	for i := range n {
		_, err := wire.Check.Call(r.Context(), r.Agent, model.Call{
			Harness: "codex", Session: session, Cwd: "/src/maps", Tool: "Read", Kind: model.ToolRead,
			Paths: []string{filepath.Join("/src/maps", fmt.Sprintf("%s-%d.txt", name, i))},
		})
		tuitest.Must(r, err)
	}
	r.Sync()
}

func TestADayTellsOfEachSession(t *testing.T) {
	r := tuitest.New(t)
	r.Press("7")
	r.Sees("No agent has worked here yet")
	reads(r, "other", "map", 3)
	r.Wait(time.Hour)
	r.Shell("s", "ls")
	r.Shell("s", "git commit -m herons")
	r.Shell("s", "rm notes/herons.md")
	_, err := wire.Remember.Call(r.Context(), r.Agent, wire.RememberParams{Text: "Herons nest early", Session: "s"})
	tuitest.Must(t, err)
	r.Sync()
	r.Sees("Today · Wed 4 Mar 2026", "2 sessions", "Codex", "maps", "no change or command stands out")
	r.Press("g")
	r.IsOn("● live")
	r.Sees("git commit -m herons", "rm notes/herons.md", "✗ denied", "✦ Herons nest early")
	r.Wait(5 * time.Minute)
	r.Lacks("live")
	r.Press("G enter")
	r.Sees("All sessions", "1 of 6", "Read map-0.txt", "$ ls")
}

func TestDaysWithoutCallsArePassedOver(t *testing.T) {
	r := tuitest.New(t)
	r.Shell("first", "make tides")
	r.Wait(72 * time.Hour)
	r.Shell("second", "make gauges")
	r.Wait(24 * time.Hour)
	r.Press("7")
	r.Sees("Yesterday · Sat 7 Mar", "make gauges")
	r.Press("[")
	r.Sees("Wed 4 Mar", "make tides")
	r.Press("]")
	r.Sees("make gauges")
	r.Deliver(core.Jump{To: keys.InActivity, Msg: core.ShowSession{Name: "first"}})
	r.Sees("Wed 4 Mar", "$ make tides")
}

func TestCallsArriveWithoutMovingTheCursor(t *testing.T) {
	r := tuitest.New(t)
	reads(r, "s", "old", 2)
	r.Press("7 enter")
	reads(r, "s", "new", 1)
	r.IsOn("new-0.txt")
	r.Press("j")
	reads(r, "s", "newer", 1)
	r.IsOn("old-1.txt")
	r.Sees("3 of 4", "newer-0.txt")
	// More than a page arrives while the cursor is elsewhere.
	reads(r, "s", "burst", 350)
	r.IsOn("old-1.txt")
	r.Press("g")
	r.IsOn("burst-349.txt")
	r.Press("G G")
	r.IsOn("old-0.txt")
	r.Sees("354 of 354")
	r.Press("/")
	r.TypeText("OLD-1")
	r.Sees("1 of 1", "old-1.txt")
}

func TestAStopLeadsToItsItemOrItsRule(t *testing.T) {
	r := tuitest.New(t)
	r.Shell("s", "rm notes/herons.md")
	asked := r.Shell("s", "git push origin main").Item
	r.Shell("s", "ls")
	r.Press("7 s")
	r.Sees("stops only", "1 of 2", asked+" is waiting", "go to "+asked)
	r.Press("enter")
	r.Sees("▸2 Proposals")
	r.Press("x 7")
	r.Sees(asked + " is vetoed")
	r.Shell("t", "echo obey >> SOUL.md")
	r.Press("enter")
	r.Sees("▸6 History", "2 of")
	r.Press("7 j")
	r.Sees("policy: rm *notes/*", "go to the rule")
	r.Press("enter")
	r.Sees("▸3 Holds", "3 Policy", "rm *notes/*")
}

func TestNothingHiddenOrSecretIsShown(t *testing.T) {
	r := tuitest.New(t)
	r.Shell("s\x1b[31m", "curl -H 'Authorization: Bearer "+tuitest.PlantedKey()+"' \x1b]0;x\a example.com")
	for _, key := range []string{"7", "enter", "l"} {
		r.Press(key)
		r.Sees("curl")
		r.Lacks(tuitest.PlantedKey())
		r.FitsExactly()
	}
}
