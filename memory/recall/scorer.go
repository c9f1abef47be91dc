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

// scorer scores shelf after shelf, with buffers that it keeps.
type scorer struct {
	*ranking
	best    *selection
	shapes  index.Shapes
	entries []tally
	runs    []float32
	section []candidate
	matches []match
}

// score offers each entry of a shelf that answers the query, and returns them all.
func (s *scorer) score(on *shelf, finds []found) (_ []match, err error) {
	if s.shapes, err = on.Shapes(); err != nil {
		return nil, err
	}
	s.matches = s.matches[:0]
	s.entries = append(s.entries[:0], make([]tally, on.Len())...)
	s.runs = append(s.runs[:0], make([]float32, len(on.Runs))...)
	for i, word := range s.words {
		s.spread(word, finds[i].hits)
		s.addToEntries(word, finds[i].hits)
		s.addToGroups(word, finds[i].hits, on.Runs)
	}
	for i := range on.Runs {
		if on.files[i] != nil && s.wants(&on.Runs[i]) {
			s.offerRun(on, int32(i))
		}
	}
	return slices.Clone(s.matches), nil
}

// spread counts a word's uses for each entry that has it, and for their neighbours.
func (s *scorer) spread(word weighed, hits []hit) {
	for _, h := range hits {
		t := &s.entries[h.entry]
		t.uses += h.uses()
		t.matches = true
		t.spoken = t.spoken || word.isSpeaker && h.label > terms.Partial
		if word.isQuoted {
			t.quoted++
		}
		share := h.text
		if !word.isSpeaker {
			share += h.label
		}
		shape := s.shapes.At(h.entry)
		if shape.Asks && shape.After > 0 && share > 0 {
			reply := &s.entries[h.entry+1]
			reply.uses += (1 - nextShare) * share
			reply.matches = true
		}
		for step := int32(1); step <= reach; step++ {
			if step <= int32(shape.After) {
				s.entries[h.entry+step].uses += nextShare * share
			}
			if step <= int32(shape.Before) {
				s.entries[h.entry-step].uses += previousShare * share
			}
			share *= fade
		}
	}
}

// addToEntries turns the uses that were spread into scores.
func (s *scorer) addToEntries(word weighed, hits []hit) {
	next := int32(0)
	for _, h := range hits {
		end := min(h.entry+reach+1, int32(len(s.entries)))
		for entry := max(next, h.entry-reach); entry < end; entry++ {
			t := &s.entries[entry]
			length := float32(s.shapes.At(entry).Words) / s.entryWords
			t.score += word.inEntry * saturated(t.uses, length, entryLengthShare)
			t.uses = 0
		}
		next = end
	}
}

// addToGroups scores the sections and the runs, in which the hits come together.
func (s *scorer) addToGroups(word weighed, hits []hit, runs []index.Run) {
	var inSection, inRun float32
	for i, h := range hits {
		inSection += h.uses()
		inRun += h.uses()
		shape := s.shapes.At(h.entry)
		isLast := i == len(hits)-1
		if isLast || hits[i+1].entry > h.entry+int32(shape.After) {
			length := float32(1+int(shape.Before)+int(shape.After)) / usualSection
			opening := &s.entries[h.entry-int32(shape.Before)]
			opening.section += word.inEntry * saturated(inSection, length, groupLengthShare)
			inSection = 0
		}
		if isLast || hits[i+1].run != h.run {
			length := float32(runs[h.run].Words) / s.runWords
			s.runs[h.run] += word.inRun * saturated(inRun, length, groupLengthShare)
			inRun = 0
		}
	}
}

func (s *scorer) offerRun(on *shelf, number int32) {
	run := &on.Runs[number]
	near := nearness(s.dates, run.Day)
	isDated := near == 1
	if s.runs[number] == 0 && !isDated {
		return
	}
	shared := runWeight*s.runs[number] + dateBonus*s.worth*near
	section := run.Start
	for entry := run.Start; entry < run.End; entry++ {
		t := &s.entries[entry]
		if !t.matches && !isDated || int(t.quoted) < min(s.quoted, math.MaxUint8) {
			continue
		}
		shape := s.shapes.At(entry)
		s.matches = append(s.matches, match{shape.Print, number, entry})
		if opening := entry - int32(shape.Before); opening != section {
			s.offerSection()
			section = opening
		}
		bonus := lengthBonus * float32(shape.Words) / (float32(shape.Words) + halfLength)
		if t.spoken {
			bonus += speakerBonus
		}
		score := t.score + sectionWeight*s.entries[section].section + shared + bonus*s.worth
		if score *= factorOf(run.Kind, shape); score >= s.best.floor.score {
			s.section = append(s.section, candidate{place{on, number, entry}, score, shape.Print})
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
		if i < mostCrowd && !s.entries[c.entry].spoken {
			factor *= crowdFactor
		}
	}
	s.section = s.section[:0]
}
