package ui

import (
	"strings"

	"charm.land/bubbles/v2/textarea"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/redact"
	"familiar/tui/keys"
)

// Field is one line of typing. Its cursor does not blink, so it needs no ticks.
type Field struct {
	input textinput.Model
}

// NewField returns an empty field that has the cursor.
func NewField(placeholder string) Field {
	input := textinput.New()
	input.Prompt = ""
	input.Placeholder = placeholder
	input.KeyMap.Paste.SetEnabled(false)
	input.SetStyles(textinput.Styles{})
	input.Focus()
	return Field{input}
}

// Value is what has been typed.
func (f *Field) Value() string { return f.input.Value() }

// Placeholder is what shows while nothing is typed.
func (f *Field) Placeholder() string { return f.input.Placeholder }

// SetPlaceholder changes what shows while nothing is typed.
func (f *Field) SetPlaceholder(text string) { f.input.Placeholder = text }

func (f *Field) set(text string) {
	f.input.SetValue(text)
	f.input.CursorEnd()
}

// Edit takes a key or a paste, and reports whether the text changed.
func (f *Field) Edit(msg tea.Msg) bool {
	before := f.Value()
	f.input, _ = f.input.Update(visiblePaste(msg))
	return f.Value() != before
}

// View draws the text around the cursor.
func (f *Field) View(look *Look, width int) string {
	text := textinput.StyleState{Text: look.Text.lipgloss(), Placeholder: look.Muted.lipgloss()}
	f.input.SetStyles(textinput.Styles{
		Focused: text, Cursor: textinput.CursorStyle{Color: look.Accent.lipgloss().GetForeground()},
	})
	width = max(width-1, 1)
	if width != f.input.Width() {
		f.input.SetWidth(width)
		f.input.SetCursor(f.input.Position())
	}
	return f.input.View()
}

// Area is typing that wraps over several rows. alt+enter or ctrl+j starts a new line.
type Area struct {
	input textarea.Model
}

// NewArea returns an area with the cursor after its text.
func NewArea(placeholder, text string) *Area {
	input := textarea.New()
	input.Prompt = ""
	input.Placeholder = placeholder
	input.ShowLineNumbers = false
	input.MaxHeight = 0
	input.KeyMap.InsertNewline.SetKeys("alt+enter", "shift+enter", "ctrl+j")
	input.KeyMap.Paste.SetEnabled(false)
	input.SetStyles(textarea.Styles{})
	input.SetValue(text)
	input.Focus()
	return &Area{input}
}

// Value is what has been typed.
func (t *Area) Value() string { return t.input.Value() }

// Set replaces the text.
func (t *Area) Set(text string) { t.input.SetValue(text) }

// Edit takes a key or a paste, and reports whether the text changed.
func (t *Area) Edit(msg tea.Msg) bool {
	before := t.Value()
	t.input, _ = t.input.Update(visiblePaste(msg))
	return t.Value() != before
}

// View returns height rows, with a bar at their left.
func (t *Area) View(look *Look, width, height int) []string {
	text := textarea.StyleState{
		Text: look.Text.lipgloss(), CursorLine: look.Text.lipgloss(), Placeholder: look.Muted.lipgloss(),
	}
	t.input.SetStyles(textarea.Styles{
		Focused: text, Cursor: textarea.CursorStyle{Color: look.Accent.lipgloss().GetForeground()},
	})
	width = max(width-Gutter, 2)
	height = max(height, 1)
	if width != t.input.Width() || height != t.input.Height() {
		t.input.SetWidth(width)
		t.input.SetHeight(height)
		t.input, _ = t.input.Update(nil) // brings the cursor back into sight
	}
	rows := strings.Split(t.input.View(), "\n")
	for i, row := range rows {
		rows[i] = look.focus.Render("┃") + " " + row
	}
	return rows
}

// Filter is the `/` line of a pane. Embedding it gives the pane its typing method.
type Filter struct {
	field  Field
	Active bool
}

// NewFilter returns a filter with no query.
func NewFilter(placeholder string) Filter { return Filter{field: NewField(placeholder)} }

// Typing reports whether keys go to the query.
func (f *Filter) Typing() bool { return f.Active }

// Query is what has been typed, without the space around it.
func (f *Filter) Query() string { return strings.TrimSpace(f.field.Value()) }

// Take handles a key or a paste while typing: enter keeps the query, esc drops
// it, and the arrows go to move. It reports whether the query changed.
func (f *Filter) Take(msg tea.Msg, move func(keys.Action) bool) bool {
	switch KeyOf(msg) {
	case "enter":
		f.Active = false
	case "esc":
		return f.Clear()
	case "up", "ctrl+p":
		move(keys.Up)
	case "down", "ctrl+n":
		move(keys.Down)
	default:
		return f.field.Edit(msg)
	}
	return false
}

// Clear drops the query, and reports whether there was one.
func (f *Filter) Clear() bool {
	had := f.field.Value() != ""
	f.field.set("")
	f.Active = false
	return had
}

// Caption is a list's title: the query while there is one, else usual.
func (f *Filter) Caption(look *Look, usual string) string {
	switch {
	case f.Active:
		return f.Line(look, Gutter+min(max(Width(f.field.Value()), Width(f.field.input.Placeholder))+1, 24))
	case f.Query() != "":
		return f.Line(look, MaxPiece)
	}
	return usual
}

// Line is the query after a slash, with the cursor while it is being typed.
func (f *Filter) Line(look *Look, width int) string {
	if f.Active {
		return look.Key.Render("/") + " " + f.field.View(look, width-Gutter)
	}
	return look.Key.Render("/") + " " + look.Text.Render(Clip(look.SafeLine(f.Query()), width-Gutter))
}

// visiblePaste spells out what a paste hides, since a field draws its text as it is.
func visiblePaste(msg tea.Msg) tea.Msg {
	if paste, ok := msg.(tea.PasteMsg); ok {
		return tea.PasteMsg{Content: redact.Visible(model.UnixLines(paste.Content))}
	}
	return msg
}

// KeyOf returns the name of a key press, and "" for any other message.
func KeyOf(msg tea.Msg) string {
	if key, ok := msg.(tea.KeyPressMsg); ok {
		return key.String()
	}
	return ""
}
