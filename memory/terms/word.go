package terms

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// How well a term can match a word.
const (
	Same = 1.0
	// Inflected is another form of the word, in the language of the query.
	Inflected = 0.9
	// Foreign is another form of it in a language that the query may or may not be in.
	Foreign = 0.6
	// Partial is a term that begins with the word, is its beginning, or begins in much the same way.
	Partial = 0.3
)

const (
	// shortestPart is the fewest letters that can stand for a longer word, as "repo" does.
	shortestPart = 4
	// shortestRoot is the fewest that show two words to be related, as "concentration" and "concentración" are.
	shortestRoot = 6
)

// Word is one thing that a query looks for.
type Word struct {
	// Text is the term that was typed.
	Text string
	// Weight is 1, or less for a word that says little, such as a piece of an identifier or of a date.
	Weight float64
	// Prefixes are in order and do not overlap. Every term that matches begins with one of them.
	Prefixes []string

	forms []form
	// longer is how well a term that only begins with Text matches.
	longer float64
	// head begins the shorter terms that match, and root any other, such as the same word of another language.
	// Each is empty if Text is too short for it.
	head, root string
}

// form stands for the terms that have one stem in one language.
type form struct {
	tongue       *tongue
	stem, prefix string
	match        float64
}

// Match says how well a term matches: [Same], [Inflected], [Foreign], [Partial] or 0.
// It may run a stemmer, so ask once for each term of an index, not for each of its uses.
func (w Word) Match(term string) float64 {
	if term == w.Text {
		return Same
	}
	best := 0.0
	if strings.HasPrefix(term, w.Text) {
		best = w.longer
	} else if w.head != "" && len(term) >= len(w.head) && strings.HasPrefix(w.Text, term) ||
		w.root != "" && strings.HasPrefix(term, w.root) {
		best = Partial
	}
	for _, f := range w.forms {
		if f.match > best && strings.HasPrefix(term, f.prefix) && f.tongue.stem(term) == f.stem {
			best = f.match
		}
	}
	return best
}

// newCharacters makes a word of a pair of unspaced characters, or of one, which matches each pair that it begins.
func newCharacters(term string, weight float64) Word {
	return Word{Text: term, Weight: weight, Prefixes: []string{term}, longer: Same}
}

// newWord makes a word with its forms in each language. An unfinished word is still being typed.
func newWord(term string, weight float64, readings []reading, unfinished bool) Word {
	w := Word{Text: term, Weight: weight}
	letters := []rune(term)
	plain := !strings.ContainsAny(term, "0123456789")
	if len(letters) > 2 && unfinished || plain && len(letters) >= shortestPart {
		w.longer = Partial
	}
	prefixes := []string{term}
	if plain && len(letters) > shortestPart {
		w.head = string(letters[:shortestPart])
		prefixes = append(prefixes, w.head)
	}
	if plain && len(letters) > shortestRoot {
		w.root = string(letters[:max(shortestRoot, 2*len(letters)/3)])
	}
	for _, r := range readings {
		if plain && r.tongue.writes(letters[0]) {
			w.addForms(r)
		}
	}
	for _, f := range w.forms {
		prefixes = append(prefixes, f.prefix)
	}
	slices.Sort(prefixes)
	for _, prefix := range prefixes {
		if n := len(w.Prefixes); n == 0 || !strings.HasPrefix(prefix, w.Prefixes[n-1]) {
			w.Prefixes = append(w.Prefixes, prefix)
		}
	}
	return w
}

func (w *Word) addForms(r reading) {
	for _, spelling := range append(r.tongue.relatives(w.Text), w.Text) {
		stem := r.tongue.stem(spelling)
		length := utf8.RuneCountInString(stem)
		if length < 2 || length < shortestPart && r.match == Foreign {
			continue
		}
		f := form{tongue: r.tongue, stem: stem, prefix: stem, match: r.match}
		// A stem's last letter may not be in the word: "hoping" has the stem "hope", and "study" has "studi".
		if length > 2 && strings.ContainsAny(stem[len(stem)-1:], r.tongue.respelled) {
			f.prefix = stem[:len(stem)-1]
		}
		if !slices.Contains(w.forms, f) {
			w.forms = append(w.forms, f)
		}
	}
}
