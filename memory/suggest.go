package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"familiar/model"
)

const (
	// leastScore is what an entry needs to be suggested at all.
	leastScore = 1.0
	// maxCompared bounds the entries, the newest and the best, that are searched for repeats.
	maxCompared = 10_000
	// maxCueBytes is how much of a long entry is read for cues.
	maxCueBytes = 600
)

// Suggestion is an entry that looks worth keeping, and why.
type Suggestion struct {
	Entry
	Score   float64  `json:"score"`
	Reasons []string `json:"reasons"`
}

type weight struct {
	cue   cue
	score float64
	// verb and object make the reason.
	verb, object string
}

func weights() []weight {
	return []weight{
		{cueRemember, 4, "ask", "to be remembered"},
		{cueCorrection, 2.8, "correct", "something"},
		{cuePreference, 2.8, "state", "a preference"},
		{cueDecision, 2.8, "record", "a decision"},
		{cueLesson, 2.6, "draw", "a lesson"},
		{cueRule, 2.4, "set", "a standing rule"},
		{cueFact, 2, "give", "a lasting fact"},
	}
}

// candidate is an entry being ranked.
type candidate struct {
	entry  *Entry
	folded string
	// said and hinted are the cues of its text, filed those of its heading.
	said, hinted, filed cue
	score               float64
	days                int
	alreadyChosen       bool
}

