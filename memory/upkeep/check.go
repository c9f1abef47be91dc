package upkeep

import (
	"cmp"
	"slices"
	"time"

	"familiar/memory"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
)

// Kind is what is wrong with a note.
type Kind string

// The kinds of finding.
const (
	KindStale     Kind = "stale"
	KindDuplicate Kind = "duplicate"
	KindSecret    Kind = "secret"
	KindUnloaded  Kind = "unloaded"
)

// Memory is a kept file, with what the ledger knows of it. Any field but Doc may be left out.
type Memory struct {
	Doc     notes.Document
	Budget  notes.Budget
	Masker  redact.Masker
	Origins map[string]model.Provenance
	// Marks are those of the review, which also hold the person's confirmations.
	Marks map[string]model.Mark
}

// Finding is a note that needs attention. Its texts are not masked.
type Finding struct {
	Kind Kind
	// Note may be a row of a table.
	Note notes.Note
	// Sources are the later lines, the best first; or the notes that say the same; or all that are not loaded.
	Sources []memory.Entry
	// Score is from 0 to 1, and only orders the findings.
	Score  float64
	Reason string
	// Confident means that it is worth putting to a person who did not ask for a check.
	Confident bool
	// Ended means that the first source ends what the note speaks of, and gives nothing in its place.
	Ended bool
	// lines has the id of every line that flags the note, which can be more than Sources shows.
	lines []string
}

// Check returns what needs attention, the likeliest first. entries are those of the logs, in any order.
func (m Memory) Check(entries []memory.Entry) []Finding {
	return likeliestFirst(slices.Concat(m.secrets(), m.unloaded(), m.Stale(entries), m.duplicates()))
}

func likeliestFirst(found []Finding) []Finding {
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Compare(b.Score, a.Score) })
	return found
}

func (m Memory) secrets() (found []Finding) {
	for _, note := range m.Doc.Notes {
		if m.Masker.Mask(note.Masked()) != note.Text {
			found = append(found, Finding{
				Kind: KindSecret, Note: note, Score: 1, Confident: true,
				Reason: "it holds a secret, and memory goes to the model on every call",
			})
		}
	}
	return found
}

// unloaded is one finding for all that is cut, since one plan answers it.
func (m Memory) unloaded() []Finding {
	lost := slices.DeleteFunc(slices.Clone(m.Doc.Notes), func(n notes.Note) bool {
		return !m.Budget.Outside(n.Line, n.EndLine)
	})
	if len(lost) == 0 {
		return nil
	}
	return []Finding{{
		Kind: KindUnloaded, Note: lost[0], Sources: asEntries(lost), Score: 1, Confident: true,
		Reason: "the file is over its budget, so the agent does not get " + words.Count(len(lost), "note"),
	}}
}

func asEntries(kept []notes.Note) []memory.Entry {
	entries := make([]memory.Entry, len(kept))
	for i, n := range kept {
		entries[i] = memory.Entry{
			From: memory.FromMemory, ID: n.ID, File: n.File, Line: n.Line, EndLine: n.EndLine,
			Heading: n.Section, Text: n.Text, Raw: n.Text, Kind: n.Kind,
		}
	}
	return entries
}

// Confirmation returns the ids to mark as skipped, to record that the note is still true. Neither the lines
// that flag it now nor any from before today will flag it again. Marking them as new takes that back.
func (f Finding) Confirmation(today time.Time) []string {
	ids := []string{f.Note.ID + confirmedOn + today.Format(time.DateOnly)}
	for _, line := range f.lines {
		ids = append(ids, f.Note.ID+confirmedAgainst+line)
	}
	return ids
}

// These join a note's id to a day or to a line's id, in the id of a confirmation.
const (
	confirmedOn      = "@"
	confirmedAgainst = "/"
)
