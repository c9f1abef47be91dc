package logs

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"familiar/memory"
)

// pickedEntries is the entries that are selected for one decision, by id.
type pickedEntries map[string]*memory.Entry

// toggle selects entries, or deselects them if all were selected.
func (s pickedEntries) toggle(entries []*memory.Entry) {
	all := !slices.ContainsFunc(entries, func(e *memory.Entry) bool { return s[e.ID] == nil })
	for _, e := range entries {
		if all {
			delete(s, e.ID)
		} else {
			s[e.ID] = e
		}
	}
}

// candidates are the selected entries, or else those of the row under the cursor.
func (s pickedEntries) candidates(row logRow) iter.Seq[*memory.Entry] {
	if len(s) > 0 {
		return maps.Values(s)
	}
	return slices.Values(row.entries())
}

// chosen returns the candidates that fit, in the order in which they were written.
func (s pickedEntries) chosen(row logRow, fits func(*memory.Entry) bool) []*memory.Entry {
	entries := slices.SortedFunc(s.candidates(row), func(a, b *memory.Entry) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return slices.DeleteFunc(entries, func(e *memory.Entry) bool { return !fits(e) })
}

// offers reports whether chosen may return anything. The footer asks for each frame,
// so in a huge selection it stops looking and says yes.
func (s pickedEntries) offers(row logRow, fits func(*memory.Entry) bool) bool {
	const mostLookedAt = 1000
	looked := 0
	for e := range s.candidates(row) {
		looked++
		if looked == mostLookedAt || fits(e) {
			return true
		}
	}
	return false
}
