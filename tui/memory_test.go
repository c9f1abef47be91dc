package tui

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
)

const machineSection = "\n## Promoted From Short-Term Memory (2026-03-04)\n\n" +
	"<!-- openclaw-memory-promotion:memory:memory/2026-03-03.md:6:6 -->\n" +
	"- Moved to dawn [score=0.812 recalls=0 avg=0.640 source=memory/2026-03-03.md:6-6]\n"

func TestANoteShowsItsSourceAndLeadsToIt(t *testing.T) {
	r := newRig(t)
	r.keys("4 [ p enter ]")
	r.wait(72 * time.Hour)
	r.keys("5 /")
	r.typeText("HERONS")
	r.sees("1 note", "Promoted 3 days ago from the log of 3 Mar")
	r.keys("enter o")
	r.isOn("✓ Counted 14 herons")

	r.keys("5 x 4 p")
	r.sees("Promote to MEMORY.md") // a retired promotion can be made again
}

func TestRewordMoveAndRetire(t *testing.T) {
	r := newRig(t)
	before := r.file(model.MemoryFile)
	r.keys("5 r")
	r.typeText(" Always.")
	r.keys("enter")
	r.remembers("- Mara wants metric units. Always.\n")
	r.keys("m down enter")
	r.remembers("in May.\n- Mara wants metric units. Always.\n")
	r.isOn("metric units")
	r.keys("x")
	r.hasForgotten("metric")
	r.keys("z")
	r.isOn("metric units")
	r.keys("z z")
	if got := r.file(model.MemoryFile); got != before {
		t.Errorf("undo left\n%s", got)
	}
}

func TestRetireIgnoresANoteThatOnlyJustCameUnderTheCursor(t *testing.T) {
	r := newRig(t, lacking(t, model.WardFile))
	r.keys("5")
	r.writeFile(model.MemoryFile, strings.Replace(r.file(model.MemoryFile), "- Mara wants metric units.\n", "", 1))
	r.tap("x")
	r.settle()
	r.remembers("The marsh survey")
}

func TestDuplicatesAndMachinePromotions(t *testing.T) {
	r := newRig(t, having(t, model.MemoryFile,
		"## Одно\n\n- Мара любит утренние поезда\n- Something else\n\n## Другое\n\n- Мара любит утренние поезда!\n"+machineSection))
	r.keys("5 d")
	r.sees("2 notes alike")
	r.keys("j x")
	r.sees("No duplicates")
	r.keys("esc G")
	r.sees("Promoted by OpenClaw")
	r.keys("o")
	r.isOn("Mara decided to move")
	r.keys("5 C")
	r.hasForgotten("openclaw")
	r.remembers("Something else")
}

func TestRetiringASecretOffersToForgetIt(t *testing.T) {
	r := newRig(t, having(t, model.MemoryFile, "- The gauge uses "+plantedKey()+"\n- Other\n"))
	r.keys("5")
	r.sees("It holds a secret")
	r.lacks("a1B2c3")
	r.keys("x")
	r.sees("Erase the secret")
	r.keys("y z")
	r.sees("Nothing to undo")
	r.keys("6 * j")
	r.lacks("a1B2c3")
}

func TestTheBudgetMarksWhatIsNotLoaded(t *testing.T) {
	var notes strings.Builder
	for i := range 10 {
		fmt.Fprintf(&notes, "- Note number %d 🦉.\n", i)
	}
	r := newRig(t, having(t, model.MemoryFile, notes.String()))
	r.keys("5 b")
	r.typeText("many")
	r.keys("enter")
	r.sees("whole number")
	r.keys("ctrl+u")
	r.typeText("100")
	r.keys("enter")
	r.sees("Memory 199%", "199 of 100 units", "are not loaded", "· Note number 0", "✂ Note number 6")
	r.keys("b enter")
	r.lacks("✂")
}

func TestLostMemoryIsCalledOutAndRestoredWithOneKey(t *testing.T) {
	for _, warded := range []bool{true, false} {
		r := newRig(t, func(workspace string) {
			if !warded {
				lacking(t, model.WardFile)(workspace)
			}
		})
		before := r.file(model.MemoryFile)
		r.keys("4 p enter 5")
		promoted := r.file(model.MemoryFile)
		r.writeFile(model.MemoryFile, before)
		r.sees("that you promoted has vanished", "R restore", "Memory !")
		r.tap("R")
		r.settle()
		r.hasForgotten("north")
		r.keys("k R")
		if got := r.file(model.MemoryFile); got != promoted {
			t.Errorf("restoring left\n%s", got)
		}
		r.lacks("vanished")

		must(t, os.Remove(filepath.Join(r.paths.Workspace, model.MemoryFile)))
		r.sync()
		r.sees("shrank")
		r.keys("k R")
		r.remembers("north")
	}
}

func TestAMemoryThatCannotBeReadIsNotTakenForEmpty(t *testing.T) {
	r := newRig(t, lacking(t, model.MemoryFile), having(t, model.MemoryFile+"/inside", ""))
	r.keys("5")
	r.sees("MEMORY.md cannot be read")
	r.keys("4 p")
	r.sees("Cannot read MEMORY.md")
}

// curationTour visits each list and dialog of the two panes.
func (r *rig) curationTour(look func(name string)) {
	for _, stop := range [][2]string{
		{"queue", "4 r s"}, {"promote", "p"}, {"sections", "tab"}, {"suggested", "esc esc i"}, {"search", "/ m a r a"},
		{"whole log", "esc d f"}, {"summary", "esc r X X"}, {"notes", "esc 5 j"}, {"reword", "r"}, {"budget", "esc b"},
		{"duplicates", "esc d"}, {"whole memory", "esc f"},
	} {
		r.keys(stop[1])
		r.wait(time.Minute)
		look(stop[0])
	}
}

func curationRig(t *testing.T) *rig {
	return newRig(t, having(t,
		newestLog, "## Maps\n\n- Remember: north at the top.\n- Tomorrow Mara wants the metric units checked.\n\n## 午後\n\n- 報告書は日本語でも書くことにした。\n",
		model.MemoryFile, "## Preferences\n\n- Mara wants the metric units checked.\n- Mara wants the metric units checked!\n"+machineSection))
}

func TestGoldenCuration(t *testing.T) {
	r := curationRig(t)
	r.resize(80, 24)
	var frames strings.Builder
	r.curationTour(func(name string) { fmt.Fprintf(&frames, "%s\n%s\n\n", name, r.shown()) })
	golden.RequireEqual(t, frames.String())
}

func TestCurationFitsEverySize(t *testing.T) {
	r := curationRig(t)
	random := rand.New(rand.NewPCG(3, 4))
	r.curationTour(func(string) {
		for i := range 24 {
			r.resize(20+random.IntN(1+i*i/3), 5+random.IntN(1+2*i))
			r.fitsExactly()
		}
	})
}

func TestRetiringASectionsLastNoteMovesOnToTheNext(t *testing.T) {
	r := newRig(t, having(t, model.MemoryFile, "## A\n\n- Alpha\n\n## B\n\n- Beta\n- Gamma\n\n## C\n\n- Delta\n"))
	r.keys("5 j j x")
	r.hasForgotten("Gamma")
	r.isOn("Delta")
}
