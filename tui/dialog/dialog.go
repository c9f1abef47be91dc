package dialog

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/tui/ui"
)

// Dialog lies over the pane and takes all input. The root closes it on esc.
type Dialog interface {
	// Input gets key presses, pastes and turns of the wheel (as a pointer).
	Input(msg tea.Msg) tea.Cmd
	// View returns a box of at most width by height; see Stack.Box.
	View(width, height int) []string
	// Hints are the dialog's keys, for the footer. The root adds esc.
	Hints() []ui.Hint
	// Unsaved reports typing that closing would lose, so that esc must be pressed twice.
	Unsaved() bool
}

// Canceller is a dialog with something to put back when esc closes it.
type Canceller interface{ Cancel() }

// listener is a dialog that follows the workspace. It gets the same messages as the panes.
type listener interface{ Update(msg tea.Msg) tea.Cmd }

// Reader is a dialog with no field and no question, such as help. Its keys are never taken for text.
type Reader interface{ OnlyShows() }

// Previewer is a dialog that may show its effect on the screen behind it, which is then not dimmed.
type Previewer interface{ Previews() bool }

// Stack is the open dialogs. Only the top one is drawn and gets keys.
type Stack struct {
	look   *ui.Look
	toast  *ui.Toast
	layers []Dialog
}

// NewStack returns a stack with nothing open.
func NewStack(look *ui.Look, toast *ui.Toast) *Stack {
	return &Stack{look: look, toast: toast}
}

// Depth is how many dialogs are open.
func (s *Stack) Depth() int { return len(s.layers) }

// AnyUnsaved reports whether some open dialog holds typing that quitting would lose.
func (s *Stack) AnyUnsaved() bool { return slices.ContainsFunc(s.layers, Dialog.Unsaved) }

// Update passes a message on to the open dialogs that listen.
func (s *Stack) Update(msg tea.Msg) tea.Cmd {
	var cmds []tea.Cmd
	for _, d := range s.layers {
		if l, ok := d.(listener); ok {
			cmds = append(cmds, l.Update(msg))
		}
	}
	return tea.Batch(cmds...)
}

// Open puts a dialog on top.
func (s *Stack) Open(d Dialog) { s.layers = append(s.layers, d) }

// Close takes a dialog away, wherever it is in the stack.
func (s *Stack) Close(d Dialog) {
	s.layers = slices.DeleteFunc(s.layers, func(open Dialog) bool { return open == d })
}

// Finish closes a dialog whose work is done. After an error the dialog is on
// top again with its typing, even if esc closed it while it waited.
func (s *Stack) Finish(d Dialog, err error) {
	s.Close(d)
	if err != nil {
		s.Open(d)
	}
}

// Top returns the dialog that has the keys, or nil.
func (s *Stack) Top() Dialog {
	if len(s.layers) == 0 {
		return nil
	}
	return s.layers[len(s.layers)-1]
}

// Width is the outer width of an ordinary dialog.
func Width(room int) int { return min(room, 74) }

// Box frames rows of width-BoxInset cells, with a blank row above and below if there is room.
func (s *Stack) Box(title string, rows []string, width, height int) []string {
	if len(rows)+4 <= height {
		rows = slices.Concat([]string{""}, rows, []string{""})
	}
	f := ui.Frame{Title: title, Focused: true}
	// On a tall screen the footer is far from the eye.
	if top := s.Top(); top != nil && height >= 28 {
		f.Foot = s.look.Hints(top.Hints(), width-2*ui.BoxInset-1)
	}
	return s.look.Box(f, rows, width, min(len(rows)+2, height))
}
