package memory_test

import (
	"fmt"
	"strings"
	"testing"

	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/memory/memtest"
	"familiar/memory/notes"
	"familiar/memory/suggest"
	"familiar/model"
	"familiar/model/textdiff"
)

func BenchmarkLogs(b *testing.B) {
	for _, count := range []int{3650, 36500} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			workspace := memtest.InventedWorkspace(b, count)
			memtest.Run(b, "list", func() { logs.List(workspace) })
			memtest.Run(b, "load", func() { memtest.Load(b, workspace) })
			index := memtest.Load(b, workspace)
			id := index.Logs()[count/2].Entries[0].ID
			memtest.Run(b, "find", func() { memtest.Must(logs.Find(workspace, []string{id})) })
			memtest.Run(b, "suggest", func() { suggest.Rank(suggest.Unreviewed(index, model.Review{}, nil), 20) })
		})
	}
}

func BenchmarkMegabyte(b *testing.B) {
	workspace := b.TempDir()
	text := memtest.InventedLog(1, 1<<20)
	memtest.Write(b, workspace, memtest.SomeLog, text)
	memtest.Run(b, "head", func() { memtest.Must(logs.ReadHead(workspace, memtest.SomeLog)) })
	memtest.Run(b, "log", func() { memtest.Must(logs.Read(workspace, memtest.SomeLog)) })
	content := []byte(text)
	doc := notes.Parse(content)
	added := memtest.Must(notes.File{}.Add(content, "New", "a fact")).Content
	later := memtest.Must(notes.File{}.Add(added, "New", "another")).Content
	memtest.Run(b, "add", func() { memtest.Must(notes.File{}.Add(content, "", "a fact")) })
	memtest.Run(b, "undo", func() { memtest.Must(textdiff.Rebase(added, content, later)) })
	memtest.Run(b, "similar", func() { suggest.Similar(doc, "a fact") })
	memtest.Run(b, "duplicates", func() { suggest.Duplicates(doc) })
}

// BenchmarkAwkward reads 1 MB of each thing that could make a parser quadratic.
func BenchmarkAwkward(b *testing.B) {
	for name, piece := range map[string]string{
		"one line": "word ", "nested lists": "- ", "nested quotes": "> ", "repeats": "- same\n", "open fences": "```go\n## a\n",
		"open blocks": "<!-- openclaw:dreaming:rem:start -->\n", "labels": "## 10:00\n**a:**\n", "blank lines": "- a\n" + strings.Repeat("\n", 1<<16),
		"turns": "## Conversation Summary\nuser: a\n```\n", "comments": "<!-- a --> ", "underlines": "a\n-\n",
	} {
		content := []byte(strings.Repeat(piece, 1<<20/len(piece)))
		memtest.Run(b, name, func() {
			curate.Draft(logs.Parse(memtest.SomeLog, content).Entries...)
			suggest.Duplicates(notes.Parse(content))
		})
	}
}
