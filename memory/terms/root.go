package terms

import "unicode/utf8"

// Root returns what the forms of a term share, for comparing two texts whose language is not known.
// It is the stem, cut short enough to lose the endings of the languages that were not tried.
func Root(term string) string {
	const mostLetters = 5
	first, _ := utf8.DecodeRuneInString(term)
	for _, t := range tongues() {
		if t.always && t.writes(first) {
			letters := []rune(t.stem(term))
			return string(letters[:min(len(letters), mostLetters)])
		}
	}
	return term
}
