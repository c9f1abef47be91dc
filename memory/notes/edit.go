package notes

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"familiar/memory"
	"familiar/model"
	"familiar/model/mdscan"
)

// The refusals of an edit.
var (
	ErrAlreadyThere   = errors.New("the file already says this")
	ErrMachineSection = model.Errorf("OpenClaw owns that section and deletes from it").
				WithHint("choose another section")
	ErrNotUTF8 = model.Errorf("the file is not UTF-8, which is how agents read it").
			WithHint("save it as UTF-8 and try again")
	ErrNoSections = model.Errorf("the file is a list of entries, and has no sections").
			WithHint("name another file to move the entry to")
	ErrNoPlace = model.Errorf("the entry would land inside a code fence or comment that the file leaves open").
			WithHint("close it and try again")
)

// Edited is the outcome of an edit.
type Edited struct {
	Content []byte
	// Added and Removed are the exact bytes that went in and came out.
	Added, Removed []byte
	// ID, Section and Line are those of the note that was written, or that was already there.
	ID, Section string
	Line        int
}

// editor is a document being changed. Offsets are into Text, which comes after the byte-order mark.
type editor struct {
	Document
	mark []byte
	// raw is Text with the file's own line ends, at the same offsets.
	raw, eol string
}

func (f File) edit(doc []byte) (editor, error) {
	raw := model.Text(doc)
	mark, ok := bytes.CutSuffix(doc, []byte(raw))
	if !ok || len(mark) > 0 && string(mark) != mdscan.ByteOrderMark {
		return editor{}, ErrNotUTF8
	}
	return editor{Document: f.parse(raw), mark: mark, raw: raw, eol: mdscan.UsualLineEnd(raw)}, nil
}

func (e editor) content(text string) []byte { return append(append([]byte{}, e.mark...), text...) }

// Add puts text into a section as a bullet in the file's own style. The section
// is created if missing; empty means the likeliest. With ErrAlreadyThere, Edited names the note that says it.
func (f File) Add(doc []byte, section, text string) (Edited, error) {
	if len(doc) == 0 {
		doc = f.opening(text)
	}
	e, err := f.edit(doc)
	if err != nil {
		return Edited{}, err
	}
	if text, err = e.noteText(text); err != nil {
		return Edited{}, err
	}
	if n, ok := e.saying(text); ok {
		return Edited{Content: doc, ID: n.ID, Section: n.Section, Line: n.Line}, ErrAlreadyThere
	}
	if e.separated {
		return e.replaceEntries(nil, text), nil
	}
	return e.insert(section, text, true)
}

// saying finds a note with these words. A machine's does not count, since it may be evicted.
func (e editor) saying(text string) (Note, bool) {
	wanted := memory.AppendCanonical(nil, text)
	var said []byte
	for _, n := range e.Notes {
		said = memory.AppendCanonical(said[:0], n.Text)
		if !n.Machine && bytes.EqualFold(said, wanted) {
			return n, true
		}
	}
	return Note{}, false
}

// Reword replaces a note's text. A machine's note becomes the person's, and leaves its section.
func (f File) Reword(doc []byte, id, text string) (Edited, error) {
	e, n, err := f.editNote(doc, id)
	if err != nil {
		return Edited{}, err
	}
	if text, err = e.noteText(text); err != nil {
		return Edited{}, err
	}
	if e.separated {
		return e.replaceEntries([]Note{n}, text), nil
	}
	if n.Machine || n.InMachineSection() {
		return e.relocate(n, "", text, true)
	}
	if n.table != "" {
		if edited, ok := e.rewordRow(n, text); ok {
			return edited, nil
		}
		return e.relocate(n, n.Section, text, true)
	}
	text = withOwnComments(text, n.Text)
	written := text
	if n.isItem() {
		written = bullet(cmp.Or(spaced(mdscan.ListMarker(mdscan.FirstLine(e.Text[n.start:n.end]))), "- "), text)
	}
	for _, written := range []string{written, bullet(e.marker(), text)} {
		written = strings.ReplaceAll(written, "\n", e.eol)
		if edited, ok := e.splice(n.start, n.end, written, len(e.Notes)); ok {
			return edited, nil
		}
	}
	return e.relocate(n, n.Section, text, true)
}

