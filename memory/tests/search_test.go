package tests

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"familiar/memory"
	"familiar/memory/curate"
	"familiar/memory/language"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/memory/recall"
	"familiar/memory/suggest"
	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/redact"
)

func load(t testing.TB, workspace string) *recall.Index {
	t.Helper()
	days, _ := logs.List(workspace)
	index, problems := recall.Load(t.Context(), workspace, days, nil)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	doc, _ := os.ReadFile(filepath.Join(workspace, model.MemoryFile))
	return index.WithMemory(model.MemoryFile, doc)
}

func placeOf(e *memory.Entry) string { return fmt.Sprint(filepath.Base(e.File), ":", e.Line) }

func TestSearchWithAndWithoutTheIndex(t *testing.T) {
	index := load(t, garden)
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
			found, _ := recall.Search(garden, model.MemoryFile, gardenMemory(), query, 0)
			expect(t, each(found, func(e memory.Entry) string { return placeOf(&e) }), want...)
			expect(t, each(index.Search(query), placeOf), want...)
		})
	}
}

func TestALimitKeepsTheNewestMatches(t *testing.T) {
	workspace := inventedWorkspace(t, 40)
	all, _ := recall.Search(workspace, model.MemoryFile, nil, "ra", 0)
	some, _ := recall.Search(workspace, model.MemoryFile, nil, "ra", 75)
	expect(t, idsOf(some), idsOf(all[:75])...)
}

func TestHighlightsAreRangesOfTheTextAsWritten(t *testing.T) {
	const text = "İzmir STRAẞE, cafe\u0301 und ΟΔΟΣ"
	expect(t, each(recall.Highlights(text, "οδος izmir strasse café zm"), func(s redact.Span) string { return text[s.Start:s.End] }),
		"İzmir", "STRAẞE", "cafe\u0301", "ΟΔΟΣ")
}

func TestReloadChangesOneFileOfANewIndex(t *testing.T) {
	workspace := t.TempDir()
	write(t, workspace, someLog, "- word\n")
	first := load(t, workspace)
	write(t, workspace, "memory/2026-03-05.md", "\n- word\n")
	second := must(first.Reload(workspace, "memory/2026-03-05.md"))
	if err := os.Remove(filepath.Join(workspace, someLog)); err != nil {
		t.Fatal(err)
	}
	expect(t, each(must(second.Reload(workspace, someLog)).Search("word"), placeOf), "2026-03-05.md:2")
	expect(t, each(second.Search("word"), placeOf), "2026-03-05.md:2", "2026-03-04.md:1")
	expect(t, each(first.Search("word"), placeOf), "2026-03-04.md:1")
}

func TestLoadReportsProgressToTheEnd(t *testing.T) {
	days, _ := logs.List(garden)
	var steps []string
	recall.Load(t.Context(), garden, days[:2], func(done, total int) { steps = append(steps, fmt.Sprint(done, "/", total)) })
	expect(t, steps, "1/2", "2/2")
}

func TestRememberLinesLeadTheQueue(t *testing.T) {
	index := load(t, garden)
	review := model.Review{Since: "2026-03-03", Marks: map[string]model.Mark{index.Search("compost")[0].ID: model.MarkSkipped}}
	queue := index.Queue(review)
	expect(t, each(queue[:3], placeOf), "2026-03-03.md:15", "2026-03-04_errands.md:1", "2026-03-04_errands.md:4")
	if days := index.Queued(review); len(queue) != 11 || days["2026-03-04"] != 3 || days["2026-03-02"] != 0 {
		t.Errorf("%d queued: %v", len(queue), days)
	}
}

func TestSimilarInAnyScript(t *testing.T) {
	doc := notes.Parse([]byte("- Mira prefers the early train\n- 用户喜欢早上喝不加糖的咖啡\n- ミラは朝の電車が好きです\n- Мира предпочитает ранний поезд\n- 미라는 이른 기차를 선호한다\n"))
	for text, want := range map[string][]string{
		"Travel plans: Mira prefers an early train": {"1"},
		"用户早上喜欢喝不加糖的咖啡":                             {"2"},
		"ミラは朝の電車が好き":                                {"3"},
		"МИРА предпочитает ранние поезда":           {"4"},
		"미라는 이른 기차를 선호함":                            {"5"},
		"Mira prefers tea to coffee":                nil,
		"用户住在海边的小城市":                                nil,
	} {
		t.Run(text, func(t *testing.T) {
			expect(t, each(suggest.Similar(doc, text), func(m suggest.Match) string { return fmt.Sprint(m.Note.Line) }), want...)
		})
	}
}

func TestDuplicatesAreAllFoundInALargeFile(t *testing.T) {
	doc := inventedLog(1, 200<<10)
	const planted = 200
	for _, n := range notes.Parse([]byte(doc)).Notes[:planted] {
		doc += "- also " + mdscan.FirstLine(n.Text)[3:] + "\n"
	}
	groups := suggest.Duplicates(notes.Parse([]byte(doc)))
	for _, group := range groups {
		if len(group) != 2 || !strings.HasSuffix(group[0].Text, group[1].Text[len("also "):]) {
			t.Errorf("not duplicates: %v", group)
		}
	}
	if len(groups) != planted {
		t.Errorf("found %d of %d", len(groups), planted)
	}
}

func TestScanFindsWhatFoldingTheWholeFileFinds(t *testing.T) {
	pieces := []string{"a", "B", "b", "q", "Q", "e", "é", "e\u0301", "ß", "s", "Ｑ", "Ж", "ж", "水", "—", "@", "`", " ", "\n", "\xff", "...................."}
	random := rand.New(rand.NewPCG(1, 2))
	some := func(count int) (text string) {
		for range count {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	var s recall.Scanner
	for range 20_000 {
		content := some(random.IntN(60))
		for word := range strings.FieldsSeq(language.Fold(some(1 + random.IntN(3)))) {
			if got, want := s.Holds([]byte(content), recall.NewTerm(word)), strings.Contains(language.Fold(content), word); got != want {
				t.Fatalf("%q in %q: got %v", word, content, got)
			}
		}
	}
}

func TestLikeliestSection(t *testing.T) {
	doc := notes.Parse(gardenMemory())
	expect(t, each([]string{"Tomatoes need shade under glass in July", "Odile dislikes emoji", "The timer loses a minute a week", "Quiz is at 8"}, doc.Likeliest),
		"🌱 Garden", "Preferences", "Tools", "Notes")
}

func TestRelativeDates(t *testing.T) {
	resolve := func(text string) string { return must(curate.ResolveDates(text, []memory.Entry{{Day: "2026-03-01"}})) }
	expect(t, each([]string{"Yesterday and the day after tomorrow", "Завтра завтрак, 昨天到货", "last month, next week", "todays_file"}, resolve),
		"2026-02-28 and 2026-03-03", "2026-03-02 завтрак, 2026-02-28到货", "February 2026, the week of 2026-03-08", "todays_file")
}
