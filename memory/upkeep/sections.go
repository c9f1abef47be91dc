package upkeep

import (
	"cmp"
	"slices"
	"strings"

	"familiar/memory/notes"
	"familiar/model"
)

// Section is a heading with all that lies below it, its subsections too.
type Section struct {
	Name  string `json:"name"`
	Level int    `json:"level"`
	Line  int    `json:"line"`
	// Size is in the unit of the budget.
	Size int `json:"size"`
	// Day is the newest that any of its notes is known to be from, or empty.
	Day string `json:"day"`
	// Notes are the ids of its notes.
	Notes []string `json:"notes"`
}

// Sections returns the file's sections in order.
func (m Memory) Sections() []Section {
	sections := make([]Section, len(m.Doc.Sections))
	for i, s := range m.Doc.Sections {
		text, within := m.Doc.Below(s)
		size := notes.Size(text, cmp.Or(m.Budget.Unit, model.CodeUnits))
		sections[i] = Section{Name: s.Name, Level: s.Level, Line: s.Line, Size: size, Notes: notes.IDs(within)}
		sections[i].Day = m.newestDay(within)
	}
	return sections
}

// Section finds a section by its name, without regard to letter case, emoji and punctuation.
func (m Memory) Section(name string) (Section, error) {
	found, ok := m.Doc.Section(strings.TrimSpace(name))
	if !ok {
		return Section{}, model.Errorf("there is no section %q", name).
			WithHint("`familiar memory sections` lists them")
	}
	return m.Sections()[slices.Index(m.Doc.Sections, found)], nil
}

func (m Memory) newestDay(kept []notes.Note) (day string) {
	for _, note := range kept {
		day = max(day, m.dayOf(note))
	}
	return day
}
