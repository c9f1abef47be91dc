package tui

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
)

// patience only bounds a failing test; a passing one never waits it out.
const patience = 20 * time.Second

func TestTheWatcherKeepsUp(t *testing.T) {
	for name, budget := range map[string]int{"by events": math.MaxInt, "by polling": 0} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root, elsewhere := realTempDir(t), realTempDir(t)
			write := func(path string) error {
				_ = os.MkdirAll(filepath.Dir(path), 0o755)
				return os.WriteFile(path, []byte(time.Now().String()), 0o644)
			}
			in := func(path string) string { return filepath.Join(root, path) }
			linked := filepath.Join(elsewhere, "kept.md")
			if err := errors.Join(write(in("SOUL.md")), write(in("memory/2026-03-04.md")), write(linked), os.Symlink(linked, in("MEMORY.md"))); err != nil {
				t.Fatal(err)
			}

			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			changes := make(chan filesChanged, 100)
			w := newWatcher(root, budget)
			w.pollEvery = settleTime
			go w.run(ctx, func(msg tea.Msg) { changes <- msg.(filesChanged) })

			rewrite := func(path string) func() error { return func() error { return write(in(path)) } }
			saveByRename := func() error { return errors.Join(write(in("new")), os.Rename(in("new"), in("SOUL.md"))) }
			for _, step := range []struct {
				path string
				do   func() error
			}{
				{"SOUL.md", saveByRename},
				{"SOUL.md", saveByRename},
				{"MEMORY.md", func() error { return write(linked) }},
				{"memory/2026-03-04.md", func() error { return os.RemoveAll(in("memory")) }},
				{"memory/2026/03/05.md", rewrite("memory/2026/03/05.md")},
				{"memory/2026/03/05.md", rewrite("memory/2026/03/05.md")},
				{"memory/2026-03-06.md", rewrite("memory/2026-03-06.md")},
			} {
				if err := step.do(); err != nil {
					t.Fatal(err)
				}
				for seen := false; !seen; {
					select {
					case change := <-changes:
						seen = change.has(step.path)
					case <-time.After(patience):
						t.Fatalf("no word of %s", step.path)
					}
				}
			}
		})
	}
}

func realTempDir(t testing.TB) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
