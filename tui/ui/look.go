package ui

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"familiar/themes"
	"familiar/tui/keys"
)

// Style is a style reduced to its escape sequence. A frame has hundreds of
// styled runs, and Lip Gloss's own Render is too slow for that many.
type Style struct {
	start string
	from  *lipgloss.Style
}

// StyleOf reduces a Lip Gloss style that only colours text.
func StyleOf(style lipgloss.Style) Style {
	start, _, _ := strings.Cut(style.Render("x"), "x")
	return Style{start, &style}
}

// Render styles one row of text.
func (s Style) Render(text string) string {
	if text == "" || s.start == "" {
		return text
	}
	return s.start + text + ansi.ResetStyle
}

// Under lays the style beneath a row that has styles of its own.
func (s Style) Under(row string) string {
	return s.Render(strings.ReplaceAll(row, ansi.ResetStyle, ansi.ResetStyle+s.start))
}

func (s Style) lipgloss() lipgloss.Style { return *s.from }

// Look is how things are drawn now: the theme, the masking and the keys to name.
// It is all that a widget knows of the app.
type Look struct {
	styles
	Masking
	Keys keys.Map
	// Cells is how the terminal measures text, which decides where a border lands.
	Cells ansi.Method
	// Source shows Markdown as it is written.
	Source bool
	// Edition rises whenever text drawn earlier would now be drawn differently.
	Edition int
}

// NewLook masks secrets by their shape alone, until it is given a masker that knows more.
func NewLook(theme *themes.Theme, table keys.Map) *Look {
	l := &Look{Keys: table}
	l.Restyle(theme)
	return l
}

// styles is a theme, ready to draw with.
type styles struct {
	Theme *themes.Theme

	Text, Strong, Muted, Faint, Accent, Second, Title, Section Style
	Good, Warn, Bad, Info                                      Style
	Border, focus, Selected, Key, Match, ActiveTab             Style
	Added, Removed, AddedWord, RemovedWord                     Style
}

// Restyle changes the theme.
func (l *Look) Restyle(t *themes.Theme) {
	l.Edition++
	l.styles = styles{
		Theme: t,
		Text:  StyleOf(t.Text), Strong: StyleOf(t.Strong), Muted: StyleOf(t.Muted), Faint: StyleOf(t.Faint),
		Accent: StyleOf(t.Accent), Second: StyleOf(t.Second), Title: StyleOf(t.Title), Section: StyleOf(t.Heading),
		Good: StyleOf(t.Good), Warn: StyleOf(t.Warn), Bad: StyleOf(t.Bad), Info: StyleOf(t.Info),
		Border: StyleOf(t.Border), focus: StyleOf(t.FocusBorder), Selected: StyleOf(t.Selected),
		Key: StyleOf(t.Key), Match: StyleOf(t.Match), ActiveTab: StyleOf(t.ActiveTab),
		Added: StyleOf(t.Diff.Added), Removed: StyleOf(t.Diff.Removed),
		AddedWord: StyleOf(t.Diff.AddedWord), RemovedWord: StyleOf(t.Diff.RemovedWord),
	}
}
