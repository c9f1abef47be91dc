package curate

import (
	"regexp"
	"slices"
	"strings"

	"familiar/memory"
	"familiar/memory/language"
	"familiar/memory/notes"
	"familiar/memory/suggest"
)

// Proposal is a note that the ranking would add.
type Proposal struct {
	Text, Section string
	// Sources are the entries that the text is made of, the best first, then those that repeat it.
	Sources []memory.Entry
	Reasons []string
	// Score is from 0 to 1.
	Score float64
}

// Propose words and places the best suggestions of a period, the best first.
func Propose(in suggest.Input, doc notes.Document) []Proposal {
	var proposals []Proposal
	room := suggest.MostCards * suggest.CardWords
	for _, s := range suggest.Best(in) {
		text := shorten(notes.Readable(Draft(withDatesResolved(s.Passage)...)))
		if suggest.Length(text) > room {
			continue
		}
		room -= suggest.Length(text)
		sources := []memory.Entry{s.Entry}
		for _, e := range slices.Concat(s.Passage, s.Repeats) {
			if !slices.ContainsFunc(sources, func(other memory.Entry) bool { return other.ID == e.ID }) {
				sources = append(sources, e)
			}
		}
		proposals = append(proposals, Proposal{
			Text: text, Section: doc.Likeliest(text), Sources: sources, Reasons: s.Reasons, Score: s.Score,
		})
	}
	return proposals
}

// shorten keeps a long text's first sentence, which names its subject, and
// the others that fit, those with a telling phrase first. It never cuts a sentence.
func shorten(text string) string {
	const slack = 10
	if suggest.Length(text) <= suggest.CardWords+slack || strings.Contains(text, "```") {
		return text
	}
	sentences := regexp.MustCompile(`(?s).*?(?:\S\S[.!?;] |[。！？；]|[^:\n]\n|.$)`).FindAllString(text, -1)
	kept := make([]string, len(sentences))
	kept[0] = sentences[0]
	room := suggest.CardWords + slack - suggest.Length(kept[0])
	for _, onlyTelling := range []bool{true, false} {
		for i, sentence := range sentences {
			said, hinted := language.CuesIn(language.Fold(sentence))
			if kept[i] != "" || onlyTelling && (said|hinted)&language.CuesOfWorth == 0 {
				continue
			}
			if length := suggest.Length(sentence); length <= room {
				kept[i] = sentence
				room -= length
			} else if !onlyTelling {
				break // what follows may rest on it
			}
		}
	}
	return strings.TrimRight(strings.Join(kept, ""), "; ；\n")
}
