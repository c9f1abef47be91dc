package tui

import (
	"strings"

	"charm.land/bubbles/v2/textarea"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/redact"
)

// field is one line of typing. Its cursor does not blink, so it needs no ticks.
type field struct {
	input textinput.Model
}

func newField(placeholder string) field {
	input := textinput.New()
	input.Prompt = ""
	input.Placeholder = placeholder
	input.KeyMap.Paste.SetEnabled(false)
	input.SetStyles(textinput.Styles{})
	input.Focus()
	return field{input}
}

func (f *field) value() string { return f.input.Value() }

// placeholder is what shows while nothing is typed.
func (f *field) placeholder() string { return f.input.Placeholder }

// setPlaceholder changes what shows while nothing is typed.
func (f *field) setPlaceholder(text string) { f.input.Placeholder = text }

func (f *field) set(text string) {
	f.input.SetValue(text)
	f.input.CursorEnd()
}

// edit takes a key or a paste, and reports whether the text changed.
func (f *field) edit(msg tea.Msg) bool {
	before := f.value()
	f.input, _ = f.input.Update(visiblePaste(msg))
	return f.value() != before
}

func (f *field) view(look *look, width int) string {
	text := textinput.StyleState{Text: look.text.style(), Placeholder: look.muted.style()}
	f.input.SetStyles(textinput.Styles{Focused: text, Cursor: textinput.CursorStyle{Color: look.accent.style().GetForeground()}})
	if width = max(width-1, 1); width != f.input.Width() {
		f.input.SetWidth(width)
		f.input.SetCursor(f.input.Position())
	}
	return f.input.View()
}

// area is typing that wraps over several rows. alt+enter or ctrl+j starts a new line.
type area struct {
	input textarea.Model
}

func newArea(placeholder, text string) *area {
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
	return &area{input}
}

func (t *area) value() string   { return t.input.Value() }
func (t *area) set(text string) { t.input.SetValue(text) }

// edit takes a key or a paste, and reports whether the text changed.
func (t *area) edit(msg tea.Msg) bool {
	before := t.value()
	t.input, _ = t.input.Update(visiblePaste(msg))
	return t.value() != before
}

// view returns height rows, with a bar at their left.
func (t *area) view(look *look, width, height int) []string {
	text := textarea.StyleState{Text: look.text.style(), CursorLine: look.text.style(), Placeholder: look.muted.style()}
	t.input.SetStyles(textarea.Styles{Focused: text, Cursor: textarea.CursorStyle{Color: look.accent.style().GetForeground()}})
	if width, height = max(width-gutter, 2), max(height, 1); width != t.input.Width() || height != t.input.Height() {
		t.input.SetWidth(width)
		t.input.SetHeight(height)
		t.input, _ = t.input.Update(nil) // brings the cursor back into sight
	}
	rows := strings.Split(t.input.View(), "\n")
	for i, row := range rows {
		rows[i] = look.focus.on("┃") + " " + row
	}
	return rows
}

// filter is the `/` line of a pane. Embedding it gives the pane its typing method.
type filter struct {
	field  field
	active bool
}

func newFilter(placeholder string) filter { return filter{field: newField(placeholder)} }

func (f *filter) typing() bool  { return f.active }
func (f *filter) query() string { return strings.TrimSpace(f.field.value()) }

// take handles a key or a paste while typing: enter keeps the query, esc drops
// it, and the arrows go to move. It reports whether the query changed.
func (f *filter) take(msg tea.Msg, move func(action) bool) bool {
	switch keyOf(msg) {
	case "enter":
		f.active = false
	case "esc":
		return f.clear()
	case "up", "ctrl+p":
		move(actUp)
	case "down", "ctrl+n":
		move(actDown)
	default:
		return f.field.edit(msg)
	}
	return false
}

// clear drops the query, and reports whether there was one.
func (f *filter) clear() bool {
	had := f.field.value() != ""
	f.field.set("")
	f.active = false
	return had
}

// caption is a list's title: the query while there is one, else usual.
func (f *filter) caption(look *look, usual string) string {
	switch {
	case f.active:
		return look.key.on("/") + " " + f.field.view(look, min(max(cellsOf(f.field.value()), cellsOf(f.field.input.Placeholder))+1, 24))
	case f.query() != "":
		return look.key.on("/") + " " + look.text.on(look.safeLine(f.query()))
	}
	return usual
}

// visiblePaste spells out what a paste hides, since a field draws its text as it is.
func visiblePaste(msg tea.Msg) tea.Msg {
	if paste, ok := msg.(tea.PasteMsg); ok {
		return tea.PasteMsg{Content: redact.Visible(model.UnixLines(paste.Content))}
	}
	return msg
}

// keyOf returns the name of a key press, and "" for any other message.
func keyOf(msg tea.Msg) string {
	if key, ok := msg.(tea.KeyPressMsg); ok {
		return key.String()
	}
	return ""
}
