package editor

import (
	"context"
	"os"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/drafts"
	"familiar/model/textdiff"
	"familiar/tui/core"
	"familiar/tui/dialog"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// refusedEdit hands an edit back. Its draft stays on disk until it is saved or discarded.
type refusedEdit struct {
	app    *core.App
	doc    wire.Document
	draft  drafts.Draft
	reason error
}

func (r *refusedEdit) Input(msg tea.Msg) tea.Cmd {
	a := r.app
	switch ui.KeyOf(msg) {
	case "e", "enter":
		a.Dialogs.Close(r)
		return runEditor(a, r.draft, 0, func(d drafts.Draft) tea.Cmd { return saveDraft(a, r.doc, d) })
	case "m":
		if model.HasCode(r.reason, model.CodeChanged) {
			a.Dialogs.Close(r)
			return r.merge()
		}
	case "d":
		a.Dialogs.Close(r)
		a.Toast.Notice("Edit discarded")
		return discard(r.draft)
	}
	return nil
}

// merge makes the person's edit again, in the file as it now is.
func (r *refusedEdit) merge() tea.Cmd {
	a := r.app
	read := core.Request(r.app, wire.Read, wire.Ref{ID: r.doc.Path})
	base := r.doc.Disk
	mine := r.draft
	var now wire.Document
	return core.Load(a, func(ctx context.Context) (merged []byte, err error) {
		if now, err = read(ctx); err != nil {
			return nil, err
		}
		if merged, err = textdiff.Rebase(base, mine.Content, now.Disk); err != nil {
			return nil, err
		}
		return merged, os.WriteFile(mine.Path, merged, 0o600)
	}, func(merged []byte, err error) tea.Cmd {
		if err != nil {
			r.reason = err
			a.Dialogs.Open(r)
			return nil
		}
		return saveDraft(a, now, drafts.Draft{Path: mine.Path, Base: now.Disk, Content: merged})
	})
}

func (r *refusedEdit) View(width, height int) []string {
	a := r.app
	width = dialog.Width(width)
	rows := ui.Hang(a.Bad.Render("✗ "), a.Text, ui.Sentence(a.Safe(r.reason.Error())), width-ui.BoxInset)
	rows = append(append(rows, ""),
		ui.Hang("", a.Muted, "Your text is kept in "+a.SafeLine(r.draft.Path), width-ui.BoxInset)...)
	return a.Dialogs.Box(a.SafeLine(r.doc.Path)+" was not saved", rows, width, height)
}

func (r *refusedEdit) Hints() []ui.Hint {
	if model.HasCode(r.reason, model.CodeChanged) {
		return []ui.Hint{
			{Key: "m", Does: "merge both changes"}, {Key: "e", Does: "edit again"}, {Key: "d", Does: "discard"},
		}
	}
	return []ui.Hint{{Key: "e", Does: "edit again"}, {Key: "d", Does: "discard"}}
}

func (r *refusedEdit) Unsaved() bool { return false }

func (r *refusedEdit) Cancel() { r.app.Toast.Notice("Not saved. Your text is kept in " + r.draft.Path) }
