package ui

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"familiar/themes"
)

func TestWrappingKeepsWidthsAndStyles(t *testing.T) {
	for text, want := range map[string][]string{
		"aaa bbb ccc":              {"aaa bbb", "ccc"},
		"  indent stays":           {"  inden", "t stays"},
		"a 屋根のフェルト。":               {"a 屋根", "のフェ", "ルト。"},
		"路徑：/home":                 {"路徑：", "/home"},
		"\x1b[1maaa bbb ccc\x1b[m": {"\x1b[1maaa bbb\x1b[m", "\x1b[1mccc\x1b[m"},
		"\x1b]8;;u\aa\x1b[2Jb":     {"ab"},
	} {
		if got := WrapStyled(text, 7); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// The quick ways to measure and cut must agree with the library's.
func TestQuickMeasuresAgreeWithTheLibrary(t *testing.T) {
	for r := range rune(0x3000) {
		if text := string(r); takesOneCell(r) && (ansi.StringWidth(text) != 1 || ansi.StringWidthWc(text) != 1) {
			t.Errorf("%U does not take one cell", r)
		}
	}
	theme, _ := themes.Named(themes.Default, true)
	a := NewLook(theme, nil)
	random := rand.New(rand.NewPCG(3, 4))
	parts := []string{
		"word ", "é", "e\u0301", "─", "語", "⚠️", "👩‍🔬", "дом", a.Good.Render("✓ ok"),
		a.Selected.Under("a" + a.Bad.Render("m") + "b"),
	}
	for range 2000 {
		var row string
		for range 1 + random.IntN(6) {
			row += parts[random.IntN(len(parts))]
		}
		for _, method := range []ansi.Method{ansi.WcWidth, ansi.GraphemeWidth} {
			full := method.StringWidth(row)
			width := random.IntN(full + 1)
			end := LastCells(method, row, full, width)
			if measure(method, row) != full || method.StringWidth(FitBy(method, row, width)) != width ||
				method.StringWidth(end) > width || !strings.HasSuffix(ansi.Strip(row), ansi.Strip(end)) {
				t.Fatalf("%q at %d: fitted %q, end %q", row, width, FitBy(method, row, width), end)
			}
		}
	}
}
