package curate

import (
	"errors"
	"fmt"
	"slices"

	"familiar/memory"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/textdiff"
)

// Op is a kind of change to a memory file.
type Op string

// The kinds of change.
const (
	OpAdd    Op = "add"
	OpReword Op = "reword"
	OpMove   Op = "move"
	OpRetire Op = "retire"
	// OpArchive moves notes to a topic file, and leaves a pointer to it.
	OpArchive Op = "archive"
	// OpClearMachine removes all that OpenClaw promoted by itself.
	OpClearMachine Op = "clear_machine"
)

// Change is one thing that the person wants done to a memory file.
type Change struct {
	Op Op
	// Notes are the ids, or unique prefixes, of the notes to reword, move or retire.
	Notes []string
	// File is where notes go, as [notes.Layout.Target] takes it, and is created if missing. Empty means the
	// memory file, or for a move the note's own. In the other changes, Notes are looked for there first.
	File string
	// Text is the words of a new or reworded note.
	Text string
	// Section is where a note is added or moved, and is created if missing. Empty means the likeliest.
	Section string
	// Sources are the entries that Text comes from. Words such as "yesterday" count from their days.
	Sources []memory.Entry
}

// Promotion is the change that adds text to a section or, if replace is not empty,
// puts it in the place of the note with that id.
func Promotion(text, section, replace string, sources []memory.Entry) Change {
	if replace != "" {
		return Change{Op: OpReword, Notes: []string{replace}, Text: text, Sources: sources}
	}
	return Change{Op: OpAdd, Text: text, Section: section, Sources: sources}
}

// Pruning is a change to notes that the file already has. It refuses any other op.
func Pruning(op Op, ids []string, text, section string) (Change, error) {
	if !slices.Contains([]Op{OpReword, OpMove, OpRetire, OpArchive, OpClearMachine}, op) {
		return Change{}, unknownOp(op)
	}
	return Change{Op: op, Notes: ids, Text: text, Section: section}, nil
}

func unknownOp(op Op) error { return fmt.Errorf("%q is not an edit of memory", op) }

// Edit is a change made to one version of one file.
type Edit struct {
	notes.Edited
	File string
	// Change has no Op if the file was written or removed whole. If it adds words that
	// come from another file, Notes has their id there.
	Change Change
	// Before is the version that Content was made from.
	Before []byte
	// AlreadyThere means that nothing was added, because the note with ID says the same.
	AlreadyThere bool

	syntax notes.File
}

func applyTo(file notes.File, doc []byte, change Change) (Edit, error) {
	edited, err := edit(file, doc, change)
	made := Edit{Edited: edited, File: file.Path, Change: change, Before: doc, syntax: file}
	switch {
	case errors.Is(err, notes.ErrAlreadyThere):
		made.AlreadyThere = true
		return made, nil
	case errors.Is(err, notes.ErrNotUTF8), errors.Is(err, notes.ErrNoPlace), errors.Is(err, notes.ErrNoSections):
		return made, model.Errorf("%s: %w", file.Path, err)
	}
	return made, err
}

func edit(file notes.File, doc []byte, change Change) (notes.Edited, error) {
	switch change.Op {
	case OpAdd:
		return file.Add(doc, change.Section, change.Text)
	case OpReword:
		return file.Reword(doc, change.Notes[0], change.Text)
	case OpMove:
		return file.Move(doc, change.Notes[0], change.Section)
	case OpRetire:
		return file.Retire(doc, change.Notes)
	case OpClearMachine:
		return file.ClearMachine(doc)
	default:
		return notes.Edited{}, unknownOp(change.Op)
	}
}

// Replay makes the same change to another version of the file: the committed one, while the one
// on disk has drifted. That version may lack the notes concerned, and then they are passed over.
func (e Edit) Replay(doc []byte) (Edit, error) {
	if textdiff.SameFile(doc, e.Before) {
		return e, nil
	}
	unchanged := Edit{Edited: notes.Edited{Content: doc}, File: e.File, Before: doc}
	if e.Change.Op == "" {
		if carried, conflict := textdiff.Carry(e.Before, e.Content, doc); conflict == nil {
			unchanged.Content = carried
		}
		return unchanged, nil
	}
	change := e.Change
	if e.Added != nil && change.Op != OpMove {
		change.Section = e.Section
	}
	parsed := e.syntax.Parse(doc)
	change.Notes = slices.DeleteFunc(slices.Clone(change.Notes), func(id string) bool {
		_, err := parsed.Note(id)
		return errors.Is(err, notes.ErrNoSuchNote)
	})
	if len(change.Notes) == 0 {
		switch change.Op {
		case OpMove, OpRetire:
			return unchanged, nil
		case OpReword:
			// The new words are the person's own, so restoring the drift must not lose them.
			change.Op = OpAdd
		case OpAdd, OpArchive, OpClearMachine:
		}
	}
	replayed, err := applyTo(e.syntax, doc, change)
	if errors.Is(err, notes.ErrNoMachineNotes) {
		return unchanged, nil
	}
	return replayed, err
}

// Gone returns the notes whose words the file had before the edit, and no longer has.
func (e Edit) Gone() []notes.Note { return e.syntax.OnlyIn(e.Before, e.Content) }
