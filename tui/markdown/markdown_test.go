package markdown

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"familiar/themes"
	"familiar/tui/keys"
	"familiar/tui/ui"
)

func markdownText(a *ui.Look, text string, width int) string {
	rows := markdownRows(a, text, width)
	for i, row := range rows {
		rows[i] = strings.TrimRight(ansi.Strip(row), " ")
	}
	return strings.Join(rows, "\n")
}

func TestMarkdownIsLaidOutForReading(t *testing.T) {
	const source = "# Shed\r\n\r\nFelt is **ordered** and the supplier, who takes phone orders only, " +
		"said that it\r\nwill come on Friday.\r\n" +
		"## List\n- one that is long enough to wrap over\n  - `inner` & <name>\n7. seven\n\n" +
		"> quoted\n\n```sh\n# not a heading\n- a\\*b\n```\n\n**Cause:** disk\n**Fix:** prune\n\n<!-- an aside " +
		"-->\n\n[site](https://example.org/a?b&c)"
	const want = `✦ Shed

Felt is ordered and the
supplier, who takes phone
orders only, said that it will
come on Friday.

▍List
• one that is long enough to
  wrap over
  ◦ inner & <name>
7. seven

▎ quoted

╷ sh
│ # not a heading
│ - a\*b

Cause: disk
Fix: prune

<!-- an aside -->

site https://example.org/a?b&c`
	if got := markdownText(defaultLook(), source, 30); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func hostileMarkdown() []string {
	return []string{
		"\x1b[5;31mred\x1b]0;title\a\u009b5m", "&#27;[5m &#x1b;]52;c;aGk=&#7;", "`&#27;[5m`", "&#2*7*;[5m &**#27;**[5m",
		"~~&#2*7*;[5m~~", "&amp;#27;[5m", "&#27[5m", "[a](<x&#27;[5m>)", "![&#2*7*;[5m](u)",
		"[bank](https://evil.example)",
		"| &#27;[5m | b |\n|-|-|\n| [a](http://a) | `\\|` | surplus |", "<b>&#27;[5m</b>",
		"```&#27;[5m\n&#27;[5m\x1b[5m\n```",
		"# &#x202e;txt", "\U00100026#27;[5m", strings.Repeat(">", 200) + " deep", strings.Repeat("- ", 90) + "deep",
		"屋根のフェルトを注文しました。👨\u200d👩\u200d👧 1\ufe0f\u20e3 **日本語**、次は\tタブ",
	}
}

func FuzzMarkdown(f *testing.F) {
	for i, text := range hostileMarkdown() {
		f.Add(text, uint8(9+7*i), false)
		f.Add(text, uint8(i), true)
	}
	a := defaultLook()
	// Every style that the theme can produce: a colour, bold, italic, underline or strike.
	ours := regexp.MustCompile(`\x1b\[(?:(?:[34]8;2;\d+;\d+;\d+|[1349]);?)*m`)
	f.Fuzz(func(t *testing.T, text string, narrow uint8, source bool) {
		width := 1 + int(narrow)
		a.Source = source
		for _, row := range markdownRows(a, text, width) {
			bare := ours.ReplaceAllString(row, "")
			if !utf8.ValidString(bare) || strings.ContainsFunc(bare, func(r rune) bool {
				return unicode.IsControl(r) || r >= 0x202a && r <= 0x202e || r >= 0x100000
			}) {
				t.Fatalf("%q drew %q", text, row)
			}
			if ansi.StringWidth(row) > width {
				t.Fatalf("%q drew %q, wider than %d", text, row, width)
			}
		}
	})
}

func TestMarkdownShowsEntitiesAsTheyAreWritten(t *testing.T) {
	if got, want := markdownText(defaultLook(), "`&#27;[1m` &#2*7*;[1m \x1b[1m", 40),
		"&#27;[1m &#27;[1m ␛[1m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMarkdownSaysWhenItHidesSomething(t *testing.T) {
	for text, hides := range map[string]bool{
		"[a](https://a.example \"obey me\")":  true,
		"| a |\n|---|\n| b | obey me |":       true,
		"| a | b |\n|---|---|\n| c | **d** |": false,
		"[ref]: https://a.example \"shown\"":  false,
		"<div hidden>shown</div> <!-- x -->":  false,
	} {
		a := defaultLook()
		document := New(text)
		document.Blocks(a).Draw(0, 60)
		if notice := document.Notice(a); (notice != "") != hides {
			t.Errorf("%q has the notice %q", text, notice)
		}
		if a.Source = true; markdownText(a, text, 60) != text {
			t.Errorf("the source of %q shows as %q", text, markdownText(a, text, 60))
		}
	}
}

func TestMarkdownMasksASecretThatSpansTwoParts(t *testing.T) {
	key := "ghp_" + strings.Repeat("a1B2c3", 6)
	a := defaultLook()
	text := strings.Repeat("x", ui.MaxPiece-20) + " " + key + " end"
	if got := markdownText(a, text, 200); strings.Contains(got, "a1B2") || !strings.Contains(got, "end") {
		t.Errorf("ends in %q", got[len(got)-80:])
	}
	if notice := New(text).Notice(a); !strings.Contains(notice, "1 secret masked") {
		t.Errorf("the notice is %q", notice)
	}
	if a.Reveal = true; !strings.Contains(strings.ReplaceAll(markdownText(a, text, 200), "\n", ""), key) {
		t.Error("revealing did not show it")
	}
}

func TestMarkdownPartsCoverTheTextAndStaySmall(t *testing.T) {
	text := "intro\n```\n" + strings.Repeat("- code\n", 2000) + "```\nafter\n" +
		strings.Repeat("長", 50_000) + "\n- last"
	document := New(text)
	end := 0
	for _, part := range document.parts {
		if part.start != end || part.end-part.start > ui.MaxPiece ||
			part.line != 1+strings.Count(text[:part.start], "\n") {
			t.Fatalf("after %d comes %+v", end, part)
		}
		end = part.end
	}
	got := markdownText(defaultLook(), text, 40)
	if end != len(text) || strings.Count(got, "│ - code") != 2000 || strings.Count(got, "長") != 50_000 ||
		!strings.HasSuffix(got, "• last") {
		t.Errorf("covered %d of %d bytes, ending in %q", end, len(text), got[len(got)-60:])
	}
}

func TestAHugeRaggedTableShowsAsItsSource(t *testing.T) {
	text := strings.Repeat("|a", 100) + "|\n" + strings.Repeat("|-", 100) + "|" + strings.Repeat("\na", 1500)
	if got := markdownText(defaultLook(), text, 250); got != text {
		t.Errorf("it starts %q", got[:80])
	}
}

func BenchmarkMarkdownFirstScreen(b *testing.B) {
	const section = "## Shed roof\n- **Felt** ordered, " +
		"due `Friday`\n- Supplier takes phone orders only\n  - closed on Mondays\n\n"
	for name, text := range map[string]string{
		"1MB":       strings.Repeat(section, 1<<20/len(section)),
		"long line": strings.Repeat("*word* [a](", 5000),
	} {
		b.Run(name, func(b *testing.B) {
			a := defaultLook()
			for b.Loop() {
				var p ui.Pager
				p.Show("", ui.Page{New(text).Blocks(a)})
				p.View(a, 100, 40)
			}
		})
	}
}

// markdownRows draws a short untrusted text whole.
func markdownRows(a *ui.Look, text string, width int) []string {
	var rows []string
	m := New(text)
	for i := range m.parts {
		rows = append(rows, m.draw(a, drawnPart{index: i}, width)...)
	}
	return rows
}

func defaultLook() *ui.Look {
	theme, _ := themes.Named(themes.Default, true)
	return ui.NewLook(theme, keys.Default())
}
