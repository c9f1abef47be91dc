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
// To that come the BM25 of its section and of its run, which is a day's log or a whole file of notes.
// The figures were tuned on the tuning part of the recall benchmark.
const (
	// saturation is BM25's k1. The length shares are its b, for an entry and for a section or a run.
	saturation       = 0.8
	entryLengthShare = 0.4
	groupLengthShare = 0.75
	usualSection     = 5 // entries
	sectionWeight    = 0.15
	runWeight        = 1

	// A word counts for the entries that follow it in its section, and less for those before.
	// The word of a question counts in full for the reply.
	reach         = 2
	nextShare     = 0.4
	previousShare = 0.25
	fade          = 0.7

	// The bonuses are shares of what the query's words are worth together.
	speakerBonus = 0.35
	dateBonus    = 1
	lengthBonus  = 0.35
	// halfLength is the words that earn half of lengthBonus. A very short entry seldom answers anything.
	halfLength = 15

	noteFactor     = 1.1
	openingFactor  = 1.1
	questionFactor = 0.92
	// Each of the first few better entries of its section lowers an entry, so that one list cannot fill the answer.
	crowdFactor = 0.9
	mostCrowd   = 4

	// fewestTurns is how many entries a word must lead to be a speaker.
	fewestTurns = 10
)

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
			isSpeaker: sum.labels >= fewestTurns && 3*sum.labels >= sum.whole,
			isQuoted:  quoted[word.Text],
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
			best = max(best, 0.4)
		case outside >= -7 && outside <= 10:
			best = max(best, 0.25)
		}
	}
	return best
}
