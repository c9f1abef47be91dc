package model

import "time"

// Mark is what the person decided about a log entry.
type Mark string

// An entry is new until it is promoted or skipped.
const (
	MarkNew      Mark = "new"
	MarkPromoted Mark = "promoted"
	MarkSkipped  Mark = "skipped"
)

// Review is the person's progress through the logs.
type Review struct {
	// Since is the first day in the review queue: the oldest of the last seven
	// days with a log when the workspace was first seen.
	Since string `json:"since"`
	// UnusualSince is that day for entries of unusual logs and forms. It is later than Since in a ledger
	// that was begun before those were read, so that they do not bring back months that were reviewed.
	UnusualSince string `json:"unusual_since,omitempty"`
	// Marks holds the promoted and skipped entries, by id.
	Marks map[string]Mark `json:"marks"`
}

// Mark returns the state of the entry with this id.
func (r Review) Mark(id string) Mark {
	if mark, ok := r.Marks[id]; ok {
		return mark
	}
	return MarkNew
}

// Queued reports whether an entry still waits for review.
func (r Review) Queued(id, day string) bool {
	return day >= r.Since && r.Mark(id) == MarkNew
}

// Citation is the log entry that a promotion came from, as it read at the time.
type Citation struct {
	ID   string `json:"id"`
	Day  string `json:"day"`
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Speaker is who said it, if it is a turn of a conversation.
	Speaker string `json:"speaker,omitempty"`
}

// Provenance says how an entry of MEMORY.md got there.
type Provenance struct {
	Event   string     `json:"event"`
	At      time.Time  `json:"at"`
	Sources []Citation `json:"sources"`
}
