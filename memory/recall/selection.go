package recall

import (
	"cmp"
	"maps"
	"slices"

	"familiar/memory/index"
)

// place is an entry of a shelf.
type place struct {
	shelf         *shelf
	number, entry int32
}

func (p place) run() *index.Run { return &p.shelf.Runs[p.number] }

func (p place) path() string { return p.shelf.files[p.number].Path }

// offset is the entry's place among those of its file.
func (p place) offset() int { return int(p.run().Offset + p.entry - p.run().Start) }

// compare puts the curated first, then the newest.
func (p place) compare(other place) int {
	a := p.run()
	b := other.run()
	if order := cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(b.Day, a.Day)); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(p.path(), other.path()), cmp.Compare(p.offset(), other.offset()))
}

// candidate is an entry that may be a result.
type candidate struct {
	place
	score float32
	print uint32
}

func bestFirst(a, b candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return a.compare(b.place)
}

// selection keeps the best candidates that it is offered, and of those that say the same only the best.
type selection struct {
	limit int
	kept  map[uint32]candidate
	// floor is the worst that was kept when the selection was last full.
	floor candidate
}

func newSelection(limit int) *selection {
	return &selection{limit: limit, kept: map[uint32]candidate{}}
}

func (s *selection) offer(c candidate) {
	if c.score < s.floor.score || s.floor.shelf != nil && bestFirst(c, s.floor) > 0 {
		return
	}
	if same, found := s.kept[c.print]; found && bestFirst(same, c) < 0 {
		return
	}
	s.kept[c.print] = c
	if len(s.kept)/2 > s.limit {
		best := s.best()
		s.floor = best[len(best)-1]
		maps.DeleteFunc(s.kept, func(_ uint32, kept candidate) bool { return bestFirst(kept, s.floor) > 0 })
	}
}

func (s *selection) best() []candidate {
	all := slices.SortedFunc(maps.Values(s.kept), bestFirst)
	return all[:min(len(all), s.limit)]
}

// fold is a candidate with the entries that say the same.
type fold struct {
	candidate
	entries int
	// lastDay is when it was last logged.
	lastDay index.Day
}

// match is an entry of some shelf that answers a query, however poorly.
type match struct {
	print         uint32
	number, entry int32
}

// foldRepeats counts each candidate's repeats among each shelf's matches. One that is more curated takes its place.
func foldRepeats(folds []fold, shelves []*shelf, matches [][]match) {
	var likely [1 << 14]bool // spares nearly every match the map
	byPrint := make(map[uint32]*fold, len(folds))
	for i := range folds {
		likely[folds[i].print%uint32(len(likely))] = true
		byPrint[folds[i].print] = &folds[i]
	}
	for i, s := range shelves {
		for _, m := range matches[i] {
			if likely[m.print%uint32(len(likely))] && byPrint[m.print] != nil {
				byPrint[m.print].add(place{s, m.number, m.entry})
			}
		}
	}
}

func (f *fold) add(repeat place) {
	f.entries++
	f.lastDay = max(f.lastDay, repeat.run().Day)
	if repeat.run().Kind < f.run().Kind {
		f.place = repeat
	}
}
