package themes

import (
	"fmt"
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"
)

// Theme is a palette and the styles derived from it. It never changes once
// made, so a cache can use its address as a key.
type Theme struct {
	Name    string
	Palette Palette
	// Background and Foreground are what the terminal should be set to; nil leaves its own.
	Background, Foreground color.Color

	// One style for each role's colour.
	Text, Muted, Faint, Accent, Second, Good, Warn, Bad, Info lipgloss.Style

	Strong, Title, Heading lipgloss.Style
	// Border and FocusBorder colour the lines of a frame; they draw none.
	Border, FocusBorder lipgloss.Style
	// Key is a key in a hint, Match a search hit, and Selected what lies under the row with the cursor.
	ActiveTab, Key, Match, Selected lipgloss.Style

	Diff Diff
}

// Diff styles the lines of a diff. Changed words are underlined too, so that they show without colour.
type Diff struct {
	Added, Removed, AddedWord, RemovedWord lipgloss.Style
}

// How much of its colour tints a changed line, and a changed word.
const lineTint, wordTint = 0.1, 0.26

// derive makes a theme in full colour. One that paints sets the terminal's own background and text.
func derive(name string, p Palette, paints bool) *Theme {
	return build(name, p, paints, func(value string) string { return value })
}

// build passes every colour through reduce. Tints are mixed first, from the full colours.
func build(name string, full Palette, paints bool, reduce func(string) string) *Theme {
	p := full
	for _, role := range p.roles() {
		*role = reduce(*role)
	}
	tint := func(role string, share float64) string { return reduce(blend(full.Background, role, share)) }
	t := &Theme{
		Name: name, Palette: p,
		Text: foreground(p.Text), Muted: foreground(p.Muted), Faint: foreground(p.Faint),
		Accent: foreground(p.Accent), Second: foreground(p.Second),
		Good: foreground(p.Good), Warn: foreground(p.Warn), Bad: foreground(p.Bad), Info: foreground(p.Info),
		Border: foreground(p.Border), FocusBorder: foreground(p.Accent),
	}
	if paints {
		t.Background = colour(full.Background)
		t.Foreground = colour(full.Text)
	}
	t.Strong = t.Text.Bold(true)
	t.Title = t.Accent.Bold(true)
	t.Heading = t.Second.Bold(true)
	t.ActiveTab = on(t.Title, p.Selection).Reverse(p.Selection == "")
	t.Key = t.Title
	t.Match = t.Title.Reverse(true)
	t.Selected = on(lipgloss.NewStyle(), p.Selection).Bold(p.Selection == "")
	t.Diff = Diff{
		Added:       on(t.Good, tint(full.Good, lineTint)),
		Removed:     on(t.Bad, tint(full.Bad, lineTint)),
		AddedWord:   changedWord(p, p.Good, tint(full.Good, wordTint)),
		RemovedWord: changedWord(p, p.Bad, tint(full.Bad, wordTint)),
	}
	return t
}

func changedWord(p Palette, role, tint string) lipgloss.Style {
	style := foreground(role)
	if tint != "" {
		style = on(foreground(p.Text), tint)
	}
	return style.Bold(true).Underline(true)
}

// nearLimit is the share of a budget at which OpenClaw starts to warn.
const nearLimit = 0.85

// Level is the style of a budget of which this share is used.
func (t *Theme) Level(share float64) lipgloss.Style {
	switch {
	case share > 1:
		return t.Bad
	case share >= nearLimit:
		return t.Warn
	}
	return t.Good
}

// Gauge draws a bar of width cells, filled to share. Its two parts differ in shape as well as colour.
func (t *Theme) Gauge(share float64, width int, fill lipgloss.Style) string {
	if width <= 0 {
		return ""
	}
	filled := 0
	if share > 0 {
		filled = max(1, int(min(share, 1)*float64(width)))
	}
	return fill.Render(strings.Repeat("━", filled)) + t.Border.Render(strings.Repeat("┄", width-filled))
}

func colour(value string) color.Color {
	if value == "" {
		return nil
	}
	return lipgloss.Color(value)
}

func foreground(value string) lipgloss.Style {
	if value == "" {
		return lipgloss.NewStyle()
	}
	return lipgloss.NewStyle().Foreground(colour(value))
}

func on(style lipgloss.Style, background string) lipgloss.Style {
	if background == "" {
		return style
	}
	return style.Background(colour(background))
}

// blend mixes a share of tint into base. Only the terminal knows its numbered colours, so those give none.
func blend(base, tint string, share float64) string {
	if !strings.HasPrefix(base, "#") || !strings.HasPrefix(tint, "#") {
		return ""
	}
	r, g, b, _ := colour(base).RGBA()
	tr, tg, tb, _ := colour(tint).RGBA()
	mix := func(from, to uint32) int { return int(float64(from>>8)*(1-share) + float64(to>>8)*share + 0.5) }
	return fmt.Sprintf("#%02x%02x%02x", mix(r, tr), mix(g, tg), mix(b, tb))
}
