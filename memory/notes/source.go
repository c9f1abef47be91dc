package notes

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"familiar/memory"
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

// Source is one notes file, such as MEMORY.md, as a [memory.Source]. The zero value has no file.
type Source struct{ File string }

// Files returns the one file.
func (s Source) Files() []string {
	if s.File == "" {
		return nil
	}
	return []string{s.File}
}

// Has reports whether a path is the file's.
func (s Source) Has(file string) bool { return file == s.File }

// Parse returns each note as an entry with the note's id.
func (Source) Parse(file string, content []byte) memory.Parsed {
	d := Parse(content)
	entries := make([]memory.Entry, len(d.Notes))
	for i, n := range d.Notes {
		entries[i] = memory.Entry{
			From: memory.FromMemory, ID: n.ID, File: file, Line: n.Line, EndLine: n.EndLine,
			Heading: n.Section, Text: n.Text, Raw: model.UnixLines(d.Text[n.start:n.end]), Kind: n.Kind,
		}
	}
	return memory.Parsed{From: memory.FromMemory, File: file, Text: d.Text, Entries: entries}
}
