package editor

import (
	tea "charm.land/bubbletea/v2"

	"familiar/model/drafts"
	"familiar/tui/core"
	"familiar/tui/dialog"
	"familiar/tui/ui"
)

// openEditor waits for the person while their editor, which has already returned, has a draft in its own window.
type openEditor struct {
	app   *core.App
	draft drafts.Draft
	// done gets the draft once the person has saved it.
	done func(drafts.Draft) tea.Cmd
	// early means that enter was pressed with nothing saved.
	early bool
}

func (o *openEditor) Input(msg tea.Msg) tea.Cmd {
	if ui.KeyOf(msg) != "enter" {
		return nil
	}
	a := o.app
	a.Dialogs.Close(o)
	return readDraft(a, o.draft, func(saved drafts.Draft) tea.Cmd {
		if saved.Edited() {
			return tea.Batch(claim(saved), o.done(saved))
		}
		o.early = true
		a.Dialogs.Open(o)
		return nil
	})
}

// claim keeps a later edit from taking up a draft that is refused and given up.
func claim(d drafts.Draft) tea.Cmd {
	return func() tea.Msg {
		_ = d.Claim()
		return nil
	}
}

func (o *openEditor) View(width, height int) []string {
	a := o.app
	width = dialog.Width(width)
	rows := ui.Hang("", a.Text, "The editor returned at once. If it has opened a window, save there, "+
		"then press enter here.", width-ui.BoxInset)
	if o.early {
		rows = append(append(rows, ""),
			ui.Hang(a.Warn.Render("! "), a.Text, "The text is unchanged so far.", width-ui.BoxInset)...)
	}
	return a.Dialogs.Box("Waiting for your editor", rows, width, height)
}

func (o *openEditor) Hints() []ui.Hint { return []ui.Hint{{Key: "enter", Does: "take what I saved"}} }
func (o *openEditor) Unsaved() bool    { return false }
func (o *openEditor) Cancel() {
	o.app.Toast.Notice("Left unchanged. What you save is kept in " + o.draft.Path)
}
