package logs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/panes/logs"
	"familiar/tui/tuitest"
)

func generatedLogs(b *testing.B, days, size int) []func(string) {
	var files []string
	for i := range days {
		files = append(files, time.Date(2026, 3, 4-i, 0, 0, 0, 0, time.UTC).Format("memory/2006-01-02.md"),
			tuitest.GeneratedLog(i, size))
	}
	return []func(string){tuitest.Lacking(b, model.LogsDir), tuitest.Having(b, files...)}
}

// BenchmarkLogsFirstScreen runs the pane's commands, oldest first, until the newest log is drawn.
func BenchmarkLogsFirstScreen(b *testing.B) {
	for _, c := range []struct{ days, size int }{{30, 4 << 10}, {3650, 4 << 10}, {1, 1 << 20}} {
		b.Run(fmt.Sprintf("%dx%dKB", c.days, c.size>>10), func(b *testing.B) {
			r := tuitest.NewOffline(b, generatedLogs(b, c.days, c.size)...)
			for b.Loop() {
				p := logs.New(r.App)
				for queue := []tea.Cmd{p.Update(core.Started{})}; !hasDrawn(p, "In the log"); queue = queue[1:] {
					if queue[0] == nil {
						continue
					}
					switch msg := queue[0]().(type) {
					case tea.BatchMsg:
						queue = append(queue, msg...)
					case core.Resume:
						queue = append(queue, msg())
					}
				}
			}
		})
	}
}

// pressAll reports the 95th percentile from a key to its frame, and to the frame with all its background work done.
func pressAll(b *testing.B, r *tuitest.Rig, keys string) {
	names := strings.Fields(keys)
	var frames, settled []time.Duration
	for i := 0; b.Loop(); i++ {
		start := time.Now()
		_, cmd := r.Update(tuitest.KeyNamed(names[i%len(names)]))
		frames = append(frames, time.Since(start))
		r.Run(cmd)
		settled = append(settled, time.Since(start))
	}
	for name, times := range map[string][]time.Duration{"frame": frames, "settled": settled} {
		slices.Sort(times)
		b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms/"+name)
	}
}

// BenchmarkLogsKeys has about 100,000 entries: in 3,650 logs, and all waiting in one.
func BenchmarkLogsKeys(b *testing.B) {
	b.Run("3650 logs", func(b *testing.B) {
		r := tuitest.New(b, generatedLogs(b, 3650, 4<<10)...)
		r.Resize(120, 40)
		r.Press("4")
		b.Run("days", func(b *testing.B) { pressAll(b, r, "j j j [") })
	})
	b.Run("one log", func(b *testing.B) {
		r := tuitest.New(b, generatedLogs(b, 1, 13<<20)...)
		r.Resize(120, 40)
		r.Press("4 r")
		b.Run("move", func(b *testing.B) { pressAll(b, r, "j j j j j j j pgdown") })
		b.Run("skip", func(b *testing.B) { pressAll(b, r, "s") })
	})
}

func BenchmarkMemoryKeys(b *testing.B) {
	r := tuitest.New(b, tuitest.Having(b, model.MemoryFile, tuitest.GeneratedLog(0, 1<<20)))
	r.Resize(120, 40)
	r.Press("5")
	pressAll(b, r, "j j j j j j j pgdown")
}

func hasDrawn(p core.Pane, text string) bool {
	return strings.Contains(strings.Join(p.View(120, 37), ""), text)
}

// BenchmarkSearch has 36,500 logs with their index built. "first" is from the key that opens the search in a
// new app to the results of a pasted question. "keys" types questions; its settled time includes the results.
func BenchmarkSearch(b *testing.B) {
	r := tuitest.New(b, generatedLogs(b, 36_500, 2<<10)...)
	r.Resize(120, 40)
	r.Press("F esc")
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			r.Restart()
			b.StartTimer()
			r.Tap("F")
			r.Deliver(tea.PasteMsg{Content: "when did we count herons at the north gate"})
			r.Sees("found")
		}
	})
	b.Run("keys", func(b *testing.B) {
		r.Press("ctrl+u")
		typed := strings.Join(strings.Split("when did we count herons at the north gate", ""), ",")
		pressAll(b, r, strings.NewReplacer(" ", "space", ",", " ").Replace(typed)+" ctrl+u")
	})
}
