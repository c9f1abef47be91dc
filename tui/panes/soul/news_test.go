package soul_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/tuitest"
	"familiar/ward/wire"
)

const quiet = "All is quiet"

func newQuiet(t *testing.T) *tuitest.Rig {
	return tuitest.New(t, tuitest.Lacking(t, tuitest.NewestLog, tuitest.OlderLog))
}

// stopAgent has an agent wait at a command, which nothing runs.
func stopAgent(r *tuitest.Rig, command string) {
	r.Helper()
	opened := make(chan struct{}, 1)
	go func() {
		_ = wire.Socket(r.Paths.PersonSocket).Subscribe(r.Context(), func(wire.Update) {
			select {
			case opened <- struct{}{}:
			default:
			}
		})
	}()
	<-opened
	item := r.Shell("stopped", command).Item
	call := model.Call{Harness: "claude", Session: "stopped", Tool: "Bash", Kind: model.ToolShell, Command: command}
	go func() {
		_, _ = wire.Wait.Call(r.Context(), r.Agent, wire.WaitParams{Call: call, Item: item, Seconds: 600})
	}()
	for end := time.Now().Add(tuitest.Timeout); !strings.Contains(r.Shown(), "» stopped") && time.Now().Before(end); {
		r.Sync()
	}
}

func TestTheNewsIsInOrderAndEachLineIsOneKeyFromItsPlace(t *testing.T) {
	r := tuitest.New(t)
	r.Wait(time.Minute)
	r.Busy()
	stopAgent(r, "npm publish")
	r.Resize(80, 24)
	rest := r.Shown()
	for _, text := range []string{
		"2  » Claude Code is waiting for you", "npm publish", "3  ‖ 1 session on hold", "2  ● 6 to decide",
		"0  ✎ 3 cards to digest", "7  ○ 4 sessions", "SOUL.md",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Fatalf("%q is missing or out of order:\n%s", text, r.Shown())
		}
	}
	r.Press("enter")
	r.IsOn("npm publish")
	r.Press("1")
	before, _, _ := strings.Cut(r.Shown(), "cards to digest")
	r.Deliver(tea.MouseClickMsg{X: 50, Y: strings.Count(before, "\n"), Button: tea.MouseLeft})
	r.Sees("▸0 Digest")
}

func TestAVisitTellsOnlyOfWhatCameAfterTheLast(t *testing.T) {
	r := newQuiet(t)
	r.Sees("In the last day", quiet)
	reopen := func(after time.Duration) {
		r.Press("g")
		r.Wait(after)
		r.Restart()
		r.Sync()
	}
	r.Wait(2 * time.Minute)
	r.Shell("s", "make")
	r.Propose("Retry twice", "TOOLS.md", strings.Replace(r.File("TOOLS.md"), "retries: 1", "retries: 2", 1))
	for range 4 { // the enforcer takes a leap of the clock for a sleep, and lengthens the window
		if items := r.Snapshot.Items; len(items) > 0 {
			r.Wait(items[0].Deadline.Sub(r.Now()) + time.Second)
			r.Sync()
		}
	}
	r.Restart()
	r.Sync()
	r.Sees("Since your last visit", quiet, "1 change to its files", "TOOLS.md · Retry twice", "1 session")
	r.Propose("Something later", "skills/new.md", "Be brief.\n")
	r.Press("6")
	r.IsOn("Retry twice")
	r.Wait(2 * time.Minute)
	reopen(3 * time.Hour)
	r.Sees("3 h ago", "1 to decide")
	r.Lacks("to its files", "1 session", quiet)
}

func TestAnAppLeftOpenBeginsANewVisit(t *testing.T) {
	r := newQuiet(t)
	r.Shell("early", "make")
	r.Wait(time.Minute)
	r.Press("g")
	r.Wait(time.Hour)
	r.Shell("late", "make")
	r.Sees("2 sessions")
	r.Press("g")
	r.Sees("Since your last visit", "1 session")
}

func TestYourOwnEditIsNoNews(t *testing.T) {
	r := newQuiet(t)
	r.UseEditor(`echo "- I sing at dawn." >> "$1"`)
	r.Press("e")
	r.Sees(quiet)
	r.Lacks("to its files")
}

func TestMemoryThatNeedsCareLeadsToTheCheck(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t,
		model.MemoryFile, "# Memory\n\n- The orders service listens on port 8001.\n",
		tuitest.NewestLog, "- Moved the orders service: it now listens on port 9002 instead of 8001.\n"))
	r.Wait(time.Second)
	r.Sees("1 note may be out of date")
	r.Press("c")
	r.IsOn("The orders service")
	r.Press("s 1")
	r.Lacks("may be out of date")

	r.WriteFile(model.MemoryFile, strings.Repeat("- One more of many notes.\n", 1000))
	r.Sees("lines of memory are not loaded")
	r.Press("c")
	r.Sees("Not loaded")
}

func TestScrollingPutsTheNewsAway(t *testing.T) {
	r := tuitest.New(t)
	r.Resize(80, 24)
	for _, back := range []string{"esc", "k k"} {
		r.Press("j")
		r.Lacks("to digest")
		r.Press(back)
		r.Sees("to digest")
	}
}

func TestTheBellRingsForAWaitingAgent(t *testing.T) {
	for setting, want := range map[string][2]bool{
		"": {false, true}, "bell = true": {true, true}, "bell = false": {}, "notify = false": {},
	} {
		r := newQuiet(t)
		tuitest.Must(t, os.MkdirAll(r.ConfigDir, 0o700))
		tuitest.Must(t, os.WriteFile(filepath.Join(r.ConfigDir, model.SettingsFile), []byte(setting), 0o600))
		r.Restart()
		r.Sync()
		r.ProposeSkills(1)
		forProposal := r.WasSent("\a")
		r.Sent = nil
		stopAgent(r, "npm publish")
		if got := [2]bool{forProposal, r.WasSent("\a")}; got != want {
			t.Errorf("with %q, the bell for a proposal and for an agent: %v", setting, got)
		}
	}
}

func TestLettingAnAgentGoOnPromisesNoUndo(t *testing.T) {
	r := newQuiet(t)
	stopAgent(r, "git push")
	r.Press("2")
	r.Wait(time.Second)
	r.Press("a")
	r.Sees("the agent goes on")
	r.Lacks("undoes it")
}
