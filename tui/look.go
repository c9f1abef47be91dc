package tui

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"familiar/themes"
)

// ink is a style reduced to its escape sequence. A frame has hundreds of
// styled runs, and Lip Gloss's own Render is too slow for that many.
type ink struct {
	start string
	from  *lipgloss.Style
}

func inkOf(style lipgloss.Style) ink {
	start, _, _ := strings.Cut(style.Render("x"), "x")
	return ink{start, &style}
}

// on styles one row of text.
func (i ink) on(text string) string {
	if text == "" || i.start == "" {
		return text
	}
	return i.start + text + ansi.ResetStyle
}

// under lays the ink beneath a row that has styles of its own.
func (i ink) under(row string) string {
	return i.on(strings.ReplaceAll(row, ansi.ResetStyle, ansi.ResetStyle+i.start))
}

func (i ink) style() lipgloss.Style { return *i.from }

// look is how things are drawn now: the theme, the masking and the keys to name.
// It is all that a widget knows of the app.
type look struct {
	styles
	veil
	keys keymap
	// cells is how the terminal measures text, which decides where a border lands.
	cells ansi.Method
	// source shows Markdown as it is written.
	source bool
	// edition rises whenever text drawn earlier would now be drawn differently.
	edition int
}

// newLook masks secrets by their shape alone, until it is given a masker that knows more.
func newLook(theme *themes.Theme, table keymap) *look {
	l := &look{keys: table}
	l.restyle(theme)
	return l
}

// styles is a theme, ready to draw with.
type styles struct {
	theme *themes.Theme

	text, strong, muted, faint, accent, second, title, section ink
	good, warn, bad, info                                      ink
	border, focus, selected, key, match, activeTab             ink
	added, removed, addedWord, removedWord                     ink
}

// restyle changes the theme.
func (l *look) restyle(t *themes.Theme) {
	l.edition++
	l.styles = styles{
		theme: t,
		text:  inkOf(t.Text), strong: inkOf(t.Strong), muted: inkOf(t.Muted), faint: inkOf(t.Faint),
		accent: inkOf(t.Accent), second: inkOf(t.Second), title: inkOf(t.Title), section: inkOf(t.Heading),
		good: inkOf(t.Good), warn: inkOf(t.Warn), bad: inkOf(t.Bad), info: inkOf(t.Info),
		border: inkOf(t.Border), focus: inkOf(t.FocusBorder), selected: inkOf(t.Selected),
		key: inkOf(t.Key), match: inkOf(t.Match), activeTab: inkOf(t.ActiveTab),
		added: inkOf(t.Diff.Added), removed: inkOf(t.Diff.Removed),
		addedWord: inkOf(t.Diff.AddedWord), removedWord: inkOf(t.Diff.RemovedWord),
	}
}
