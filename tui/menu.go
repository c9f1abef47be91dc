package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// option is one row of a menu. Its texts must be safe already.
type option struct {
	label string
	// aside is at the right of the row, and may be styled.
	aside string
	// also is other words that find the option.
	also string
	// disabled says why the option cannot be chosen now.
	disabled string
	// preview, if set, runs whenever the cursor lands on the option.
	preview func()
	run     func() tea.Cmd
}

// menu is a dialog that picks one option, narrowed by typing. Open it with choose.
type menu struct {
	title   string
	options []option
	// current is the label to start on.
	current string
	// undo, if set, runs when the menu is closed without a choice.
	undo func()
	// other, if set, offers what was typed as a last option.
	other func(typed string) option

	stack *dialogStack
	field field
	list  list[option]
}

func (s *dialogStack) choose(m *menu) {
	m.stack = s
	m.field = newField("type to narrow")
	m.list.id = func(o option) string { return o.label }
	m.list.set(m.options)
	m.list.selectID(m.current)
	s.open(m)
}

func (m *menu) input(msg tea.Msg) tea.Cmd {
	if at, ok := msg.(pointer); ok {
		m.list.move(at.wheel)
	}
	switch keyOf(msg) {
	case "enter":
		return m.pick()
	case "up", "ctrl+p", "shift+tab":
		m.list.act(actUp)
	case "down", "ctrl+n", "tab":
		m.list.act(actDown)
	case "pgup":
		m.list.act(actPageUp)
	case "pgdown":
		m.list.act(actPageDown)
	default:
		if m.field.edit(msg) {
			m.narrow()
		}
	}
	if chosen, ok := m.list.selected(); ok && chosen.preview != nil {
		chosen.preview()
	}
	return nil
}

func (m *menu) pick() tea.Cmd {
	chosen, ok := m.list.selected()
	if !ok {
		return nil
	}
	if chosen.disabled != "" {
		m.stack.toast.notice(chosen.disabled)
		return nil
	}
	m.stack.close(m)
	return chosen.run()
}

// narrow keeps the options that match, with those that begin with the query first.
func (m *menu) narrow() {
	query := strings.TrimSpace(m.field.value())
	begins := func(text string) bool { return strings.HasPrefix(strings.ToLower(text), strings.ToLower(query)) }
	var first, rest []option
	for _, o := range m.options {
		if begins(o.label) || begins(o.also) {
			first = append(first, o)
		} else if matches(o.label+" "+o.also, query) {
			rest = append(rest, o)
		}
	}
	if m.other != nil && query != "" {
		rest = append(rest, m.other(query))
	}
	m.list.set(slices.Concat(first, rest))
	m.list.moveTo(0)
}

func (m *menu) view(width, height int) []string {
	look := m.stack.look
	width = min(dialogWidth(width), 68)
	inner := width - boxInset
	rows := []string{look.key.on("›") + " " + m.field.view(look, inner-gutter)}
	if height > 6 {
		rows = append(rows, look.border.on(strings.Repeat("─", inner)))
	}
	room := max(min(len(m.options), 14, height-len(rows)-2), 1)
	options := m.list.view(look, inner, room, func(o option, width int) []string {
		if o.disabled != "" {
			return []string{spread(look.faint.on(o.label), look.faint.on(o.aside), width)}
		}
		return []string{spread(look.text.on(o.label), look.key.on(o.aside), width)}
	})
	if len(options) == 0 {
		options = []string{look.muted.on("  Nothing matches.")}
	}
	f := frame{title: m.title, focused: true}
	f.from, f.to = m.list.extent()
	if chosen, ok := m.list.selected(); ok {
		f.foot = chosen.disabled
	}
	return look.box(f, append(rows, options...), width, min(len(rows)+room+2, height))
}

func (m *menu) hints() []hint { return []hint{{"↑↓", "move"}, {"enter", "choose"}} }
func (m *menu) unsaved() bool { return false }

func (m *menu) cancel() {
	if m.undo != nil {
		m.undo()
	}
}

func (m *menu) previews() bool { return m.undo != nil }
