package recall_test

import (
	"fmt"
	"testing"

	"familiar/memory/memtest"
	"familiar/memory/recall"
	"familiar/model"
)

// BenchmarkSearch is what a new process pays for a search, and then what the app pays for a keystroke.
func BenchmarkSearch(b *testing.B) {
	for _, count := range []int{3650, 36500} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			paths := model.Paths{Workspace: memtest.InventedWorkspace(b, count), State: b.TempDir()}
			app := recall.NewSearcher(recall.Options{Paths: paths, Watched: true})
			defer app.Close()
			if err := app.Update(b.Context()); err != nil {
				b.Fatal(err)
			}
			for _, text := range []string{"hornbeam", "rato"} {
				memtest.Run(b, "process/"+text, func() {
					s := recall.NewSearcher(recall.Options{Paths: paths})
					defer s.Close()
					memtest.Must(s.Search(b.Context(), recall.Query{Text: text, Limit: 10}))
				})
			}
			for _, text := range []string{"r", "ra", "rat", "ratome", "ra ku wi", "hornbeam"} {
				memtest.Run(b, "keystroke/"+text, func() {
					memtest.Must(app.Search(b.Context(), recall.Query{Text: text, Typing: true, Limit: 50}))
				})
			}
		})
	}
}
