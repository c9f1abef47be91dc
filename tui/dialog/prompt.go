package dialog

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/tui/ui"
)

// Prompt is a dialog that asks for text. Open it with Stack.Ask.
type Prompt struct {
	// Title and intro must be safe already.
	Title, Intro string
	Placeholder  string
	Text         string
	// Verb is what enter does, for the footer.
	Verb     string
	Optional bool
	// Changed, if set, runs after each edit; it may set remark.
	Changed func(p *Prompt) tea.Cmd
	// Submit acts on the text and calls p.Finish, at once or when the enforcer has answered.
	Submit func(p *Prompt, text string) tea.Cmd

	// Remark is safe text under the field, in RemarkStyle.
	Remark      string
	RemarkStyle ui.Style

	stack *Stack
	area  *ui.Area
	busy  bool
}

// Ask opens a prompt.
func (s *Stack) Ask(p *Prompt) {
	p.stack = s
	p.area = ui.NewArea(p.Placeholder, p.Text)
	p.Text = p.area.Value()
	s.Open(p)
}

// Value is the typed text without the space around it.
func (p *Prompt) Value() string { return strings.TrimSpace(p.area.Value()) }

// Finish closes the prompt or, given an error, shows it and keeps the typing.
func (p *Prompt) Finish(err error) {
	p.busy = false
	p.stack.Finish(p, err)
	if err != nil {
		p.Remark = ui.Sentence(p.stack.look.Safe(err.Error()))
		p.RemarkStyle = p.stack.look.Bad
	}
}

// Input edits the text, or submits it on enter.
func (p *Prompt) Input(msg tea.Msg) tea.Cmd {
	switch {
	case p.busy:
	case ui.KeyOf(msg) == "enter" && p.Value() == "" && !p.Optional:
		p.Remark = "Type something first, or press esc to cancel."
		p.RemarkStyle = p.stack.look.Warn
	case ui.KeyOf(msg) == "enter":
		p.busy = true
		return p.Submit(p, p.Value())
	case p.area.Edit(msg):
		if p.Changed != nil {
			return p.Changed(p)
		}
		p.Remark = ""
	}
	return nil
}

// View draws the field, with as much of the intro as fits above it.
func (p *Prompt) View(width, height int) []string {
	width = Width(width)
	inner := width - ui.BoxInset
	rows := p.area.View(p.stack.look, inner, min(max(height-8, 1), 4))
	if p.Remark != "" {
		rows = append(append(rows, ""), ui.Hang("", p.RemarkStyle, p.Remark, inner)...)
	}
	if room := height - len(rows) - 3; p.Intro != "" && room > 0 {
		intro := p.stack.look.Prose(p.Intro, inner)
		rows = slices.Concat(intro[:min(len(intro), room)], []string{""}, rows)
	}
	return p.stack.Box(p.Title, rows, width, height)
}

// Hints names what enter does.
func (p *Prompt) Hints() []ui.Hint { return []ui.Hint{{Key: "enter", Does: p.Verb}} }

// Unsaved reports whether the text differs from the one that was offered.
func (p *Prompt) Unsaved() bool { return p.Value() != "" && p.area.Value() != p.Text }
