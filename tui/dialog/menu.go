package dialog

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/tui/keys"
	"familiar/tui/ui"
)

// Option is one row of a menu. Its texts must be safe already.
type Option struct {
	Label string
	// Aside is at the right of the row, and may be styled.
	Aside string
	// Also is other words that find the option.
	Also string
	// Disabled says why the option cannot be chosen now.
	Disabled string
	// Preview, if set, runs whenever the cursor lands on the option.
	Preview func()
	Run     func() tea.Cmd
}

// Menu is a dialog that picks one option, narrowed by typing. Open it with Stack.Choose.
type Menu struct {
	Title   string
	Options []Option
	// Current is the label to start on.
	Current string
	// Undo, if set, runs when the menu is closed without a choice.
	Undo func()
	// Other, if set, offers what was typed as a last option.
	Other func(typed string) Option

	stack *Stack
	field ui.Field
	list  ui.List[Option]
}

// Choose opens a menu.
func (s *Stack) Choose(m *Menu) {
	m.stack = s
	m.field = ui.NewField("type to narrow")
	m.list.ID = func(o Option) string { return o.Label }
	m.list.Set(m.Options)
	m.list.SelectID(m.Current)
	s.Open(m)
}

// Input moves, narrows or picks.
func (m *Menu) Input(msg tea.Msg) tea.Cmd {
	if at, ok := msg.(ui.Pointer); ok {
		m.list.Move(at.Wheel)
	}
	switch ui.KeyOf(msg) {
	case "enter":
		return m.pick()
	case "up", "ctrl+p", "shift+tab":
		m.list.Act(keys.Up)
	case "down", "ctrl+n", "tab":
		m.list.Act(keys.Down)
	case "pgup":
		m.list.Act(keys.PageUp)
	case "pgdown":
		m.list.Act(keys.PageDown)
	default:
		if m.field.Edit(msg) {
			m.narrow()
		}
	}
	if chosen, ok := m.list.Selected(); ok && chosen.Preview != nil {
		chosen.Preview()
	}
	return nil
}

func (m *Menu) pick() tea.Cmd {
	chosen, ok := m.list.Selected()
	if !ok {
		return nil
	}
	if chosen.Disabled != "" {
		m.stack.toast.Notice(chosen.Disabled)
		return nil
	}
	m.stack.Close(m)
	return chosen.Run()
}

// narrow keeps the options that match, with those that begin with the query first.
func (m *Menu) narrow() {
	query := strings.TrimSpace(m.field.Value())
	begins := func(text string) bool { return strings.HasPrefix(strings.ToLower(text), strings.ToLower(query)) }
	var first, rest []Option
	for _, o := range m.Options {
		if begins(o.Label) || begins(o.Also) {
			first = append(first, o)
		} else if ui.Matches(o.Label+" "+o.Also, query) {
			rest = append(rest, o)
		}
	}
	if m.Other != nil && query != "" {
		rest = append(rest, m.Other(query))
	}
	m.list.Set(slices.Concat(first, rest))
	m.list.MoveTo(0)
}

// View draws the field above the options.
func (m *Menu) View(width, height int) []string {
	look := m.stack.look
	width = min(Width(width), 68)
	inner := width - ui.BoxInset
	rows := []string{look.Key.Render("›") + " " + m.field.View(look, inner-ui.Gutter)}
	if height > 6 {
		rows = append(rows, look.Border.Render(strings.Repeat("─", inner)))
	}
	room := max(min(len(m.Options), 14, height-len(rows)-2), 1)
	options := m.list.View(look, inner, room, func(o Option, width int) []string {
		if o.Disabled != "" {
			return []string{ui.Spread(look.Faint.Render(o.Label), look.Faint.Render(o.Aside), width)}
		}
		return []string{ui.Spread(look.Text.Render(o.Label), look.Key.Render(o.Aside), width)}
	})
	if len(options) == 0 {
		options = []string{look.Muted.Render("  Nothing matches.")}
	}
	f := ui.Frame{Title: m.Title, Focused: true}
	f.From, f.To = m.list.Extent()
	if chosen, ok := m.list.Selected(); ok {
		f.Foot = chosen.Disabled
	}
	return look.Box(f, append(rows, options...), width, min(len(rows)+room+2, height))
}

// Hints lists the menu's keys.
func (m *Menu) Hints() []ui.Hint {
	return []ui.Hint{{Key: "↑↓", Does: "move"}, {Key: "enter", Does: "choose"}}
}

// Unsaved is always false, since a query is quick to type again.
func (m *Menu) Unsaved() bool { return false }

// Cancel puts back what a preview changed.
func (m *Menu) Cancel() {
	if m.Undo != nil {
		m.Undo()
	}
}

// Previews reports whether moving the cursor changes the screen behind the menu.
func (m *Menu) Previews() bool { return m.Undo != nil }
