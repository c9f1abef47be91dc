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
	// FromTopic is a file of notes on one subject, which is kept but not loaded in every session.
	FromTopic SourceKind = "topic"
)

// Parsed is one file of a source.
type Parsed struct {
	// From, File and Day are those of each of its entries. A history holds many days, the newest
	// first, and Day is that one.
	From      SourceKind
	File, Day string
	// Text is the file as UTF-8.
	Text    string
	Entries []Entry
	Folds   []Fold
	Parts   []Part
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
	// Day is set in a history only.
	Day string
}

// Part is the id that a passage of a long turn would have as an entry, and the id of that turn.
// Ledgers cite such passages.
type Part struct{ ID, Whole string }

// On returns what a log holds of one day.
func (p Parsed) On(day string) Parsed {
	if !model.IsHistory(p.File) {
		return p
	}
	p.Day = day
	p.Entries = slices.DeleteFunc(slices.Clone(p.Entries), func(e Entry) bool { return e.Day != day })
	p.Folds = slices.DeleteFunc(slices.Clone(p.Folds), func(f Fold) bool { return f.Day != day })
	return p
}

// Section returns the entries of e's section, e among them.
func (p Parsed) Section(e Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(p.Entries), func(other Entry) bool {
		return other.SectionLine != e.SectionLine
	})
}
