package notes

import (
	"slices"
	"sort"
	"strings"
)

const pointerOpening = "More in `"

// Below returns a section's text from its heading on, and its notes, with those of its subsections.
func (d Document) Below(s Section) (text string, within []Note) {
	start := d.blocks[s.block].Start
	end := len(d.Text)
	if footer := d.footer(); footer > s.block && footer < len(d.blocks) {
		end = d.blocks[footer].Start
	}
	for _, b := range d.blocks[s.block+1:] {
		if b.IsHeading() && b.Level <= s.Level {
			end = b.Start
			break
		}
	}
	from := func(offset int) int {
		return sort.Search(len(d.Notes), func(i int) bool { return d.Notes[i].start >= offset })
	}
	return d.Text[start:end], d.Notes[from(start):from(end)]
}

// Around returns the name of the innermost section below the title that has all these notes, or else that of the
// first note. It is empty for a machine's section, which the person does not write to.
func (d Document) Around(kept []Note) string {
	name := kept[0].Section
	for i, s := range d.Sections {
		text, _ := d.Below(s)
		start := d.blocks[s.block].Start
		isOutside := func(n Note) bool { return n.start < start || n.start >= start+len(text) }
		if (i > 0 || s.Level > 1) && !slices.ContainsFunc(kept, isOutside) {
			name = s.Name
		}
	}
	if s, ok := d.Section(name); ok && s.Machine {
		return ""
	}
	return name
}

// Counterpart finds a note of an earlier version of the file. Its id may have changed,
// since that of a repeated line depends on the lines before it.
func (d Document) Counterpart(earlier Note) (Note, bool) {
	for n := range d.all() {
		if n.Text == earlier.Text && n.outline == earlier.outline {
			return n, true
		}
	}
	return Note{}, false
}

// MoreIn returns the line that is left where notes were archived to a file.
func MoreIn(file string) string { return pointerOpening + file + "`" }

// IsPointer reports whether the note is a line from [MoreIn].
func (n Note) IsPointer() bool {
	return strings.HasPrefix(n.Text, pointerOpening) && strings.HasSuffix(n.Text, ".md`")
}

// WithoutPointers returns those of the notes that can be archived.
func WithoutPointers(all []Note) []Note { return slices.DeleteFunc(slices.Clone(all), Note.IsPointer) }

// InMachineSection reports whether the note lies below a heading that OpenClaw owns.
func (n Note) InMachineSection() bool { return n.inMachineSection }
