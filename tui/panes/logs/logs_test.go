package logs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/keyboard"
	"familiar/tui/tuitest"
)

func TestLogsOpenOnTheNewestDayAndStepThroughDays(t *testing.T) {
	r := tuitest.New(t)
	r.LeftToReview(5)
	r.Press("4")
	r.IsOn("Remember: Mara prefers")
	r.Press("j [")
	r.Sees("Tue 3 Mar 2026")
	r.IsOn("Counted 14 herons")
	r.Press("[")
	r.Sees("This is the oldest day")
	r.Press("]")
	r.IsOn("Three fetches")
}

func TestReviewRunsAcrossDaysToASummary(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, tuitest.OlderLog,
		"## Survey\n- Counted 14 herons.\n- Remember: the north gate sticks.\n"))
	r.Press("4 r")
	r.Sees("Asked to be remembered", "0 of 5 reviewed")
	r.Press("s")
	r.IsOn("north gate")
	r.Press("p enter")
	r.IsOn("Three fetches")
	r.Sees("2 of 5 reviewed")
	r.LeftToReview(3)
	r.Press("X")
	r.IsOn("Counted 14 herons")
	r.Press("s")
	r.Sees("All caught up", "1 promoted and 4 skipped")
	r.Lacks(" new ")

	r.Press("z")
	r.IsOn("Counted 14 herons")
	r.Press("z")
	r.IsOn("Three fetches")
	r.Sees("3 left")
}

func TestMarksOutliveTheEnforcerAndEditsAbove(t *testing.T) {
	r := tuitest.New(t)
	r.Press("4 S")
	r.IsOn("報告書")
	r.Sees("Skipped 2 entries")
	r.LeftToReview(3)
	r.StopEnforcer()
	r.StartEnforcer()
	r.WriteFile(tuitest.NewestLog,
		strings.Replace(r.File(tuitest.NewestLog), "- Remember", "- Written later, above.\n- Remember", 1))
	r.IsOn("報告書")
	r.Sees("– Three fetches", "• Written later")
	r.LeftToReview(4)
	r.Press("k u")
	r.Sees("• Three fetches")
	r.LeftToReview(5)
}

func TestKeysTypedAheadLandOnSuccessiveEntries(t *testing.T) {
	r := tuitest.New(t)
	r.Press("4")
	inFlight := r.Withhold("s")
	r.Press("s z")
	r.Step(func() { r.Run(inFlight) })
	r.Sees("– Remember", "• Three fetches")
}

func TestAppendsAndNewDaysLeaveTheSelectionAlone(t *testing.T) {
	r := tuitest.New(t)
	r.Press("4 j")
	tuitest.Having(t, tuitest.NewestLog, r.File(tuitest.NewestLog)+"- An otter crossed the path.\n",
		"memory/2026-03-05.md", "- A new day.\n")(r.Paths.Workspace)
	r.Deliver(core.FilesChanged{Paths: []string{tuitest.NewestLog, "memory/2026-03-05.md"}})
	r.Sees("An otter crossed")
	r.LeftToReview(7)
	r.IsOn("Three fetches")
	r.Press("]")
	r.IsOn("A new day")

	tuitest.Must(t, os.Remove(filepath.Join(r.Paths.Workspace, "memory/2026-03-05.md")))
	r.Deliver(core.FilesChanged{Paths: []string{"memory/2026-03-05.md"}})
	r.Sees("Wed 4 Mar 2026")
	r.LeftToReview(6)
}

func TestOnlyTheLastSevenDaysAreNewButOlderOnesAreSuggestedAndFound(t *testing.T) {
	files := []string{"memory/2025-01-01.md", "- We decided to ring every ЖУРАВЛЬ from now on.\n"}
	for i := range 8 {
		files = append(files, fmt.Sprintf("memory/2026-02-%d.md", 10+i), fmt.Sprintf("- Tide at %d cm.\n", i))
	}
	r := tuitest.New(t, tuitest.Having(t, files...))
	r.LeftToReview(10)
	r.Press("4 i")
	r.Sees("We decided to ring", "records a decision")
	r.Press("/")
	r.TypeText("журавль")
	r.Sees("1 found")
	if !strings.Contains(r.Frame(), r.Match.Render("ЖУРАВЛЬ")) {
		t.Errorf("the match is not marked:\n%q", r.Frame())
	}
	r.Press("enter p enter")
	if !strings.Contains(r.File(model.MemoryFile), "ring every ЖУРАВЛЬ") {
		t.Errorf("memory is\n%s", r.File(model.MemoryFile))
	}
}

