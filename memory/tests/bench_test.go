package tests

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/memory/recall"
	"familiar/memory/suggest"
	"familiar/model"
	"familiar/model/textdiff"
)

// inventedLog returns sections of bullets in made-up words, at least size bytes of them.
func inventedLog(seed uint64, size int) string {
	const consonants, vowels = "bcdfghklmnprstvw", "aeiou"
	random := rand.New(rand.NewPCG(seed, 0))
	var log strings.Builder
	sentence := func(lead string, count int) {
		log.WriteString(lead)
		for range count {
			log.WriteByte(' ')
			for range 1 + random.IntN(4) {
				log.WriteByte(consonants[random.IntN(len(consonants))])
				log.WriteByte(vowels[random.IntN(len(vowels))])
			}
		}
		log.WriteByte('\n')
	}
	for log.Len() < size {
		sentence("\n##", 2)
		for range 2 + random.IntN(5) {
			sentence("-", 12+random.IntN(20))
		}
	}
	return log.String()
}

// inventedWorkspace has one log of 4 KB, about 30 entries, for each day.
func inventedWorkspace(t testing.TB, days int) string {
	workspace := t.TempDir()
	for day := range days {
		date := time.Date(2026, 3, 4-day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		write(t, workspace, "memory/"+date+".md", inventedLog(uint64(day), 4<<10))
	}
	return workspace
}

func run(b *testing.B, name string, work func()) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			work()
		}
	})
}

func BenchmarkLogs(b *testing.B) {
	for _, count := range []int{3650, 36500} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			workspace := inventedWorkspace(b, count)
			run(b, "list", func() { logs.List(workspace) })
			run(b, "search/absent", func() { recall.Search(workspace, model.MemoryFile, nil, "hornbeam", 50) })
			run(b, "search/common", func() { recall.Search(workspace, model.MemoryFile, nil, "rato", 50) })
			run(b, "load", func() { load(b, workspace) })
			index := load(b, workspace)
			for _, query := range []string{"a", "ra", "rat", "ratome", "ra to me", "hornbeam"} {
				run(b, "keystroke/"+query, func() { index.Search(query) })
			}
			id := index.Logs()[count/2].Entries[0].ID
			run(b, "find", func() { must(logs.Find(workspace, []string{id})) })
			run(b, "suggest", func() { suggest.Rank(index, model.Review{}, 20) })
		})
	}
}

func BenchmarkMegabyte(b *testing.B) {
	workspace := b.TempDir()
	text := inventedLog(1, 1<<20)
	write(b, workspace, someLog, text)
	run(b, "head", func() { must(logs.ReadHead(workspace, someLog)) })
	run(b, "log", func() { must(logs.Read(workspace, someLog)) })
	content := []byte(text)
	doc := notes.Parse(content)
	added := must(notes.Add(content, "New", "a fact")).Content
	later := must(notes.Add(added, "New", "another")).Content
	run(b, "add", func() { must(notes.Add(content, "", "a fact")) })
	run(b, "undo", func() { must(textdiff.Rebase(added, content, later)) })
	run(b, "similar", func() { suggest.Similar(doc, "a fact") })
	run(b, "duplicates", func() { suggest.Duplicates(doc) })
}

// BenchmarkAwkward reads 1 MB of each thing that could make a parser quadratic.
func BenchmarkAwkward(b *testing.B) {
	for name, piece := range map[string]string{
		"one line": "word ", "nested lists": "- ", "nested quotes": "> ", "repeats": "- same\n", "open fences": "```go\n## a\n",
		"open blocks": "<!-- openclaw:dreaming:rem:start -->\n", "labels": "## 10:00\n**a:**\n", "blank lines": "- a\n" + strings.Repeat("\n", 1<<16),
		"turns": "## Conversation Summary\nuser: a\n```\n", "comments": "<!-- a --> ", "underlines": "a\n-\n",
	} {
		content := []byte(strings.Repeat(piece, 1<<20/len(piece)))
		run(b, name, func() {
			curate.Draft(logs.Parse(someLog, content).Entries...)
			suggest.Duplicates(notes.Parse(content))
		})
	}
}
