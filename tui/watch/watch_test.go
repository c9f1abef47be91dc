package watch_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/tuitest"
	"familiar/tui/watch"
)

// watched is the app, hearing of the files from a real watcher alone.
type watched struct {
	*tuitest.Rig
	watcher *watch.Watcher
	news    chan tea.Msg
	writes  int
}

// newWatched arms the watcher, whose events queue up until start.
func newWatched(t *testing.T, budget int, prepare ...func(workspace string)) *watched {
	r := tuitest.NewOffline(t, prepare...)
	w := &watched{Rig: r, watcher: watch.New(r.Paths.Workspace, budget), news: make(chan tea.Msg)}
	w.watcher.Hurry()
	return w
}

func (w *watched) start() {
	ctx, cancel := context.WithCancel(w.Context())
	ended := make(chan struct{})
	w.Cleanup(func() { cancel(); <-ended })
	go func() {
		defer close(ended)
		w.watcher.Run(ctx, func(msg tea.Msg) {
			select {
			case w.news <- msg:
			case <-ctx.Done():
			}
		})
	}()
}

func (w *watched) in(path string) string { return filepath.Join(w.Paths.Workspace, path) }

// write gives a file new words and returns them. Its size changes too, since file times are coarse.
func (w *watched) write(path string) string {
	w.writes++
	words := fmt.Sprintf("Write %d.", w.writes)
	tuitest.Having(w, path, "- "+words+strings.Repeat("\n", w.writes))(w.Paths.Workspace)
	return words
}

func (w *watched) comesToSee(text string) {
	w.Helper()
	for !strings.Contains(w.Shown(), text) {
		select {
		case msg := <-w.news:
			w.Deliver(msg)
		case <-time.After(tuitest.Timeout):
			w.Sees(text)
		}
	}
}

// follows checks several writes in turn: the first may only ride on the news of an earlier change.
func (w *watched) follows(path string) {
	w.Helper()
	for range 3 {
		w.comesToSee(w.write(path))
	}
}

// linking replaces a path with a symlink.
func linking(t testing.TB, path, target string) func(string) {
	return func(workspace string) {
		tuitest.Lacking(t, path)(workspace)
		tuitest.Must(t, os.Symlink(target, filepath.Join(workspace, path)))
	}
}

