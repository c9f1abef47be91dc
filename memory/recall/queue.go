package recall

import (
	"iter"

	"familiar/memory"
	"familiar/memory/language"
	"familiar/model"
)

// Queue returns the entries that wait for review: "remember" lines, then the rest from the newest day back.
func (x *Index) Queue(review model.Review) []*memory.Entry {
	var asked, rest []*memory.Entry
	for e := range x.waiting(review) {
		if language.AsksToRemember(e.Text) {
			asked = append(asked, e)
		} else {
			rest = append(rest, e)
		}
	}
	return append(asked, rest...)
}

// Queued returns how many entries wait for review on each day that has any, by its label.
func (x *Index) Queued(review model.Review) map[string]int {
	days := map[string]int{}
	for e := range x.waiting(review) {
		days[e.Day]++
	}
	return days
}

func (x *Index) waiting(review model.Review) iter.Seq[*memory.Entry] {
	return func(yield func(*memory.Entry) bool) {
		for _, f := range x.files {
			if f.From != memory.FromLog || f.Day < review.Since {
				continue
			}
			for i := range f.Entries {
				if e := &f.Entries[i]; e.Queued(review) && !yield(e) {
					return
				}
			}
		}
	}
}
