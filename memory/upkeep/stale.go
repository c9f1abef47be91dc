package upkeep

import (
	"cmp"
	"math"
	"slices"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/memory/notes"
)

const (
	// leastScore is the score from which a line flags a note, and confidentScore that of a confident finding.
	leastScore     = 0.13
	confidentScore = 0.42
	mostSources    = 3
	// A finding below doubtfulScore is worth the reading only in a short list.
	doubtfulScore = 0.2
	shortList     = 10
	// mostClaims is how many claims a word may be in, and still say what one of them is about.
	mostClaims = 60
)

// subject is a note, with the lines that bear on it.
type subject struct {
	note notes.Note
	// whole is all that the note says, as one clause.
	whole clause
	// since is the day that the note is from.
	since string
	hits  []hit
}

// claim is one clause of a note.
type claim struct {
	clause
	number  int
	subject *subject
	signs   sign
	weight  float64
	// label is the words before a colon, as in "Default model: …".
	label []string
	// rarest are the words that best say what it is about.
	rarest []string
	// repeated is the last day on which a line said the same.
	repeated string
}

// hit is a line that may change a claim, or that repeats it.
type hit struct {
	entry   *memory.Entry
	claim   *claim
	repeats bool
	verdict
}

// Stale pairs notes with the later lines that change or contradict them, the likeliest first.
func (m Memory) Stale(entries []memory.Entry) []Finding {
	said := make([][]clause, len(entries))
	words := make([][]string, len(entries))
	memory.ForEach(len(entries), func(i int) {
		if e := entries[i]; !e.InMemory() && e.Kind != memory.KindCode && e.Speaker != blocks.SpeakerSystem {
			said[i] = clausesOf(e.Text)
			words[i] = wordsOf(said[i])
		}
	})
	var weights rarity
	lastDay := ""
	for i, e := range entries {
		weights.count(words[i])
		lastDay = max(lastDay, e.Day)
	}
	subjects, claims := m.claims(&weights, lastDay)
	hits := make([][]hit, len(entries))
	memory.InParallel(len(entries), func() func(int) bool {
		s := scales{claims: claims, weights: &weights, shared: make([]float64, claims.count)}
		return func(i int) bool {
			hits[i] = s.weigh(&entries[i], daysBetween(entries[i].Day, lastDay), said[i])
			return true
		}
	})
	for _, h := range slices.Concat(hits...) {
		if h.repeats {
			h.claim.repeated = max(h.claim.repeated, h.entry.Day)
		} else {
			h.claim.subject.hits = append(h.claim.subject.hits, h)
		}
	}
	confirmed := m.confirmations()
	var found []Finding
	for _, s := range subjects {
		s.hits = slices.DeleteFunc(s.hits, func(h hit) bool {
			_, isAnswered := m.Marks[s.note.ID+confirmedAgainst+h.entry.ID]
			return isAnswered || h.entry.Day <= s.since || h.entry.Day < max(h.claim.repeated, confirmed[s.note.ID])
		})
		if len(s.hits) > 0 {
			found = append(found, s.finding())
		}
	}
	found = likeliestFirst(found)
	for len(found) > shortList && found[len(found)-1].Score < doubtfulScore {
		found = found[:len(found)-1]
	}
	return found
}

