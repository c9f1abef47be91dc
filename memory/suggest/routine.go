package suggest

import (
	"iter"
	"math"
	"slices"
	"unicode"

	"familiar/memory"
	"familiar/memory/language"
	"familiar/model/mdscan"
)

// routine knows on how many days each run of characters was logged. What a
// workspace writes day after day, in whatever language, is its routine.
type routine struct {
	// seen is indexed by hash; the few collisions only blur a mean.
	seen []runCount
	days int
}

// runCount is on how many days a run was logged, and the number of the last of them.
type runCount struct{ days, lastDay uint16 }

// routineOf learns from candidates that are in order of day.
func routineOf(candidates []*candidate) routine {
	const slotsPerEntry, mostSlots = 1 << 10, 1 << 20
	r := routine{seen: make([]runCount, min(len(candidates)*slotsPerEntry, mostSlots))}
	day := ""
	for _, c := range candidates {
		if c.entry.Day != day {
			r.days++
			day = c.entry.Day
		}
		for s := range r.runs(c.opening()) {
			if s.lastDay != uint16(r.days) {
				s.days++
				s.lastDay = uint16(r.days)
			}
		}
	}
	return r
}

// runs yields the record of each eight bytes in a row: a word or two in any script.
// All numbers count as the same, so that a line is like itself with other figures.
func (r routine) runs(folded string) iter.Seq[*runCount] {
	const width = 8
	return func(yield func(*runCount) bool) {
		var run uint64
		length := 0
		slot := func() *runCount { return &r.seen[language.Mix(run)>>32*uint64(len(r.seen))>>32] }
		for i := range len(folded) {
			c := folded[i]
			switch {
			case mdscan.IsDigit(c):
				c = '0'
			case c < unicode.MaxASCII && (c < 'a' || c > 'z'):
				c = ' '
			}
			if c <= '0' && (length == 0 || byte(run) <= '0') {
				continue
			}
			run = run<<8 | uint64(c)
			length++
			if length >= width && !yield(slot()) {
				return
			}
		}
		if length < width {
			yield(slot())
		}
	}
}

// likeness runs from 0, for a text whose wording is of one day only, to 1, for one that is all routine.
func (r routine) likeness(folded string) float64 {
	// A run is wholly routine once it is there every other day.
	often := max(float64(r.days)/2, 4)
	var sum, count float64
	for s := range r.runs(folded) {
		count++
		if s.days > 1 {
			sum += math.Sqrt(min(float64(s.days-1)/(often-1), 1))
		}
	}
	return sum / count
}

// weighRoutine sets how routine each candidate is, and how routine all that is ever filed under its heading.
func weighRoutine(candidates []*candidate) {
	r := routineOf(candidates)
	memory.ForEach(len(candidates), func(i int) {
		candidates[i].routine = r.likeness(candidates[i].opening())
	})
	type tally struct{ sum, count float64 }
	sections := map[string]tally{}
	names := make([]string, len(candidates))
	for i, c := range candidates {
		if names[i] = keepOnly(unicode.IsLetter, c.entry.Heading); names[i] != "" {
			sections[names[i]] = tally{sections[names[i]].sum + c.routine, sections[names[i]].count + 1}
		}
	}
	for i, c := range candidates {
		c.routineSection = sections[names[i]].sum / (sections[names[i]].count + 1)
	}
}

func keepOnly(wanted func(rune) bool, text string) string {
	return string(slices.DeleteFunc([]rune(text), func(r rune) bool { return !wanted(r) }))
}
