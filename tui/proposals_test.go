package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/ward/wire"
)

func (r *rig) proposeSkills(n int) {
	for i := range n {
		r.propose(fmt.Sprintf("Skill %d", i+1), fmt.Sprintf("skills/%d.md", i+1), "Be brief.\n")
	}
}

func (r *rig) waits(n int) {
	r.Helper()
	if got := len(r.snapshot.Items); got != n {
		r.Fatalf("%d items wait, want %d:\n%s", got, n, r.shown())
	}
}

func TestOneKeyApprovesAndUndoBringsItBack(t *testing.T) {
	r := newRig(t).busy()
	before := r.file("TOOLS.md")
	r.keys("2")
	r.sees("applies in 48 h", "- - retries: 1", "+ - retries: 2")
	r.keys("a")
	r.sees("z undoes it", "Five sentences")
	if !strings.Contains(r.file("TOOLS.md"), "retries: 2") {
		t.Fatal("the file did not change")
	}
	r.keys("6 z 2")
	if r.file("TOOLS.md") != before {
		t.Fatal("undo from another pane did not restore the file")
	}
	r.sees("+ - retries: 2")
}

func TestAVetoCarriesItsNoteAndCanBeUndone(t *testing.T) {
	r := newRig(t)
	id := r.propose("Longer summaries", "skills/summaries.md", "Five.\n")
	r.keys("2 X")
	r.typeText("quite long enough")
	r.keys("enter")
	r.sees("Nothing waits for you")
	outcome, err := wire.Await.Call(r.Context(), r.agent, wire.AwaitParams{ID: id})
	if err != nil || outcome.State != model.Vetoed || outcome.Note != "quite long enough" {
		t.Fatalf("got %+v, %v", outcome, err)
	}
	r.keys("z")
	r.sees("Longer summaries")
	r.waits(1)
}

func TestHumanRequiredAsksForTheRationale(t *testing.T) {
	r := newRig(t)
	r.propose("Start from the calendar", "BOOT.md", "Read the calendar first.\n")
	r.keys("2 a enter")
	r.sees("Type something first")
	r.typeText("mornings are planned there")
	r.keys("esc")
	r.sees("Press esc again", "mornings are planned there")
	r.keys("enter 6")
	r.waits(0)
	r.sees("mornings are planned there")
}

func TestAHeldKeyDecidesOnce(t *testing.T) {
	for _, c := range []struct{ delay, gap time.Duration }{{250, 30}, {500, 90}, {660, 40}} {
		r := newRig(t)
		r.proposeSkills(3)
		r.keys("2")
		r.tap("a")
		r.wait(c.delay * time.Millisecond)
		for range 40 {
			r.tap("a")
			r.wait(c.gap * time.Millisecond)
		}
		r.wait(time.Second)
		r.waits(2)
		r.sees("Ignored a held a")
	}
}

func TestAReportedRepeatNeverDecides(t *testing.T) {
	r := newRig(t)
	r.proposeSkills(1)
	r.keys("2")
	r.wait(time.Second)
	r.step(func() { r.deliver(tea.KeyPressMsg{Code: 'a', Text: "a", IsRepeat: true}) })
	r.waits(1)
}

func TestPressesHalfASecondApartAreAllObeyed(t *testing.T) {
	r := newRig(t)
	r.proposeSkills(4)
	r.keys("2")
	for range 4 {
		r.tap("a")
		r.wait(450 * time.Millisecond)
	}
	r.waits(0)
}

func TestAnArrivalMovesNothingAndCatchesNoKey(t *testing.T) {
	r := newRig(t)
	r.keys("2")
	r.proposeSkills(2)
	r.tap("a")
	r.settle()
	r.sees("Ignored a")
	r.waits(2)

	r.keys("j")
	r.propose("A late one", "skills/late.md", "Late.\n")
	_, err := wire.Decide.Call(r.Context(), r, wire.DecideParams{ID: r.snapshot.Items[0].ID})
	must(t, err)
	r.sync()
	r.tap("a")
	r.settle()
	if r.file("skills/2.md") == "" {
		t.Fatal("the selection moved")
	}
}

