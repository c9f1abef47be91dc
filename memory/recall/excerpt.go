package recall

import (
	"strings"
	"unicode/utf8"

	"familiar/memory/language"
	"familiar/model/words"
)

// Excerpt returns a text on one line, cut to at most so many characters around the most of the query's
// words. Mask the text first, since half a secret is no longer recognised.
func (q Query) Excerpt(text string, most int) string {
	text = words.OneLine(text)
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	lead := most / 6
	start := q.densest(text, most-lead)
	if strings.HasPrefix(firstCharacters(text, 2*lead), text[:start]) {
		return firstCharacters(text, most-1) + "…"
	}
	match := start
	for range lead {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	if space := strings.IndexByte(text[start:match], ' '); space >= 0 {
		start += space + 1
	}
	if shown := firstCharacters(text[start:], most-2); start+len(shown) < len(text) {
		return "…" + shown + "…"
	}
	return "…" + text[start:]
}

// densest returns the first match that has the most different words within so many characters of it.
func (q Query) densest(text string, characters int) (start int) {
	const mostMatches = 200
	matches := q.Highlights(text)
	matches = matches[:min(len(matches), mostMatches)]
	best := 0
	for i, first := range matches {
		end := first.Start + len(firstCharacters(text[first.Start:], characters))
		different := map[string]bool{}
		for _, match := range matches[i:] {
			if match.Start < end {
				different[language.Fold(text[match.Start:match.End])] = true
			}
		}
		if len(different) > best {
			best = len(different)
			start = first.Start
		}
	}
	return start
}

func firstCharacters(text string, count int) string {
	for at := range text {
		if count--; count < 0 {
			return text[:at]
		}
	}
	return text
}
