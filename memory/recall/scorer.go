package recall

import (
	"math"
	"slices"

	"familiar/memory/index"
	"familiar/memory/terms"
)

// tally is what the words of a query have added to one entry.
type tally struct {
	// uses is those of the word that is being added.
	uses  float32
	score float32
	// section is the score of the section that it opens.
	section float32
	quoted  uint8
	// matches means that the entry has a word, or replies to a question that does.
	matches bool
	// spoken means that the query names its speaker.
	spoken bool
}

// scorer scores run after run, with buffers that it keeps.
type scorer struct {
	*ranking
	best    *selection
	matches []match

	// The rest is of the run at hand. hits has those of each word, and entries a tally for each entry.
	shelf   *shelf
	shapes  index.Shapes
	number  int32
	run     *index.Run
	hits    [][]hit
	entries []tally
	section []candidate
}

// score offers each entry of a shelf that could be among the best, and returns all that answer the query.
func (s *scorer) score(on *shelf, finds []found) (_ []match, err error) {
	if s.shapes, err = on.Shapes(); err != nil {
		return nil, err
	}
	s.shelf = on
	s.matches = s.matches[:0]
	s.hits = make([][]hit, len(finds))
	taken := make([]int, len(finds))
	for i := range on.Runs {
		s.number = int32(i)
		s.run = &on.Runs[i]
		count := 0
		for n := range finds {
			all := finds[n].hits
			start := taken[n]
			for taken[n] < len(all) && all[taken[n]].run == s.number {
				taken[n]++
			}
			s.hits[n] = all[start:taken[n]]
			count += len(s.hits[n])
		}
		near := nearness(s.dates, s.run.Day)
		if (count > 0 || near == 1) && on.files[i] != nil && s.wants(s.run) {
			s.scoreRun(near)
		}
	}
	return slices.Clone(s.matches), nil
}

func (s *scorer) at(entry int32) *tally { return &s.entries[entry-s.run.Start] }

func (s *scorer) scoreRun(near float32) {
	s.entries = append(s.entries[:0], make([]tally, s.run.End-s.run.Start)...)
	// shared is what each entry gets from the run, and most is the most that one could add to that.
	shared := dateBonus * s.worth * near
	most := lengthBonus * s.worth
	for n, word := range s.words {
		uses := s.mark(word, s.hits[n])
		if uses == 0 {
			continue
		}
		shared += runWeight * word.inRun * saturated(uses, float32(s.run.Words)/s.runWords, groupLengthShare)
		most += word.inEntry * (saturated(uses, 0, entryLengthShare) + sectionWeight*saturated(uses, 0, groupLengthShare))
		if word.isSpeaker {
			most += speakerBonus * s.worth
		}
	}
	first := len(s.matches)
	quoted := uint8(min(s.quoted, math.MaxUint8))
	for i := range s.entries {
		if t := &s.entries[i]; (t.matches || near == 1) && t.quoted >= quoted {
			entry := s.run.Start + int32(i)
			s.matches = append(s.matches, match{s.shapes.At(entry).Print, s.number, entry})
		}
	}
	if (shared+most)*factorOf(s.run.Kind, index.Shape{}) < s.best.floor.score {
		return
	}
	for n, word := range s.words {
		s.spread(word, s.hits[n])
		s.addToEntries(word, s.hits[n])
		s.addToSections(word, s.hits[n])
	}
	s.offer(s.matches[first:], shared)
}

// mark notes which entries match a word, and returns the run's uses of it.
func (s *scorer) mark(word weighed, hits []hit) (uses float32) {
	for _, h := range hits {
		uses += h.uses()
		t := s.at(h.entry)
		t.matches = true
		t.spoken = t.spoken || word.isSpeaker && h.label > terms.Partial
		if word.isQuoted {
			t.quoted++
		}
		if shape := s.shapes.At(h.entry); shape.Asks && shape.After > 0 && word.lent(h) > 0 {
			s.at(h.entry + 1).matches = true
		}
	}
	return uses
}

// lent is the uses that also count for an entry's neighbours, which have their own speakers and share its heading.
func (w weighed) lent(h hit) float32 {
	if w.isSpeaker {
		return h.text
	}
	return h.text + h.label
}

// spread counts a word's uses for each entry that has it, and for their neighbours.
func (s *scorer) spread(word weighed, hits []hit) {
	for _, h := range hits {
		s.at(h.entry).uses += h.uses()
		share := word.lent(h)
		shape := s.shapes.At(h.entry)
		if shape.Asks && shape.After > 0 {
			s.at(h.entry + 1).uses += (1 - nextShare) * share
		}
		for step := int32(1); step <= reach; step++ {
			if step <= int32(shape.After) {
				s.at(h.entry + step).uses += nextShare * share
			}
			if step <= int32(shape.Before) {
				s.at(h.entry - step).uses += previousShare * share
			}
			share *= fade
		}
	}
}

// addToEntries turns the uses that were spread into scores.
func (s *scorer) addToEntries(word weighed, hits []hit) {
	next := s.run.Start
	for _, h := range hits {
		end := min(h.entry+reach+1, s.run.End)
		for entry := max(next, h.entry-reach); entry < end; entry++ {
			t := s.at(entry)
			if t.uses > 0 {
				length := float32(s.shapes.At(entry).Words) / s.entryWords
				t.score += word.inEntry * saturated(t.uses, length, entryLengthShare)
			}
			t.uses = 0
		}
		next = end
	}
}

func (s *scorer) addToSections(word weighed, hits []hit) {
	var uses float32
	for i, h := range hits {
		uses += h.uses()
		shape := s.shapes.At(h.entry)
		if i == len(hits)-1 || hits[i+1].entry > h.entry+int32(shape.After) {
			length := float32(1+int(shape.Before)+int(shape.After)) / usualSection
			s.at(h.entry - int32(shape.Before)).section += word.inEntry * saturated(uses, length, groupLengthShare)
			uses = 0
		}
	}
}

func (s *scorer) offer(matches []match, shared float32) {
	section := s.run.Start
	for _, m := range matches {
		t := s.at(m.entry)
		shape := s.shapes.At(m.entry)
		if opening := m.entry - int32(shape.Before); opening != section {
			s.offerSection()
			section = opening
		}
		bonus := lengthBonus * float32(shape.Words) / (float32(shape.Words) + halfLength)
		if t.spoken {
			bonus += speakerBonus
		}
		score := t.score + sectionWeight*s.at(section).section + shared + bonus*s.worth
		if score *= factorOf(s.run.Kind, shape); score >= s.best.floor.score {
			s.section = append(s.section, candidate{place{s.shelf, s.number, m.entry}, score, m.print})
		}
	}
	s.offerSection()
}

func factorOf(kind index.Kind, shape index.Shape) float32 {
	factor := float32(1)
	if kind == index.Note {
		factor *= noteFactor
	}
	if shape.Before == 0 {
		factor *= openingFactor
	}
	if shape.Asks {
		factor *= questionFactor
	}
	return factor
}

func (s *scorer) offerSection() {
	if len(s.section) == 0 {
		return
	}
	slices.SortFunc(s.section, bestFirst)
	factor := float32(1)
	for i, c := range s.section {
		c.score *= factor
		s.best.offer(c)
		// A speaker's turns are no list.
		if i < mostCrowd && !s.at(c.entry).spoken {
			factor *= crowdFactor
		}
	}
	s.section = s.section[:0]
}
