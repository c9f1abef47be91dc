package inbox_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"familiar/model"
	"familiar/tui/tuitest"
	"familiar/ward/wire"
)

func BenchmarkKeyToFrameWith1000Waiting(b *testing.B) {
	r := tuitest.New(b)
	for i := range model.MaxWaiting {
		_, err := wire.Propose.Call(r.Context(), r.Agent, wire.ProposeParams{
			Title: fmt.Sprintf("Summarise source %d more briefly", i), Why: "The last summary ran to two pages.",
			Edits: []model.Edit{
				{Path: fmt.Sprintf("skills/%d.md", i), Op: model.EditWrite,
					Content: strings.Repeat("A line of the skill.\n", 30)},
			},
		})
		tuitest.Must(b, err)
	}
	r.Sync()
	r.Waits(model.MaxWaiting)
	for _, size := range [][2]int{{120, 40}, {200, 60}} {
		r.Resize(size[0], size[1])
		for _, c := range []struct{ name, open, keys string }{
			{"move", "2", strings.Repeat("j pgdown ", 20) + "G k g"},
			{"filter", "2 /", "s o u r backspace backspace backspace backspace"},
			{"soul", "1", "j k"},
			{"history", "6", strings.Repeat("j ", 50) + "g"},
			{"help", "2 ?", "j k"},
		} {
			b.Run(fmt.Sprintf("%s/%dx%d", c.name, size[0], size[1]), func(b *testing.B) {
				r.Press("esc " + c.open)
				r.KeyToFrame(b, c.keys)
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
			r := tuitest.New(b, func(workspace string) {
				tuitest.Must(b, os.WriteFile(filepath.Join(workspace, "skills/big.md"), []byte(versions[0]), 0o644))
			})
			r.Resize(120, 40)
			r.WriteFile("skills/big.md", versions[1])
			r.Press("2 enter")
			r.Sees("skills/big.md", "more ↓")
			r.KeyToFrame(b, strings.Repeat("pgdown ", 100)+"G pgup pgup g")
		})
	}
}
