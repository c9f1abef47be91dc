package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
)

const (
	newestLog = "memory/2026-03-04.md"
	olderLog  = "memory/2026-03-03.md"
)

// having prepares a workspace with these paths and contents.
func having(t testing.TB, files ...string) func(string) {
	return func(workspace string) {
		for i := 0; i < len(files); i += 2 {
			path := filepath.Join(workspace, files[i])
			must(t, os.MkdirAll(filepath.Dir(path), 0o755))
			must(t, os.WriteFile(path, []byte(files[i+1]), 0o644))
		}
	}
}

func lacking(t testing.TB, paths ...string) func(string) {
	return func(workspace string) {
		for _, path := range paths {
			must(t, os.RemoveAll(filepath.Join(workspace, path)))
		}
	}
}

// isOn checks the row that has the cursor.
func (r *rig) isOn(text string) {
	r.Helper()
	for row := range strings.Lines(r.shown()) {
		if _, rest, ok := strings.Cut(row, "│ ▌"); ok {
			if rest, _, _ = strings.Cut(rest, "│"); strings.Contains(rest, text) {
				return
			}
		}
	}
	r.Fatalf("the cursor is not on %q:\n%s", text, r.shown())
}

func TestLogsOpenOnTheNewestDayAndStepThroughDays(t *testing.T) {
	r := newRig(t)
	r.sees("Logs 5 new")
	r.keys("4")
	r.isOn("Remember: Mara prefers")
	r.keys("j [")
	r.sees("Tue 3 Mar 2026")
	r.isOn("Counted 14 herons")
	r.keys("[")
	r.sees("This is the oldest day")
	r.keys("]")
	r.isOn("Three fetches")
}

func TestReviewRunsAcrossDaysToASummary(t *testing.T) {
	r := newRig(t, having(t, olderLog, "## Survey\n- Counted 14 herons.\n- Remember: the north gate sticks.\n"))
	r.keys("4 r")
	r.sees("Asked to be remembered", "0 of 5 reviewed")
	r.keys("s")
	r.isOn("north gate")
	r.keys("p enter")
	r.isOn("Three fetches")
	r.sees("2 of 5 reviewed", "Logs 3 new")
	r.keys("X")
	r.isOn("Counted 14 herons")
	r.keys("s")
	r.sees("All caught up", "1 promoted and 4 skipped")
	r.lacks(" new ")

	r.keys("z")
	r.isOn("Counted 14 herons")
	r.keys("z")
	r.isOn("Three fetches")
	r.sees("3 left")
}

func TestMarksOutliveTheEnforcerAndEditsAbove(t *testing.T) {
	r := newRig(t)
	r.keys("4 S")
	r.isOn("報告書")
	r.sees("Skipped 2 entries", "Logs 3 new")
	r.stopEnforcer()
	r.startEnforcer()
	r.writeFile(newestLog, strings.Replace(r.file(newestLog), "- Remember", "- Written later, above.\n- Remember", 1))
	r.isOn("報告書")
	r.sees("– Three fetches", "• Written later", "Logs 4 new")
	r.keys("k u")
	r.sees("• Three fetches", "Logs 5 new")
}

func TestKeysTypedAheadLandOnSuccessiveEntries(t *testing.T) {
	r := newRig(t)
	r.keys("4")
	inFlight := r.withhold("s")
	r.keys("s z")
	r.step(func() { r.run(inFlight) })
	r.sees("– Remember", "• Three fetches")
}

func TestAppendsAndNewDaysLeaveTheSelectionAlone(t *testing.T) {
	r := newRig(t)
	r.keys("4 j")
	having(t, newestLog, r.file(newestLog)+"- An otter crossed the path.\n", "memory/2026-03-05.md", "- A new day.\n")(r.paths.Workspace)
	r.deliver(filesChanged{paths: []string{newestLog, "memory/2026-03-05.md"}})
	r.sees("An otter crossed", "Logs 7 new")
	r.isOn("Three fetches")
	r.keys("]")
	r.isOn("A new day")

	must(t, os.Remove(filepath.Join(r.paths.Workspace, "memory/2026-03-05.md")))
	r.deliver(filesChanged{paths: []string{"memory/2026-03-05.md"}})
	r.sees("Wed 4 Mar 2026", "Logs 6 new")
}

