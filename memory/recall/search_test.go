package recall_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"familiar/memory/memtest"
	"familiar/memory/recall"
	"familiar/memory/secrets"
	"familiar/model"
	"familiar/model/redact"
)

// fixture is a workspace with a state folder, on Wednesday 11 March 2026.
type fixture struct {
	*testing.T
	model.Paths
}

func newFixture(t *testing.T, files map[string]string) fixture {
	f := fixture{t, model.Paths{Workspace: t.TempDir(), State: t.TempDir()}}
	for file, content := range files {
		f.write(file, content)
	}
	return f
}

func (f fixture) write(file, content string) { memtest.Write(f, f.Workspace, file, content) }

// searcher is a new process's, to which every file looks old enough to be stored.
func (f fixture) searcher(watched bool) *recall.Searcher {
	s := recall.NewSearcher(recall.Options{
		Paths: f.Paths, Watched: watched, Now: func() time.Time { return time.Date(2026, 3, 11, 9, 0, 0, 0, time.UTC) },
		Secrets: secrets.NewLearner(f.Paths).WithClock(func() time.Time { return time.Now().Add(time.Hour) }),
	})
	f.Cleanup(s.Close)
	return s
}

func (f fixture) ask(q recall.Query) recall.Answer {
	return memtest.Must(f.searcher(false).Search(f.Context(), q))
}

func (f fixture) find(text string) []string { return places(f.ask(recall.Query{Text: text})) }

func places(answer recall.Answer) []string {
	return memtest.Each(answer.Results, func(r recall.Result) string { return memtest.Place(&r.Entry) })
}

func TestAQuestionFindsItsAnswerFirst(t *testing.T) {
	f := newFixture(t, map[string]string{
		"memory/2026-03-01.md": "## Database\n- We switched from Redis to SQLite because Redis lost data on restart.\n" +
			"- The wiki listens on port 8642.\n- Настроен принтер в библиотеке.\n- 默认字体改为宋体。\n" +
			"- Das Kontextfenster ist jetzt kleiner.\n\n## Boat\n- Repainted in blue.\n",
		"memory/2026-03-02.md": "- Exported the wiki theme for support.\n- Watered the ferns on the stairs.\n",
		"memory/2026-03-10.md": "- Watered the ferns by the door.\n- Deployed 🚀\n",
		"memory/2026-01-15-chat.md": "## Conversation Summary\nuser: I would paint the shed green\n" +
			"assistant: I would paint the shed white\n",
	})
	for question, want := range map[string]string{
		"why did we switch from Redis":     "2026-03-01.md:2",
		"wiki port":                        "2026-03-01.md:3",
		"принтера":                         "2026-03-01.md:4",
		"默认字体是什么":                          "2026-03-01.md:5",
		"Fenster":                          "2026-03-01.md:6",
		"what colour is the boat?":         "2026-03-01.md:9",
		"ferns":                            "2026-03-10.md:1",
		"wiki on March 1":                  "2026-03-01.md:3",
		"ferns last week":                  "2026-03-02.md:2",
		"what happened yesterday":          "2026-03-10.md:1",
		"how would the assistant paint it": "2026-01-15-chat.md:3",
		"🚀":                                "2026-03-10.md:2",
	} {
		if got := f.find(question); len(got) == 0 || got[0] != want {
			t.Errorf("%s: got %v, want %s first", question, got, want)
		}
	}
	memtest.Expect(t, f.find("port"), "2026-03-01.md:3", "2026-03-02.md:1")
	memtest.Expect(t, f.find(`"wiki theme"`), "2026-03-02.md:1")
	memtest.Expect(t, f.find(`"theme wiki"`))
	memtest.Expect(t, f.find("hornbeam"))
	memtest.Expect(t, places(f.ask(recall.Query{Text: "sq", Typing: true})), "2026-03-01.md:2")
	memtest.Expect(t, places(f.ask(recall.Query{Text: "ferns", Since: "2026-03-03"})), "2026-03-10.md:1")
}

