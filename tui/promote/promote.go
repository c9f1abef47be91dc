package promote

import (
	"cmp"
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
	"familiar/tui/core"
	"familiar/tui/editor"
	"familiar/tui/forget"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// MaxTyped is the longest text that the dialog's own field stays quick with.
const MaxTyped = 4096

// promotion is the dialog that turns log entries into one note of a kept file.
type promotion struct {
	app     *core.App
	start   Start
	entries []memory.Entry
	// path is the file that was chosen, and file the last reading of it or of the one chosen before.
	path string
	file *core.MemoryFile
	// damage reads the entries' logs, so it is for commands only.
	damage func() logs.Damage

	area *ui.Area
	// long holds the text in place of area when it is over MaxTyped.
	long    string
	offered string
	// section is empty until the likeliest is known. replace is the id of the note that this one replaces.
	section, replace string
	// redacted means that a secret was taken out, and accepted that the person has agreed to that.
	redacted, accepted bool

	outcome  outcome
	checking core.Slot
	busy     bool
	refusal  error
}

// outcome is the plan for a text, with what the dialog shows of it.
type outcome struct {
	curate.Outcome
	Preview
	err  error
	file *core.MemoryFile
	// nearest is the note that is most like a new one, if any is much like it.
	nearest *notes.Note
}

// Start is what the dialog opens with.
type Start struct {
	Entries []memory.Entry
	// Text is drafted from the entries if it is empty. File is the memory file if it is empty,
	// and Section the likeliest. Replace is the id of the note that the text takes the place of.
	Text, File, Section, Replace string
	// Picking opens the choice of sentences at once.
	Picking bool
	// Save sends the promotion as the person left it, and gives then the answer.
	Save func(params wire.PromoteParams, then func(wire.Receipt, error) tea.Cmd) tea.Cmd
	// Done runs after the promotion, and Undone if that is reversed.
	Done, Undone func() tea.Cmd
}

// Open shows the dialog for some entries, once App.Memory has been read. Done runs after the
// promotion, and undone if that is reversed.
func Open(a *core.App, entries []*memory.Entry, done, undone func() tea.Cmd) tea.Cmd {
	start := Start{Done: done, Undone: undone}
	for _, e := range entries {
		start.Entries = append(start.Entries, *e)
	}
	start.Save = func(params wire.PromoteParams, then func(wire.Receipt, error) tea.Cmd) tea.Cmd {
		return core.Write(a, wire.Promote, params, then)
	}
	return OpenWith(a, start)
}

// OpenWith is Open for a promotion that has been drafted already.
func OpenWith(a *core.App, start Start) tea.Cmd {
	d := &promotion{
		app: a, start: start, path: cmp.Or(start.File, a.Memory.File.Path), file: a.Memory.File,
		section: start.Section, replace: start.Replace, area: ui.NewArea("What should be remembered?", ""),
	}
	for _, e := range start.Entries {
		masked := e
		masked.Text = e.Masked()
		d.entries = append(d.entries, masked)
		d.redacted = d.redacted || masked.Text != e.Text
	}
	d.damage = sync.OnceValue(func() logs.Damage {
		return logs.DamageOf(a.Paths.Workspace, memory.Citations(d.entries))
	})
	d.write(cmp.Or(start.Text, curate.Draft(d.entries...)))
	d.offered = d.text()
	a.Dialogs.Open(d)
	if start.Picking {
		d.pickSentences()
	}
	return d.check()
}

func (d *promotion) text() string {
	if d.long != "" {
		return d.long
	}
	return strings.TrimSpace(d.area.Value())
}

// write puts text in the field as it will be promoted: without secrets, and with nothing hidden.
func (d *promotion) write(text string) {
	text = notes.Readable(text)
	masked := d.app.Masker.Mask(text)
	if masked != text {
		d.redacted = true
		d.accepted = false
	}
	d.long = strings.TrimSpace(masked)
	if len(d.long) <= MaxTyped {
		d.area.Set(d.long)
		d.long = ""
	}
}

// unaccepted reports whether the text still holds a redaction that the person has not agreed to.
func (d *promotion) unaccepted() bool {
	return d.redacted && !d.accepted && strings.Contains(d.text(), redact.Redacted)
}

// Update follows a change of the files while the dialog is open.
func (d *promotion) Update(msg tea.Msg) tea.Cmd {
	if _, read := msg.(core.MemoryRead); !read || d.busy {
		return nil
	}
	return d.check()
}

// check plans the promotion as it now stands, in the background.
func (d *promotion) check() tea.Cmd {
	path := d.path
	open := d.app.Memory.Opener(path, d.file)
	layout := d.app.Memory.Layout
	replace := d.replace
	change := curate.Promotion(d.text(), d.section, replace, d.entries)
	change.File = path
	masker := d.app.Masker
	return core.LoadLatest(d.app, &d.checking, func(context.Context) (outcome, error) {
		return plan(layout, open(), change, curate.Options{Masker: masker, Redact: true, Damage: d.damage()}), nil
	}, func(o outcome, _ error) tea.Cmd {
		if path != d.path {
			return nil
		}
		d.outcome = o
		d.file = o.file
		if d.section == "" && replace == "" && o.err == nil {
			d.section = o.Section
		}
		return nil
	})
}

func plan(layout notes.Layout, file *core.MemoryFile, change curate.Change, options curate.Options) outcome {
	o := outcome{err: file.Err, file: file}
	if o.err != nil || change.Text == "" {
		return o
	}
	o.Outcome, o.err = curate.NewStep(layout, nil).Plan(change, options)
	o.nearest = nearest(file.Parsed.Notes, change.Text)
	if o.err == nil && !o.AlreadyThere {
		o.Preview = NewPreview(options.Masker, o.Before, o.Content, file.Allowance)
	}
	return o
}

// The dialog's keys. Letters are for typing, so these are fixed.
const (
	keySection = "tab"
	keyFile    = "ctrl+f"
	keyReplace = "ctrl+r"
	keyDates   = "ctrl+t"
	keyEditor  = "ctrl+o"
	keyPick    = "ctrl+s"
)

func (d *promotion) Input(msg tea.Msg) tea.Cmd {
	if d.busy {
		return nil
	}
	switch ui.KeyOf(msg) {
	case "enter":
		return d.submit()
	case keySection, "shift+tab":
		ChooseSection(d.app, "Promote to which section?", d.file, d.section, func(section string) tea.Cmd {
			d.section = section
			d.replace = ""
			d.refusal = nil
			return d.check()
		})
		return nil
	case keyFile:
		ChooseFile(d.app, "Promote to which file?", d.path, d.choose)
		return nil
	case keyEditor:
		return editor.Text(d.app, "promotion.md", []byte(d.text()+"\n"), 0, func(edited []byte) tea.Cmd {
			d.write(model.Text(edited))
			return d.check()
		})
	case keyPick:
		d.pickSentences()
		return nil
	case keyReplace:
		return d.toggleReplace()
	case keyDates:
		text, err := curate.ResolveDates(d.text(), d.entries)
		if err != nil {
			d.refusal = err
			return nil
		}
		d.write(text)
	default:
		if d.long != "" || !d.area.Edit(msg) {
			return nil
		}
		if _, pasted := msg.(tea.PasteMsg); pasted &&
			(d.app.Masker.Mask(notes.Readable(d.text())) != d.text() || len(d.text()) > MaxTyped) {
			d.write(d.text())
		}
	}
	d.refusal = nil
	return d.check()
}

// choose sends the promotion to another file, whose likeliest section is yet to be found.
func (d *promotion) choose(file string) tea.Cmd {
	if file == d.path {
		return nil
	}
	d.path = file
	d.section = ""
	d.replace = ""
	d.refusal = nil
	d.outcome = outcome{}
	return d.check()
}

func (d *promotion) submit() tea.Cmd {
	a := d.app
	text := d.text()
	switch {
	case text == "":
		d.refusal = errors.New("type what should be remembered, or press esc")
		return nil
	case d.app.Masker.Mask(text) != text:
		d.write(text)
		return d.check()
	case d.unaccepted():
		d.accepted = true
		return nil
	}
	params := wire.PromoteParams{
		Sources: memory.Citations(d.entries), Text: text, File: d.path, Section: d.section, Replace: d.replace,
	}
	if d.replace != "" {
		params.Section = ""
	}
	d.busy = true
	return d.start.Save(params, func(receipt wire.Receipt, err error) tea.Cmd {
		d.busy = false
		d.refusal = err
		a.Dialogs.Finish(d, err)
		if err != nil {
			return nil
		}
		a.Writes.Report(receipt, nil)
		a.Writes.AfterUndo(receipt, d.start.Undone)
		return tea.Batch(forget.OfferSecret(a, receipt), d.start.Done())
	})
}

func (d *promotion) Hints() []ui.Hint {
	verb := "promote"
	switch {
	case d.unaccepted():
		verb = "accept redaction"
	case d.replace != "":
		verb = "replace"
	}
	return []ui.Hint{
		{Key: "enter", Does: verb}, {Key: keyPick, Does: "sentences"}, {Key: keyReplace, Does: "replace…"},
		{Key: keyEditor, Does: "$EDITOR"}, {Key: "ctrl+j", Does: "new line"},
	}
}

func (d *promotion) Unsaved() bool { return !d.busy && d.text() != "" && d.text() != d.offered }
