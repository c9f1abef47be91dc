package tui

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/notes"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward/wire"
)

// prune makes an edit of the notes. Undoing it selects the first of them again.
func (p *memoryPane) prune(params wire.PruneParams, finish func(error)) tea.Cmd {
	a := p.app
	return callWrite(a, wire.Prune, params, func(receipt wire.Receipt, err error) tea.Cmd {
		p.underCursor.expected = p.underCursor.expected && err == nil
		if finish != nil {
			if finish(err); err != nil {
				return nil
			}
		}
		a.writes.did(receipt, err)
		if err == nil && len(params.IDs) > 0 {
			a.writes.afterUndo(receipt, func() tea.Cmd {
				p.wanted = params.IDs[0]
				return p.arrange()
			})
		}
		p.wanted = receipt.Item // a reworded note has a new id
		return tea.Batch(a.offerForget(receipt), p.app.memory.read(), p.arrange())
	})
}

func (p *memoryPane) retire(note notes.Note) tea.Cmd {
	if !p.underCursor.allows(p.app, actRetire) {
		return nil
	}
	p.underCursor.expected = true
	return p.prune(wire.PruneParams{Op: wire.PruneRetire, IDs: []string{note.ID}}, nil)
}

func (p *memoryPane) reword(note notes.Note) tea.Cmd {
	if len(note.Text) > maxTyped {
		return p.app.editFile(p.file.path, note.Line, "")
	}
	intro := "`ctrl+j` starts a new line."
	switch {
	case p.app.memory.holdsSecret(note):
		intro = "Saving takes the secret out of the file, and leaves " + redact.Redacted + " unless you delete that too."
	case note.Machine:
		intro = "Once reworded it is yours: it leaves the machine's section, where it could be evicted."
	}
	p.app.dialogs.ask(&prompt{
		title: "Reword", intro: intro, text: p.app.masker.Safe(note.Masked()), verb: "save",
		submit: func(asked *prompt, text string) tea.Cmd {
			return p.prune(wire.PruneParams{Op: wire.PruneReword, IDs: []string{note.ID}, Text: text}, asked.finish)
		},
	})
	return nil
}

func (p *memoryPane) move(note notes.Note) {
	p.app.chooseSection("Move to which section?", p.file, note.Section, func(section string) tea.Cmd {
		return p.prune(wire.PruneParams{Op: wire.PruneMove, IDs: []string{note.ID}, Section: section}, nil)
	})
}

// chooseSection offers the file's sections, and whatever is typed as a new one.
func (a *app) chooseSection(title string, file *memoryFile, current string, then func(section string) tea.Cmd) {
	notes := map[string]int{}
	for i := range file.doc.Notes {
		notes[file.doc.Notes[i].Section]++
	}
	to := func(section, aside string) option {
		return option{label: a.glance(section), aside: a.muted.on(aside), run: func() tea.Cmd { return then(section) }}
	}
	var options []option
	for _, section := range file.doc.Targets() {
		options = append(options, to(section, words.Count(notes[section], "note")))
	}
	if current != "" && !file.hasSection(current) {
		options = append(options, to(current, "new"))
	}
	named := func(asked *prompt, name string) tea.Cmd {
		asked.finish(nil)
		return then(words.OneLine(name))
	}
	options = append(options, option{label: "+ New section…", run: func() tea.Cmd {
		a.dialogs.ask(&prompt{title: "New section", placeholder: "Its heading", verb: "use it", submit: named})
		return nil
	}})
	a.dialogs.choose(&menu{title: title, options: options, current: a.glance(current), other: func(typed string) option {
		fresh := to(typed, "new section")
		fresh.label = "+ " + fresh.label
		return fresh
	}})
}

// offerForget asks whether a secret that has left the memory file should leave the ledger too.
func (a *app) offerForget(receipt wire.Receipt) tea.Cmd {
	if !receipt.HeldSecret {
		return nil
	}
	return a.offerToForget(receipt.Event, "Erase the secret from the ledger too?",
		"The text that was removed holds a secret, and the ledger keeps a copy so that this can be undone. "+
			"Erasing the copy is for good. Change the secret as well: the model has seen it.")
}

// restore vetoes the outside change, as it was shown.
func (p *memoryPane) restore() tea.Cmd {
	a := p.app
	if !p.underRestore.allows(a, actRestoreMemory) {
		return nil
	}
	return callWrite(a, wire.Decide, wire.DecideParams{ID: p.drift.ID, Revision: p.drift.Revision}, a.writes.did)
}

func (p *memoryPane) askBudget() {
	a := p.app
	now := p.file.allowance
	a.dialogs.ask(&prompt{
		title: "Load budget", verb: "set", optional: true, placeholder: words.Thousands(now.Limit),
		intro: fmt.Sprintf("How much of the memory your agent loads, in UTF-16 units: about one for each character. Now `%s`, %s. "+
			"Leave it empty to have it worked out.", words.Thousands(now.Limit), a.safeLine(now.Source)),
		submit: func(asked *prompt, text string) tea.Cmd {
			limit, err := strconv.Atoi("0" + strings.NewReplacer(",", "", "_", "", " ", "").Replace(text))
			if err != nil {
				asked.finish(errors.New("give a whole number, such as 12000"))
				return nil
			}
			return callWrite(a, wire.SetBudget, wire.Allowance{Limit: limit}, func(receipt wire.Receipt, err error) tea.Cmd {
				if asked.finish(err); err == nil {
					a.toast.say(receipt.Message)
				}
				return p.app.memory.read()
			})
		},
	})
}