func TestNeighboursCountOnlyWithinASection(t *testing.T) {
	f := newFixture(t, map[string]string{
		"memory/2026-03-01.md": "## A\n- Rang the plumber.\n- Costs ninety euros.\n## B\n- Fed the cat.\n",
		"memory/2026-03-02.md": "## A\n- Rang the plumber again.\n## B\n- Costs eighty euros.\n- Fed the dog.\n",
	})
	results := f.ask(recall.Query{Text: "plumber euros"}).Results
	if got := places(recall.Answer{Results: results[:2]}); !slices.Contains(got, "2026-03-01.md:3") {
		t.Errorf("got %v", got)
	}
	r := f.ask(recall.Query{Text: "ninety"}).Results[0]
	if r.Before == nil || r.Before.Line != 2 || r.After != nil {
		t.Errorf("before %v, after %v", r.Before, r.After)
	}
}

func TestAPhraseIsFoundBehindManyEntriesWithItsWords(t *testing.T) {
	var log strings.Builder
	for i := range 200 {
		fmt.Fprintf(&log, "- train early %d\n", i)
	}
	f := newFixture(t, map[string]string{memtest.SomeLog: log.String() + "\n## Later\n- She likes the early train best.\n"})
	memtest.Expect(t, places(f.ask(recall.Query{Text: `"early train"`, Limit: 2})), "2026-03-04.md:203")
}

func TestRepeatsFoldIntoWhatIsCurated(t *testing.T) {
	f := newFixture(t, map[string]string{
		"MEMORY.md":            "## People\n- Mira takes the early train.\n- Odile grows leeks behind the old barn these days.\n",
		"memory/2026-03-01.md": "## Train\n- 09:10 Mira takes the early train\n- Backup ran without errors ✅\n",
		"memory/2026-03-02.md": "## Leeks\n- Odile grows leeks behind the old barn.\n## Job\n- Backup ran without errors ✅\n",
		"memory/2026-03-03.md": "- Backup ran without errors ❌\n",
	})
	describe := func(r recall.Result) string { return fmt.Sprint(memtest.Place(&r.Entry), " +", r.Repeats) }
	memtest.Expect(t, memtest.Each(f.ask(recall.Query{Text: "early"}).Results, describe), "MEMORY.md:2 +1")
	memtest.Expect(t, f.find("leeks"), "MEMORY.md:3", "2026-03-02.md:2")
	got := memtest.Each(f.ask(recall.Query{Text: "backup"}).Results, describe)
	slices.Sort(got)
	memtest.Expect(t, got, "2026-03-02.md:4 +1", "2026-03-03.md:1 +0")
}

func TestAnEntryPointsToALaterOneThatDisagrees(t *testing.T) {
	f := newFixture(t, map[string]string{
		"MEMORY.md":            "- Default model: alpha-1\n",
		"memory/2026-03-01.md": "- The wiki listens on port 8642.\n",
		"memory/2026-03-02.md": "- Default model changed to beta-2.\n",
		"memory/2026-03-05.md": "- The wiki now listens on port 9000.\n",
		"memory/2026-03-06.md": "- Wrote a wiki page on model trains.\n",
	})
	written := time.Date(2026, 2, 1, 12, 0, 0, 0, time.UTC)
	if err := os.Chtimes(filepath.Join(f.Workspace, "MEMORY.md"), written, written); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, r := range f.ask(recall.Query{Text: "wiki model"}).Results {
		if r.Newer != nil {
			got = append(got, r.File+" < "+r.Newer.Day)
		}
	}
	slices.Sort(got)
	memtest.Expect(t, got, "MEMORY.md < 2026-03-02", "memory/2026-03-01.md < 2026-03-05")
}

func TestTheGivenMemoryStandsForTheFile(t *testing.T) {
	f := newFixture(t, map[string]string{"MEMORY.md": "- A note about drift.\n"})
	s := f.searcher(false)
	for _, exact := range []bool{false, true} {
		for content, want := range map[string]int{"": 0, "\n- A committed note.\n": 1} {
			answer := memtest.Must(s.Search(t.Context(), recall.Query{Text: "note", Exact: exact, Memory: []byte(content)}))
			if len(answer.Results) != want || want == 1 && answer.Results[0].Line != 2 {
				t.Errorf("with %q: %v", content, answer.Results)
			}
		}
	}
}

