package recall_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"familiar/memory/memtest"
	"familiar/memory/recall"
	"familiar/model"
)

// indexed is a workspace of invented logs whose index is stored.
func indexed(t *testing.T, days int, files map[string]string) fixture {
	f := fixture{t, model.Paths{Workspace: memtest.InventedWorkspace(t, days), State: t.TempDir()}}
	for file, content := range files {
		f.write(file, content)
	}
	f.check(f.searcher(false).Update(t.Context()))
	return f
}

func (f fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) indexFiles() []string { return memtest.Must(filepath.Glob(f.State + "/index/*")) }

func (f fixture) indexHolds(word string) bool {
	for _, file := range f.indexFiles() {
		if bytes.Contains(memtest.Must(os.ReadFile(file)), []byte(word)) {
			return true
		}
	}
	return false
}

func scores(answer recall.Answer) []string {
	return memtest.Each(answer.Results, func(r recall.Result) string { return fmt.Sprint(r.File, r.Line, r.Score, r.Repeats) })
}

func TestTheIndexFollowsChanges(t *testing.T) {
	const old = "memory/2020-01-01.md"
	f := indexed(t, 3, map[string]string{old: "- planted a walnut\n"})
	memtest.Expect(t, f.find("walnut"), "2020-01-01.md:1")
	if !f.indexHolds("walnut") {
		t.Fatal("nothing was stored")
	}
	f.write(old, "- planted a walnut\n\n## Later\n- planted a quince\n")
	memtest.Expect(t, f.find("quince"), "2020-01-01.md:4")

	// A watch that has not yet told of a change must not lead to another version's entry.
	f.check(f.searcher(false).Update(t.Context()))
	watched := f.searcher(true)
	memtest.Must(watched.Search(t.Context(), recall.Query{Text: "hornbeam"}))
	f.write(old, "- planted a medlar\n")
	memtest.Expect(t, places(memtest.Must(watched.Search(t.Context(), recall.Query{Text: "walnut"}))))

	f.check(os.Rename(filepath.Join(f.Workspace, old), filepath.Join(f.Workspace, "memory/2021-01-01.md")))
	watched.Changed()
	memtest.Expect(t, places(memtest.Must(watched.Search(t.Context(), recall.Query{Text: "medlar"}))), "2021-01-01.md:1")
	f.check(watched.Update(t.Context()))
	if f.indexHolds("walnut") {
		t.Error("the index still has a word that no file has")
	}
}

func TestAnswersDoNotDependOnTheIndexsPast(t *testing.T) {
	f := indexed(t, 12, nil)
	random := rand.New(rand.NewPCG(1, 2))
	query := recall.Query{Text: "ra tome 2 March", Limit: 20}
	for step := range 25 {
		file := fmt.Sprintf("memory/2026-03-%02d.md", 1+random.IntN(12))
		f.write(file, memtest.InventedLog(random.Uint64N(8), 100+random.IntN(20_000)))
		if step%5 == 0 {
			f.check(os.Remove(filepath.Join(f.Workspace, file)))
		}
		afresh := fixture{t, model.Paths{Workspace: f.Workspace}}
		memtest.Expect(t, scores(f.ask(query)), scores(afresh.ask(query))...)
	}
}

func TestADamagedIndexIsRebuilt(t *testing.T) {
	f := indexed(t, 20, nil)
	query := recall.Query{Text: "ra tome wiku", Limit: 20}
	want := scores(f.ask(query))
	for name, damage := range map[string]func([]byte) []byte{
		"empty":       func([]byte) []byte { return nil },
		"no database": func([]byte) []byte { return bytes.Repeat([]byte("nonsense"), 1000) },
		"cut short":   func(db []byte) []byte { return db[:len(db)/2] },
		"flipped bytes": func(db []byte) []byte {
			for at := 50_000; at < len(db); at += 997 {
				db[at] ^= 0x55
			}
			return db
		},
	} {
		file := f.indexFiles()[0]
		f.check(os.WriteFile(file, damage(memtest.Must(os.ReadFile(file))), 0o600))
		memtest.Expect(t, scores(f.ask(query)), want...)
		if !f.indexHolds("wiku") {
			t.Errorf("%s: it was not rebuilt", name)
		}
	}
	f.State = filepath.Join(f.Workspace, memtest.SomeLog) // no folder can be made there
	memtest.Expect(t, scores(f.ask(query)), want...)
}

func TestTheIndexHoldsNoSecret(t *testing.T) {
	f := indexed(t, 1, map[string]string{
		"memory/2020-01-01.md": "- password: hn52j7rf3ds9\n- typed zq06x9tr4vk7 at the kiosk\n\n## PIN\n- 4821\n",
	})
	if f.indexHolds("hn52j7rf3ds9") || f.indexHolds("4821") || !f.indexHolds("zq06x9tr4vk7") {
		t.Fatal("the index should have only the word that is not yet known for a secret")
	}
	f.write("TOOLS.md", "- kiosk password: zq06x9tr4vk7\n")
	memtest.Expect(t, f.find("zq06x9tr4vk7"))
	memtest.Expect(t, f.find("kiosk"), "2020-01-01.md:2")
	if f.indexHolds("zq06x9tr4vk7") {
		t.Error("the index kept a secret that was learnt later")
	}
}

func TestSearchersShareAnIndexThatIsPurgedUnderThem(t *testing.T) {
	f := indexed(t, 10, nil)
	query := recall.Query{Text: "ra tome", Limit: 10}
	want := scores(f.ask(query))
	f.check(recall.Purge(f.Paths))
	memtest.Expect(t, f.indexFiles())
	var all sync.WaitGroup
	for n := range 4 {
		s := f.searcher(n%2 == 0)
		all.Go(func() {
			for range 4 {
				memtest.Expect(t, scores(memtest.Must(s.Search(t.Context(), query))), want...)
				_ = recall.Purge(f.Paths)
			}
		})
		all.Go(func() { _ = s.Update(t.Context()) })
	}
	all.Wait()
}

func TestALargeMemoryAnswersBeforeItIsIndexed(t *testing.T) {
	f := newFixture(t, map[string]string{"memory/1999-01-01.md": "- We switched to the early train.\n"})
	filler := "- train\n<!-- " + string(bytes.Repeat([]byte("........ "), 60_000)) + "-->\n"
	for day := range 17 {
		f.write(fmt.Sprintf("memory/2026-01-%02d.md", 1+day), filler)
	}
	s := f.searcher(false)
	for _, wantBehind := range []bool{true, false} {
		answer := memtest.Must(s.Search(t.Context(), recall.Query{Text: "who is switching trains", Limit: 1}))
		memtest.Expect(t, places(answer), "1999-01-01.md:1")
		if answer.Behind != wantBehind {
			t.Errorf("behind is %v", answer.Behind)
		}
		f.check(s.Update(t.Context()))
	}
}