// claims returns the notes, a table's by row, and their claims by word.
func (m Memory) claims(weights *rarity, lastDay string) ([]*subject, claimIndex) {
	var subjects []*subject
	for _, whole := range m.Doc.Notes {
		parts := whole.Rows
		if len(parts) == 0 {
			parts = []notes.Note{whole}
		}
		for _, note := range parts {
			subjects = append(subjects, &subject{note: note})
		}
	}
	claims := make([][]*claim, len(subjects))
	words := make([][]string, len(subjects))
	memory.ForEach(len(subjects), func(i int) {
		s := subjects[i]
		s.whole = clauseOf(s.note.Text[:min(len(s.note.Text), mostRead)])
		s.since = m.dayOf(s.note)
		if _, isPromoted := m.Origins[s.note.ID]; !isPromoted && s.since > lastDay {
			s.since = "" // a day to come is a deadline, and not when the note was written
		}
		text := clausesOf(s.note.Text)
		words[i] = wordsOf(text)
		for _, c := range text {
			claims[i] = append(claims[i], &claim{clause: c, subject: s, signs: c.signs(), label: c.label()})
		}
	})
	for _, set := range words {
		weights.count(set)
	}
	all := slices.Concat(claims...)
	memory.ForEach(len(all), func(i int) { all[i].weighWords(weights) })
	index := claimIndex{count: len(all), byWord: map[string][]*claim{}}
	for i, c := range all {
		c.number = i
		for _, word := range c.words {
			index.byWord[word] = append(index.byWord[word], c)
		}
	}
	return subjects, index
}

// weighWords sets the claim's weight and its rarest words.
func (c *claim) weighWords(weights *rarity) {
	type weighed struct {
		word   string
		weight float64
	}
	all := make([]weighed, len(c.words))
	for i, word := range c.words {
		all[i] = weighed{word, weights.of(word)}
		c.weight += all[i].weight
	}
	slices.SortStableFunc(all, func(a, b weighed) int { return cmp.Compare(b.weight, a.weight) })
	for _, w := range all[:(len(all)+2)/3] {
		c.rarest = append(c.rarest, w.word)
	}
}

// claimIndex is the claims of a file, by word.
type claimIndex struct {
	count  int
	byWord map[string][]*claim
}

// scales weighs entries against the claims, one at a time.
type scales struct {
	claims  claimIndex
	weights *rarity
	// shared is scratch space, with a number for each claim, and touched lists those that are not zero.
	shared  []float64
	touched []*claim
}

// weigh holds each clause of an entry against each claim with which it shares a word.
func (s *scales) weigh(entry *memory.Entry, daysOld float64, text []clause) (hits []hit) {
	for _, line := range text {
		if s.share(line); len(s.touched) == 0 {
			continue
		}
		later := laterLineOf(line, s.weights, daysOld)
		for _, c := range s.touched {
			weight := s.shared[c.number]
			s.shared[c.number] = 0
			if later.repeats(c, weight) {
				hits = append(hits, hit{entry: entry, claim: c, repeats: true})
			} else if v := later.judge(c, weight); v.score >= leastScore {
				hits = append(hits, hit{entry: entry, claim: c, verdict: v})
			}
		}
	}
	return hits
}

// share sums the weight of the words that each claim has in common with a line.
func (s *scales) share(line clause) {
	s.touched = s.touched[:0]
	for _, word := range line.words {
		having := s.claims.byWord[word]
		if len(having) == 0 || len(having) > mostClaims {
			continue
		}
		weight := s.weights.of(word)
		for _, c := range having {
			if s.shared[c.number] == 0 {
				s.touched = append(s.touched, c)
			}
			s.shared[c.number] += weight
		}
	}
}

func (s *subject) finding() Finding {
	slices.SortFunc(s.hits, func(a, b hit) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.entry.Day, a.entry.Day),
			cmp.Compare(a.entry.ID, b.entry.ID), cmp.Compare(a.reason, b.reason))
	})
	best := s.hits[0]
	f := Finding{
		Kind: KindStale, Note: s.note, Score: math.Min(best.score, 0.99), Reason: "a later line " + best.reason,
		Confident: best.score >= confidentScore, Ended: best.ends,
	}
	seen := map[string]bool{}
	for _, h := range s.hits {
		if seen[h.entry.ID] {
			continue
		}
		seen[h.entry.ID] = true
		f.lines = append(f.lines, h.entry.ID)
		if len(f.Sources) < mostSources {
			f.Sources = append(f.Sources, *h.entry)
		}
	}
	return f
}
