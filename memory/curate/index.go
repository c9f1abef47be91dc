package curate

import (
	"slices"
	"strings"

	"familiar/memory/notes"
	"familiar/model"
)

// Claude Code's memory file is an index, with one line for each topic file. The methods here keep
// the two in step, and do nothing for any other runtime.

func (m *making) isIndex(file string) bool {
	return m.layout.Runtime == model.ClaudeCode && file == m.layout.Main
}

// addTopic gives a new memory its own file, and returns the edit of the index.
func (m *making) addTopic(change Change) Edit {
	if _, isPointer := m.layout.PointerIn(change.Text); isPointer {
		return m.edit(m.layout.Main, change)
	}
	section := change.Section
	change.Section = ""
	file := m.topicFor(change.Text)
	m.edit(file, change)
	if lines := m.pointersTo(file); len(lines) > 0 {
		return m.edit(m.layout.Main, Change{Op: OpAdd, Text: lines[0].Text})
	}
	return m.edit(m.layout.Main, Change{Op: OpAdd, Text: notes.PointerTo(file, change.Text), Section: section})
}

// topicFor returns a free name for text, or the file that was given the same text before.
func (m *making) topicFor(text string) string {
	files := m.allFiles()
	for attempt := 1; ; attempt++ {
		file := notes.TopicName(text, attempt)
		isIt := func(other string) bool { return strings.EqualFold(other, file) }
		if !m.layout.IsTopic(file) || m.layout.CheckPath(file) != nil {
			continue
		}
		if !slices.ContainsFunc(files, isIt) {
			return file
		}
		doc, _ := m.Content(file) // one that cannot be read does not say it
		if made, _ := applyTo(m.layout.File(file), doc, Change{Op: OpAdd, Text: text}); made.AlreadyThere {
			return file
		}
	}
}

// index gives a topic file that says text its line, unless it has one.
func (m *making) index(file, text string) {
	if m.layout.Runtime == model.ClaudeCode && !m.isMentioned(file) {
		m.edit(m.layout.Main, Change{Op: OpAdd, Text: notes.PointerTo(file, text)})
	}
}

// isMentioned reports whether the index links to a file, even in the middle of a line.
func (m *making) isMentioned(file string) bool {
	return len(m.pointersTo(file)) > 0 || strings.Contains(string(m.open(m.layout.Main)), "("+file+")")
}

func (m *making) pointersTo(file string) []notes.Note {
	return slices.DeleteFunc(m.notesIn(m.layout.Main), func(line notes.Note) bool {
		pointer, ok := m.layout.PointerIn(line.Text)
		return !ok || pointer.File != file
	})
}

// removeTopicsOf removes the files that retired index lines stood for, unless another line still does.
func (m *making) removeTopicsOf(retired []notes.Note) {
	for _, line := range retired {
		pointer, ok := m.layout.PointerIn(line.Text)
		if ok && m.isIndex(line.File) && !m.isMentioned(pointer.File) {
			m.rewrite(pointer.File, nil)
		}
	}
}

// removeIfEmptied removes a topic file whose last note has gone, and its line in the index.
func (m *making) removeIfEmptied(file string) {
	if m.layout.Runtime != model.ClaudeCode || m.isIndex(file) || len(m.notesIn(file)) > 0 {
		return
	}
	m.rewrite(file, nil)
	if lines := m.pointersTo(file); len(lines) > 0 {
		m.edit(m.layout.Main, Change{Op: OpRetire, Notes: notes.IDs(lines)})
	}
}

// rewordWithIndex rewords a note or an index line, which keeps its link. Where a line only repeats
// its file's one note, as after a promotion, the line, the note and the description change together.
func (m *making) rewordWithIndex(note notes.Note, text string) Edit {
	rewording := func(n notes.Note, text string) Edit {
		return m.edit(n.File, Change{Op: OpReword, Notes: []string{n.ID}, Text: text})
	}
	topic := note.File
	if pointer, ok := m.layout.PointerIn(note.Text); ok && m.isIndex(note.File) {
		if typed, hasLink := m.layout.PointerIn(text); hasLink && typed.Link != pointer.Link {
			return rewording(note, text)
		}
		text = strings.TrimPrefix(text, pointer.Link)
		topic = pointer.File
		if !m.isRepeatedBy(topic, pointer) {
			return rewording(note, pointer.With(text))
		}
	}
	lines := m.pointersTo(topic)
	if len(lines) != 1 {
		return rewording(note, text)
	}
	pointer, _ := m.layout.PointerIn(lines[0].Text)
	if !m.isRepeatedBy(topic, pointer) {
		return rewording(note, text)
	}
	only := m.notesIn(topic)[0]
	inTopic := rewording(only, text)
	m.rewrite(topic, notes.Redescribe(inTopic.Content, only.Text, text))
	inIndex := rewording(lines[0], pointer.With(notes.Hook(text)))
	if m.isIndex(note.File) {
		return inIndex
	}
	return inTopic
}

func (m *making) isRepeatedBy(topic string, pointer notes.Pointer) bool {
	doc, _ := m.Document(topic) // one that cannot be read is left as it is
	return len(doc.Notes) == 1 && notes.Hook(doc.Notes[0].Text) == pointer.Hook
}
