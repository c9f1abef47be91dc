package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/wire"
)

// keyToFrame times Update and View for each key in turn. The commands that a
// key starts are run outside the timing, as they are outside the event loop.
func (r *rig) keyToFrame(b *testing.B, keys string) {
	names := strings.Fields(keys)
	var times []time.Duration
	for i := 0; b.Loop(); i++ {
		key := keyNamed(names[i%len(names)])
		start := time.Now()
		_, cmd := r.Update(key)
		r.View()
		times = append(times, time.Since(start))
		b.StopTimer()
		r.run(cmd)
		b.StartTimer()
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)*99/100].Microseconds()), "p99-µs")
}

func BenchmarkKeyToFrameWith1000Waiting(b *testing.B) {
	r := newRig(b)
	for i := range model.MaxWaiting {
		_, err := wire.Propose.Call(r.Context(), r.agent, wire.ProposeParams{
			Title: fmt.Sprintf("Summarise source %d more briefly", i), Why: "The last summary ran to two pages.",
			Edits: []model.Edit{{Path: fmt.Sprintf("skills/%d.md", i), Op: model.EditWrite, Content: strings.Repeat("A line of the skill.\n", 30)}},
		})
		must(b, err)
	}
	r.sync()
	r.waits(model.MaxWaiting)
	for _, size := range [][2]int{{120, 40}, {200, 60}} {
		r.resize(size[0], size[1])
		for _, c := range []struct{ name, open, keys string }{
			{"move", "2", strings.Repeat("j pgdown ", 20) + "G k g"},
			{"filter", "2 /", "s o u r backspace backspace backspace backspace"},
			{"soul", "1", "j k"},
			{"history", "6", strings.Repeat("j ", 50) + "g"},
			{"help", "2 ?", "j k"},
		} {
			b.Run(fmt.Sprintf("%s/%dx%d", c.name, size[0], size[1]), func(b *testing.B) {
				r.keys("esc " + c.open)
				r.keyToFrame(b, c.keys)
			})
		}
	}
}

func BenchmarkKeyToFrameInALargeDiff(b *testing.B) {
	unrelated := func(word string) string {
		var text strings.Builder
		for i := 0; text.Len() < 4<<20-100; i++ {
			fmt.Fprintf(&text, "%s %d of a long file that %s keeps\n", word, i*len(word), word)
		}
		return text.String()
	}
	long := strings.Repeat("a few words ", 50_000/12)
	for name, versions := range map[string][2]string{
		"4MB":       {unrelated("heron"), unrelated("bittern")},
		"long line": {long + "\n", long + "and more\n"},
	} {
		b.Run(name, func(b *testing.B) {
			r := newRig(b, func(workspace string) {
				must(b, os.WriteFile(filepath.Join(workspace, "skills/big.md"), []byte(versions[0]), 0o644))
			})
			r.resize(120, 40)
			r.writeFile("skills/big.md", versions[1])
			r.keys("2 enter")
			r.sees("skills/big.md", "more ↓")
			r.keyToFrame(b, strings.Repeat("pgdown ", 100)+"G pgup pgup g")
		})
	}
}
