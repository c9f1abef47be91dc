package upkeep

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"familiar/memory/language"
	"familiar/memory/terms"
	"familiar/model/mdscan"
)

const (
	// stemLetters lets the forms of a word count as one.
	stemLetters = 6
	// longSentence is the bytes from which a sentence likely speaks of several things.
	longSentence = 160
	// mostRead is how many bytes of a note or an entry are compared.
	mostRead = 4 << 10
)

var (
	// folders matches a path or an address up to its last part, which alone says what it is.
	folders = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:https?:|~)?(?:/+[\w.-]+)+/(\w)`) })
	// stamp matches a date, with any time, and the time that opens a line. Neither is what the line says.
	stamp = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`20\d\d-\d\d-\d\d(?:[ T]\d\d:\d\d\S*)?|^\W*\d\d?:\d\d`)
	})
)

// clause is one sentence or line, as it is compared.
type clause struct {
	text string
	// words is a sorted set of stems.
	words   []string
	figures []figure
	// shifts are its arrows, as in "4.6 → 4.7".
	shifts []shift
}

// figure is a term with a digit, and the word before it, which says what it counts.
type figure struct{ label, value string }

type shift struct{ from, to string }

func clausesOf(text string) (all []clause) {
	for _, part := range sentencesOf(text[:min(len(text), mostRead)]) {
		pieces := []string{part}
		if len(part) > longSentence {
			pieces = strings.Split(part, ", ")
		}
		for _, piece := range pieces {
			if c := clauseOf(piece); len(c.words) > 0 {
				all = append(all, c)
			}
		}
	}
	return all
}

// sentencesOf cuts a text at each line end, and at each mark that ends a sentence.
func sentencesOf(text string) (parts []string) {
	start := 0
	for at, r := range text {
		end := at + utf8.RuneLen(r)
		switch r {
		case '.', '!', '?', ';':
			if end == len(text) || !strings.ContainsAny(text[end:end+1], " \t\n\f\r") {
				continue
			}
			end++
		case '\n', '。', '！', '；':
		default:
			continue
		}
		if at >= start {
			parts = append(parts, text[start:at])
			start = end
		}
	}
	return append(parts, text[start:])
}

func clauseOf(text string) clause {
	if mdscan.ContainsShape(text, "0000-00-00") || mdscan.ContainsShape(text, "0:00") {
		text = stamp().ReplaceAllString(text, " ")
	}
	if strings.Count(text, "/") > 2 {
		text = folders().ReplaceAllString(text, " $1")
	}
	c := clause{text: text}
	var label, last string
	lastEnd := 0
	for token := range terms.Split(text) {
		if token.Part {
			continue
		}
		term := string(token.Term)
		if len(term) > 1 && term[0] == 'v' && mdscan.IsDigit(term[1]) {
			term = term[1:]
		}
		switch {
		case mdscan.IsDigit(term[0]) && !isIdentifier(term):
			c.figures = append(c.figures, figure{label, term})
			label = ""
		case !terms.IsStop(term) && !language.Denies(term):
			term = stem(term)
			label = term
			c.words = append(c.words, term)
		}
		if gap := text[min(lastEnd, token.Start):token.Start]; strings.Contains(gap, "→") || strings.Contains(gap, "->") {
			c.shifts = append(c.shifts, shift{last, term})
		}
		last = term
		lastEnd = token.End
	}
	slices.Sort(c.words)
	c.words = slices.Compact(c.words)
	return c
}

// isIdentifier is true of a long run of digits and letters, which names a thing and counts nothing.
func isIdentifier(term string) bool { return len(term) > 6 && !strings.ContainsAny(term, ".,") }

func stem(word string) string {
	if strings.ContainsAny(word, "0123456789") {
		return word
	}
	letters := 0
	for at := range word {
		if letters++; letters > stemLetters {
			return word[:at]
		}
	}
	if len(word) > len("its") {
		return strings.TrimSuffix(word, "s")
	}
	return word
}

func (c clause) signs() sign {
	folded := language.Fold(c.text)
	found := signsIn(folded)
	for token := range terms.Split(strings.ReplaceAll(c.text, "'", "")) {
		if language.Denies(string(token.Term)) {
			return found | signDenied
		}
	}
	return found
}

func (c clause) label() []string {
	if at := strings.IndexAny(c.text, ":："); at > 0 {
		return clauseOf(c.text[:at]).words
	}
	return nil
}

func (c clause) hasWord(word string) bool {
	_, found := slices.BinarySearch(c.words, word)
	return found
}

func (c clause) hasFigure(value string) bool {
	return slices.ContainsFunc(c.figures, func(f figure) bool { return f.value == value })
}

// rarity weighs words by how few texts have them.
type rarity struct {
	texts int
	uses  map[string]int
}

// count adds a text, by its set of words.
func (r *rarity) count(words []string) {
	if r.uses == nil {
		r.uses = map[string]int{}
	}
	r.texts++
	for _, word := range words {
		r.uses[word]++
	}
}

// of is near 1 for a word that one text has, and near 0 for one that all have.
func (r *rarity) of(word string) float64 {
	// In a new workspace, a word that two of three texts have is not yet common.
	const leastTexts = 200
	texts := float64(max(r.texts, leastTexts))
	weight := math.Log(1+texts/float64(max(r.uses[word], 1))) / math.Log(1+texts)
	if first, _ := utf8.DecodeRuneInString(word); !language.IsSpacedLetter(first) {
		return weight / 2 // pairs of characters overlap
	}
	return weight
}

func (r *rarity) sum(words []string) (total float64) {
	for _, word := range words {
		total += r.of(word)
	}
	return total
}

func wordsOf(text []clause) (words []string) {
	for _, c := range text {
		words = append(words, c.words...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}