func TestMachineBlocksAndConversationsAreFoldedButReadable(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t,
		tuitest.NewestLog, "- Felt ordered.\n\n## Light Sleep\n<!-- openclaw:dreaming:light:start -->\n- "+
			"Candidate: zebra\n<!-- openclaw:dreaming:light:end -->\n",
		"memory/2026-03-04-0915.md", "# Session: 2026-03-04 09:15:02 UTC\n\n## Conversation Summary\n\nuser: "+
			"weights in grams please\nassistant: Will do.\n"))
	r.Press("4 j")
	r.IsOn("▸ Light Sleep")
	r.Sees("Candidate: zebra")
	r.Press("j")
	r.IsOn("▸ Conversation 0915")
	r.Lacks("you weights")
	r.Press("o j")
	r.IsOn("you weights in grams")
	r.Press("k o s")
	r.Sees("Skipped 2 entries")
	r.Press("/")
	r.TypeText("zebra")
	r.Sees("Nothing found")
}

func TestALogThatCannotBeReadHidesNoOther(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, "memory/2026-03-04-huge.md", ""), func(workspace string) {
		tuitest.Must(t, os.Truncate(filepath.Join(workspace, "memory/2026-03-04-huge.md"), model.MaxDocumentBytes+1))
	})
	r.Press("4")
	r.Sees("needs a look")
	r.LeftToReview(5)
	r.IsOn("Remember")
	r.Press("g")
	r.Sees("32 MiB")
}

func TestALargeLogIsReadToItsEnd(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, tuitest.NewestLog,
		tuitest.GeneratedLog(0, 200<<10)+"- "+strings.Repeat("long ", 10_000)+"finis\n"))
	r.Press("4 G enter G")
	r.Sees("finis")
	r.Press("esc p")
	r.Sees("Too long to reword here")
	r.FitsExactly()
}

func TestLogsAndMemoryCanBeReadWithoutTheEnforcer(t *testing.T) {
	r := tuitest.NewOffline(t)
	r.Press("4 /")
	r.TypeText("herons")
	r.Sees("Counted 14 herons")
	r.Press("enter p")
	r.Sees("not connected")
	r.Press("5")
	r.Sees("Mara wants metric units")
}

func TestAnEmptyWorkspaceSaysWhatToDo(t *testing.T) {
	r := tuitest.New(t, tuitest.Lacking(t, model.LogsDir, model.MemoryFile, model.WardFile))
	r.Press("4 p s [ w space f i r d")
	r.Sees("No logs yet")
	r.Press("5 x r d f")
	r.Sees("Nothing remembered yet")
	tuitest.Having(t, tuitest.NewestLog, "- The first thing.\n")(r.Paths.Workspace)
	r.Sync()
	r.Press("4 p enter")
	if !strings.Contains(r.File(model.MemoryFile), "- The first thing.") {
		t.Errorf("memory is %q", r.File(model.MemoryFile))
	}
}

func TestClicksChooseADayOrAList(t *testing.T) {
	r := tuitest.New(t)
	r.Press("4")
	row := strings.Split(r.Shown(), "\n")[r.Height-2]
	r.Deliver(tea.MouseClickMsg{X: strings.Index(row, " 03") + 1, Y: r.Height - 2, Button: tea.MouseLeft})
	r.Sees("Tue 3 Mar 2026")
	r.Deliver(tea.MouseClickMsg{X: 12, Y: 2, Button: tea.MouseLeft})
	r.Sees("5 left")
}

func TestAHeldKeySkipsOneDayOrSection(t *testing.T) {
	for key, left := range map[string]int{"X": 2, "S": 3} {
		r := tuitest.New(t)
		r.Press("4 r " + key)
		r.Wait(keyboard.RepeatGap)
		for range 5 {
			r.Wait(keyboard.RepeatGap / 4)
			r.Tap(key)
		}
		r.Settle()
		r.LeftToReview(left)
	}
}

func TestSkippingAGroupStopsAtTheNextHeadingOnScreen(t *testing.T) {
	for _, list := range []string{"4", "4 r"} {
		r := tuitest.New(t, tuitest.Having(t,
			tuitest.NewestLog, "## Garden\n**Done:**\n- task one\n- task two\n\n**Problems:**\n- Drain the hose.\n",
			"memory/2026-03-04-shed.md", "- Felt ordered.\n"))
		r.Press(list + " S")
		r.Sees("Skipped 2 entries")
		r.IsOn("Drain the hose")
		r.Press("S")
		r.Sees("Skipped “Drain the hose.”")
		r.IsOn("Felt ordered")
	}
}
