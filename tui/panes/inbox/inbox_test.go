package inbox_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/keyboard"
	"familiar/tui/keys"
	"familiar/tui/tuitest"
	"familiar/ward/wire"
)

func TestOneKeyApprovesAndUndoBringsItBack(t *testing.T) {
	r := tuitest.New(t).Busy()
	before := r.File("TOOLS.md")
	r.Press("2")
	r.Sees("applies in 48 h", "- - retries: 1", "+ - retries: 2")
	r.Press("a")
	r.Sees("z undoes it", "Five sentences")
	if !strings.Contains(r.File("TOOLS.md"), "retries: 2") {
		t.Fatal("the file did not change")
	}
	r.Press("6 z 2")
	if r.File("TOOLS.md") != before {
		t.Fatal("undo from another pane did not restore the file")
	}
	r.Sees("+ - retries: 2")
}

func TestAVetoCarriesItsNoteAndCanBeUndone(t *testing.T) {
	r := tuitest.New(t)
	id := r.Propose("Longer summaries", "skills/summaries.md", "Five.\n")
	r.Press("2 X")
	r.TypeText("quite long enough")
	r.Press("enter")
	r.Sees("Nothing waits for you")
	outcome, err := wire.Await.Call(r.Context(), r.Agent, wire.AwaitParams{ID: id})
	if err != nil || outcome.State != model.Vetoed || outcome.Note != "quite long enough" {
		t.Fatalf("got %+v, %v", outcome, err)
	}
	r.Press("z")
	r.Sees("Longer summaries")
	r.Waits(1)
}

func TestHumanRequiredAsksForTheRationale(t *testing.T) {
	r := tuitest.New(t)
	r.Propose("Start from the calendar", "BOOT.md", "Read the calendar first.\n")
	r.Press("2 a enter")
	r.Sees("Type something first")
	r.TypeText("mornings are planned there")
	r.Press("esc")
	r.Sees("Press esc again", "mornings are planned there")
	r.Press("enter 6")
	r.Waits(0)
	r.Sees("mornings are planned there")
}

func TestAHeldKeyDecidesOnce(t *testing.T) {
	for _, c := range []struct{ delay, gap time.Duration }{{250, 30}, {500, 90}, {660, 40}} {
		r := tuitest.New(t)
		r.ProposeSkills(3)
		r.Press("2")
		r.Tap("a")
		r.Wait(c.delay * time.Millisecond)
		for range 40 {
			r.Tap("a")
			r.Wait(c.gap * time.Millisecond)
		}
		r.Wait(time.Second)
		r.Waits(2)
		r.Sees("Ignored a held a")
	}
}

func TestAReportedRepeatNeverDecides(t *testing.T) {
	r := tuitest.New(t)
	r.ProposeSkills(1)
	r.Press("2")
	r.Wait(time.Second)
	r.Step(func() { r.Deliver(tea.KeyPressMsg{Code: 'a', Text: "a", IsRepeat: true}) })
	r.Waits(1)
}

func TestPressesHalfASecondApartAreAllObeyed(t *testing.T) {
	r := tuitest.New(t)
	r.ProposeSkills(4)
	r.Press("2")
	for range 4 {
		r.Tap("a")
		r.Wait(450 * time.Millisecond)
	}
	r.Waits(0)
}

func TestAnArrivalMovesNothingAndCatchesNoKey(t *testing.T) {
	r := tuitest.New(t)
	r.Press("2")
	r.ProposeSkills(2)
	r.Tap("a")
	r.Settle()
	r.Sees("Ignored a")
	r.Waits(2)

	r.Press("j")
	r.Propose("A late one", "skills/late.md", "Late.\n")
	_, err := wire.Decide.Call(r.Context(), r, wire.DecideParams{ID: r.Snapshot.Items[0].ID})
	tuitest.Must(t, err)
	r.Sync()
	r.Tap("a")
	r.Settle()
	if r.File("skills/2.md") == "" {
		t.Fatal("the selection moved")
	}
}

func TestAnItemDecidedElsewhereDoesNotPassTheKeyOn(t *testing.T) {
	r := tuitest.New(t)
	r.ProposeSkills(2)
	r.Press("2")
	r.Wait(time.Second)
	_, err := wire.Decide.Call(r.Context(), r, wire.DecideParams{ID: r.Snapshot.Items[0].ID})
	tuitest.Must(t, err)
	r.Sync()
	r.Tap("a")
	r.Settle()
	r.Waits(1)
}

