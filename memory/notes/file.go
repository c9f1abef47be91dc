package notes

import (
	"path"
	"strings"
	"unicode"

	"familiar/model"
	"familiar/model/mdscan"
)

// File is one kept file's way of being parsed and edited. It comes from [Layout.File].
// The zero value is any workspace's memory file.
type File struct {
	Path    string
	runtime model.Runtime
	isTopic bool
	// scope makes its ids differ from those of the same words in another file. The memory file has none.
	scope string
	memo  *memo
}

// Parse returns the file's sections and notes.
func (f File) Parse(doc []byte) Document { return f.parse(model.Text(doc)) }

func (f File) parse(source string) Document {
	return f.memo.parse(f, mdscan.WithoutLoneReturns(source))
}

// isSeparated reports whether the file is in Hermes's syntax, and so is not Markdown.
func (f File) isSeparated(text string) bool {
	return !f.isTopic && (f.runtime == model.Hermes || model.HasEntrySeparator(text))
}

// opening returns what a new file starts with, above a first note that says text.
func (f File) opening(text string) []byte {
	switch {
	case !f.isTopic:
		return nil
	case f.runtime == model.ClaudeCode:
		return newFrontMatter(f.Path, text)
	}
	return []byte("# " + inert(titleOf(f.Path)) + "\n")
}

// titleOf turns a file's name into a title: boat-repairs.md into "Boat repairs".
func titleOf(file string) string {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	title := []rune(strings.NewReplacer("-", " ", "_", " ").Replace(name))
	if len(title) > 0 {
		title[0] = unicode.ToUpper(title[0])
	}
	return string(title)
}
