package tui

import (
	"context"
	"errors"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"familiar/memory"
	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

// maxTyped is the longest text that the dialog's own field stays quick with.
const maxTyped = 4096

// promotion is the dialog that turns log entries into one note of the memory file.
type promotion struct {
	app     *app
	entries []memory.Entry
	file    *memoryFile
	// damage reads the entries' logs, so it is for commands only.
	damage func() logs.Damage
	// done runs after the promotion, and undone after it is reversed.
	done, undone func() tea.Cmd

	area *area
	// long holds the text in place of area when it is over maxTyped.
	long    string
	offered string
	// section is empty until the likeliest is known. replace is the id of the note that this one replaces.
	section, replace string
	// redacted means that a secret was taken out, and accepted that the person has agreed to that.
	redacted, accepted bool

	outcome  outcome
	checking slot
	busy     bool
	refusal  error
}

// outcome is the plan for a text, with what the dialog shows of it.
type outcome struct {
	curate.Outcome
	err           error
	before, after notes.Budget
	// preview is the lines around the new note.
	preview []previewLine
}

func (a *app) openPromotion(entries []*memory.Entry, done, undone func() tea.Cmd) tea.Cmd {
	d := &promotion{app: a, file: a.memory.file, done: done, undone: undone, area: newArea("What should be remembered?", "")}
	for _, e := range entries {
		masked := *e
		masked.Text = e.Masked()
		d.entries = append(d.entries, masked)
		d.redacted = d.redacted || masked.Text != e.Text
	}
	d.damage = sync.OnceValue(func() logs.Damage { return logs.DamageOf(a.paths.Workspace, memory.Sources(d.entries)) })
	d.write(curate.Draft(d.entries...))
	d.offered = d.text()
	a.dialogs.open(d)
	return d.check()
}

func (d *promotion) text() string {
	if d.long != "" {
		return d.long
	}
	return strings.TrimSpace(d.area.value())
}

// write puts text in the field as it will be promoted: without secrets, and with nothing hidden.
func (d *promotion) write(text string) {
	text = notes.Readable(text)
	masked := d.app.masker.Mask(text)
	if masked != text {
		d.redacted = true
		d.accepted = false
	}
	d.long = strings.TrimSpace(masked)
	if len(d.long) <= maxTyped {
		d.area.set(d.long)
		d.long = ""
	}
}

// unaccepted reports whether the text still holds a redaction that the person has not agreed to.
func (d *promotion) unaccepted() bool {
	return d.redacted && !d.accepted && strings.Contains(d.text(), redact.Redacted)
}

// update follows a change of the memory file while the dialog is open.
func (d *promotion) update(msg tea.Msg) tea.Cmd {
	if _, read := msg.(memoryRead); !read || d.file == d.app.memory.file {
		return nil
	}
	d.file = d.app.memory.file
	return d.check()
}

// check plans the promotion as it now stands, in the background.
func (d *promotion) check() tea.Cmd {
	file := d.file
	replace := d.replace
	change := curate.Promotion(d.text(), d.section, replace, d.entries)
	masker := d.app.masker
	return reload(d.app, &d.checking, func(context.Context) (outcome, error) {
		return plan(file, change, curate.Options{Masker: masker, Redact: true, Damage: d.damage()}), nil
	}, func(o outcome, _ error) tea.Cmd {
		d.outcome = o
		if d.section == "" && replace == "" && o.err == nil {
			d.section = o.Section
		}
		return nil
	})
}

func plan(file *memoryFile, change curate.Change, options curate.Options) outcome {
	o := outcome{err: file.err, before: file.budget}
	if o.err != nil || change.Text == "" {
		return o
	}
	o.Outcome, o.err = curate.Plan(file.content, change, options)
	if o.err != nil || o.AlreadyThere {
		return o
	}
	replaced := ""
	if change.Op == curate.OpReword {
		replaced = o.Similar.Masked()
	}
	o.after = notes.BudgetOf(o.Content, file.allowance)
	o.preview = previewOf(options.Masker, o.Edited, replaced)
	return o
}

// The dialog's keys. Letters are for typing, so these are fixed.
const (
	keySection = "tab"
	keyReplace = "ctrl+r"
	keyDates   = "ctrl+t"
	keyEditor  = "ctrl+o"
)

func (d *promotion) input(msg tea.Msg) tea.Cmd {
	if d.busy {
		return nil
	}
	switch keyOf(msg) {
	case "enter":
		return d.submit()
	case keySection, "shift+tab":
		d.app.chooseSection("Promote to which section?", d.file, d.section, func(section string) tea.Cmd {
			d.section = section
			d.replace = ""
			d.refusal = nil
			return d.check()
		})
		return nil
	case keyEditor:
		return d.app.editText("promotion.md", []byte(d.text()+"\n"), 0, func(edited []byte) tea.Cmd {
			d.write(model.Text(edited))
			return d.check()
		})
	case keyReplace:
		if d.replace != "" || d.outcome.Similar == nil {
			d.replace = ""
		} else {
			d.replace = d.outcome.Similar.ID
		}
	case keyDates:
		text, err := curate.ResolveDates(d.text(), d.entries)
		if err != nil {
			d.refusal = err
			return nil
		}
		d.write(text)
	default:
		if d.long != "" || !d.area.edit(msg) {
			return nil
		}
		if _, pasted := msg.(tea.PasteMsg); pasted && (d.app.masker.Mask(notes.Readable(d.text())) != d.text() || len(d.text()) > maxTyped) {
			d.write(d.text())
		}
	}
	d.refusal = nil
	return d.check()
}

func (d *promotion) submit() tea.Cmd {
	a := d.app
	text := d.text()
	switch {
	case text == "":
		d.refusal = errors.New("type what should be remembered, or press esc")
		return nil
	case d.app.masker.Mask(text) != text:
		d.write(text)
		return d.check()
	case d.unaccepted():
		d.accepted = true
		return nil
	}
	params := wire.PromoteParams{Sources: memory.Sources(d.entries), Text: text, Section: d.section, Replace: d.replace}
	if d.replace != "" {
		params.Section = ""
	}
	d.busy = true
	return callWrite(a, wire.Promote, params, func(receipt wire.Receipt, err error) tea.Cmd {
		d.busy = false
		d.refusal = err
		a.dialogs.finish(d, err)
		if err != nil {
			return nil
		}
		a.writes.did(receipt, nil)
		a.writes.afterUndo(receipt, d.undone)
		return tea.Batch(a.offerForget(receipt), d.done())
	})
}

func (d *promotion) hints() []hint {
	verb := "promote"
	switch {
	case d.unaccepted():
		verb = "accept redaction"
	case d.replace != "":
		verb = "replace"
	}
	return []hint{{"enter", verb}, {keySection, "section"}, {keyEditor, "$EDITOR"}, {"ctrl+j", "new line"}}
}

func (d *promotion) unsaved() bool { return !d.busy && d.text() != "" && d.text() != d.offered }
