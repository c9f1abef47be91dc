package memory_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/exp/golden"

	"familiar/model"
	"familiar/tui/tuitest"
)

const machineSection = "\n## Promoted From Short-Term Memory (2026-03-04)\n\n" +
	"<!-- openclaw-memory-promotion:memory:memory/2026-03-03.md:6:6 -->\n" +
	"- Moved to dawn [score=0.812 recalls=0 avg=0.640 source=memory/2026-03-03.md:6-6]\n"

func TestANoteShowsItsSourceAndLeadsToIt(t *testing.T) {
	r := tuitest.New(t)
	r.Press("4 [ p enter ]")
	r.Wait(72 * time.Hour)
	r.Press("5 /")
	r.TypeText("HERONS")
	r.Sees("1 note", "Promoted 3 days ago from the log of 3 Mar")
	r.Press("enter o")
	r.IsOn("✓ Counted 14 herons")

	r.Press("5 x 4 p")
	r.Sees("Promote to MEMORY.md") // a retired promotion can be made again
}

func TestRewordMoveAndRetire(t *testing.T) {
	r := tuitest.New(t)
	before := r.File(model.MemoryFile)
	r.Press("5 r")
	r.TypeText(" Always.")
	r.Press("enter")
	r.Remembers("- Mara wants metric units. Always.\n")
	r.Press("m down enter")
	r.Remembers("in May.\n- Mara wants metric units. Always.\n")
	r.IsOn("metric units")
	r.Press("x")
	r.HasForgotten("metric")
	r.Press("z")
	r.IsOn("metric units")
	r.Press("z z")
	if got := r.File(model.MemoryFile); got != before {
		t.Errorf("undo left\n%s", got)
	}
}

func TestRetireIgnoresANoteThatOnlyJustCameUnderTheCursor(t *testing.T) {
	r := tuitest.New(t, tuitest.Lacking(t, model.WardFile))
	r.Press("5")
	r.WriteFile(model.MemoryFile, strings.Replace(r.File(model.MemoryFile), "- Mara wants metric units.\n", "", 1))
	r.Tap("x")
	r.Settle()
	r.Remembers("The marsh survey")
}

func TestDuplicatesAndMachinePromotions(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, model.MemoryFile,
		"## Одно\n\n- Мара любит утренние поезда\n- Something else\n\n## Другое\n\n- Мара любит "+
			"утренние поезда!\n"+machineSection))
	r.Press("5 d")
	r.Sees("2 notes alike")
	r.Press("j x")
	r.Sees("No duplicates")
	r.Press("esc G")
	r.Sees("Promoted by OpenClaw")
	r.Press("o")
	r.IsOn("Mara decided to move")
	r.Press("5 C")
	r.HasForgotten("openclaw")
	r.Remembers("Something else")
}

func TestRetiringASecretOffersToForgetIt(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, model.MemoryFile, "- The gauge uses "+tuitest.PlantedKey()+"\n- Other\n"))
	r.Press("5")
	r.Sees("It holds a secret")
	r.Lacks("a1B2c3")
	r.Press("x")
	r.Sees("Erase the secret")
	r.Press("y z")
	r.Sees("Nothing to undo")
	r.Press("6 * j")
	r.Lacks("a1B2c3")
}

func TestTheBudgetMarksWhatIsNotLoaded(t *testing.T) {
	var notes strings.Builder
	for i := range 10 {
		fmt.Fprintf(&notes, "- Note number %d 🦉.\n", i)
	}
	r := tuitest.New(t, tuitest.Having(t, model.MemoryFile, notes.String()))
	r.Press("5 b")
	r.TypeText("many")
	r.Press("enter")
	r.Sees("whole number")
	r.Press("ctrl+u")
	r.TypeText("100")
	r.Press("enter")
	r.Sees("Memory 199%", "199 of 100 units", "are not loaded", "· Note number 0", "✂ Note number 6")
	r.Press("b enter")
	r.Lacks("✂")
}

func TestLostMemoryIsCalledOutAndRestoredWithOneKey(t *testing.T) {
	for _, warded := range []bool{true, false} {
		r := tuitest.New(t, func(workspace string) {
			if !warded {
				tuitest.Lacking(t, model.WardFile)(workspace)
			}
		})
		before := r.File(model.MemoryFile)
		r.Press("4 p enter 5")
		promoted := r.File(model.MemoryFile)
		r.WriteFile(model.MemoryFile, before)
		r.Sees("that you promoted has vanished", "R restore", "Memory !")
		r.Tap("R")
		r.Settle()
		r.HasForgotten("north")
		r.Press("k R")
		if got := r.File(model.MemoryFile); got != promoted {
			t.Errorf("restoring left\n%s", got)
		}
		r.Lacks("vanished")

		tuitest.Must(t, os.Remove(filepath.Join(r.Paths.Workspace, model.MemoryFile)))
		r.Sync()
		r.Sees("shrank")
		r.Press("k R")
		r.Remembers("north")
	}
}

func TestAMemoryThatCannotBeReadIsNotTakenForEmpty(t *testing.T) {
	r := tuitest.New(t, tuitest.Lacking(t, model.MemoryFile), tuitest.Having(t, model.MemoryFile+"/inside", ""))
	r.Press("5")
	r.Sees("MEMORY.md cannot be read")
	r.Press("4 p")
	r.Sees("Cannot read MEMORY.md")
}

// curationTour visits each list and dialog of the two panes.
func curationTour(r *tuitest.Rig, look func(name string)) {
	for _, stop := range [][2]string{
		{"queue", "4 r s"}, {"promote", "p"}, {"sections", "tab"}, {"suggested", "esc esc i"},
		{"search", "/ ctrl+x m a r a"}, {"whole log", "esc d f"}, {"summary", "esc r X X"}, {"notes", "esc 5 j"}, {"reword", "r"}, {"budget", "esc b"},
		{"duplicates", "esc d"}, {"whole memory", "esc f"},
	} {
		r.Press(stop[1])
		r.Wait(time.Minute)
		look(stop[0])
	}
}

func curationRig(t *testing.T) *tuitest.Rig {
	return tuitest.New(t, tuitest.Having(t,
		tuitest.NewestLog, "## Maps\n\n- Remember: "+
			"north at the top.\n- Tomorrow Mara wants the metric units checked.\n\n## 午後\n\n- 報告書は日本語でも書くことにした。\n",
		model.MemoryFile, "## Preferences\n\n- Mara wants the metric units checked.\n- Mara wants the metric "+
			"units checked!\n"+machineSection))
}

func TestGoldenCuration(t *testing.T) {
	r := curationRig(t)
	r.Resize(80, 24)
	var frames strings.Builder
	curationTour(r, func(name string) { fmt.Fprintf(&frames, "%s\n%s\n\n", name, r.Shown()) })
	golden.RequireEqual(t, frames.String())
}

func TestCurationFitsEverySize(t *testing.T) {
	r := curationRig(t)
	random := rand.New(rand.NewPCG(3, 4))
	curationTour(r, func(string) {
		for i := range 24 {
			r.Resize(20+random.IntN(1+i*i/3), 5+random.IntN(1+2*i))
			r.FitsExactly()
		}
	})
}

func TestRetiringASectionsLastNoteMovesOnToTheNext(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, model.MemoryFile,
		"## A\n\n- Alpha\n\n## B\n\n- Beta\n- Gamma\n\n## C\n\n- Delta\n"))
	r.Press("5 j j x")
	r.HasForgotten("Gamma")
	r.IsOn("Delta")
}
