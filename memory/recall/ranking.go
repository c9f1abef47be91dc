package recall

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"familiar/memory/index"
	"familiar/memory/terms"
)

// An entry's score is BM25 over its own words, those of its headings and those of its neighbours.
// To that come the BM25 of its section and of its day or file, and then the bonuses, which are
// shares of what the query's words are worth together.
var (
	saturation   float32 = 1.2
	lengthShare  float32 = 0.3
	headingShare float32 = 0.7
	// A word counts for the next two entries of its section, and less for the two before.
	nextShare     float32 = 0.5
	previousShare float32 = 0.25
	fade          float32 = 0.5

	sectionWeight float32 = 0.2
	runWeight     float32 = 0.3
	runLength     float32 = 0.75

	speakerBonus float32 = 0.4
	dateBonus    float32 = 0.4
	lengthBonus  float32 = 0.2
	noteFactor   float32 = 1.1
	topicFactor  float32 = 1
	// fewestTurns is how many entries a word must lead to be a speaker.
	fewestTurns   float32 = 10
	speakerRarity float32 = 1
)

// reach is how many entries on each side are neighbours.
const reach = 2

// weighed is a word of the query, with what all of memory says of it.
type weighed struct {
	// inEntry and inRun are what it is worth there: more, the rarer it is.
	inEntry, inRun float32
	isSpeaker      bool
	// isQuoted means that every result must have it.
	isQuoted bool
}

// ranking scores the entries of any shelf for one query. It never changes.
type ranking struct {
	words []weighed
	dates []terms.Period
	// worth is what the words are worth together, and quoted how many are in phrases.
	worth  float32
	quoted int
	// entryWords and runWords are the mean lengths.
	entryWords, runWords float32
	// wants reports whether a run may give results.
	wants func(*index.Run) bool
}

// newRanking counts only the files as they are now, so that scores do not depend on the index's past.
func newRanking(asked *terms.Query, shelves []*shelf, finds [][]found, wants func(*index.Run) bool) *ranking {
	var entries, runs, words int
	for _, s := range shelves {
		for i := range s.Runs {
			if run := &s.Runs[i]; s.files[i] != nil && run.End > run.Start {
				entries += int(run.End - run.Start)
				words += int(run.Words)
				runs++
			}
		}
	}
	r := &ranking{
		dates: asked.Dates, wants: wants,
		entryWords: float32(words+1) / float32(entries+1), runWords: float32(words+1) / float32(runs+1),
	}
	quoted := quotedWords(asked)
	for i, word := range asked.Words {
		var sum found
		hits := 0
		for _, inShelf := range finds {
			hits += len(inShelf[i].hits)
			sum.whole += inShelf[i].whole
			sum.labels += inShelf[i].labels
			sum.runs += inShelf[i].runs
		}
		w := weighed{
			inEntry:   float32(word.Weight * rarity(cmp.Or(sum.whole, hits), entries)),
			inRun:     float32(word.Weight * rarity(sum.runs, runs)),
			isSpeaker: float32(sum.labels) >= fewestTurns && 3*sum.labels >= sum.whole,
			isQuoted:  quoted[word.Text],
		}
		if w.isSpeaker {
			w.inEntry *= speakerRarity
		}
		if hits > 0 {
			r.worth += w.inEntry
		}
		if w.isQuoted {
			r.quoted++
		}
		r.words = append(r.words, w)
	}
	r.worth = cmp.Or(r.worth, 1)
	return r
}

func quotedWords(asked *terms.Query) map[string]bool {
	quoted := map[string]bool{}
	for _, phrase := range asked.Phrases {
		for word := range strings.FieldsSeq(phrase) {
			quoted[word] = true
		}
	}
	return quoted
}

func rarity(having, all int) float64 {
	return math.Log(1 + (float64(all-having)+0.5)/(float64(having)+0.5))
}

// saturated is what so many uses of a word count for, in a text of this length against the mean.
func saturated(uses, length, lengthShare float32) float32 {
	return uses * (saturation + 1) / (uses + saturation*(1-lengthShare+lengthShare*length))
}

// concerns reports whether a shelf has a word or a day of the query.
func (r *ranking) concerns(s *shelf, finds []found) bool {
	return slices.ContainsFunc(finds, func(f found) bool { return len(f.hits) > 0 }) ||
		len(r.dates) > 0 && slices.ContainsFunc(s.Runs, func(run index.Run) bool { return nearness(r.dates, run.Day) == 1 })
}

// tally is what the words of a query have added to one entry.
type tally struct {
	// uses is those of the word that is being added.
	uses  float32
	score float32
	// section is the score of the section that it opens.
	section float32
	quoted  uint8
	// matches means that the entry itself has a word. spoken means that its speaker is named.
	matches, spoken bool
}