// Suggest returns up to limit (zero: all) unreviewed entries of any day, the
// best first. Repeats appear once, and what MEMORY.md already says not at all.
func (x *Index) Suggest(review model.Review, limit int) []Suggestion {
	candidates := x.candidates()
	logged := len(slices.CompactFunc(x.Logs(), func(a, b *Log) bool { return a.Day == b.Day }))
	var best []*candidate
	for _, group := range x.repeats(candidates) {
		if c := pick(group, review, logged); c != nil && c.score >= leastScore {
			best = append(best, c)
		}
	}
	slices.SortStableFunc(best, func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
	if limit > 0 {
		best = best[:min(limit, len(best))]
	}
	suggestions := make([]Suggestion, len(best))
	for i, c := range best {
		suggestions[i] = Suggestion{Entry: *c.entry, Score: float64(int(c.score*100)) / 100, Reasons: c.reasons()}
	}
	return suggestions
}

// candidates scores every entry on its own, and returns the newest and the best, newest first.
func (x *Index) candidates() []*candidate {
	scored := make([][]candidate, len(x.logs))
	inParallel(len(x.logs), func() func(int) bool {
		return func(i int) bool {
			scored[i] = x.logs[i].score()
			return true
		}
	})
	var newest, older []*candidate
	for _, log := range scored {
		for i := range log {
			if len(newest) < maxCompared {
				newest = append(newest, &log[i])
			} else if log[i].score >= leastScore {
				older = append(older, &log[i])
			}
		}
	}
	slices.SortStableFunc(older, func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
	older = older[:min(len(older), maxCompared)]
	slices.SortStableFunc(older, func(a, b *candidate) int { return cmp.Compare(b.entry.Day, a.entry.Day) })
	return append(newest, older...)
}

func (in *indexed) score() []candidate {
	candidates := make([]candidate, len(in.Entries))
	var lastHeading string
	var filed cue
	for i := range in.Entries {
		heading, text, _ := strings.Cut(in.folded[i], "\n")
		if heading != lastHeading {
			lastHeading, filed = heading, headingCues(heading)
		}
		c := &candidates[i]
		*c = candidate{entry: &in.Entries[i], folded: text, filed: filed}
		c.said, c.hinted = cuesIn(strings.ReplaceAll(text[:min(len(text), maxCueBytes)], "*", ""))
		if asksToRemember(c.entry.Text) {
			c.said |= cueRemember
		}
		c.score = c.wording() * c.form()
	}
	return candidates
}

// wording counts the strongest cue in full and the others a little.
func (c *candidate) wording() float64 {
	const others, byHeading, byHint = 0.3, 0.8, 0.5
	var strongest, sum float64
	for _, w := range weights() {
		switch {
		case c.said&w.cue != 0:
		case c.filed&w.cue != 0:
			w.score *= byHeading
		case c.hinted&w.cue != 0:
			w.score *= byHint
		default:
			continue
		}
		strongest, sum = max(strongest, w.score), sum+w.score
	}
	return strongest + others*(sum-strongest)
}

// form discounts what seldom lasts, whatever its words.
func (c *candidate) form() float64 {
	e, factor := c.entry, 1.0
	if asksToRemember(e.Text) {
		return 1.5
	}
	discount := func(applies bool, by float64) {
		if applies {
			factor *= by
		}
	}
	letters, digits := 0, 0
	for _, r := range c.folded {
		if unicode.IsLetter(r) {
			letters++
		} else if unicode.IsDigit(r) {
			digits++
		}
	}
	discount(c.said&cueRoutine != 0, 0.5)
	discount(c.filed&cueRoutine != 0, 0.75)
	discount((c.said|c.filed)&cueFleeting != 0, 0.7)
	discount(e.Kind == KindTask, 0.35)
	discount(e.Kind == KindCode || e.Kind == KindTable, 0.5)
	discount(e.Speaker == SpeakerAssistant, 0.45) // its own guesses must not come back as facts
	discount(e.Speaker == SpeakerSystem, 0.2)
	discount(strings.HasSuffix(c.folded, "?"), 0.4)
	discount(len(e.Text) < 24, 0.6)
	discount(len(e.Text) > maxCueBytes, 0.55)
	discount(digits*4 > letters, 0.6)
	return factor
}

// repeats groups the candidates that say the same, and notes which MEMORY.md has already.
func (x *Index) repeats(candidates []*candidate) [][]*candidate {
	const threshold, bands = 0.6, 16
	notes := len(x.memory.Entries)
	sets := make([]grams, notes+len(candidates))
	inParallel(len(sets), func() func(int) bool {
		return func(i int) bool {
			if i < notes {
				sets[i] = gramsOf(x.memory.Entries[i].Text)
			} else {
				sets[i] = foldedGrams(candidates[i-notes].folded)
			}
			return true
		}
	})
	groups := make([][]*candidate, len(sets))
	for i, leader := range cluster(sets, threshold, bands)[notes:] {
		c := candidates[i]
		// A correction or a new decision resembles the note that it overturns.
		const same = 0.9
		c.alreadyChosen = leader < notes && (c.said&(cueCorrection|cueDecision) == 0 || sets[notes+i].dice(sets[leader]) >= same)
		groups[leader] = append(groups[leader], c)
	}
	return groups
}

// pick returns the one of a group of repeats to suggest, scored for how many of the logged days it came up on.
func pick(group []*candidate, review model.Review, logged int) *candidate {
	var best *candidate
	days, lastDay := 0, ""
	for _, c := range group {
		if c.entry.Day != lastDay {
			days, lastDay = days+1, c.entry.Day
		}
		if review.Mark(c.entry.ID) != model.MarkNew || c.alreadyChosen {
			if best == nil || best.folded == c.folded {
				return nil // decided already, and nothing newer was said
			}
		} else if best == nil || c.score > best.score {
			best = c
		}
	}
	if best == nil {
		return nil
	}
	// What comes up now and then matters; what is logged day after day is a routine.
	switch routine := days >= 12 || days >= 5 && 3*days > 2*logged; {
	case routine && best.said&^(cueRoutine|cueFleeting) != 0:
		best.score *= 0.6
	case routine:
		best.score = 0
	case days > 1 && (best.said|best.filed)&cueRoutine == 0:
		form := min(best.form(), 1)
		best.days, best.score = days, max(best.score, 0.75*form)+0.35*form*float64(min(days, 5)-1)
	}
	return best
}

func (c *candidate) reasons() []string {
	var reasons, guesses []string
	for _, w := range weights() {
		switch {
		case c.said&w.cue != 0:
			reasons = append(reasons, w.verb+"s "+w.object)
		case c.filed&w.cue != 0:
			reasons = append(reasons, w.verb+"s "+w.object+", going by its heading")
		case c.hinted&w.cue != 0:
			guesses = append(guesses, "may "+w.verb+" "+w.object)
		}
	}
	if len(reasons) == 0 {
		reasons = guesses
	}
	if c.days > 1 {
		reasons = append(reasons, fmt.Sprintf("comes up on %d days", c.days))
	}
	if c.entry.Speaker == SpeakerUser {
		reasons = append(reasons, "you said it yourself")
	}
	return reasons
}
