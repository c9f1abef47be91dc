package memory

import (
	"fmt"
	"slices"

	"familiar/memory/notes"
	"familiar/memory/recall"
	"familiar/memory/upkeep"
	"familiar/tui/core"
	"familiar/tui/ui"
)

// listing is one of the ways to list a file.
type listing int

const (
	byNotes listing = iota
	byDuplicates
	bySections
	byFindings
)

// noteRow is a note of the open file, a whole section, or a heading above some notes.
type noteRow struct {
	note *notes.Note
	// table is the id of the note that this one is a row of, if any.
	table string
	// finding is what the check has against the note.
	finding *upkeep.Finding
	heading string
	// section is what a heading heads. With no heading, the row stands for the section.
	section *upkeep.Section
	// line is that of the note's section.
	line int
}

func (r noteRow) isSection() bool { return r.section != nil && r.heading == "" }

func (r noteRow) isHeading() bool { return r.heading != "" }

func (r noteRow) id() string {
	switch {
	case r.finding != nil:
		return string(r.finding.Kind) + " " + r.finding.Note.ID
	case r.note != nil:
		return r.note.ID
	case r.isSection():
		return "# " + r.section.Name
	}
	return ""
}

// noteIDs returns the notes that the row stands for.
func (r noteRow) noteIDs() []string {
	switch {
	case r.note != nil:
		return []string{r.note.ID}
	case r.isSection():
		return r.section.Notes
	}
	return nil
}

// matcher returns the test of whether a note of the file matches a query.
func matcher(f *core.MemoryFile, query string) func(notes.Note) bool {
	if query == "" {
		return func(notes.Note) bool { return true }
	}
	matching := map[string]bool{}
	for _, found := range recall.Filter(f.Entries(), query) {
		matching[found.ID] = true
	}
	return func(n notes.Note) bool { return matching[n.ID] }
}

// noteRows lists the notes that match a query, by section.
func noteRows(f *core.MemoryFile, sections []upkeep.Section, query string) (rows []noteRow) {
	matches := matcher(f, query)
	section := &upkeep.Section{}
	listed := 0
	for i := range f.Parsed.Notes {
		note := &f.Parsed.Notes[i]
		for ; len(sections) > 0 && sections[0].Line < note.Line; sections = sections[1:] {
			section = &sections[0]
		}
		if !matches(*note) {
			continue
		}
		if section.Line != listed && section.Name != "" {
			rows = append(rows, noteRow{heading: section.Name, section: section, line: section.Line})
			listed = section.Line
		}
		var inside []noteRow
		for j := range note.Rows {
			if ui.Matches(note.Rows[j].Text, query) {
				inside = append(inside, noteRow{note: &note.Rows[j], table: note.ID, line: section.Line})
			}
		}
		// A key that is meant for the row that matched must not take the whole table.
		if query == "" || len(inside) == 0 {
			rows = append(rows, noteRow{note: note, line: section.Line})
		}
		rows = append(rows, inside...)
	}
	return rows
}

func duplicateRows(f *core.MemoryFile, query string) (rows []noteRow) {
	matches := matcher(f, query)
	for _, group := range upkeep.Duplicates(f.Parsed) {
		if slices.ContainsFunc(group, matches) {
			rows = append(rows, noteRow{heading: fmt.Sprintf("%d notes alike", len(group)), line: group[0].Line})
			for i := range group {
				rows = append(rows, noteRow{note: &group[i]})
			}
		}
	}
	return rows
}

// sectionRows leaves out a title that has the whole file below it.
func sectionRows(sections []upkeep.Section, query string) (rows []noteRow) {
	isTitle := func(s upkeep.Section) bool { return s.Level == 1 }
	if len(sections) > 1 && isTitle(sections[0]) && !slices.ContainsFunc(sections[1:], isTitle) {
		sections = sections[1:]
	}
	for i, section := range sections {
		if ui.Matches(section.Name, query) {
			rows = append(rows, noteRow{section: &sections[i], line: section.Line})
		}
	}
	return rows
}
