package recall_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"familiar/memory"
	"familiar/memory/logs"
	"familiar/memory/memtest"
	"familiar/memory/recall"
	"familiar/model"
	"familiar/model/redact"
)

func TestSearchWithAndWithoutTheIndex(t *testing.T) {
	index := memtest.Load(t, memtest.Garden)
	for query, want := range map[string][]string{
		"NORTH glass":        {"2026-03-02.md:5"},
		"tomatoes":           {"MEMORY.md:6", "2026-03-02.md:10"},
		"greenhouse mondays": {"2026-03-02.md:6"},
		`"early market"`:     {"2026-03-04_errands.md:1"},
		`"market, even in"`:  {"2026-03-04_errands.md:1"},
		`"market early"`:     nil,
		"чеснок":             {"2026-03-04_errands.md:4"},
		"花盆":                 {"2026-03-04_errands.md:5"},
		"CAFE":               {"2026-02-20.md:11"},
		"ｃａｆe\u0301":         {"2026-02-20.md:11"},
		"candidate":          nil,
		"webchat":            nil,
		" ":                  nil,
	} {
		t.Run(query, func(t *testing.T) {
			found, _ := recall.Search(memtest.Garden, model.MemoryFile, memtest.GardenMemory(), query, 0)
			memtest.Expect(t, memtest.Each(found, func(e memory.Entry) string { return memtest.Place(&e) }), want...)
			memtest.Expect(t, memtest.Each(index.Search(query), memtest.Place), want...)
		})
	}
}

func TestALimitKeepsTheNewestMatches(t *testing.T) {
	workspace := memtest.InventedWorkspace(t, 40)
	all, _ := recall.Search(workspace, model.MemoryFile, nil, "ra", 0)
	some, _ := recall.Search(workspace, model.MemoryFile, nil, "ra", 75)
	memtest.Expect(t, memtest.IDs(some), memtest.IDs(all[:75])...)
}

func TestHighlightsAreRangesOfTheTextAsWritten(t *testing.T) {
	const text = "İzmir STRAẞE, cafe\u0301 und ΟΔΟΣ"
	memtest.Expect(t, memtest.Each(recall.Highlights(text, "οδος izmir strasse café zm"), func(s redact.Span) string { return text[s.Start:s.End] }),
		"İzmir", "STRAẞE", "cafe\u0301", "ΟΔΟΣ")
}

func TestReloadChangesOneFileOfANewIndex(t *testing.T) {
	workspace := t.TempDir()
	memtest.Write(t, workspace, memtest.SomeLog, "- word\n")
	first := memtest.Load(t, workspace)
	memtest.Write(t, workspace, "memory/2026-03-05.md", "\n- word\n")
	second := memtest.Must(first.Reload(workspace, "memory/2026-03-05.md"))
	if err := os.Remove(filepath.Join(workspace, memtest.SomeLog)); err != nil {
		t.Fatal(err)
	}
	memtest.Expect(t, memtest.Each(memtest.Must(second.Reload(workspace, memtest.SomeLog)).Search("word"), memtest.Place), "2026-03-05.md:2")
	memtest.Expect(t, memtest.Each(second.Search("word"), memtest.Place), "2026-03-05.md:2", "2026-03-04.md:1")
	memtest.Expect(t, memtest.Each(first.Search("word"), memtest.Place), "2026-03-04.md:1")
}

func TestLoadReportsProgressToTheEnd(t *testing.T) {
	days, _ := logs.List(memtest.Garden)
	var steps []string
	recall.Load(t.Context(), memtest.Garden, days[:2], func(done, total int) { steps = append(steps, fmt.Sprint(done, "/", total)) })
	memtest.Expect(t, steps, "1/2", "2/2")
}

func TestRememberLinesLeadTheQueue(t *testing.T) {
	index := memtest.Load(t, memtest.Garden)
	review := model.Review{Since: "2026-03-03", Marks: map[string]model.Mark{index.Search("compost")[0].ID: model.MarkSkipped}}
	queue := index.Queue(review)
	memtest.Expect(t, memtest.Each(queue[:3], memtest.Place), "2026-03-03.md:15", "2026-03-04_errands.md:1", "2026-03-04_errands.md:4")
	if days := index.Queued(review); len(queue) != 11 || days["2026-03-04"] != 3 || days["2026-03-02"] != 0 {
		t.Errorf("%d queued: %v", len(queue), days)
	}
}

func TestABadLogHidesNoOther(t *testing.T) {
	workspace := t.TempDir()
	memtest.Write(t, workspace, memtest.SomeLog, "- fine\n")
	memtest.Write(t, workspace, "memory/2026-03-05.md", "- fine")
	dayLogs := filepath.Join(workspace, "memory")
	if err := errors.Join(os.Truncate(dayLogs+"/2026-03-05.md", model.MaxDocumentBytes+1), syscall.Mkfifo(dayLogs+"/2026-03-06.md", 0o600),
		os.Symlink("2026-03-07.md", dayLogs+"/2026-03-07.md"), os.Symlink(".", dayLogs+"/again"), os.Symlink("..", dayLogs+"/up")); err != nil {
		t.Fatal(err)
	}
	days, _ := logs.List(workspace)
	index, loadProblems := recall.Load(t.Context(), workspace, days, nil)
	found, searchProblems := recall.Search(workspace, model.MemoryFile, nil, "fine", 0)
	if len(found) != 1 || len(index.Search("fine")) != 1 {
		t.Errorf("found %v", found)
	}
	for _, problems := range [][]model.Problem{loadProblems, searchProblems} {
		memtest.Expect(t, memtest.Each(problems, func(p model.Problem) string { return p.File }), "memory/2026-03-07.md", "memory/2026-03-06.md", "memory/2026-03-05.md")
		if !strings.Contains(problems[2].Message, "32 MiB") {
			t.Errorf("the limit is not named: %v", problems[2])
		}
	}
}
