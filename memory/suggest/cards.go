package suggest

import (
	"slices"
	"strings"
	"unicode"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/memory/language"
)

// cards takes the best groups that say different things, each with the neighbours that complete it.
func cards(groups []group, least float64) []Suggestion {
	var chosen []Suggestion
	var shown []*candidate
	for _, g := range groups {
		if g.score < least || len(chosen) == MostCards {
			break
		}
		if !g.best.standsAlone() || slices.ContainsFunc(shown, g.best.says) {
			continue
		}
		s := g.suggestion()
		for _, c := range passage(g.best, shown) {
			s.Passage = append(s.Passage, *c.entry)
			shown = append(shown, c)
		}
		chosen = append(chosen, s)
	}
	return chosen
}

// standsAlone is false of what makes no short note: code, a table, and the assistant's side of a chat.
func (c *candidate) standsAlone() bool {
	e := c.entry
	return e.Kind != memory.KindCode && e.Kind != memory.KindTable && e.Speaker != blocks.SpeakerAssistant
}

// keepsApart is true of what is whole as it is: a turn of a chat, and a line that asks to be remembered.
func (c *candidate) keepsApart() bool {
	return c.entry.Kind == memory.KindTurn || language.AsksToRemember(c.entry.Text)
}

// says reports whether two entries are about the same thing, in whatever words.
func (c *candidate) says(other *candidate) bool {
	shared := c.bag.shared(other.bag)
	return c == other || shared >= 3 && 2*shared >= len(c.bag)
}

// passage returns an entry with the bullets around it that are nearly as good, as far as a card has room.
// A short bullet under a heading seldom stands by itself. Without a heading, neighbours are unrelated.
func passage(best *candidate, shown []*candidate) []*candidate {
	members := best.section.members
	first := best.place
	last := best.place
	room := CardWords - Length(best.entry.Text)
	worth := func(at int) float64 {
		if at < 0 || at >= len(members) {
			return 0
		}
		c := members[at]
		if !c.standsAlone() || c.keepsApart() || c.score < best.score/2 || Length(c.entry.Text) > room ||
			slices.Contains(shown, c) {
			return 0
		}
		return c.score
	}
	for best.entry.Heading != "" && !best.keepsApart() {
		before := worth(first - 1)
		after := worth(last + 1)
		switch {
		case before > after:
			first--
			room -= Length(members[first].entry.Text)
		case after > 0:
			last++
			room -= Length(members[last].entry.Text)
		default:
			return members[first : last+1]
		}
	}
	return []*candidate{best}
}

// Length is about how many words a text takes to read. Two characters of an unspaced script count as one.
func Length(text string) int {
	unspaced := 0
	for _, r := range text {
		if unicode.IsLetter(r) && !language.IsSpacedLetter(r) {
			unspaced++
		}
	}
	return len(strings.Fields(text)) + unspaced/2
}
