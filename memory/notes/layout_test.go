package notes_test

import (
	"slices"
	"strings"
	"testing"

	"familiar/memory"
	"familiar/memory/memtest"
	"familiar/memory/notes"
	"familiar/model"
)

func TestClaudeCodeLoadsTwoHundredLinesOrTwentyFiveThousandUnits(t *testing.T) {
	allowance := notes.Layout{Runtime: model.ClaudeCode, Main: model.MemoryFile}.Allowance(model.MemoryFile)
	long := "- " + strings.Repeat("中", 997) + "\n"
	for doc, want := range map[string]notes.Budget{
		strings.Repeat("- a\n", 200):   {Used: 200, Limit: 200, Unit: model.Lines},
		strings.Repeat("- a\r\n", 230): {Used: 230, Limit: 200, Unit: model.Lines, FirstLost: 201, LastLost: 230},
		"---\na: b\n---\n<!-- c -->\n" + strings.Repeat("- a\n", 201): {
			Used: 201, Limit: 200, Unit: model.Lines, FirstLost: 205, LastLost: 205,
		},
		strings.Repeat(long, 27): {Used: 26_999, Limit: 25_000, Unit: model.CodeUnits, FirstLost: 26, LastLost: 27},
	} {
		if got := notes.BudgetOf([]byte(doc), allowance); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestHermesEntriesKeepTheirFileAsItIs(t *testing.T) {
	file := notes.Layout{Runtime: model.Hermes, Main: model.HermesMemoryFile}.File(model.HermesMemoryFile)
	for _, doc := range []string{"", "one", "\ufeffone\r\n§\r\n# two\r\n\r\n- more\r\n", "one\n§\ntwo"} {
		added := memtest.Must(file.Add([]byte(doc), "Ignored", "new\n§\nand the same entry"))
		if got, had := file.Parse(added.Content).Notes, file.Parse([]byte(doc)).Notes; len(got) != len(had)+1 {
			t.Errorf("%q became %q", doc, added.Content)
		}
		if back := memtest.Must(file.Retire(added.Content, []string{added.ID})); string(back.Content) != doc {
			t.Errorf("%q came back as %q", doc, back.Content)
		}
	}
}

func TestAllThatATopicFileSaysIsAnEntry(t *testing.T) {
	const doc = "---\ndescription: Boat: its upkeep\n---\n# Boat\n\n- It is blue\n\n## The mooring moved to pier nine\n\n## Costs\n"
	parsed := notes.Layout{Main: model.MemoryFile}.Parse("memory/boat.md", []byte(doc))
	var got []string
	for _, entry := range parsed.Entries {
		got = append(got, entry.Text)
	}
	want := []string{"Boat: its upkeep", "It is blue", "The mooring moved to pier nine"}
	if !slices.Equal(got, want) || parsed.From != memory.FromTopic {
		t.Errorf("got %q from %s", got, parsed.From)
	}
}