func TestTheWatcherKeepsUp(t *testing.T) {
	scenes := map[string]func(w *watched){
		"a save by rename": func(w *watched) {
			for range 2 {
				words := w.write("new")
				tuitest.Must(w, os.Rename(w.in("new"), w.in(model.SoulFile)))
				w.comesToSee(words)
			}
		},
		"a checkout of another branch": func(w *watched) {
			// Git unlinks each file, removes the folders that this empties, and writes the others anew.
			tuitest.Lacking(w, model.SoulFile, model.MemoryFile, model.LogsDir)(w.Paths.Workspace)
			soul := w.write(model.SoulFile)
			memory := w.write(model.MemoryFile)
			log := w.write("memory/2026/2026-02-01.md")
			w.comesToSee(soul)
			w.Press("5")
			w.comesToSee(memory)
			w.Press("4")
			w.comesToSee(log)
			w.comesToSee("1 entry")
			w.follows("memory/2026/2026-02-01.md")
		},
		"the workspace moved away and made again": func(w *watched) {
			w.Press("4")
			tuitest.Must(w, os.Rename(w.Paths.Workspace, w.Paths.Workspace+".old"))
			w.comesToSee("No logs yet")
			w.follows(tuitest.NewestLog)
		},
		"the logs deleted and made again": func(w *watched) {
			w.Press("4")
			tuitest.Lacking(w, model.LogsDir)(w.Paths.Workspace)
			w.comesToSee("No logs yet")
			w.follows("memory/2026/03/2026-03-05.md")
			w.follows("memory/2026-03-05.md")
		},
		"a FIFO and symlink loops among the logs": func(w *watched) {
			w.Press("4")
			tuitest.Must(w, syscall.Mkfifo(w.in("memory/2026-03-04-pipe.md"), 0o600))
			for name, target := range map[string]string{
				"2026-03-04-loop.md": "2026-03-04-loop.md", "loop": "loop", "here": ".", "up": "..",
			} {
				linking(w, "memory/"+name, target)(w.Paths.Workspace)
			}
			w.comesToSee("✗ memory/2026-03-04-pipe.md")
			w.comesToSee("✗ memory/2026-03-04-loop.md")
			w.follows(tuitest.NewestLog)
		},
		"a topic file that is new": func(w *watched) {
			w.Press("5")
			w.write("memory/topics/boat.md")
			w.comesToSee("topics/boat.md")
			w.Press("]")
			w.follows("memory/topics/boat.md")
		},
		"a folder that becomes Hermes's": func(w *watched) {
			w.Press("5")
			tuitest.Lacking(w, model.MemoryFile)(w.Paths.Workspace)
			w.follows(model.HermesMemoryFile)
		},
		"a linked memory file": func(w *watched) {
			w.Press("5")
			w.write("../kept/memory.md")
			linking(w, model.MemoryFile, "../kept/memory.md")(w.Paths.Workspace)
			w.follows("../kept/memory.md")
		},
		"a second name for a file": func(w *watched) {
			linking(w, "CLAUDE.md", model.SoulFile)(w.Paths.Workspace)
			w.follows(model.SoulFile)
		},
		"a linked log and a linked folder of logs": func(w *watched) {
			w.Press("4")
			w.write("../kept/today.md")
			w.write("../synced/2026-03-04-phone.md")
			linking(w, tuitest.NewestLog, "../../kept/today.md")(w.Paths.Workspace)
			linking(w, "memory/phone", "../../synced")(w.Paths.Workspace)
			w.follows("../kept/today.md")
			w.follows("../synced/2026-03-04-phone.md")
		},
		"a linked logs folder that goes and comes back": func(w *watched) {
			w.Press("4")
			w.write("../synced/2026-03-04.md")
			linking(w, model.LogsDir, "../synced")(w.Paths.Workspace)
			w.follows(tuitest.NewestLog)
			tuitest.Lacking(w, "../synced")(w.Paths.Workspace)
			w.comesToSee("No logs yet")
			w.follows("../synced/2026-03-04.md")
		},
		"many notes beside the logs": func(w *watched) {
			w.Press("4")
			for i := range watch.PolledFiles {
				tuitest.Having(w, fmt.Sprintf("memory/topic-%d.md", i), "")(w.Paths.Workspace)
			}
			w.follows(tuitest.NewestLog)
		},
	}
	for way, budget := range map[string]int{
		"by events": math.MaxInt, "within a budget": watch.KqueueBudget, "by polling": 0,
	} {
		for name, scene := range scenes {
			t.Run(way+"/"+name, func(t *testing.T) {
				w := newWatched(t, budget)
				w.start()
				scene(w)
			})
		}
	}

	t.Run("an overflow", func(t *testing.T) {
		setting, _ := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
		queue, _ := strconv.Atoi(strings.TrimSpace(string(setting)))
		if queue == 0 || queue > 1<<17 {
			t.Skip("there is no inotify queue small enough to fill")
		}
		w := newWatched(t, math.MaxInt)
		w.Press("4")
		// The kernel merges equal events in a row, and fsnotify takes up to a buffer of them out.
		const buffered = 4096
		for i := range queue + buffered + 1 {
			tuitest.Must(t, os.Chmod(w.in([]string{model.WardFile, "skills"}[i%2]), 0o700))
		}
		lost := w.write("memory/later/2026-03-04-later.md")
		w.start()
		w.comesToSee(lost)
		w.follows("memory/later/2026-03-04-later.md")
	})

	t.Run("more logs than descriptors", func(t *testing.T) {
		w := newWatched(t, watch.KqueueBudget, func(workspace string) {
			for i := range 2 * watch.KqueueBudget {
				name := time.Date(2020, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) + ".md"
				tuitest.Having(t, filepath.Join(model.LogsDir, []string{"", "", "a", "b"}[i%4], name), "")(workspace)
			}
		})
		descriptors := 0
		for _, dir := range w.watcher.WatchedFolders() {
			descriptors += 1 + len(watch.FolderEntries(dir))
		}
		if descriptors == 0 || descriptors > watch.KqueueBudget {
			t.Errorf("kqueue would take %d descriptors, of a budget of %d", descriptors, watch.KqueueBudget)
		}
		w.start()
		w.follows(model.SoulFile)
		w.Press("4")
		w.follows(tuitest.NewestLog)
	})
}
