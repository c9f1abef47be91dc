package logbook

import (
	"fmt"
	"strings"

	"familiar/memory"
	"familiar/memory/curate"
	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/words"
	"familiar/ward/patch"
)

// maxKept bounds the notes of one refused call, so that a rewrite of all memory does not bury the log.
const maxKept = 200

// keepRefused logs what refused edits would have added to files of memory, whose paths are absolute.
// It returns a sentence that tells the agent so, or "" if they add nothing or it could not be kept.
func (b *Book) keepRefused(call model.Call, edits []model.Edit) string {
	view := b.store.View()
	masker := view.Secrets.Current()
	var notes []string
	passedOver := 0
	for _, edit := range edits {
		// A file that cannot be read has no lines to leave out.
		before, _ := model.ReadFile(edit.Path, model.MaxDocumentBytes)
		for _, e := range newEntries(model.Text(before), intended(before, edit)) {
			if len(e.Text) > maxNoteBytes || len(notes) == maxKept {
				passedOver++
				continue
			}
			e.Text = e.Masked()
			if note := plainNote(masker, curate.Draft(e)); note != "" {
				notes = append(notes, note)
			}
		}
	}
	if len(notes) == 0 {
		return ""
	}
	at, err := b.append(view, notes, maskedOrigin(masker, callOrigin(call)))
	if err != nil {
		b.store.LogFault("the lines of a refused write were not kept", err)
		return ""
	}
	b.watch.noted(call.Session)
	told := fmt.Sprintf("This call's new lines of memory were kept for your person's review, as %s in %s. "+
		"Do not write them again.", words.Count(len(notes), "note"), at.file)
	if passedOver > 0 {
		told += fmt.Sprintf(" Not kept, as too many or too long: %d.", passedOver)
	}
	return told
}

// intended returns the text that an edit was to leave or, if it does not fit the file, the text that it brings.
func intended(before []byte, edit model.Edit) string {
	if after, err := patch.Apply(before, edit); err == nil {
		return model.Text(after)
	}
	return patch.Added(edit)
}

// newEntries returns the runs of lines that only the later text has, each under its heading.
// A bullet starts an entry, and the lines that follow it without one belong to it.
func newEntries(before, after string) []memory.Entry {
	known := map[string]bool{}
	for line := range strings.Lines(model.UnixLines(before)) {
		known[wording(line)] = true
	}
	var entries []memory.Entry
	var run []string
	heading := ""
	finish := func() {
		if len(run) > 0 {
			entries = append(entries, memory.Entry{Heading: heading, Text: strings.Join(run, "\n")})
		}
		run = nil
	}
	_, body := mdscan.CutFrontMatter(model.UnixLines(after))
	for line := range mdscan.Scan(body) {
		text := wording(line.Text)
		switch {
		case line.Kind == mdscan.Heading:
			finish()
			heading = ""
			if line.Level > 1 { // the file's title is no subject
				heading = line.Title
			}
		case line.Kind == mdscan.Code && mdscan.FenceOf(text) != "":
		case line.Kind == mdscan.Comment || known[text] || !strings.ContainsFunc(text, mdscan.IsWordRune):
			finish()
		default:
			if mdscan.ListMarker(line.Text) != "" && !strings.ContainsAny(line.Text[:1], " \t") ||
				strings.HasPrefix(text, "|") {
				finish()
			}
			run = append(run, text)
		}
	}
	finish()
	return entries
}

// wording is a line without its bullet and spacing, so that moving or indenting it does not make it new.
func wording(line string) string {
	line = words.OneLine(line)
	return line[len(mdscan.ListMarker(line)):]
}
