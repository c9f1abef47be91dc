package upkeep_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"familiar/memory"
	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/memory/memtest"
	"familiar/memory/notes"
	"familiar/memory/upkeep"
	"familiar/model"
)

func logged(day, text string) []memory.Entry {
	return logs.Parse("memory/"+day+".md", []byte(text)).Entries
}

func TestALaterLineFlagsTheNoteThatItChanges(t *testing.T) {
	for _, c := range []struct {
		note, line string
		isFlagged  bool
	}{
		{"- Default model: alpha-1", "Default model changed to beta-2.", true},
		{"- Mon and Fri 07:00: fern watering reminder", "Deleted all fern watering reminders at Mira's request.", true},
		{"- Tools: Quill v1.2.3, Slate 4.0", "Quill 1.2.3 → 1.3.0", true},
		{"- Boat engine repair is pending", "Boat engine repair completed", true},
		{"| Job | Hour |\n|---|---|\n| fern watering | 7 |\n| post | 9 |", "Removed the fern watering job", true},
		{"- 每天早上提醒浇水蕨类植物", "已删除提醒浇水蕨类植物的任务", true},
		{"- Default model: beta-2", "Default model changed to beta-2.", false},
		{"- Tools: Quill 1.3.0", "Quill 1.2.3 → 1.3.0", false},
		{"- Fern watering reminder (2026-03-09)", "Deleted the fern watering reminder on 2026-03-04", false},
		{"- Mira takes the early train", "Mira took the early train and read a book", false},
	} {
		entries := append(logged("2026-03-04", "- "+c.line), logged("2026-03-10", "- Swept the yard")...)
		found := upkeep.Memory{Doc: notes.Parse([]byte(c.note))}.Stale(entries)
		if len(found) > 0 != c.isFlagged {
			t.Errorf("%q after %q: %+v", c.line, c.note, found)
		}
	}
}

func TestAConfirmedNoteIsFlaggedOnlyByNewLines(t *testing.T) {
	m := upkeep.Memory{Doc: notes.Parse([]byte("- Default model: alpha-1\n")), Marks: map[string]model.Mark{}}
	entries := logged("2026-03-04", "- Default model changed to beta-2.")
	for _, id := range m.Stale(entries)[0].Confirmation(time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)) {
		m.Marks[id] = model.MarkSkipped
	}
	if found := m.Stale(entries); len(found) > 0 {
		t.Errorf("still flagged: %+v", found)
	}
	found := m.Stale(append(entries, logged("2026-03-04", "- Default model switched to gamma-3.")...))
	if len(found) != 1 || len(found[0].Sources) != 1 || !found[0].Confident {
		t.Errorf("the new line gives %+v", found)
	}
}

func TestDuplicatesNeedASubject(t *testing.T) {
	groups := upkeep.Duplicates(notes.Parse([]byte(`## Boat
- Created: 2026-06-08
- Always check the bilge pump battery before leaving the harbour
## Garden
- Created: 2026-06-08
- Before leaving harbour, the battery of the bilge pump needs a check
`)))
	if len(groups) != 1 || groups[0][0].Line != 3 || groups[0][1].Line != 6 {
		t.Errorf("got %+v", groups)
	}
}

func TestAPlanFitsAndLosesNothingInEachLayout(t *testing.T) {
	var sections, entries []string
	for s := range 12 {
		section := fmt.Sprintf("## Trip %c\n- Status: open\n", 'A'+s)
		for n := range 8 {
			section += fmt.Sprintf("- Stop %d of trip %d had a quay and a bakery\n", n, s)
			entries = append(entries, fmt.Sprintf("Stop %d of trip %d had a quay and a bakery", n, s))
		}
		sections = append(sections, section)
	}
	const rule = "Never book a night ferry"
	markdown := "# Memory\n\n## Rules\n- " + rule + "\n\n" + strings.Join(sections, "\n") +
		"\n## Promoted From Short-Term Memory (2026-03-09)\n\n<!-- openclaw-memory-promotion:k -->\n- Felt ordered\n"
	for _, c := range []struct {
		layout    notes.Layout
		doc       string
		allowance model.Allowance
	}{
		{notes.Layout{Main: "MEMORY.md"}, markdown, model.Allowance{Limit: 3000}},
		{notes.Layout{Main: "MEMORY.md", Runtime: model.ClaudeCode}, markdown, model.Allowance{Limit: 25000, Lines: 90}},
		{notes.Layout{Main: "memories/MEMORY.md", Runtime: model.Hermes}, strings.Join(append(entries, rule), "\n§\n"),
			model.Allowance{Limit: 2200, Unit: model.Characters, Whole: true}},
	} {
		c.layout.Workspace = t.TempDir()
		memtest.Write(t, c.layout.Workspace, c.layout.Main, c.doc)
		plan, err := upkeep.Fit(c.layout, []byte(c.doc), c.allowance, nil)
		if err != nil || plan.Before.Percent() < 140 || plan.After.Percent() > 100 {
			t.Fatalf("%v: %+v, %v", c.layout.Runtime, plan, err)
		}
		step := curate.NewStep(c.layout, nil)
		for _, move := range plan.Moves {
			memtest.Must(step.Apply(curate.Change{Op: curate.OpArchive, Notes: move.Notes, File: move.File}))
		}
		var all string
		for _, change := range step.Changes() {
			all += string(change.After)
		}
		for _, entry := range entries {
			if !strings.Contains(all, entry) {
				t.Errorf("%v lost %q", c.layout.Runtime, entry)
			}
		}
		after := memtest.Must(step.Content(c.layout.Main))
		if notes.BudgetOf(after, c.allowance) != plan.After || !strings.Contains(string(after), rule) {
			t.Errorf("%v is left with:\n%s", c.layout.Runtime, after)
		}
	}
}
