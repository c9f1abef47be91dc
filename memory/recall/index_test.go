package recall_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"familiar/memory/logs"
	"familiar/memory/memtest"
	"familiar/memory/recall"
	"familiar/model"
)

func TestReloadChangesOneFileOfANewIndex(t *testing.T) {
	workspace := t.TempDir()
	memtest.Write(t, workspace, memtest.SomeLog, "- word\n")
	first := memtest.Load(t, workspace)
	memtest.Write(t, workspace, "memory/2026-03-05.md", "\n- word\n")
	second := memtest.Must(first.Reload(workspace, "memory/2026-03-05.md"))
	if err := os.Remove(filepath.Join(workspace, memtest.SomeLog)); err != nil {
		t.Fatal(err)
	}
	memtest.Expect(t, memtest.Each(memtest.Matches(memtest.Must(second.Reload(workspace, memtest.SomeLog)), "word"), memtest.Place), "2026-03-05.md:2")
	memtest.Expect(t, memtest.Each(memtest.Matches(second, "word"), memtest.Place), "2026-03-05.md:2", "2026-03-04.md:1")
	memtest.Expect(t, memtest.Each(memtest.Matches(first, "word"), memtest.Place), "2026-03-04.md:1")
}

func TestLoadReportsProgressToTheEnd(t *testing.T) {
	days, _ := logs.List(memtest.Garden)
	var steps []string
	recall.Load(t.Context(), memtest.Garden, days[:2], func(done, total int) { steps = append(steps, fmt.Sprint(done, "/", total)) })
	memtest.Expect(t, steps, "1/2", "2/2")
}

func TestRememberLinesLeadTheQueue(t *testing.T) {
	index := memtest.Load(t, memtest.Garden)
	review := model.Review{Since: "2026-03-03", Marks: map[string]model.Mark{memtest.Matches(index, "compost")[0].ID: model.MarkSkipped}}
	queue := index.Queue(review)
	memtest.Expect(t, memtest.Each(queue[:3], memtest.Place), "2026-03-03.md:15", "2026-03-04_errands.md:1", "2026-03-04_errands.md:4")
	if days := index.Queued(review); len(queue) != 11 || days["2026-03-04"] != 3 || days["2026-03-02"] != 0 {
		t.Errorf("%d queued: %v", len(queue), days)
	}
}
