package memory

import (
	"familiar/model"
	"familiar/model/redact"
)

// Kind is the form that an entry has in its file.
type Kind string

// The forms of an entry.
const (
	KindBullet Kind = "bullet"
	KindTask   Kind = "task"
	KindSteps  Kind = "steps"
	KindProse  Kind = "paragraph"
	KindTable  Kind = "table"
	KindCode   Kind = "code"
	KindTurn   Kind = "turn"
	// KindStory is a short timed section, taken whole.
	KindStory Kind = "section"
	// KindHeading is a heading or a bold line that states something, and that no other entry carries.
	KindHeading Kind = "heading"
)

// HeadingSeparator joins a heading to the one above it.
const HeadingSeparator = " › "

// Entry is one thing that a source says: a line of a log that could be promoted, or a note.
// Its text may be the agent's, so it is untrusted.
type Entry struct {
	From SourceKind `json:"-"`
	// ID comes from a [Namer]: 20260304-9f3c1a7be2 in a log, m-9f3c1a7be2 for a note.
	ID string `json:"id"`
	// Day is a log's date, such as 2026-03-04. A note has none.
	Day  string `json:"day"`
	File string `json:"file"`
	// Line and EndLine are its first and last line, from 1.
	Line    int `json:"line"`
	EndLine int `json:"end_line"`
	// Heading is the headings above it, without the file's title.
	Heading string `json:"heading"`
	// Text is Markdown without the entry's own bullet or speaker; Raw is its lines as written.
	Text    string `json:"text"`
	Raw     string `json:"-"`
	Speaker string `json:"speaker,omitempty"`
	Kind    Kind   `json:"kind"`
	// SectionLine is the line of its "#" heading, which the entries of one section share.
	SectionLine int `json:"-"`
	// Unusual means that it is a heading, comes from a mended line, or is in a log whose name does not
	// start with its date. A ledger may be older than the reading of those: see [model.Review].
	Unusual bool `json:"-"`
	// Offered means that the agent had the enforcer log it, as a note for memory.
	Offered bool `json:"-"`
}

// InMemory reports whether the entry is a note that is kept, in the memory file or in a topic file.
func (e Entry) InMemory() bool { return e.From == FromMemory || e.From == FromTopic }

// Queued reports whether the entry still waits for review.
func (e Entry) Queued(review model.Review) bool {
	return !e.InMemory() && review.Queued(e.ID, e.Day) && (!e.Unusual || e.Day >= review.UnusualSince)
}

// Masked returns Text without its secrets, also one that only its heading gives away, as below "Password".
func (e Entry) Masked() string { return redact.MaskLabelled(e.Heading, e.Text) }

// Citation returns the record of the entry that a promotion keeps.
func (e Entry) Citation() model.Citation {
	return model.Citation{ID: e.ID, Day: e.Day, File: e.File, Line: e.Line, Text: e.Masked(), Speaker: e.Speaker}
}

// Citations returns the Source of each entry.
func Citations(entries []Entry) []model.Citation {
	sources := make([]model.Citation, len(entries))
	for i, e := range entries {
		sources[i] = e.Citation()
	}
	return sources
}
