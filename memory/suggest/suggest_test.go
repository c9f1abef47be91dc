package suggest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"familiar/memory"
	"familiar/memory/logs"
	"familiar/memory/memtest"
	"familiar/memory/notes"
	"familiar/memory/recall"
	"familiar/memory/suggest"
	"familiar/model"
	"familiar/model/mdscan"
)

func TestSuggestionsSayWhy(t *testing.T) {
	workspace := t.TempDir()
	memtest.Write(t, workspace, "MEMORY.md", "- Ana prefers window seats on trains\n")
	memtest.Write(t, workspace, "memory/2026-03-03.md", "- The cellar door sticks in wet weather\n- Inbox checked, nothing new\n- Ana decided to sell the van\n")
	memtest.Write(t, workspace, memtest.SomeLog, "- Inbox checked, nothing new\n- The cellar door sticks in wet weather again\n"+
		"- Ana prefers window seats on trains\n- Аня предпочитает чай без сахара\n- Remember: the gate code changes monthly\n")
	index := memtest.Load(t, workspace)
	review := model.Review{Since: "2026-03-04", Marks: map[string]model.Mark{}}
	show := func(s suggest.Suggestion) string {
		return memtest.Place(&s.Entry) + " " + strings.Join(s.Reasons, "; ")
	}
	ranked := func() []string { return memtest.Each(suggest.Rank(suggest.Unreviewed(index, review, nil), 0), show) }
	all := ranked()
	memtest.Expect(t, all[:1], "2026-03-04.md:5 asks to be remembered")
	memtest.Expect(t, slices.Sorted(slices.Values(all[1:])),
		"2026-03-03.md:1 comes up on 2 days", "2026-03-03.md:3 records a decision", "2026-03-04.md:4 states a preference")
	review.Marks[memtest.Matches(index, "gate")[0].ID] = model.MarkSkipped
	memtest.Expect(t, slices.Sorted(slices.Values(ranked())), slices.Sorted(slices.Values(all[1:]))...)
	queued := suggest.Unreviewed(index, review, nil).Only(func(e memory.Entry) bool { return e.Queued(review) })
	memtest.Expect(t, memtest.Each(suggest.Rank(queued, 1), show), "2026-03-04.md:4 states a preference")
}

func TestAShortDecisionIsSuggested(t *testing.T) {
	workspace := t.TempDir()
	memtest.Write(t, workspace, memtest.SomeLog, "- Felt ordered\n- We decided to use slate\n- Checked mail\n")
	memtest.Expect(t, memtest.Each(suggest.Rank(suggest.Unreviewed(memtest.Load(t, workspace), model.Review{}, nil), 0), func(s suggest.Suggestion) string { return s.Text }), "We decided to use slate")
}

func TestPlainFactsOutrankLongerEventsAndRoutine(t *testing.T) {
	for _, c := range []struct{ routine, event, fact string }{
		{"Greenhouse at %d degrees and the vents are open", "Drove to the nursery, loaded the trailer and came back by the coast road", "The well is dry in August"},
		{"Invernadero a %d grados, el riego es automático", "Llegaron los sacos de turba y el conductor los dejó junto a la verja", "El pozo no tiene agua en agosto"},
		{"В теплице %d градусов, полив работает", "Съездили в питомник, загрузили прицеп и вернулись по нижней дороге", "Колодец пересыхает в августе"},
		{"温室温度是%d度，通风口都开着", "去苗圃拉了一车树苗，回来的路上换了轮胎", "水井每年八月都没水"},
	} {
		workspace := t.TempDir()
		for day := 1; day <= 6; day++ {
			memtest.Write(t, workspace, fmt.Sprintf("memory/2026-03-0%d.md", day), "- "+fmt.Sprintf(c.routine, 7*day)+"\n")
		}
		memtest.Write(t, workspace, "memory/2026-02-28.md", "- "+c.event+"\n- "+c.fact+"\n")
		show := func(s suggest.Suggestion) string { return s.Text + ": " + strings.Join(s.Reasons, "; ") }
		memtest.Expect(t, memtest.Each(suggest.Rank(suggest.Unreviewed(memtest.Load(t, workspace), model.Review{}, nil), 0), show), c.fact+": reads as how things are, not as an event")
	}
}

