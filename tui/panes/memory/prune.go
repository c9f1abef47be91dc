package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/notes"
	"familiar/memory/upkeep"
	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/dialog"
	"familiar/tui/editor"
	"familiar/tui/forget"
	"familiar/tui/keys"
	"familiar/tui/promote"
	"familiar/ward/wire"
)

// prune makes an edit of the notes. Undoing it selects the first of them again.
func (p *pane) prune(params wire.PruneParams, finish func(error)) tea.Cmd {
	a := p.app
	file := p.file.Path
	params.File = cmp.Or(params.File, file)
	return core.Write(a, wire.Prune, params, func(receipt wire.Receipt, err error) tea.Cmd {
		p.underCursor.Expected = p.underCursor.Expected && err == nil
		if finish != nil {
			finish(err)
			if err != nil {
				return nil
			}
		}
		a.Writes.Report(receipt, err)
		if err == nil && len(params.IDs) > 0 {
			a.Writes.AfterUndo(receipt, func() tea.Cmd { return p.returnTo(file, params.IDs[0]) })
		}
		p.wanted = core.ShowNote{ID: receipt.Item, File: file} // a reworded note has a new id
		return tea.Batch(forget.OfferSecret(a, receipt), p.app.Memory.Read(), p.arrange())
	})
}

// returnTo selects a note that an undo has brought back.
func (p *pane) returnTo(file, id string) tea.Cmd {
	p.wanted = core.ShowNote{ID: id, File: file}
	return tea.Batch(p.open(file), p.arrange())
}

func (p *pane) retire() tea.Cmd {
	if !p.underCursor.Allows(p.app, keys.Retire) {
		return nil
	}
	p.underCursor.Expected = true
	return p.prune(wire.PruneParams{Op: wire.PruneRetire, IDs: notes.IDs(p.targets())}, nil)
}

// archive asks for the topic file, and offers the one that suits the notes' section.
func (p *pane) archive() tea.Cmd {
	a := p.app
	layout := a.Memory.Layout
	doc := p.file.Parsed
	moved := notes.WithoutPointers(p.targets())
	if len(moved) == 0 {
		a.Toast.Notice("That only points to what is archived already")
		return nil
	}
	submit := func(asked *dialog.Prompt, name string) tea.Cmd {
		find := func(context.Context) (string, error) { return layout.Target(name) }
		return core.Load(a, find, func(file string, err error) tea.Cmd {
			if err != nil {
				asked.Finish(err)
				return nil
			}
			p.underCursor.Expected = true
			return p.prune(wire.PruneParams{Op: wire.PruneArchive, IDs: notes.IDs(moved), File: file}, asked.Finish)
		})
	}
	suggest := func(context.Context) (string, error) { return upkeep.FileFor(layout, doc.Around(moved)), nil }
	return core.LoadLatest(a, &p.suggesting, suggest, func(file string, _ error) tea.Cmd {
		a.Dialogs.Ask(&dialog.Prompt{
			Title: "Archive " + words.Count(len(moved), "note"), Text: a.SafeLine(file), Verb: "archive", Submit: submit,
			Intro: "To which topic file? It is made if it is missing, and a one-line pointer to it stays here.",
		})
		return nil
	})
}

func (p *pane) reword(note notes.Note) tea.Cmd {
	if len(note.Text) > promote.MaxTyped {
		return editor.File(p.app, p.file.Path, note.Line, "")
	}
	intro := "`ctrl+j` starts a new line."
	switch {
	case p.file.HoldsSecret(p.app.Masker, note):
		intro = "Saving takes the secret out of the file, and leaves " + redact.Redacted +
			" unless you delete that too."
	case note.Machine:
		intro = "Once reworded it is yours: it leaves the machine's section, where it could be evicted."
	}
	p.app.Dialogs.Ask(&dialog.Prompt{
		Title: "Reword", Intro: intro, Text: p.app.Masker.Safe(note.Masked()), Verb: "save",
		Submit: func(asked *dialog.Prompt, text string) tea.Cmd {
			return p.prune(wire.PruneParams{Op: wire.PruneReword, IDs: []string{note.ID}, Text: text}, asked.Finish)
		},
	})
	return nil
}

func (p *pane) move(note notes.Note) {
	a := p.app
	moveTo := func(file, section string) tea.Cmd {
		return p.prune(wire.PruneParams{Op: wire.PruneMove, IDs: []string{note.ID}, File: file, Section: section}, nil)
	}
	chooseFile := func() tea.Cmd {
		promote.ChooseFile(a, "Move to which file?", p.file.Path, func(file string) tea.Cmd { return moveTo(file, "") })
		return nil
	}
	if a.Memory.Layout.Runtime == model.Hermes { // its files have no sections
		chooseFile()
		return
	}
	promote.ChooseSection(a, "Move to which section?", p.file, note.Section,
		func(section string) tea.Cmd { return moveTo("", section) },
		dialog.Option{Label: "→ Another file…", Run: chooseFile})
}

// restore vetoes the outside change, as it was shown.
func (p *pane) restore() tea.Cmd {
	a := p.app
	if !p.underRestore.Allows(a, keys.RestoreMemory) {
		return nil
	}
	return core.Write(a, wire.Decide, wire.DecideParams{ID: p.drift.ID, Revision: p.drift.Revision}, a.Writes.Report)
}

func (p *pane) askBudget() {
	a := p.app
	now := p.file.Allowance
	unit := cmp.Or(now.Unit, "UTF-16 units: about one for each character")
	a.Dialogs.Ask(&dialog.Prompt{
		Title: "Load budget", Verb: "set", Optional: true, Placeholder: words.Thousands(now.Limit),
		Intro: fmt.Sprintf("How much of the memory your agent loads, in %s. Now `%s`, %s. "+
			"Leave it empty to have it worked out.", unit, words.Thousands(now.Limit), a.SafeLine(now.Source)),
		Submit: func(asked *dialog.Prompt, text string) tea.Cmd {
			limit, err := strconv.Atoi("0" + strings.NewReplacer(",", "", "_", "", " ", "").Replace(text))
			if err != nil {
				asked.Finish(errors.New("give a whole number, such as 12000"))
				return nil
			}
			params := wire.Allowance{Limit: limit}
			return core.Write(a, wire.SetBudget, params, func(receipt wire.Receipt, err error) tea.Cmd {
				asked.Finish(err)
				if err == nil {
					a.Toast.Done(receipt.Message)
				}
				return p.app.Memory.Read()
			})
		},
	})
}
