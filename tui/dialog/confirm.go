package dialog

import (
	tea "charm.land/bubbletea/v2"

	"familiar/tui/ui"
)

// confirmation asks before something that undo cannot take back.
type confirmation struct {
	stack             *Stack
	title, text, verb string
	run               func() tea.Cmd
}

// Confirm runs run if the person presses y. Its texts must be safe already.
func (s *Stack) Confirm(title, text, verb string, run func() tea.Cmd) {
	s.Open(&confirmation{s, title, text, verb, run})
}

func (c *confirmation) Input(msg tea.Msg) tea.Cmd {
	switch ui.KeyOf(msg) {
	case "y":
		c.stack.Close(c)
		return c.run()
	case "n":
		c.stack.Close(c)
	}
	return nil
}

func (c *confirmation) View(width, height int) []string {
	width = min(Width(width), 64)
	return c.stack.Box(c.title, ui.Hang("", c.stack.look.Text, c.text, width-ui.BoxInset), width, height)
}

// CancelWord is the hint of an answer that changes nothing.
const CancelWord = "cancel"

func (c *confirmation) Hints() []ui.Hint {
	return []ui.Hint{{Key: "y", Does: c.verb}, {Key: "n", Does: CancelWord}}
}

func (c *confirmation) Unsaved() bool { return false }