// Finnish has neither phrases nor grammar here.
func TestRoutineIsLearnedInAnyLanguage(t *testing.T) {
	workspace := t.TempDir()
	for day := 1; day <= 9; day++ {
		log := fmt.Sprintf("- Kasvihuoneessa %d astetta aamulla\n", 7*day)
		if day%4 == 0 {
			log += fmt.Sprintf("- Varastossa turvetta jäljellä %d säkkiä\n", day)
		}
		memtest.Write(t, workspace, fmt.Sprintf("memory/2026-03-0%d.md", day), log)
	}
	memtest.Write(t, workspace, "memory/2026-02-28.md", "- Kaivo kuivuu elokuussa kokonaan\n")
	show := func(s suggest.Suggestion) string { return s.Text + ": " + strings.Join(s.Reasons, "; ") }
	memtest.Expect(t, memtest.Each(suggest.Rank(suggest.Unreviewed(memtest.Load(t, workspace), model.Review{}, nil), 0), show), "Kaivo kuivuu elokuussa kokonaan: is unlike the routine lines")
}

// TestPrecisionAtTen reads the sets that testdata/memory-ranking/README.md describes.
func TestPrecisionAtTen(t *testing.T) {
	const top = 10
	for _, set := range memtest.Must(filepath.Glob("../../testdata/memory-ranking/*")) {
		var ranked, newest, shown int
		for _, file := range memtest.Must(filepath.Glob(set + "/*/keep.txt")) {
			index := memtest.Load(t, filepath.Dir(file))
			all := newestFirst(index)
			labels := readLabels(t, file, all)
			ours := kept(memtest.Each(suggest.Rank(suggest.Unreviewed(index, model.Review{}, nil), top), func(s suggest.Suggestion) string { return s.Raw }), labels)
			theirs := kept(all[:min(top, len(all))], labels)
			t.Logf("%s/%s: %d of %d, newest first %d (%d labels, %d entries)", filepath.Base(set), filepath.Base(filepath.Dir(file)), ours, top, theirs, len(labels), len(all))
			ranked += ours
			newest += theirs
			shown += top
		}
		if shown == 0 {
			continue
		}
		t.Logf("%s: precision at %d is %.2f, newest first %.2f", filepath.Base(set), top, float64(ranked)/float64(shown), float64(newest)/float64(shown))
		if ranked <= newest {
			t.Errorf("%s: the ranking is no better than newest first", set)
		}
	}
}

func newestFirst(index *recall.Index) []string {
	dayLogs := index.Logs()
	slices.SortStableFunc(dayLogs, func(a, b *logs.Log) int { return strings.Compare(a.Day, b.Day) })
	var entries []string
	for _, log := range dayLogs {
		entries = append(entries, memtest.Each(log.Entries, func(e memory.Entry) string { return e.Raw })...)
	}
	slices.Reverse(entries)
	return entries
}

func readLabels(t *testing.T, file string, entries []string) (labels []string) {
	for _, label := range mdscan.LinesFrom(string(memtest.Must(os.ReadFile(file))), 0) {
		if label == "" || label[0] == '#' {
			continue
		}
		if labels = append(labels, label); kept(entries, []string{label}) == 0 {
			t.Errorf("%s: no entry holds %q", file, label)
		}
	}
	if len(labels) < 10 {
		t.Errorf("%s has fewer than ten labels", file)
	}
	return labels
}

// kept counts the entries that hold a label which no earlier one held.
func kept(entries, labels []string) (count int) {
	for _, entry := range entries {
		left := slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return strings.Contains(entry, label) })
		if len(left) < len(labels) {
			count++
			labels = left
		}
	}
	return count
}

