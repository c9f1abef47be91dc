package memory_test

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/tuitest"
)

const peopleFile = "memory/people.md"

func withTopics(t *testing.T) func(string) {
	return tuitest.Having(t, "memory/boat.md", "- The oars are in the shed.\n",
		peopleFile, "## Friends\n\n- Odile keeps bees.\n- Tomas is allergic to walnuts.\n")
}

func has(r *tuitest.Rig, file, text string, want bool) {
	r.Helper()
	if got := r.File(file); strings.Contains(got, text) != want {
		r.Fatalf("%s having %q should be %v:\n%s", file, text, want, got)
	}
}

// without is a folder that has none of a familiar's own files.
func without(t *testing.T) func(string) {
	return tuitest.Lacking(t, ".agent", "skills", model.LogsDir, model.WardFile, model.SoulFile, model.IdentityFile,
		model.UserFile, model.MemoryFile, "TOOLS.md", "BOOT.md")
}

func TestATopicFileIsFilteredPrunedAndEdited(t *testing.T) {
	r := tuitest.New(t, withTopics(t))
	r.Press("5 j ]")
	r.Sees("2 of 3", "Topic file")
	r.IsOn("The oars")
	r.Press("t p e o enter /")
	r.TypeText("walnut")
	r.Press("enter x")
	has(r, peopleFile, "walnuts", false)
	r.Press("esc esc")
	r.IsOn("The marsh survey")
	r.Press("z")
	r.IsOn("Tomas is allergic")
	r.UseEditor(`echo "- Ana rows." >> "$(eval echo \${$#})"`)
	r.Press("e")
	r.Sees("Ana rows")
	has(r, peopleFile, "Ana rows", true)
}

func TestANoteIsMovedOrPromotedToAnotherFile(t *testing.T) {
	r := tuitest.New(t, withTopics(t))
	r.Press("5 m a n o t h e r enter b o a t enter")
	r.HasForgotten("metric")
	has(r, "memory/boat.md", "metric units", true)

	r.Press("4 [ p ctrl+f")
	r.TypeText("../birds")
	r.Press("enter")
	r.Sees("New topic file")
	r.Press("ctrl+u")
	r.TypeText("birds")
	r.Press("enter")
	r.Sees("memory/birds.md (new)")
	r.Press("enter")
	has(r, "memory/birds.md", "Counted 14 herons", true)
	r.HasForgotten("herons")
	r.Press("5 t b i r enter")
	r.Sees("Promoted just now")
}

func TestHundredsOfFilesAreSteppedThroughAndClicked(t *testing.T) {
	var files []string
	for i := range 300 {
		files = append(files, fmt.Sprintf("memory/topic-%03d.md", i), fmt.Sprintf("- Note %d.\n", i))
	}
	r := tuitest.New(t, tuitest.Having(t, files...))
	r.Press("5 [")
	r.Sees("301 of 301")
	r.IsOn("Note 299")
	r.Deliver(tea.MouseClickMsg{X: 5, Y: r.Height - 4, Button: tea.MouseLeft})
	r.IsOn("Note 298")
	for height := 5; height < 30; height++ {
		r.Resize(20+4*height, height)
		r.FitsExactly()
	}
}

func TestClaudeCodesIndexIsCountedInLinesAndLeadsToItsFiles(t *testing.T) {
	r := tuitest.New(t, without(t), tuitest.Having(t,
		model.MemoryFile, "- [Boat](boat.md) — where things are\n"+strings.Repeat("- More\n", 99),
		"boat.md", "---\nname: Boat\ndescription: where things are\ntype: project\n---\n\nThe oars are in the shed.\n"))
	r.Press("5")
	r.Sees("100 of 200 lines")
	r.Press("o")
	r.Sees("The oars are in the shed", "2 of 2")
}

func TestEachOfHermessFilesHasItsOwnLimit(t *testing.T) {
	r := tuitest.New(t, without(t), tuitest.Having(t,
		model.HermesMemoryFile, "The gate sticks.\n§\nThe oars are in the shed.", model.HermesUserFile, "Mara rows."))
	r.Press("5")
	r.Sees("of 2,200 characters", "2 notes")
	r.Press("]")
	r.Sees("10 of 1,375 characters")
}

func TestCodexsMemoryIsOnlyRead(t *testing.T) {
	r := tuitest.New(t, without(t), tuitest.Having(t,
		model.MemoryFile, "# Task Group: boats\n\n- The oars are in the shed.\n", model.CodexSummaryFile, "v1\n\n- Rows.\n"))
	r.Press("5 x")
	r.Sees("read-only", "Codex")
	r.Remembers("The oars")
	r.Press("]")
	r.Sees("of 10,000 bytes")
}
