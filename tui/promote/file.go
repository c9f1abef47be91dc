package promote

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"familiar/tui/core"
	"familiar/tui/dialog"
	"familiar/tui/records"
)

// ChooseFile offers the kept files, and whatever is typed as the name of a new topic file.
func ChooseFile(a *core.App, title, current string, then func(file string) tea.Cmd) {
	layout := a.Memory.Layout
	menu := &dialog.Menu{Title: title, Current: records.FileName(a, current)}
	for _, file := range a.Memory.Files {
		option := dialog.Option{Label: records.FileName(a, file), Run: func() tea.Cmd { return then(file) }}
		if a.Memory.IsLoaded(file) {
			option.Aside = a.Muted.Render("always loaded")
		}
		menu.Options = append(menu.Options, option)
	}
	// A name that is refused stays in a prompt, to be mended.
	named := func(asked *dialog.Prompt, name string) tea.Cmd {
		find := func(context.Context) (string, error) { return layout.Target(name) }
		return core.Load(a, find, func(file string, err error) tea.Cmd {
			asked.Finish(err)
			if err != nil {
				return nil
			}
			return then(file)
		})
	}
	ask := func(name string) *dialog.Prompt {
		asked := &dialog.Prompt{
			Title: "New topic file", Placeholder: "Its name, such as people", Text: name, Verb: "use it", Submit: named,
		}
		a.Dialogs.Ask(asked)
		return asked
	}
	if a.Memory.ReadOnly == nil {
		menu.Options = append(menu.Options, dialog.Option{Label: "+ New topic file…", Run: func() tea.Cmd {
			ask("")
			return nil
		}})
		menu.Other = func(typed string) dialog.Option {
			return dialog.Option{
				Label: "+ " + a.SafeLine(typed), Aside: a.Muted.Render("new file"),
				Run: func() tea.Cmd { return named(ask(typed), typed) },
			}
		}
	}
	a.Dialogs.Choose(menu)
}
