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

func (a *app) open(d dialog) { a.dialogs = append(a.dialogs, d) }

func (a *app) close(d dialog) {
	a.dialogs = slices.DeleteFunc(a.dialogs, func(open dialog) bool { return open == d })
}

// finish closes a dialog whose work is done. After an error the dialog is on
// top again with its typing, even if esc closed it while it waited.
func (a *app) finish(d dialog, err error) {
	if a.close(d); err != nil {
		a.open(d)
	}
}

func (a *app) topDialog() dialog {
	if len(a.dialogs) == 0 {
		return nil
	}
	return a.dialogs[len(a.dialogs)-1]
}

// dialogWidth is the outer width of an ordinary dialog.
func dialogWidth(room int) int { return min(room, 74) }

// dialogBox frames rows of width-boxInset cells, with a blank row above and below if there is room.
func (a *app) dialogBox(title string, rows []string, width, height int) []string {
	if len(rows)+4 <= height {
		rows = slices.Concat([]string{""}, rows, []string{""})
	}
	f := frame{title: title, focused: true}
	// On a tall screen the footer is far from the eye.
	if top := a.topDialog(); top != nil && height >= 28 {
		f.foot = a.hints(top.hints(), width-2*boxInset)
	}
	return a.box(f, rows, width, min(len(rows)+2, height))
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

	app  *app
	area *area
	busy bool
}

func (a *app) ask(p *prompt) {
	p.app = a
	p.area = newArea(p.placeholder, p.text)
	p.text = p.area.value()
	a.open(p)
}

func (p *prompt) value() string { return strings.TrimSpace(p.area.value()) }

// finish closes the prompt or, given an error, shows it and keeps the typing.
func (p *prompt) finish(err error) {
	p.busy = false
	p.app.finish(p, err)
	if err != nil {
		p.remark = sentence(p.app.safe(err.Error()))
		p.remarkInk = p.app.bad
	}
}

func (p *prompt) input(msg tea.Msg) tea.Cmd {
	switch {
	case p.busy:
	case keyOf(msg) == "enter" && p.value() == "" && !p.optional:
		p.remark = "Type something first, or press esc to cancel."
		p.remarkInk = p.app.warn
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
	rows := p.area.view(p.app, inner, min(max(height-8, 1), 4))
	if p.remark != "" {
		rows = append(append(rows, ""), hang("", p.remarkInk, p.remark, inner)...)
	}
	if room := height - len(rows) - 3; p.intro != "" && room > 0 {
		intro := p.app.prose(p.intro, inner)
		rows = slices.Concat(intro[:min(len(intro), room)], []string{""}, rows)
	}
	return p.app.dialogBox(p.title, rows, width, height)
}

func (p *prompt) hints() []hint { return []hint{{"enter", p.verb}} }
func (p *prompt) unsaved() bool { return p.value() != "" && p.area.value() != p.text }

// confirmation asks before something that undo cannot take back.
type confirmation struct {
	app               *app
	title, text, verb string
	run               func() tea.Cmd
}

// confirm runs run if the person presses y. Its texts must be safe already.
func (a *app) confirm(title, text, verb string, run func() tea.Cmd) {
	a.open(&confirmation{a, title, text, verb, run})
}

func (c *confirmation) input(msg tea.Msg) tea.Cmd {
	switch keyOf(msg) {
	case "y":
		c.app.close(c)
		return c.run()
	case "n":
		c.app.close(c)
	}
	return nil
}

func (c *confirmation) view(width, height int) []string {
	width = min(dialogWidth(width), 64)
	return c.app.dialogBox(c.title, hang("", c.app.text, c.text, width-boxInset), width, height)
}

// cancelWord is the hint of an answer that changes nothing.
const cancelWord = "cancel"

func (c *confirmation) hints() []hint { return []hint{{"y", c.verb}, {"n", cancelWord}} }
func (c *confirmation) unsaved() bool { return false }
