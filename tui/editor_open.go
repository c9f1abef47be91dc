package tui

import (
	tea "charm.land/bubbletea/v2"

	"familiar/model/drafts"
)

// openEditor waits for the person while their editor, which has already returned, has a draft in its own window.
type openEditor struct {
	app   *app
	draft drafts.Draft
	// done gets the draft once the person has saved it.
	done func(drafts.Draft) tea.Cmd
	// early means that enter was pressed with nothing saved.
	early bool
}

func (o *openEditor) input(msg tea.Msg) tea.Cmd {
	if keyOf(msg) != "enter" {
		return nil
	}
	a := o.app
	a.dialogs.close(o)
	return a.readDraft(o.draft, func(saved drafts.Draft) tea.Cmd {
		if saved.Edited() {
			return tea.Batch(claim(saved), o.done(saved))
		}
		o.early = true
		a.dialogs.open(o)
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

func (o *openEditor) view(width, height int) []string {
	a := o.app
	width = dialogWidth(width)
	rows := hang("", a.text, "The editor returned at once. If it has opened a window, save there, then press enter here.", width-boxInset)
	if o.early {
		rows = append(append(rows, ""), hang(a.warn.on("! "), a.text, "The text is unchanged so far.", width-boxInset)...)
	}
	return a.dialogs.dialogBox("Waiting for your editor", rows, width, height)
}

func (o *openEditor) hints() []hint { return []hint{{"enter", "take what I saved"}} }
func (o *openEditor) unsaved() bool { return false }
func (o *openEditor) cancel() {
	o.app.toast.notice("Left unchanged. What you save is kept in " + o.draft.Path)
}
