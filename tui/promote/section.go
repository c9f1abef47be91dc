package promote

import (
	tea "charm.land/bubbletea/v2"

	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/dialog"
)

// ChooseSection offers the file's sections, and whatever is typed as a new one.
func ChooseSection(a *core.App, title string, file *core.MemoryFile, current string,
	then func(section string) tea.Cmd, more ...dialog.Option) {
	notes := map[string]int{}
	for i := range file.Parsed.Notes {
		notes[file.Parsed.Notes[i].Section]++
	}
	to := func(section, aside string) dialog.Option {
		return dialog.Option{
			Label: a.PlainLine(section), Aside: a.Muted.Render(aside), Run: func() tea.Cmd { return then(section) },
		}
	}
	var options []dialog.Option
	for _, section := range file.Parsed.Targets() {
		options = append(options, to(section, words.Count(notes[section], "note")))
	}
	if current != "" && !file.HasSection(current) {
		options = append(options, to(current, "new"))
	}
	named := func(asked *dialog.Prompt, name string) tea.Cmd {
		asked.Finish(nil)
		return then(words.OneLine(name))
	}
	options = append(options, dialog.Option{Label: "+ New section…", Run: func() tea.Cmd {
		a.Dialogs.Ask(&dialog.Prompt{Title: "New section", Placeholder: "Its heading", Verb: "use it", Submit: named})
		return nil
	}})
	a.Dialogs.Choose(&dialog.Menu{Title: title, Options: append(options, more...), Current: a.PlainLine(current),
		Other: func(typed string) dialog.Option {
			fresh := to(typed, "new section")
			fresh.Label = "+ " + fresh.Label
			return fresh
		}})
}
