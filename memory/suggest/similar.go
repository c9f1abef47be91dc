package suggest

import (
	"cmp"
	"slices"

	"familiar/memory/language"
	"familiar/memory/notes"
)

// Match is a note that is like a text, with a score from 0 to 1.
type Match struct {
	Note  notes.Note
	Score float64
}

// Similar returns the near-duplicates of text, the closest first.
func Similar(d notes.Document, text string) []Match {
	wanted := language.GramsOf(text)
	var matches []Match
	for i, grams := range d.Grams() {
		if score := wanted.Likeness(grams); score >= language.NearDuplicate {
			matches = append(matches, Match{d.Notes[i], score})
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	return matches
}

// Duplicates returns the groups of notes that say nearly the same, in the file's order.
func Duplicates(d notes.Document) [][]notes.Note {
	// Stricter than Similar: among all pairs of a file, many share a turn of phrase.
	const threshold, bands = 0.7, 32
	groups := make([][]notes.Note, len(d.Notes))
	for i, leader := range language.Cluster(d.Grams(), threshold, bands) {
		groups[leader] = append(groups[leader], d.Notes[i])
	}
	return slices.DeleteFunc(groups, func(group []notes.Note) bool { return len(group) < 2 })
}
