package suggest

import (
	"cmp"
	"math"
	"slices"
	"unicode"

	"familiar/memory"
	"familiar/memory/language"
	"familiar/memory/recall"
	"familiar/model"
)

const (
	// MostCards is the most that [Best] returns.
	MostCards = 15
	// CardWords is about how long a card's text is, so that a full digest is 600 words.
	CardWords = 40
	// leastForCard and leastForList are the scores below which an entry is too doubtful for [Best] and for [Rank].
	leastForCard = 0.4
	leastForList = 0.08
	// maxCompared bounds the entries that are weighed against each other.
	maxCompared = 10_000
)

// Input is a period of the logs, and what it is held against.
type Input struct {
	// Entries may be suggested. Their order does not matter.
	Entries []memory.Entry
	// Earlier are other log entries, which only show what is routine.
	Earlier []memory.Entry
	// Known is what is already said: see [Known].
	Known []memory.Entry
}

// Suggestion is an entry that looks worth keeping, and why.
type Suggestion struct {
	memory.Entry
	// Passage is the entry with the neighbours that belong on its card, in reading order. Only [Best] sets it.
	Passage []memory.Entry `json:"-"`
	// Repeats are the other entries that say the same.
	Repeats []memory.Entry `json:"-"`
	// Score is from 0 to 1.
	Score   float64  `json:"score"`
	Reasons []string `json:"reasons"`
}

// Best returns a digest's suggestions, the best first: at most [MostCards], and fewer if the rest are doubtful.
func Best(in Input) []Suggestion {
	return cards(ranked(study(in), learned()), leastForCard)
}

// Unreviewed returns the input for an index's entries of any day that are not yet promoted or skipped.
// The index's memory file takes the place of the one among known.
func Unreviewed(x *recall.Index, review model.Review, known []memory.Entry) Input {
	in := Input{Known: slices.Clone(known)}
	for _, file := range x.Files(memory.FromMemory) {
		in.Known = slices.DeleteFunc(in.Known, func(e memory.Entry) bool { return e.File == file.File })
		in.Known = append(in.Known, file.Entries...)
	}
	decided := map[string]bool{}
	for _, e := range weighable(x.Files(memory.FromLog)) {
		if review.Mark(e.ID) != model.MarkNew {
			decided[e.Text] = true
		}
		if decided[e.Text] {
			in.Earlier = append(in.Earlier, e)
		} else {
			in.Entries = append(in.Entries, e)
		}
	}
	return in
}

// Only returns the input with just the wanted entries to suggest. The others still show what is routine.
func (in Input) Only(wanted func(memory.Entry) bool) Input {
	narrowed := Input{Earlier: slices.Clone(in.Earlier), Known: in.Known}
	for _, e := range in.Entries {
		if wanted(e) {
			narrowed.Entries = append(narrowed.Entries, e)
		} else {
			narrowed.Earlier = append(narrowed.Earlier, e)
		}
	}
	return narrowed
}

// Rank returns up to limit (zero: all) entries one by one, in the order of [Best] but further down.
func Rank(in Input, limit int) []Suggestion {
	var list []Suggestion
	for _, g := range ranked(study(in), learned()) {
		if g.score < leastForList || limit > 0 && len(list) == limit {
			break
		}
		list = append(list, g.suggestion())
	}
	return list
}

// weighable returns the newest entries, and as many older ones that have a telling phrase.
func weighable(files []*recall.File) (entries []memory.Entry) {
	for _, file := range files {
		for i, e := range file.Entries {
			if len(entries) == 2*maxCompared {
				return entries
			}
			said := language.CuesOfWorth
			if len(entries) >= maxCompared {
				said, _ = language.CuesIn(file.Folded[i][:min(len(file.Folded[i]), maxCueBytes)])
			}
			if said&language.CuesOfWorth != 0 {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

// group is the candidates that say the same, under the best of them.
type group struct {
	best    *candidate
	repeats []*candidate
	score   float64
}

func (g group) suggestion() Suggestion {
	s := Suggestion{Entry: *g.best.entry, Score: math.Round(g.score*100) / 100}
	days := map[string]bool{s.Day: true}
	for _, c := range g.repeats {
		s.Repeats = append(s.Repeats, *c.entry)
		days[c.entry.Day] = true
	}
	s.Reasons = g.best.reasons(len(days))
	return s
}

// ranked scores the candidates and folds their repeats. Each better entry under
// the same heading lowers a score, so that one long list cannot fill the top.
func ranked(candidates []*candidate, w weights) []group {
	const alike, bands, fade = 0.6, 16, 0.7
	sets := make([]language.Grams, len(candidates))
	memory.ForEach(len(candidates), func(i int) {
		c := candidates[i]
		sets[i] = language.FoldedGrams(c.folded)
		c.score = w.chance(c.signals())
		switch {
		case c.isUnfit() || c.isBareEvent():
			c.score = 0
		case c.entry.Speaker == "" && language.AsksToRemember(c.entry.Text): // a request needs no guess
			c.score = (3 + c.score) / 4
		}
	})
	members := make([][]*candidate, len(candidates))
	for i, leader := range language.Cluster(sets, alike, bands) {
		members[leader] = append(members[leader], candidates[i])
	}
	var groups []group
	for _, same := range members {
		slices.SortStableFunc(same, func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
		if len(same) > 0 && same[0].score > 0 && !isRoutine(same) {
			groups = append(groups, group{best: same[0], repeats: same[1:], score: same[0].score})
		}
	}
	byScore := func(a, b group) int { return cmp.Compare(b.score, a.score) }
	slices.SortStableFunc(groups, byScore)
	better := map[*section]float64{}
	for i, g := range groups {
		groups[i].score *= math.Pow(fade, min(better[g.best.section], 4))
		if g.best.entry.Heading != "" {
			better[g.best.section]++
		}
	}
	slices.SortStableFunc(groups, byScore)
	return groups
}

// isRoutine is true of a line with no telling phrase that is logged day after day, or again with other figures.
func isRoutine(same []*candidate) bool {
	const manyDays = 4
	days := map[string]bool{}
	figures := map[string]bool{}
	for _, c := range same {
		days[c.entry.Day] = true
		figures[keepOnly(unicode.IsDigit, c.body())] = true
	}
	isReport := len(figures) > 1 || same[0].said&language.CueRoutine != 0
	return same[0].said&language.CuesOfWorth == 0 && (len(days) >= manyDays || len(days) > 1 && isReport)
}
