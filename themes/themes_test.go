package themes_test

import (
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"familiar/themes"
)

// contrast is the WCAG 2 ratio.
func contrast(a, b color.Color) float64 {
	luminance := func(c color.Color) float64 {
		linear := func(channel uint32) float64 {
			v := float64(channel) / 0xffff
			if v <= 0.04045 {
				return v / 12.92
			}
			return math.Pow((v+0.055)/1.055, 2.4)
		}
		r, g, b, _ := c.RGBA()
		return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
	}
	return max(luminance(a), luminance(b)) / min(luminance(a), luminance(b))
}

func TestEveryThemeCanBeRead(t *testing.T) {
	for _, name := range themes.Names() {
		if name == "terminal" {
			continue // only the terminal knows its colours
		}
		for _, dark := range []bool{true, false} {
			theme, _ := themes.Named(name, dark)
			p := theme.Palette
			body := 4.5
			aside := 3.0
			if name == "high-contrast" {
				body = 7
				aside = 7
			}
			check := func(what string, ink, paper color.Color, want float64) {
				if got := contrast(ink, paper); got < want {
					t.Errorf("%s (dark %v): %s has contrast %.2f, want %.1f", name, dark, what, got, want)
				}
			}
			papers := []string{p.Background}
			if theme.Background == nil { // it is drawn on whatever the terminal has
				papers = append(papers, map[bool][]string{
					true: {"#000000", "#282c34"}, false: {"#ffffff", "#fdf6e3"},
				}[dark]...)
			}
			roles := map[string]string{
				"text": p.Text, "muted": p.Muted, "accent": p.Accent, "second": p.Second,
				"good": p.Good, "warn": p.Warn, "bad": p.Bad, "info": p.Info,
			}
			for _, paper := range papers {
				for role, ink := range roles {
					check(role+" on "+paper, lipgloss.Color(ink), lipgloss.Color(paper), body)
				}
				check("faint on "+paper, lipgloss.Color(p.Faint), lipgloss.Color(paper), aside)
			}
			for _, paper := range []string{p.Selection, p.Surface} {
				check("text on "+paper, lipgloss.Color(p.Text), lipgloss.Color(paper), body)
				for role, ink := range roles {
					check(role+" on "+paper, lipgloss.Color(ink), lipgloss.Color(paper), aside)
				}
			}
			d := theme.Diff
			for _, line := range []lipgloss.Style{d.Added, d.Removed} {
				check("a changed line", line.GetForeground(), line.GetBackground(), max(4, aside))
			}
			for _, word := range []lipgloss.Style{d.AddedWord, d.RemovedWord} {
				check("a changed word", word.GetForeground(), word.GetBackground(), body)
			}
		}
	}
}

func TestTerminalThemeUsesOnlyTheSixteenColours(t *testing.T) {
	theme, _ := themes.Named("terminal", true)
	drawn := theme.Diff.AddedWord.Render("a") + theme.Selected.Render("b") + theme.Gauge(0.5, 4, theme.Warn)
	if strings.Contains(drawn, "38;") || strings.Contains(drawn, "48;") || theme.Background != nil {
		t.Errorf("drew %q on %v", drawn, theme.Background)
	}
}

func TestGaugeReadsWithoutColour(t *testing.T) {
	theme, _ := themes.Named(themes.Default, true)
	for share, want := range map[float64]string{0: "┄┄┄┄", 0.01: "━┄┄┄", 0.99: "━━━┄", 1: "━━━━", 3: "━━━━"} {
		if got := ansi.Strip(theme.Gauge(share, 4, theme.Level(share))); got != want {
			t.Errorf("at %v: got %s, want %s", share, got, want)
		}
	}
}

func configWith(t *testing.T, theme string) string {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "themes"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "themes", "mine.toml"), []byte(theme), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestOwnThemeChangesOnlyWhatItNames(t *testing.T) {
	dir := configWith(t, "\ufeffbase = \"nord\"\r\naccent = \"#F0A\"\r\ngood = \"10\"")
	theme, err := themes.Load(dir, "mine", true)
	if err != nil {
		t.Fatal(err)
	}
	nord, _ := themes.Named("nord", true)
	want := nord.Palette
	want.Accent = "#F0A"
	want.Good = "10"
	if theme.Palette != want || *theme.Markdown().H1.Color != "#F0A" {
		t.Errorf("got %+v, want %+v", theme.Palette, want)
	}
	if !slices.Contains(themes.List(dir), "mine") {
		t.Errorf("not among %v", themes.List(dir))
	}
}

func TestFaultInOwnThemeNamesItsLine(t *testing.T) {
	for line, want := range map[string]string{
		`accent = "pink"`:   `"pink" is not a colour`,
		`acent = "#ffffff"`: `"acent" is not a role`,
		`base = "solar"`:    `no built-in theme is named "solar"`,
		`accent = #ffffff`:  `role = "#rrggbb"`,
		`accent = 5`:        `role = "#rrggbb"`,
		`text = "#000"`:     `role = "#rrggbb"`,
	} {
		theme, err := themes.Load(configWith(t, "# mine\ntext = \"#fff\"\n"+line+"\n"), "mine", true)
		if err == nil || !strings.Contains(err.Error(), "mine.toml:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 3 and %s", line, err, want)
		}
		if theme.Name != themes.Default {
			t.Errorf("%s: fell back to %s", line, theme.Name)
		}
	}
	if _, err := themes.Load(t.TempDir(), "solar", true); err == nil || !strings.Contains(err.Error(), "dracula") {
		t.Errorf("an unknown name gave %v", err)
	}
}
