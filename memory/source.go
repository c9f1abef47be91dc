package memory

import (
	"slices"

	"familiar/model"
)

// Source is one place in a workspace where memory is kept, with its own files and syntax.
// It only names files and parses bytes. Package recall does the reading, and has the list of sources.
type Source interface {
	// Files returns the paths of its files, relative to the workspace, the newest first.
	Files() []string
	// Has reports whether a path would be one of its files, whether or not that exists.
	Has(file string) bool
	// Parse returns what one of its files holds. It is called from many goroutines at once,
	// and must not keep content, which the caller uses again.
	Parse(file string, content []byte) Parsed
}

// SourceKind says whose words a source holds.
type SourceKind string

// The kinds of source.
const (
	// FromLog is the agent's own words, which have a day and wait for the person's review.
	FromLog SourceKind = "log"
	// FromMemory is what the person keeps.
	FromMemory SourceKind = "memory"
)

// Parsed is one file of a source.
type Parsed struct {
	// From, File and Day are those of each of its entries.
	From      SourceKind
	File, Day string
	// Text is the file as UTF-8.
	Text    string
	Entries []Entry
	Folds   []Fold
	// Transcript means a session dump, best shown folded.
	Transcript bool
	// Partial means that only the head of the file was parsed.
	Partial bool
	// Warnings say that it is not all UTF-8, or that it is a conflict copy.
	Warnings []model.Problem
}

// Fold is text that is no entry: it is left out of search and review, but can be read.
type Fold struct {
	Label         string
	Line, EndLine int
	Text          string
}

// Section returns the entries of e's section, e among them.
func (p Parsed) Section(e Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(p.Entries), func(other Entry) bool {
		return other.SectionLine != e.SectionLine
	})
}
