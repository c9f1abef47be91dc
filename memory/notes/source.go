package notes

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/model"
)

// Read returns the content of a notes file, or nil if there is none.
// One that cannot be read is an error, so that it is never taken for empty.
func Read(workspace, file string) ([]byte, error) {
	content, err := model.ReadFile(filepath.Join(workspace, file), model.MaxDocumentBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", file, err)
	}
	return content, nil
}

// Parse returns each note of a kept file as an entry with the note's id. What the file says
// outside its notes, in a description or in a heading with nothing below it, is an entry too.
func (l Layout) Parse(file string, content []byte) memory.Parsed {
	d := l.File(file).Parse(content)
	parsed := memory.Parsed{From: memory.FromMemory, File: file, Text: d.Text}
	if d.file.isTopic {
		parsed.From = memory.FromTopic
	}
	for _, n := range d.Notes {
		if d.file.isTopic {
			n.Section = cmp.Or(n.outline, n.Section)
		}
		parsed.Entries = append(parsed.Entries, memory.Entry{
			From: parsed.From, ID: n.ID, File: file, Line: n.Line, EndLine: n.EndLine,
			Heading: n.Section, Text: n.Text, Raw: model.UnixLines(d.Text[n.start:n.end]), Kind: n.Kind,
		})
	}
	names := memory.NewNamer("h-", file, 0)
	for _, s := range d.statements() {
		parsed.Entries = append(parsed.Entries, memory.Entry{
			From: parsed.From, ID: names.Name("", s.Name), File: file, Line: s.Line, EndLine: s.Line,
			Text: s.Name, Raw: s.Name, Kind: memory.KindHeading,
		})
	}
	slices.SortStableFunc(parsed.Entries, func(a, b memory.Entry) int { return a.Line - b.Line })
	for i, e := range parsed.Entries {
		if i > 0 && e.Heading == parsed.Entries[i-1].Heading {
			parsed.Entries[i].SectionLine = parsed.Entries[i-1].SectionLine
		} else {
			parsed.Entries[i].SectionLine = e.Line
		}
	}
	return parsed
}

// leastStatement is the bytes below which a heading only names a section that is still empty.
const leastStatement = 20

// statements returns the description, and each heading that says something and has nothing below it.
func (d Document) statements() []Section {
	var found []Section
	if description, line := d.description(); description != "" {
		found = append(found, Section{Name: description, Line: line})
	}
	for i, s := range d.Sections {
		isBare := s.block+1 == len(d.blocks) || d.blocks[s.block+1].IsHeading() ||
			d.blocks[s.block+1].Kind == blocks.Rule
		// The memory file's title says nothing. A topic file's entries carry all headings above them but its title.
		isSaidElsewhere := i == 0 && s.Level == 1
		if d.file.isTopic {
			isSaidElsewhere = !isSaidElsewhere && i+1 < len(d.Sections) && d.Sections[i+1].Level > s.Level
		}
		if isBare && !isSaidElsewhere && !s.Machine && len(s.Name) >= leastStatement {
			found = append(found, s)
		}
	}
	return found
}