func TestOnlyTheLastSevenDaysAreNewButOlderOnesAreSuggestedAndFound(t *testing.T) {
	files := []string{"memory/2025-01-01.md", "- We decided to ring every ЖУРАВЛЬ from now on.\n"}
	for i := range 8 {
		files = append(files, fmt.Sprintf("memory/2026-02-%d.md", 10+i), fmt.Sprintf("- Tide at %d cm.\n", i))
	}
	r := newRig(t, having(t, files...))
	r.sees("Logs 10 new")
	r.keys("4 i")
	r.sees("We decided to ring", "records a decision")
	r.keys("/")
	r.typeText("журавль")
	r.sees("1 found")
	if !strings.Contains(r.frame(), r.match.on("ЖУРАВЛЬ")) {
		t.Errorf("the match is not marked:\n%q", r.frame())
	}
	r.keys("enter p enter")
	if !strings.Contains(r.file(model.MemoryFile), "ring every ЖУРАВЛЬ") {
		t.Errorf("memory is\n%s", r.file(model.MemoryFile))
	}
	r.sees("2 found")
	r.keys("g enter")
	r.sees("▸5 Memory")
	r.isOn("We decided to ring")
}

func TestLeavingASearchReturnsToThePlace(t *testing.T) {
	r := newRig(t)
	r.keys("4 j /")
	r.typeText("q1 nothing")
	r.sees("Nothing found")
	r.keys("esc")
	r.isOn("Three fetches")
	r.keys("/")
	r.typeText("herons")
	r.keys("enter d")
	r.sees("Tue 3 Mar 2026")
	r.isOn("Counted 14 herons")
}

func TestMachineBlocksAndConversationsAreFoldedButReadable(t *testing.T) {
	r := newRig(t, having(t,
		newestLog, "- Felt ordered.\n\n## Light Sleep\n<!-- openclaw:dreaming:light:start -->\n- Candidate: zebra\n<!-- openclaw:dreaming:light:end -->\n",
		"memory/2026-03-04-0915.md", "# Session: 2026-03-04 09:15:02 UTC\n\n## Conversation Summary\n\nuser: weights in grams please\nassistant: Will do.\n"))
	r.keys("4 j")
	r.isOn("▸ Light Sleep")
	r.sees("Candidate: zebra")
	r.keys("j")
	r.isOn("▸ Conversation 0915")
	r.lacks("you weights")
	r.keys("o j")
	r.isOn("you weights in grams")
	r.keys("k o s")
	r.sees("Skipped 2 entries")
	r.keys("/")
	r.typeText("zebra")
	r.sees("Nothing found")
}

func TestALogThatCannotBeReadHidesNoOther(t *testing.T) {
	r := newRig(t, having(t, "memory/2026-03-04-huge.md", ""), func(workspace string) {
		must(t, os.Truncate(filepath.Join(workspace, "memory/2026-03-04-huge.md"), model.MaxDocumentBytes+1))
	})
	r.keys("4")
	r.sees("Logs 5 new", "needs a look")
	r.isOn("Remember")
	r.keys("g")
	r.sees("32 MiB")
}

func TestALargeLogIsReadToItsEnd(t *testing.T) {
	r := newRig(t, having(t, newestLog, generatedLog(0, 200<<10)+"- "+strings.Repeat("long ", 10_000)+"finis\n"))
	r.keys("4 G enter G")
	r.sees("finis")
	r.keys("esc p")
	r.sees("Too long to reword here")
	r.fitsExactly()
}

func TestLogsAndMemoryCanBeReadWithoutTheEnforcer(t *testing.T) {
	r := newOfflineRig(t)
	r.keys("4 /")
	r.typeText("herons")
	r.sees("Counted 14 herons")
	r.keys("enter p")
	r.sees("not connected")
	r.keys("5")
	r.sees("Mara wants metric units")
}

func TestAnEmptyWorkspaceSaysWhatToDo(t *testing.T) {
	r := newRig(t, lacking(t, model.LogsDir, model.MemoryFile, model.WardFile))
	r.keys("4 p s [ w space f i r d")
	r.sees("No logs yet")
	r.keys("5 x r d f")
	r.sees("Nothing remembered yet")
	having(t, newestLog, "- The first thing.\n")(r.paths.Workspace)
	r.sync()
	r.keys("4 p enter")
	if !strings.Contains(r.file(model.MemoryFile), "- The first thing.") {
		t.Errorf("memory is %q", r.file(model.MemoryFile))
	}
}

func TestClicksChooseADayOrAList(t *testing.T) {
	r := newRig(t)
	r.keys("4")
	row := strings.Split(r.shown(), "\n")[r.height-2]
	r.deliver(tea.MouseClickMsg{X: strings.Index(row, " 03") + 1, Y: r.height - 2, Button: tea.MouseLeft})
	r.sees("Tue 3 Mar 2026")
	r.deliver(tea.MouseClickMsg{X: 12, Y: 2, Button: tea.MouseLeft})
	r.sees("5 left")
}

func TestAHeldKeySkipsOneDayOrSection(t *testing.T) {
	for key, left := range map[string]string{"X": "Logs 2 new", "S": "Logs 3 new"} {
		r := newRig(t)
		r.keys("4 r " + key)
		r.wait(repeatGap)
		for range 5 {
			r.wait(repeatGap / 4)
			r.tap(key)
		}
		r.settle()
		r.sees(left)
	}
}
