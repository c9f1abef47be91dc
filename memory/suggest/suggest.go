package suggest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/memory/language"
	"familiar/memory/recall"
	"familiar/model"
	"familiar/model/mdscan"
)

const (
	// leastScore is what an entry with no telling phrase needs to be suggested.
	// One of which nothing is known scores 1.
	leastScore = 0.75
	// maxCompared bounds the entries, the newest and the best, that are weighed against each other.
	maxCompared = 10_000
	// maxCueBytes is how much of a long entry is read for cues.
	maxCueBytes = 600
)

// Suggestion is an entry that looks worth keeping, and why.
type Suggestion struct {
	memory.Entry
	Score   float64  `json:"score"`
	Reasons []string `json:"reasons"`
}

type weight struct {
	cue   language.Cue
	score float64
	// verb and object make the reason.
	verb, object string
}

func weights() []weight {
	return []weight{
		{language.CueRemember, 4, "ask", "to be remembered"},
		{language.CueCorrection, 2.8, "correct", "something"},
		{language.CuePreference, 2.8, "state", "a preference"},
		{language.CueDecision, 2.8, "record", "a decision"},
		{language.CueLesson, 2.6, "draw", "a lesson"},
		{language.CueRule, 2.4, "set", "a standing rule"},
		{language.CueFact, 2, "give", "a lasting fact"},
	}
}

// candidate is an entry being ranked.
type candidate struct {
	entry  *memory.Entry
	folded string
	// said and hinted are the cues of its text, filed those of its heading.
	said, hinted, filed language.Cue
	// standing runs from -1, for a report of an event, to 1, for a statement of how things are.
	standing float64
	// routine and routineSection say, from 0 to 1, how much of its wording, and of
	// all the wording under its heading, is logged day after day.
	routine, routineSection float64
	score                   float64
	// days is on how many days it came up, if that speaks for it.
	days int
	// alreadyChosen means that a note says the same.
	alreadyChosen bool
}

// opening is as much of the text as is weighed.
func (c *candidate) opening() string { return c.folded[:min(len(c.folded), maxCueBytes)] }