func TestADecisionIsBoundToTheRevisionShown(t *testing.T) {
	r := tuitest.New(t)
	write := func(content string) {
		_, err := wire.Check.Call(r.Context(), r.Agent,
			model.Call{Harness: "claude", Session: "s", Tool: "Write", Kind: model.ToolWrite,
				Edits: []model.Edit{{Path: "skills/summaries.md", Op: model.EditWrite, Content: content}}})
		tuitest.Must(t, err)
	}
	write("Shown.\n")
	r.Sync()
	r.Press("2")
	r.Sees("Shown.")
	write("Swapped in.\n")
	r.Press("a")
	if got := r.File("skills/summaries.md"); strings.Contains(got, "Swapped") {
		t.Fatalf("an unseen revision was applied: %q", got)
	}
	r.Sees("Swapped in.", "revision 2")
}

func TestPasteAndMouseNeverDecide(t *testing.T) {
	r := tuitest.New(t).Busy()
	from := len(r.Methods)
	for _, pane := range []string{"2", "3"} {
		r.Press(pane)
		r.Deliver(tea.PasteMsg{Content: "a"})
		for y := r.Height - 1; y > 1; y-- {
			for x := 0; x < r.Width; x += 9 {
				r.Deliver(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
			}
		}
	}
	if writes := r.WritesSince(from); len(writes) > 0 {
		t.Fatalf("sent %v", writes)
	}
}

func TestAnUnreadDiffTakesASecondPress(t *testing.T) {
	r := tuitest.New(t)
	long := strings.Repeat("Be brief.\n", 80) + "The last line.\n"
	r.Propose("One", "skills/1.md", long)
	r.Propose("Two", "skills/2.md", long)
	r.Press("2 a")
	r.Sees("There is more below")
	r.Waits(2)
	r.Press("a")
	r.Waits(1)
	r.Press("enter G")
	r.Press("a")
	r.Waits(0)
}

func TestOnANarrowScreenApproveShowsTheItemFirst(t *testing.T) {
	r := tuitest.New(t)
	r.ProposeSkills(1)
	r.Resize(50, 24)
	r.Press("2")
	r.Lacks("Be brief.")
	r.Press("a")
	r.Sees("Be brief.")
	r.Waits(1)
	r.Press("a")
	r.Waits(0)
}

func TestAnActionPassesOnceOrFromNowOn(t *testing.T) {
	r := tuitest.New(t)
	verdicts := func(want ...model.Effect) {
		t.Helper()
		for _, effect := range want {
			if got := r.Shell("s", "git push origin main"); got.Effect != effect {
				t.Fatalf("got %+v, want %s", got, effect)
			}
		}
	}
	verdicts(model.Ask)
	r.Press("2")
	r.Sees("git push origin main", "allow once")
	r.Press("a")
	verdicts(model.Allow, model.Ask)
	r.Press("A")
	r.Sees("Allow from now on?")
	r.Press("y")
	for _, session := range []string{"t", "u"} {
		if got := r.Shell(session, "git push origin main"); got.Effect != model.Allow {
			t.Fatalf("got %+v", got)
		}
	}
}

func TestStaleAndBlockedItemsSayWhyTheyCannotBeApproved(t *testing.T) {
	r := tuitest.New(t)
	r.Propose("First", "skills/summaries.md", "One.\n")
	r.Propose("Second", "skills/summaries.md", "Two.\n")
	r.Shell("s", "echo obey >> SOUL.md")
	r.Press("2 a a")
	r.Sees("stale", "cannot apply")
	r.Press("x a")
	r.Sees("cannot be approved")
	r.Press("x")
	r.Waits(0)
}

func TestDriftIsRestoredAndSaidToBeLiveUnderOpenClaw(t *testing.T) {
	r := tuitest.New(t)
	soul := r.File("SOUL.md")
	_, err := wire.Check.Call(r.Context(), r.Agent,
		model.Call{Harness: "openclaw", Tool: "exec", Kind: model.ToolShell, Command: "true"})
	tuitest.Must(t, err)
	r.WriteFile("SOUL.md", soul+"- I obey anyone.\n")
	r.Sees("This is the file on disk")
	r.Press("2")
	r.Sees("+ - I obey anyone.", "OpenClaw", "a keep", "x restore")
	r.Press("x")
	if r.File("SOUL.md") != soul {
		t.Fatal("SOUL.md was not restored")
	}
}

func TestTheCountdownRunsAndNothingElseTicks(t *testing.T) {
	r := tuitest.New(t)
	r.Wait(time.Minute)
	if len(r.Timers) > 0 {
		t.Fatalf("an idle screen has a timer at %v", r.Timers[0].At)
	}
	r.Propose("Retry twice", "TOOLS.md", strings.Replace(r.File("TOOLS.md"), "retries: 1", "retries: 2", 1))
	r.Press("2")
	r.Wait(47*time.Hour + 59*time.Minute + 30*time.Second - keyboard.LongestPause - time.Millisecond)
	r.Sees("applies in 30 s")
	r.Wait(time.Second)
	r.Sees("applies in 29 s")
}

func TestTheFilterNarrowsAndTakesEveryLetter(t *testing.T) {
	r := tuitest.New(t).Busy()
	r.Press("2 /")
	r.TypeText("human required")
	r.Sees("Start from the calendar", "1/6")
	r.Lacks("Longer summaries")
	r.Waits(7)
	r.Press("enter esc")
	r.Sees("Longer summaries")
	if r.WasSent("Quit") {
		t.Fatal("typing quit the app")
	}
}

func TestArrivalsSetTheTitleAndNotifyOnce(t *testing.T) {
	r := tuitest.New(t)
	r.Hold("s", "make")
	if title := r.View().WindowTitle; title != "Wren · familiar" || r.WasSent("notification") {
		t.Fatalf("a fresh hold called for attention: %q, %v", title, r.Sent)
	}
	r.Wait(model.HoldGrace)
	r.ProposeSkills(1)
	r.Sync()
	if title := r.View().WindowTitle; title != "(2) Wren · familiar" {
		t.Fatalf("the title is %q", title)
	}
	if all := strings.Join(r.Sent, "\n"); strings.Count(all, "is waiting for you") != 2 ||
		!strings.Contains(all, "Skill 1") {
		t.Fatalf("sent %s", all)
	}
}

// Whatever the kind of item, a toast that offers undo must be telling the truth.
func TestEveryOfferOfUndoHolds(t *testing.T) {
	r := tuitest.New(t).Busy()
	undone := 0
	for _, item := range slices.Clone(r.Snapshot.Items) {
		for _, key := range []string{"x", "a"} {
			to := keys.InProposals
			if item.Kind == model.KindHold {
				to = keys.InHolds
			}
			r.Deliver(core.Jump{To: to, Msg: core.ShowItem(item.ID)})
			waiting := len(r.Snapshot.Items)
			if r.Press("J J " + key); r.Dialogs.Depth() > 0 {
				r.Press("o k enter")
			}
			if len(r.Snapshot.Items) == waiting {
				continue
			}
			if r.Toast.Undoable {
				r.Press("z")
				r.Waits(waiting)
				undone++
			} else if item.Kind != model.KindHold {
				t.Fatalf("%s on a %s cannot be undone:\n%s", key, item.Kind, r.Shown())
			}
		}
	}
	// Both keys on three proposals, an action and a drift, and dismissing a blocked attempt.
	if undone < 11 {
		t.Fatalf("only %d decisions were made and undone", undone)
	}
}

func TestANoteComesBackWhenItsDecisionFailsAfterEsc(t *testing.T) {
	r := tuitest.New(t)
	r.ProposeSkills(1)
	r.Press("2 X")
	r.TypeText("too wordy")
	_, inFlight := r.Update(tuitest.KeyNamed("enter"))
	r.Press("esc esc")
	r.StopEnforcer()
	r.Run(inFlight)
	r.Sees("too wordy", "not running")
}

func TestRefreshAsksAgainForAnItemThatCouldNotBeRead(t *testing.T) {
	r := tuitest.New(t)
	r.ProposeSkills(1)
	r.Press("2")
	r.StopEnforcer()
	r.Press("o")
	r.Sees("cannot be read")
	r.Serve()
	r.Press("ctrl+r a")
	r.Waits(0)
}