func suggested(t *testing.T, files map[string]string) []string {
	workspace := t.TempDir()
	for file, content := range files {
		memtest.Write(t, workspace, file, content)
	}
	known := suggest.Known(notes.LayoutOf(workspace, model.MemoryFile))
	in := suggest.Unreviewed(memtest.Load(t, workspace), model.Review{}, known)
	return memtest.Each(suggest.Rank(in, 0), func(s suggest.Suggestion) string { return s.Text })
}

func TestWhatAnyKeptFileSaysIsLeftOut(t *testing.T) {
	memtest.Expect(t, suggested(t, map[string]string{
		"MEMORY.md":      "- Never change recipe cards without explicit permission each time.\n",
		"USER.md":        "- Mira prefers answers in French.\n",
		"memory/kiln.md": "- Печь нельзя топить сырыми дровами\n",
		memtest.SomeLog: "- Mira set a standing recipe rule: the agent may read the recipe cards, but must not modify any of them without her permission.\n" +
			"- Mira prefers answers in French.\n- Сырые дрова в печь нельзя\n- Mira prefers the early train.\n",
	}), "Mira prefers the early train.")
}

func TestAChangeToANoteIsSuggested(t *testing.T) {
	got := suggested(t, map[string]string{
		"MEMORY.md":     "## Schedule\n- Mon and Fri 07:00: fern watering reminder\n## Setup\n- Default model: alpha-1\n",
		memtest.SomeLog: "## Maintenance\n- Deleted all fern watering reminders at Mira's request.\n- Default model changed to beta-2.\n",
	})
	slices.Sort(got)
	memtest.Expect(t, got, "Default model changed to beta-2.", "Deleted all fern watering reminders at Mira's request.")
}

func TestFactsOutrankStrayCueWords(t *testing.T) {
	got := suggested(t, map[string]string{memtest.SomeLog: "## Removed rules\n- \"Always round prices.\" (duplicate, removed)\n" +
		"## 次回の買い物のメモ\n- 追加の注文は不要\n## Сад\n- `Pump.py` в процессе исправления\n" +
		"## Notes\n- This should be kept as a lasting preference.\n- Mira's wife is Ana.\n" +
		"- Mira only uses the blue bicycle; the other one is for guests.\n", "USER.md": "- **Name:** Mira\n"})
	memtest.Expect(t, slices.Sorted(slices.Values(got[:2])), "Mira only uses the blue bicycle; the other one is for guests.", "Mira's wife is Ana.")
}

func BenchmarkBest(b *testing.B) {
	in := suggest.Input{Known: logs.Parse(memtest.SomeLog, []byte(memtest.InventedLog(1, 200<<10))).Entries}
	in.Entries = logs.Parse(memtest.SomeLog, []byte(memtest.InventedLog(2, 60<<10))).Entries
	for b.Loop() {
		suggest.Best(in)
	}
}

func TestADigestFoldsRepeatsAndLeavesOutChatAndRoutine(t *testing.T) {
	var in suggest.Input
	for day, log := range []string{
		"- Remember: the gate code changes monthly\n- Inbox checked, nothing new\n",
		"- Remember: the gate code changes monthly\n- Inbox checked, nothing new\n",
		"# Session: 2026-03-03 10:00:00 UTC\n\n## Conversation Summary\nuser: why is the bread flat?\n" +
			"assistant: Two causes.\n\n## The dough\nAlways use fresh yeast.\n\nThen:\n\n### The oven\n- never open it early\n",
	} {
		in.Entries = append(in.Entries, logs.Parse(fmt.Sprintf("memory/2026-03-0%d.md", day+1), []byte(log)).Entries...)
	}
	show := func(s suggest.Suggestion) string { return fmt.Sprint(s.Text, " +", len(s.Repeats)) }
	memtest.Expect(t, memtest.Each(suggest.Best(in), show), "Remember: the gate code changes monthly +1")
}
