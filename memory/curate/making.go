package curate

import (
	"cmp"
	"slices"

	"familiar/memory/notes"
	"familiar/model"
)

// making turns one change into edits of files. After the first error it does nothing more.
type making struct {
	*Step
	edits []Edit
	err   error
}

// edit makes a change within one file.
func (m *making) edit(file string, change Change) Edit {
	doc := m.open(file)
	if m.err != nil {
		return Edit{}
	}
	made, err := applyTo(m.layout.File(file), doc, change)
	if m.err = cmp.Or(err, m.checkCap(made)); m.err != nil {
		return Edit{}
	}
	return m.keep(made)
}

// rewrite replaces all of a file. Nil content removes it.
func (m *making) rewrite(file string, content []byte) {
	if doc := m.open(file); m.err == nil {
		m.keep(Edit{Edited: notes.Edited{Content: content}, File: file, Before: doc})
	}
}

func (m *making) keep(made Edit) Edit {
	m.record(made)
	m.edits = append(m.edits, made)
	return made
}

// open returns the content of a file that is about to be changed.
func (m *making) open(file string) (doc []byte) {
	if m.err = cmp.Or(m.err, m.layout.CheckPath(file)); m.err == nil {
		doc, m.err = m.Content(file)
	}
	return doc
}

func (m *making) notesIn(file string) []notes.Note {
	return m.layout.File(file).Parse(m.open(file)).Notes
}

// checkCap refuses what would leave Hermes unable to save anything more.
func (m *making) checkCap(made Edit) error {
	if m.layout.Runtime != model.Hermes {
		return nil
	}
	allowance := m.layout.Allowance(made.File)
	after := notes.BudgetOf(made.Content, allowance)
	before := made.Before
	if at := m.placeOf(made.File); at >= 0 {
		before = m.files[at].Before
	}
	if after.Limit == 0 || after.Used <= max(after.Limit, notes.BudgetOf(before, allowance).Used) {
		return nil
	}
	return model.Errorf("%s would have %d characters, and Hermes allows it %d", made.File, after.Used, after.Limit).
		WithHint("shorten the text, retire an entry first, or raise the limit in %s", model.HermesConfigFile)
}

func (m *making) add(file string, change Change) Edit {
	if m.isIndex(file) {
		return m.addTopic(change)
	}
	made := m.edit(file, change)
	m.index(file, change.Text)
	return made
}

func (m *making) reword(note notes.Note, change Change) Edit {
	if m.layout.Runtime == model.ClaudeCode {
		return m.rewordWithIndex(note, change.Text)
	}
	return m.edit(note.File, change)
}

func (m *making) move(note notes.Note, change Change) Edit {
	if change.File == "" || change.File == note.File {
		return m.edit(note.File, change)
	}
	made := m.carry(note, change.File, change.Section)
	m.takeOut([]notes.Note{note})
	return made
}

// carry adds a note's words to another file, where they keep its origin.
func (m *making) carry(note notes.Note, file, section string) Edit {
	return m.add(file, Change{Op: OpAdd, Notes: []string{note.ID}, Text: note.Text, Section: section})
}

func (m *making) retire(named []notes.Note) Edit {
	made := m.takeOut(named)
	m.removeTopicsOf(named)
	return made
}

// takeOut removes notes from their files, and returns the edit of the first note's.
func (m *making) takeOut(named []notes.Note) (first Edit) {
	var files []string
	ids := map[string][]string{}
	for _, note := range named {
		if ids[note.File] == nil {
			files = append(files, note.File)
		}
		ids[note.File] = append(ids[note.File], note.ID)
	}
	for _, file := range slices.Backward(files) {
		first = m.edit(file, Change{Op: OpRetire, Notes: ids[file]})
	}
	for _, file := range files {
		m.removeIfEmptied(file)
	}
	return first
}

// archive moves notes to a topic file, and leaves a pointer where the first one was.
// Earlier pointers stay, since they are how the agent finds what was archived before.
func (m *making) archive(named []notes.Note, file, section string) Edit {
	isThere := func(note notes.Note) bool { return note.File == file }
	if !m.layout.IsTopic(file) || slices.ContainsFunc(named, isThere) {
		m.err = model.Errorf("entries cannot be archived to %s", file).WithHint("name another topic file")
		return Edit{}
	}
	if named = notes.WithoutPointers(named); len(named) == 0 {
		m.err = model.Errorf("there is nothing to archive but pointers to what is archived already").
			WithHint("retire a pointer if the agent no longer needs it")
		return Edit{}
	}
	for _, note := range named {
		if note.InMachineSection() {
			note.Section = ""
		}
		m.carry(note, file, cmp.Or(section, note.Section))
	}
	if m.layout.Runtime == model.ClaudeCode { // its index has the pointer
		return m.takeOut(named)
	}
	from := named[0].File
	together := slices.DeleteFunc(slices.Clone(named), func(note notes.Note) bool { return note.File != from })
	pointer := Change{Op: OpAdd, Text: notes.MoreIn(file)}
	pointer.Section = m.layout.File(from).Parse(m.open(from)).Around(together)
	if m.layout.Runtime == model.Hermes { // it has no room for the pointer until the notes have gone
		m.takeOut(named)
		return m.edit(from, pointer)
	}
	// The pointer goes in first, so that its heading stays.
	made := m.edit(from, pointer)
	m.takeOut(named)
	return made
}
