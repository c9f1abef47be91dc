package memory

import (
	"maps"
	"slices"

	"familiar/memory/notes"
)

// selection is the ids of the notes that have been picked, to retire or archive them together.
type selection map[string]bool

func (s selection) hasAll(ids []string) bool {
	return len(ids) > 0 && !slices.ContainsFunc(ids, func(id string) bool { return !s[id] })
}

// toggle picks the notes or, if all are picked, lets them go.
func (s selection) toggle(ids []string) {
	letGo := s.hasAll(ids)
	for _, id := range ids {
		if letGo {
			delete(s, id)
		} else {
			s[id] = true
		}
	}
}

// in returns the picked notes that a file has, in its order. A picked table stands for its rows.
func (s selection) in(doc notes.Document) (picked []notes.Note) {
	if len(s) == 0 {
		return nil
	}
	for _, note := range doc.Notes {
		if s[note.ID] {
			picked = append(picked, note)
			continue
		}
		for _, row := range note.Rows {
			if s[row.ID] {
				picked = append(picked, row)
			}
		}
	}
	return picked
}

// keepOnly lets go of the notes that a file does not have.
func (s selection) keepOnly(doc notes.Document) {
	kept := notes.IDs(s.in(doc))
	clear(s)
	s.toggle(kept)
}

func (p *pane) Selection() (restore func()) {
	picked := maps.Clone(p.picked)
	return func() { p.picked = picked }
}

// targets returns what a key is about: the selection, or else what is under the cursor.
func (p *pane) targets() []notes.Note {
	picked := p.picked
	if len(picked) == 0 {
		picked = selection{}
		picked.toggle(p.row().noteIDs())
	}
	return picked.in(p.file.Parsed)
}

// selectSection picks the section under the cursor, with its subsections. Under a filter it picks what is listed.
func (p *pane) selectSection() {
	l := &p.split.List
	at := l.Cursor
	for at > 0 && !l.Items[at].isHeading() {
		at--
	}
	if section := l.Items[at].section; section != nil && p.Query() == "" {
		p.picked.toggle(section.Notes)
		return
	}
	var ids []string
	for i, row := range l.Items[at:] {
		if i > 0 && row.isHeading() {
			break
		}
		ids = append(ids, row.noteIDs()...)
	}
	p.picked.toggle(ids)
}