func TestExactSearch(t *testing.T) {
	f := fixture{t, model.Paths{Workspace: memtest.Garden}}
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
		memtest.Expect(t, places(f.ask(recall.Query{Text: query, Exact: true})), want...)
	}
}

func TestALimitKeepsTheFirstResults(t *testing.T) {
	f := fixture{t, model.Paths{Workspace: memtest.InventedWorkspace(t, 40)}}
	for _, exact := range []bool{false, true} {
		all := f.ask(recall.Query{Text: "ra to", Exact: exact})
		some := f.ask(recall.Query{Text: "ra to", Exact: exact, Limit: 75})
		memtest.Expect(t, places(some), places(all)[:75]...)
		if all.More || !some.More {
			t.Errorf("more: %v and %v", all.More, some.More)
		}
	}
}

func TestHighlightsAreRangesOfTheTextAsWritten(t *testing.T) {
	const text = "İzmir STRAẞE, cafe\u0301 und ΟΔΟΣ switched"
	marked := func(q recall.Query) []string {
		return memtest.Each(q.Highlights(text), func(s redact.Span) string { return text[s.Start:s.End] })
	}
	memtest.Expect(t, marked(recall.Query{Text: "οδος izmir strasse café zm", Exact: true}), "İzmir", "STRAẞE", "cafe\u0301", "ΟΔΟΣ")
	memtest.Expect(t, marked(recall.Query{Text: "who is switching"}), "switched")
}

func TestABadLogHidesNoOther(t *testing.T) {
	f := newFixture(t, map[string]string{memtest.SomeLog: "- fine\n", "memory/2026-03-05.md": "- fine"})
	dayLogs := filepath.Join(f.Workspace, "memory")
	if err := errors.Join(
		os.Truncate(dayLogs+"/2026-03-05.md", model.MaxDocumentBytes+1), syscall.Mkfifo(dayLogs+"/2026-03-06.md", 0o600),
		os.Symlink("2026-03-07.md", dayLogs+"/2026-03-07.md"), os.Symlink(".", dayLogs+"/again"), os.Symlink("..", dayLogs+"/up"),
		f.searcher(false).Update(t.Context()),
	); err != nil {
		t.Fatal(err)
	}
	for _, exact := range []bool{false, true} {
		answer := f.ask(recall.Query{Text: "fine", Exact: exact})
		memtest.Expect(t, places(answer), "2026-03-04.md:1")
		memtest.Expect(t, memtest.Each(answer.Problems, func(p model.Problem) string { return p.File }),
			"memory/2026-03-07.md", "memory/2026-03-06.md", "memory/2026-03-05.md")
		if !strings.Contains(answer.Problems[2].Message, "32 MiB") || answer.Behind {
			t.Errorf("behind %v: %v", answer.Behind, answer.Problems[2])
		}
	}
}

func TestEverySourceIsSearched(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"topic files and histories": {map[string]string{
			"memory/topics/food.md": "- Mira avoids walnuts.\n",
			"memory/history.jsonl":  `{"cursor":1,"timestamp":"2026-03-01 10:00","content":"Bought w\u0061lnuts."}` + "\n",
		}, []string{"topic memory/topics/food.md", "log memory/history.jsonl"}},
		"Claude Code": {map[string]string{
			"MEMORY.md":      "- [Diet](diet.md) — what she eats\n",
			"diet.md":        "---\nname: diet\ndescription: what she eats\ntype: user\n---\nNo meat.\n",
			"people/mira.md": "Mira avoids walnuts.\n",
		}, []string{"topic people/mira.md"}},
	} {
		f := newFixture(t, c.files)
		f.check(f.searcher(false).Update(t.Context()))
		for _, exact := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				results := f.ask(recall.Query{Text: "walnuts", Exact: exact}).Results
				got := memtest.Each(results, func(r recall.Result) string { return string(r.From) + " " + r.File })
				memtest.Expect(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(c.want))...)
			})
		}
	}
}