// scorer scores shelf after shelf, with buffers that it keeps.
type scorer struct {
	*ranking
	shapes  index.Shapes
	entries []tally
	runs    []float32
}

// score offers each entry of a shelf that answers the query.
func (s *scorer) score(on *shelf, finds []found, to *selection) (err error) {
	if s.shapes, err = on.Shapes(); err != nil {
		return err
	}
	s.entries = append(s.entries[:0], make([]tally, on.Len())...)
	s.runs = append(s.runs[:0], make([]float32, len(on.Runs))...)
	for i, word := range s.words {
		s.addToEntries(word, finds[i].hits)
		s.addToGroups(word, finds[i].hits, on.Runs)
	}
	for i := range on.Runs {
		if on.files[i] != nil && s.wants(&on.Runs[i]) {
			s.offerRun(on, int32(i), to)
		}
	}
	return nil
}

func (s *scorer) addToEntries(word weighed, hits []hit) {
	for _, h := range hits {
		t := &s.entries[h.entry]
		t.matches = true
		t.spoken = t.spoken || word.isSpeaker && h.label > terms.Partial
		if word.isQuoted {
			t.quoted++
		}
		t.uses += h.text + h.label + headingShare*h.heading
		shape := s.shapes.At(h.entry)
		share := h.text
		if !word.isSpeaker {
			share += h.label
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
	next := int32(0)
	for _, h := range hits {
		end := min(h.entry+reach+1, int32(len(s.entries)))
		for entry := max(next, h.entry-reach); entry < end; entry++ {
			if t := &s.entries[entry]; t.uses > 0 {
				t.score += word.inEntry * saturated(t.uses, float32(s.shapes.At(entry).Words)/s.entryWords, lengthShare)
				t.uses = 0
			}
		}
		next = end
	}
}

// addToGroups scores the sections and the runs, in which the hits come together.
func (s *scorer) addToGroups(word weighed, hits []hit, runs []index.Run) {
	var inSection, inRun float32
	for i, h := range hits {
		uses := h.text + h.label + headingShare*h.heading
		inSection += uses
		inRun += uses
		shape := s.shapes.At(h.entry)
		isLast := i == len(hits)-1
		if isLast || hits[i+1].entry > h.entry+int32(shape.After) {
			const usualEntries = 5
			length := float32(1+int(shape.Before)+int(shape.After)) / usualEntries
			s.entries[h.entry-int32(shape.Before)].section += word.inEntry * saturated(inSection, length, runLength)
			inSection = 0
		}
		if isLast || hits[i+1].run != h.run {
			s.runs[h.run] += word.inRun * saturated(inRun, float32(runs[h.run].Words)/s.runWords, runLength)
			inRun = 0
		}
	}
}

func (s *scorer) offerRun(on *shelf, number int32, to *selection) {
	run := &on.Runs[number]
	near := nearness(s.dates, run.Day)
	isDated := near == 1
	if s.runs[number] == 0 && !isDated {
		return
	}
	shared := runWeight*s.runs[number] + dateBonus*s.worth*near
	factor := [...]float32{index.Note: noteFactor, index.Topic: topicFactor, index.Log: 1}[run.Kind]
	for entry := run.Start; entry < run.End; entry++ {
		t := &s.entries[entry]
		if !t.matches && !isDated || int(t.quoted) < min(s.quoted, math.MaxUint8) {
			continue
		}
		shape := s.shapes.At(entry)
		score := t.score + shared + sectionWeight*s.entries[entry-int32(shape.Before)].section
		score += lengthBonus * s.worth * substance(shape.Words)
		if t.spoken {
			score += speakerBonus * s.worth
		}
		to.offer(candidate{place{on, number, entry}, factor * score, shape.Print})
	}
}

// substance grows from 0 to 1 with an entry's words, since a very short one seldom answers anything.
func substance(words uint16) float32 { return float32(words) / (float32(words) + half) }

var half float32 = 15

// nearness is 1 for a day that the query names. It is less for the days after, which may tell of it,
// and less again for those before, which may plan it.
func nearness(dates []terms.Period, day index.Day) (best float32) {
	if day == 0 {
		return 0
	}
	for _, period := range dates {
		switch outside := period.DaysOutside(day.Time()); {
		case outside == 0:
			return 1
		case outside > 0 && outside <= 3:
			best = max(best, near1)
		case outside >= -7 && outside <= 10:
			best = max(best, near2)
		}
	}
	return best
}

var near1, near2 float32 = 0.7, 0.4
