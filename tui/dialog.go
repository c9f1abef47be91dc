package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// dialog lies over the pane and takes all input. The root closes it on esc.
type dialog interface {
	// input gets key presses, pastes and turns of the wheel (as a pointer).
	input(msg tea.Msg) tea.Cmd
	// view returns a box of at most width by height; see dialogBox.
	view(width, height int) []string
	// hints are the dialog's keys, for the footer. The root adds esc.
	hints() []hint
	// unsaved reports typing that closing would lose, so that esc must be pressed twice.
	unsaved() bool
}

// canceller is a dialog with something to put back when esc closes it.
type canceller interface{ cancel() }

// listener is a dialog that follows the workspace. It gets the same messages as the panes.
type listener interface{ update(msg tea.Msg) tea.Cmd }

// reader is a dialog with no field and no question, such as help. Its keys are never taken for text.
type reader interface{ onlyShows() }

// previewer is a dialog that may show its effect on the screen behind it, which is then not dimmed.
type previewer interface{ previews() bool }

// dialogStack is the open dialogs. Only the top one is drawn and gets keys.
type dialogStack struct {
	look   *look
	toast  *toast
	layers []dialog
}

// newDialogStack returns a stack with nothing open.
func newDialogStack(look *look, toast *toast) *dialogStack {
	return &dialogStack{look: look, toast: toast}
}

// depth is how many dialogs are open.
func (s *dialogStack) depth() int { return len(s.layers) }

// anyUnsaved reports whether some open dialog holds typing that quitting would lose.
func (s *dialogStack) anyUnsaved() bool { return slices.ContainsFunc(s.layers, dialog.unsaved) }

// update passes a message on to the open dialogs that listen.
func (s *dialogStack) update(msg tea.Msg) tea.Cmd {
	var cmds []tea.Cmd
	for _, d := range s.layers {
		if l, ok := d.(listener); ok {
			cmds = append(cmds, l.update(msg))
		}
	}
	return tea.Batch(cmds...)
}

// open puts a dialog on top.
func (s *dialogStack) open(d dialog) { s.layers = append(s.layers, d) }

func (s *dialogStack) close(d dialog) {
	s.layers = slices.DeleteFunc(s.layers, func(open dialog) bool { return open == d })
}

// finish closes a dialog whose work is done. After an error the dialog is on
// top again with its typing, even if esc closed it while it waited.
func (s *dialogStack) finish(d dialog, err error) {
	s.close(d)
	if err != nil {
		s.open(d)
	}
}

func (s *dialogStack) topDialog() dialog {
	if len(s.layers) == 0 {
		return nil
	}
	return s.layers[len(s.layers)-1]
}

// dialogWidth is the outer width of an ordinary dialog.
func dialogWidth(room int) int { return min(room, 74) }

// dialogBox frames rows of width-boxInset cells, with a blank row above and below if there is room.
func (s *dialogStack) dialogBox(title string, rows []string, width, height int) []string {
	if len(rows)+4 <= height {
		rows = slices.Concat([]string{""}, rows, []string{""})
	}
	f := frame{title: title, focused: true}
	// On a tall screen the footer is far from the eye.
	if top := s.topDialog(); top != nil && height >= 28 {
		f.foot = s.look.hints(top.hints(), width-2*boxInset)
	}
	return s.look.box(f, rows, width, min(len(rows)+2, height))
}

// prompt is a dialog that asks for text. Open it with ask.
type prompt struct {
	// title and intro must be safe already.
	title, intro string
	placeholder  string
	text         string
	// verb is what enter does, for the footer.
	verb     string
	optional bool
	// changed, if set, runs after each edit; it may set remark.
	changed func(p *prompt) tea.Cmd
	// submit acts on the text and calls p.finish, at once or when the enforcer has answered.
	submit func(p *prompt, text string) tea.Cmd

	// remark is safe text under the field, in remarkInk.
	remark    string
	remarkInk ink

	stack *dialogStack
	area  *area
	busy  bool
}

func (s *dialogStack) ask(p *prompt) {
	p.stack = s
	p.area = newArea(p.placeholder, p.text)
	p.text = p.area.value()
	s.open(p)
}

func (p *prompt) value() string { return strings.TrimSpace(p.area.value()) }

// finish closes the prompt or, given an error, shows it and keeps the typing.
func (p *prompt) finish(err error) {
	p.busy = false
	p.stack.finish(p, err)
	if err != nil {
		p.remark = sentence(p.stack.look.safe(err.Error()))
		p.remarkInk = p.stack.look.bad
	}
}

func (p *prompt) input(msg tea.Msg) tea.Cmd {
	switch {
	case p.busy:
	case keyOf(msg) == "enter" && p.value() == "" && !p.optional:
		p.remark = "Type something first, or press esc to cancel."
		p.remarkInk = p.stack.look.warn
	case keyOf(msg) == "enter":
		p.busy = true
		return p.submit(p, p.value())
	case p.area.edit(msg):
		if p.changed != nil {
			return p.changed(p)
		}
		p.remark = ""
	}
	return nil
}

func (p *prompt) view(width, height int) []string {
	width = dialogWidth(width)
	inner := width - boxInset
	rows := p.area.view(p.stack.look, inner, min(max(height-8, 1), 4))
	if p.remark != "" {
		rows = append(append(rows, ""), hang("", p.remarkInk, p.remark, inner)...)
	}
	if room := height - len(rows) - 3; p.intro != "" && room > 0 {
		intro := p.stack.look.prose(p.intro, inner)
		rows = slices.Concat(intro[:min(len(intro), room)], []string{""}, rows)
	}
	return p.stack.dialogBox(p.title, rows, width, height)
}

func (p *prompt) hints() []hint { return []hint{{"enter", p.verb}} }
func (p *prompt) unsaved() bool { return p.value() != "" && p.area.value() != p.text }

// confirmation asks before something that undo cannot take back.
type confirmation struct {
	stack             *dialogStack
	title, text, verb string
	run               func() tea.Cmd
}

// confirm runs run if the person presses y. Its texts must be safe already.
func (s *dialogStack) confirm(title, text, verb string, run func() tea.Cmd) {
	s.open(&confirmation{s, title, text, verb, run})
}

func (c *confirmation) input(msg tea.Msg) tea.Cmd {
	switch keyOf(msg) {
	case "y":
		c.stack.close(c)
		return c.run()
	case "n":
		c.stack.close(c)
	}
	return nil
}

func (c *confirmation) view(width, height int) []string {
	width = min(dialogWidth(width), 64)
	return c.stack.dialogBox(c.title, hang("", c.stack.look.text, c.text, width-boxInset), width, height)
}

// cancelWord is the hint of an answer that changes nothing.
const cancelWord = "cancel"

func (c *confirmation) hints() []hint { return []hint{{"y", c.verb}, {"n", cancelWord}} }
func (c *confirmation) unsaved() bool { return false }