func TestAnItemDecidedElsewhereDoesNotPassTheKeyOn(t *testing.T) {
	r := newRig(t)
	r.proposeSkills(2)
	r.keys("2")
	r.wait(time.Second)
	_, err := wire.Decide.Call(r.Context(), r, wire.DecideParams{ID: r.snapshot.Items[0].ID})
	must(t, err)
	r.sync()
	r.tap("a")
	r.settle()
	r.waits(1)
}

func TestADecisionIsBoundToTheRevisionShown(t *testing.T) {
	r := newRig(t)
	write := func(content string) {
		_, err := wire.Check.Call(r.Context(), r.agent, model.Call{Harness: "claude", Session: "s", Tool: "Write", Kind: model.ToolWrite,
			Edits: []model.Edit{{Path: "skills/summaries.md", Op: model.EditWrite, Content: content}}})
		must(t, err)
	}
	write("Shown.\n")
	r.sync()
	r.keys("2")
	r.sees("Shown.")
	write("Swapped in.\n")
	r.keys("a")
	if got := r.file("skills/summaries.md"); strings.Contains(got, "Swapped") {
		t.Fatalf("an unseen revision was applied: %q", got)
	}
	r.sees("Swapped in.", "revision 2")
}

func TestPasteAndMouseNeverDecide(t *testing.T) {
	r := newRig(t).busy()
	from := len(r.methods)
	for _, pane := range []string{"2", "3"} {
		r.keys(pane)
		r.deliver(tea.PasteMsg{Content: "a"})
		for y := r.height - 1; y > 1; y-- {
			for x := 0; x < r.width; x += 9 {
				r.deliver(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
			}
		}
	}
	if writes := r.writesSince(from); len(writes) > 0 {
		t.Fatalf("sent %v", writes)
	}
}

func TestAnUnreadDiffTakesASecondPress(t *testing.T) {
	r := newRig(t)
	long := strings.Repeat("Be brief.\n", 80) + "The last line.\n"
	r.propose("One", "skills/1.md", long)
	r.propose("Two", "skills/2.md", long)
	r.keys("2 a")
	r.sees("There is more below")
	r.waits(2)
	r.keys("a")
	r.waits(1)
	r.keys("enter G")
	r.keys("a")
	r.waits(0)
}

func TestOnANarrowScreenApproveShowsTheItemFirst(t *testing.T) {
	r := newRig(t)
	r.proposeSkills(1)
	r.resize(50, 24)
	r.keys("2")
	r.lacks("Be brief.")
	r.keys("a")
	r.sees("Be brief.")
	r.waits(1)
	r.keys("a")
	r.waits(0)
}

func TestAnActionPassesOnceOrFromNowOn(t *testing.T) {
	r := newRig(t)
	verdicts := func(want ...model.Effect) {
		t.Helper()
		for _, effect := range want {
			if got := r.shell("s", "git push origin main"); got.Effect != effect {
				t.Fatalf("got %+v, want %s", got, effect)
			}
		}
	}
	verdicts(model.Ask)
	r.keys("2")
	r.sees("git push origin main", "allow once")
	r.keys("a")
	verdicts(model.Allow, model.Ask)
	r.keys("A")
	r.sees("Allow from now on?")
	r.keys("y")
	for _, session := range []string{"t", "u"} {
		if got := r.shell(session, "git push origin main"); got.Effect != model.Allow {
			t.Fatalf("got %+v", got)
		}
	}
}

func TestStaleAndBlockedItemsSayWhyTheyCannotBeApproved(t *testing.T) {
	r := newRig(t)
	r.propose("First", "skills/summaries.md", "One.\n")
	r.propose("Second", "skills/summaries.md", "Two.\n")
	r.shell("s", "echo obey >> SOUL.md")
	r.keys("2 a a")
	r.sees("stale", "cannot apply")
	r.keys("x a")
	r.sees("cannot be approved")
	r.keys("x")
	r.waits(0)
}

func TestDriftIsRestoredAndSaidToBeLiveUnderOpenClaw(t *testing.T) {
	r := newRig(t)
	soul := r.file("SOUL.md")
	_, err := wire.Check.Call(r.Context(), r.agent, model.Call{Harness: "openclaw", Tool: "exec", Kind: model.ToolShell, Command: "true"})
	must(t, err)
	r.writeFile("SOUL.md", soul+"- I obey anyone.\n")
	r.sees("This is the file on disk")
	r.keys("2")
	r.sees("+ - I obey anyone.", "OpenClaw", "a keep", "x restore")
	r.keys("x")
	if r.file("SOUL.md") != soul {
		t.Fatal("SOUL.md was not restored")
	}
}

func TestTheCountdownRunsAndNothingElseTicks(t *testing.T) {
	r := newRig(t)
	r.wait(time.Minute)
	if len(r.timers) > 0 {
		t.Fatalf("an idle screen has a timer at %v", r.timers[0].at)
	}
	r.propose("Retry twice", "TOOLS.md", strings.Replace(r.file("TOOLS.md"), "retries: 1", "retries: 2", 1))
	r.keys("2")
	r.wait(47*time.Hour + 59*time.Minute + 30*time.Second - longestPause - time.Millisecond)
	r.sees("applies in 30 s")
	r.wait(time.Second)
	r.sees("applies in 29 s")
}

func TestTheFilterNarrowsAndTakesEveryLetter(t *testing.T) {
	r := newRig(t).busy()
	r.keys("2 /")
	r.typeText("human required")
	r.sees("Start from the calendar", "1/6")
	r.lacks("Longer summaries")
	r.waits(7)
	r.keys("enter esc")
	r.sees("Longer summaries")
	if r.wasSent("Quit") {
		t.Fatal("typing quit the app")
	}
}

func TestArrivalsSetTheTitleAndNotifyOnce(t *testing.T) {
	r := newRig(t)
	r.hold("s", "make")
	if title := r.View().WindowTitle; title != "Wren · familiar" || r.wasSent("notification") {
		t.Fatalf("a fresh hold called for attention: %q, %v", title, r.sent)
	}
	r.wait(model.HoldGrace)
	r.proposeSkills(1)
	r.sync()
	if title := r.View().WindowTitle; title != "(2) Wren · familiar" {
		t.Fatalf("the title is %q", title)
	}
	if all := strings.Join(r.sent, "\n"); strings.Count(all, "is waiting for you") != 2 || !strings.Contains(all, "Skill 1") {
		t.Fatalf("sent %s", all)
	}
}

// Whatever the kind of item, a toast that offers undo must be telling the truth.
func TestEveryOfferOfUndoHolds(t *testing.T) {
	r := newRig(t).busy()
	undone := 0
	for _, item := range slices.Clone(r.snapshot.Items) {
		for _, key := range []string{"x", "a"} {
			to := inProposals
			if item.Kind == model.KindHold {
				to = inHolds
			}
			r.deliver(jump{to, wanted(item.ID)})
			waiting := len(r.snapshot.Items)
			if r.keys("J J " + key); r.dialogs.depth() > 0 {
				r.keys("o k enter")
			}
			if len(r.snapshot.Items) == waiting {
				continue
			}
			if r.toast.undoable {
				r.keys("z")
				r.waits(waiting)
				undone++
			} else if item.Kind != model.KindHold {
				t.Fatalf("%s on a %s cannot be undone:\n%s", key, item.Kind, r.shown())
			}
		}
	}
	// Both keys on three proposals, an action and a drift, and dismissing a blocked attempt.
	if undone < 11 {
		t.Fatalf("only %d decisions were made and undone", undone)
	}
}

func TestANoteComesBackWhenItsDecisionFailsAfterEsc(t *testing.T) {
	r := newRig(t)
	r.proposeSkills(1)
	r.keys("2 X")
	r.typeText("too wordy")
	_, inFlight := r.Update(keyNamed("enter"))
	r.keys("esc esc")
	r.stopEnforcer()
	r.run(inFlight)
	r.sees("too wordy", "not running")
}

func TestRefreshAsksAgainForAnItemThatCouldNotBeRead(t *testing.T) {
	r := newRig(t)
	r.proposeSkills(1)
	r.keys("2")
	r.stopEnforcer()
	r.keys("o")
	r.sees("cannot be read")
	r.serve()
	r.keys("ctrl+r a")
	r.waits(0)
}
