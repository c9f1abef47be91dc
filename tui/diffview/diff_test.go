package diffview

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"familiar/model"
	"familiar/model/redact"
	"familiar/themes"
	"familiar/tui/keys"
	"familiar/tui/ui"
)

func drawnDiff(before, after string, style Options) string {
	a := defaultLook()
	d := New([]model.Change{{Path: "f", Before: []byte(before), After: []byte(after)}}, style)
	var text strings.Builder
	for _, row := range d.rows[1:] {
		for _, drawn := range d.draw(a, row, 40) {
			text.WriteString(strings.TrimRight(ansi.Strip(drawn), " ") + "\n")
		}
	}
	return text.String()
}

func TestDiffsShowEveryDifference(t *testing.T) {
	secret := func(fill string) string { return "key ghp_" + strings.Repeat(fill, 9) + "\n" }
	for name, c := range map[string]struct{ before, after, want string }{
		"folded": {
			numbered(9), "first\n" + numbered(9), " 1 + first\n 2   line 1\n 3   line 2\n   ┄ 7 unchanged lines\n",
		},
		"line ends":  {"a\n", "a\r\n", "1 - a\n1 + a␍\n"},
		"no newline": {"a\n", "a", "1 - a\n1 + a\n  \\ no newline at the end\n"},
		"invisible":  {"ab\n", "a\u200bb\x1b\n", "1 - ab\n1 + a‹U+200B›b␛\n"},
		"wrapped": {
			"", strings.Repeat("word ", 9) + "\n", "1 + word word word word word word word\n  ┆ word word\n",
		},
		"secret": {
			secret("a1B2"), secret("c3D4"), "1 - key " + redact.Redacted + "\n1 + key " + redact.Redacted + "\n",
		},
	} {
		if got := drawnDiff(c.before, c.after, Options{}); got != c.want {
			t.Errorf("%s: got\n%swant\n%s", name, got, c.want)
		}
	}
	if got := drawnDiff(numbered(9), "first\n"+numbered(9), Options{Unfolded: true}); !strings.Contains(got, "line 9") {
		t.Errorf("unfolded: got\n%s", got)
	}
}

func TestChangedWordsAreMarked(t *testing.T) {
	for _, c := range []struct{ line, partner, want string }{
		{"retries: 2 at most", "retries: 1 at most", "2"},
		{"ask the kind old gardener first", "ask the librarian first", "kind old gardener"},
		{"報告書は英語で書く", "報告書は日本語で書く", "英"},
		{"nothing alike here", "quite another sentence", ""},
	} {
		var marked []string
		for _, s := range changedWords(c.line, c.partner) {
			marked = append(marked, c.line[s.from:s.to])
		}
		if got := strings.Join(marked, "|"); got != c.want {
			t.Errorf("%q against %q: marked %q, want %q", c.line, c.partner, got, c.want)
		}
	}
}

func TestAVeryLongLineIsWholeAndItsChangeMarked(t *testing.T) {
	half := strings.Repeat("語x", 12_500)
	d := New([]model.Change{
		{Path: "f", Before: []byte(half + "old" + half), After: []byte(half + "NEW" + half)},
	}, Options{})
	var whole, marked string
	for _, row := range d.rows {
		if row.kind == rowAdded {
			whole += row.text
			marked += row.text[row.changed.from:row.changed.to]
		}
	}
	if whole != half+"NEW"+half || marked != "NEW" {
		t.Fatalf("%d bytes shown, %q marked", len(whole), marked)
	}
}

func TestJumpsGoToEachHunkAndFile(t *testing.T) {
	before := numbered(100)
	after := strings.NewReplacer("line 20\n", "twenty\n", "line 60\n", "sixty\n").Replace(before)
	a := defaultLook()
	d := New([]model.Change{
		{Path: "one.md", Before: []byte(before), After: []byte(after)}, {Path: "two.md", After: []byte(before)},
	}, Options{Unfolded: true})
	var p ui.Pager
	p.Show("", ui.Page{ui.Fixed("head"), d.Blocks(a)})
	p.View(a, 40, 8)
	for _, step := range []struct {
		act  keys.Action
		sees string
	}{
		{keys.NextHunk, "twenty"}, {keys.NextHunk, "sixty"}, {keys.PrevHunk, "twenty"},
		{keys.NextFile, "two.md"}, {keys.PrevFile, "one.md"},
	} {
		d.Act(ui.NewToast(a, &ui.Clock{Now: time.Now}), step.act, &p, 1)
		if rows := p.View(a, 40, 8); !slices.ContainsFunc(rows, func(row string) bool {
			return strings.Contains(ansi.Strip(row), step.sees)
		}) {
			t.Fatalf("%s did not reach %q:\n%s", step.act, step.sees, strings.Join(rows, "\n"))
		}
	}
}

func defaultLook() *ui.Look {
	theme, _ := themes.Named(themes.Default, true)
	return ui.NewLook(theme, keys.Default())
}

func numbered(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "line %d\n", i+1)
	}
	return text.String()
}