// Move takes a note to the end of another section, which is created if missing.
func (f File) Move(doc []byte, id, section string) (Edited, error) {
	e, n, err := f.editNote(doc, id)
	if err != nil {
		return Edited{}, err
	}
	if e.separated {
		return Edited{}, ErrNoSections
	}
	if s, ok := e.Section(section); ok && s.Name == n.Section && !s.Machine {
		return Edited{Content: doc, ID: n.ID, Section: n.Section, Line: n.Line}, nil
	}
	return e.relocate(n, section, n.Text, n.isItem())
}

func (n Note) isItem() bool { return n.Kind == memory.KindBullet || n.Kind == memory.KindTask }

func (f File) editNote(doc []byte, id string) (editor, Note, error) {
	e, err := f.edit(doc)
	if err != nil {
		return e, Note{}, err
	}
	n, err := e.Note(id)
	return e, n, err
}

func (e editor) relocate(n Note, section, text string, asItem bool) (Edited, error) {
	without := e.remove([]Note{n}, machineHeadings)
	rest, err := e.file.edit(without.Content)
	if err != nil {
		return Edited{}, err
	}
	rest.eol = e.eol
	edited, err := rest.insert(section, text, asItem)
	edited.Removed = without.Removed
	return edited, err
}

// Retire removes notes, a machine's with its markers, and the headings that this leaves empty.
func (f File) Retire(doc []byte, ids []string) (Edited, error) {
	e, err := f.edit(doc)
	if err != nil {
		return Edited{}, err
	}
	if len(ids) == 0 {
		return Edited{}, ErrNoSuchNote
	}
	notes, err := e.Find(ids)
	if err != nil {
		return Edited{}, err
	}
	if e.separated {
		return e.replaceEntries(notes, ""), nil
	}
	return e.remove(notes, emptiedHeadings), nil
}

// ClearMachine removes every machine promotion with its markers, and the sections that this empties.
func (f File) ClearMachine(doc []byte) (Edited, error) {
	e, err := f.edit(doc)
	if err != nil {
		return Edited{}, err
	}
	machines := slices.DeleteFunc(slices.Clone(e.Notes), func(n Note) bool { return !n.Machine })
	edited := e.remove(machines, allMachineMarks)
	if len(edited.Removed) == 0 {
		return Edited{}, ErrNoMachineNotes
	}
	return edited, nil
}

// splice replaces a range, and reports whether the new text then reads as one
// note of its own in a file of count notes: not in a fence, and swallowing nothing.
func (e editor) splice(start, end int, added string, count int) (Edited, bool) {
	text := e.raw[:start] + added + e.raw[end:]
	after := e.file.parse(text)
	last := start + len(mdscan.TrimEnd(added))
	at := slices.IndexFunc(after.Notes, func(n Note) bool { return n.start >= start && n.end == last })
	if at < 0 || len(after.Notes) != count || after.Notes[at].Machine {
		return Edited{}, false
	}
	for i, n := range after.Notes {
		was := i
		if i > at {
			was += len(e.Notes) - count
		}
		if i != at && n.Text != e.Notes[was].Text {
			return Edited{}, false
		}
	}
	n := after.Notes[at]
	return Edited{Content: e.content(text), Added: []byte(added), Removed: []byte(e.raw[start:end]),
		ID: n.ID, Section: n.Section, Line: n.Line}, true
}

// SharpShrink reports whether a file lost so much at once that it was more likely overwritten than pruned.
func SharpShrink(before, after []byte) bool {
	const leastLoss = 100
	had := len(bytes.TrimSpace(before))
	has := len(bytes.TrimSpace(after))
	return had > 0 && has == 0 || had-has >= leastLoss && has*2 <= had
}