// body leaves out a time at the start, which says only when the entry was logged.
func (c *candidate) body() string {
	return strings.TrimLeftFunc(c.opening(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// Rank returns up to limit (zero: all) unreviewed entries of any day, the
// best first. Repeats appear once, and what MEMORY.md already says not at all.
func Rank(x *recall.Index, review model.Review, limit int) []Suggestion {
	candidates := allCandidates(x.Files(memory.FromLog))
	weigh(candidates)
	sameDay := func(a, b *candidate) bool { return a.entry.Day == b.entry.Day }
	logged := len(slices.CompactFunc(slices.Clone(candidates), sameDay))
	var best []*candidate
	for _, group := range repeats(x.Files(memory.FromMemory), candidates) {
		if c := pick(group, review, logged); c != nil && c.worthSuggesting() {
			best = append(best, c)
		}
	}
	spread(best)
	if limit > 0 {
		best = best[:min(limit, len(best))]
	}
	suggestions := make([]Suggestion, len(best))
	for i, c := range best {
		suggestions[i] = Suggestion{Entry: *c.entry, Score: float64(int(c.score*100)) / 100, Reasons: c.reasons()}
	}
	return suggestions
}

// spread sorts by score, which each better entry of the same section lowers, so that one long list cannot fill the top.
func spread(best []*candidate) {
	const fade = 0.9
	type section struct {
		file string
		line int
	}
	slices.SortStableFunc(best, byScore)
	better := map[section]float64{}
	for _, c := range best {
		s := section{c.entry.File, c.entry.SectionLine}
		c.score *= math.Pow(fade, min(better[s], 4))
		better[s]++
	}
	slices.SortStableFunc(best, byScore)
}

func byScore(a, b *candidate) int { return cmp.Compare(b.score, a.score) }

// allCandidates returns the newest entries, and the older ones with the best wording, newest first.
func allCandidates(files []*recall.File) []*candidate {
	recent := 0
	for count := 0; recent < len(files) && count < maxCompared; recent++ {
		count += len(files[recent].Entries)
	}
	scored := make([][]*candidate, len(files))
	memory.ForEach(len(files), func(i int) { scored[i] = candidates(files[i], i < recent) })
	all := slices.Concat(scored...)
	newest := min(len(all), maxCompared)
	older := all[newest:]
	slices.SortStableFunc(older, byScore)
	older = older[:min(len(older), maxCompared)]
	slices.SortStableFunc(older, func(a, b *candidate) int { return cmp.Compare(b.entry.Day, a.entry.Day) })
	return all[:newest+len(older)]
}

// candidates scores entries on their own: all of them, or only those with a cue.
func candidates(in *recall.File, all bool) (candidates []*candidate) {
	var lastHeading string
	var filed language.Cue
	for i := range in.Entries {
		heading, text, _ := strings.Cut(in.Folded[i], "\n")
		if heading != lastHeading {
			lastHeading = heading
			filed = language.HeadingCues(heading)
		}
		c := candidate{entry: &in.Entries[i], folded: text, filed: filed}
		c.said, c.hinted = language.CuesIn(strings.ReplaceAll(c.opening(), "*", ""))
		if language.AsksToRemember(c.entry.Text) {
			c.said |= language.CueRemember
		}
		if all || (c.said|c.filed)&language.CuesOfWorth != 0 {
			scored := c
			scored.score = (1 + c.wording()/4) * c.form()
			candidates = append(candidates, &scored)
		}
	}
	return candidates
}

// weigh adds what needs no telling phrase: a statement of how things are doubles
// the score, and an event, a routine line or a routine section lowers it.
func weigh(candidates []*candidate) {
	weighRoutine(candidates)
	memory.ForEach(len(candidates), func(i int) {
		c := candidates[i]
		c.standing = standing(c.entry.Text[:min(len(c.entry.Text), maxCueBytes)])
		c.score *= math.Exp2(c.standing) * (1 - 0.8*c.routine) * (1 - 0.5*c.routineSection)
	})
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
		strongest = max(strongest, w.score)
		sum += w.score
	}
	return strongest + others*(sum-strongest)
}

// form discounts what seldom lasts, whatever its words.
func (c *candidate) form() float64 {
	e := c.entry
	factor := 1.0
	if language.AsksToRemember(e.Text) {
		factor = 1.5
	}
	discount := func(applies bool, by float64) {
		if applies {
			factor *= by
		}
	}
	body := c.body()
	letters := 1.0
	digits := 0.0
	for i := range len(body) {
		if mdscan.IsDigit(body[i]) {
			digits++
		} else if body[i] >= 'a' {
			letters++
		}
	}
	factor *= max(1-2*digits/letters, 0.5)
	discount(mdscan.ContainsShape(body, "0:00"), 0.85)
	discount(c.said&language.CueRoutine != 0, 0.6)
	discount(c.filed&language.CueRoutine != 0, 0.75)
	discount((c.said|c.filed)&language.CueFleeting != 0, 0.55)
	discount(e.Kind == memory.KindTask, 0.35)
	discount(e.Kind == memory.KindCode || e.Kind == memory.KindTable, 0.5)
	discount(e.Speaker == blocks.SpeakerAssistant, 0.45) // its own guesses must not come back as facts
	discount(e.Speaker == blocks.SpeakerSystem, 0.2)
	discount(strings.HasSuffix(c.folded, "?"), 0.4)
	discount(mdscan.EndsInColon(e.Text), 0.4) // it only introduces something
	discount(len(e.Text) < 24, 0.6)
	discount(len(e.Text) > maxCueBytes, 0.55)
	return factor
}

// repeats groups the candidates that say the same, and notes which MEMORY.md has already.
func repeats(kept []*recall.File, candidates []*candidate) [][]*candidate {
	const threshold, bands = 0.6, 16
	var known []memory.Entry
	for _, file := range kept {
		known = append(known, file.Entries...)
	}
	notes := len(known)
	sets := make([]language.Grams, notes+len(candidates))
	memory.ForEach(len(sets), func(i int) {
		if i < notes {
			sets[i] = language.GramsOf(known[i].Text)
		} else {
			sets[i] = language.FoldedGrams(candidates[i-notes].folded)
		}
	})
	groups := make([][]*candidate, len(sets))
	for i, leader := range language.Cluster(sets, threshold, bands)[notes:] {
		c := candidates[i]
		// A correction or a new decision resembles the note that it overturns.
		const same = 0.9
		mayOverturn := c.said&(language.CueCorrection|language.CueDecision) != 0
		c.alreadyChosen = leader < notes && (!mayOverturn || sets[notes+i].Dice(sets[leader]) >= same)
		groups[leader] = append(groups[leader], c)
	}
	return groups
}

// pick returns the one of a group of repeats to suggest, scored for how many of the logged days it came up on.
func pick(group []*candidate, review model.Review, logged int) *candidate {
	var best *candidate
	days := 0
	lastDay := ""
	for _, c := range group {
		if c.entry.Day != lastDay {
			days++
			lastDay = c.entry.Day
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
	// What comes up now and then matters, unless it is an event or a reading.
	// What is logged day after day is a routine.
	switch routine := days >= 12 || days >= 4 && 3*days > logged; {
	case routine && best.said&language.CuesOfWorth == 0:
		best.score = 0
	case !routine && days > 1 && !isStatus(best, group):
		best.days = days
		best.score *= (1 + 0.2*float64(min(days, 4)-1)) / (1 - 0.8*best.routine)
	}
	return best
}

// isStatus reports whether repeats are reports: of an event, among routine lines,
// with figures that change, or in the very same words with nothing else to commend them.
func isStatus(c *candidate, group []*candidate) bool {
	figures := func(c *candidate) string { return keepOnly(unicode.IsDigit, c.body()) }
	own := figures(c)
	reworded := slices.ContainsFunc(group, func(other *candidate) bool { return other.body() != c.body() })
	return c.standing < 0 || (c.said|c.filed)&(language.CueRoutine|language.CueFleeting) != 0 ||
		c.routineSection > 0.5 ||
		!reworded && !c.stands() && (c.said|c.filed)&language.CuesOfWorth == 0 ||
		slices.ContainsFunc(group, func(other *candidate) bool { return figures(other) != own })
}

func (c *candidate) worthSuggesting() bool {
	return c.said&language.CuesOfWorth != 0 || c.score >= leastScore && c.hasReason()
}

func (c *candidate) stands() bool { return c.standing >= 0.25 }

func (c *candidate) unusual() bool { return c.routine < 0.15 && c.standing >= 0 }

func (c *candidate) hasReason() bool {
	return (c.said|c.filed|c.hinted)&language.CuesOfWorth != 0 || c.days > 1 || c.stands() || c.unusual()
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
	if len(reasons) == 0 && c.stands() {
		reasons = append(reasons, "reads as how things are, not as an event")
	}
	if len(reasons) == 0 {
		reasons = guesses
	}
	if c.days > 1 {
		reasons = append(reasons, fmt.Sprintf("comes up on %d days", c.days))
	}
	if len(reasons) == 0 {
		reasons = append(reasons, "is unlike the routine lines")
	}
	if c.entry.Speaker == blocks.SpeakerUser {
		reasons = append(reasons, "you said it yourself")
	}
	return reasons
}
