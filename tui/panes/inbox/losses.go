package inbox

import (
	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// lossHints says what the keys will do to a loss.
func lossHints(a *core.App, item model.Item) []ui.Hint {
	hints := []ui.Hint{
		{Key: a.Keys.For(keys.Veto), Does: "restores the text, and keeps what was written since."},
		{Key: a.Keys.For(keys.Approve), Does: "lets it go, and erases the enforcer's copy."},
	}
	if item.IsBurst() {
		hints = append(hints, ui.Hint{Key: a.Keys.For(keys.Files), Does: "goes through the files one by one."})
	}
	return hints
}

// decideLoss restores some files of a loss, or all, or lets them go. Nothing undoes that, so it asks first.
func (p *pane) decideLoss(item model.Item, files []string, act keys.Action) tea.Cmd {
	params := wire.DecideParams{ID: item.ID, Revision: item.Revision, Files: files, Approve: act == keys.Approve}
	if !params.Approve {
		return p.send(wire.Decide, params, nil)
	}
	if len(files) == 0 {
		files = item.Files
	}
	p.Dialogs.Confirm("Let go of "+words.Count(len(files), "file")+"?",
		"This erases what the enforcer kept of "+p.SafeLine(words.Few(files))+". It cannot be undone.",
		"let go", func() tea.Cmd { return p.send(wire.Decide, params, nil) })
	return nil
}
