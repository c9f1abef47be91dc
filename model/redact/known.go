package redact

import (
	"iter"
	"slices"
	"strings"
	"sync"
)

const (
	// shortestKnown is the shortest value that is masked without its label.
	shortestKnown = 6
	// longestKnown leaves out private keys, which are always known by their shape.
	longestKnown = 4 << 10
)

// Learnable keeps those of a text's secrets that are safe to mask wherever they recur.
// A word, a short number or a name such as "python3" is masked only beside its label.
func Learnable(text string, secrets []Span) []Span {
	var kept []Span
	for _, span := range secrets {
		value := text[span.Start:span.End]
		isWord := len(value) <= longestKnown && runEnd(value, 0, isValueByte) == len(value)
		if isWord && isDistinctive(value) || len(value) == letterGroupsLength && startsLetterGroups(value) {
			kept = append(kept, span)
		}
	}
	return kept
}

// isDistinctive reports whether a value is unlikely to turn up by chance.
// Whatever holds a distinctive value is itself distinctive, which suspectWords relies on.
func isDistinctive(value string) bool {
	if len(value) < shortestKnown {
		return false
	}
	letters := 0
	digits := 0
	marks := 0
	dashes := 0
	for i := range len(value) {
		switch c := value[i]; {
		case isDigit(c):
			digits++
		case isAlnum(c):
			letters++
		case strings.IndexByte(passwordMarks, c) >= 0:
			marks++
		case c == '-':
			dashes++
		}
	}
	if letters >= 2 && (digits >= 2 || digits > 0 && (marks > 0 || len(value) >= 8)) {
		return true
	}
	isPhrase := dashes >= 3 && letters >= 16
	return isPhrase || len(value) >= 8 && hasOddRun(value)
}

// hasOddRun reports whether a value has a long number, a mark among or after letters,
// or letters that spell no word.
func hasOddRun(value string) bool {
	for i := 0; i < len(value); i++ {
		end := runEnd(value, i, isAlnum)
		run := value[i:end]
		digits := runEnd(run, 0, isDigit)
		isLongNumber := digits >= 9 || digits == 8 && !strings.HasPrefix(run, "20") // and so no date
		if isLongNumber || len(run) >= 12 && isGibberish(run) || len(run) >= 8 && digits == 0 && isUnsayable(run) {
			return true
		}
		isMarked := end > i && end < len(value) && strings.IndexByte(passwordMarks, value[end]) >= 0
		if isMarked && (len(run) >= 7 || end+1 < len(value) && isAlnum(value[end+1])) {
			return true
		}
		i = end
	}
	return false
}

// isGibberish reports whether letters have too few vowels, or too many capitals, to be words.
func isGibberish(run string) bool {
	vowels, capitalEdges := countLetters(run)
	return vowels*4 <= len(run) || capitalEdges*4 >= len(run)
}

// isUnsayable is a stricter isGibberish, for a run so short that many words would pass that.
func isUnsayable(run string) bool {
	vowels, capitalEdges := countLetters(run)
	return vowels+strings.Count(run, "y") == 0 || capitalEdges*4 >= len(run)
}

// countLetters counts the vowels, and the capitals that follow something else.
func countLetters(run string) (vowels, capitalEdges int) {
	for i := range len(run) {
		if strings.IndexByte("aeiou", run[i]|0x20) >= 0 {
			vowels++
		}
		if i > 0 && isUpper(run[i]) && !isUpper(run[i-1]) {
			capitalEdges++
		}
	}
	return vowels, capitalEdges
}

// isValueByte is true of what a secret may be made of.
func isValueByte(c byte) bool {
	return c > ' ' && c < 0x7f && c != '"' && c != '\'' && c != '`' && c != '\\'
}

// suspectWords yields the words that could hold a known value.
func suspectWords(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for i := 0; i < len(text); i++ {
			end := runEnd(text, i, isValueByte)
			// An app password has spaces in it, so it starts at the last four letters of a word.
			if start := end - len("abcd"); start >= i && startsLetterGroups(text[start:]) {
				if (start == i || !isAlnum(text[start-1])) && !yield(Span{start, start + letterGroupsLength}) {
					return
				}
			}
			if word := text[i:end]; isDistinctive(word) && !isDatedID(word) && !yield(Span{i, end}) {
				return
			}
			i = end
		}
	}
}

// isDatedID is true of a day and a short hash. Such ids fill every list, and no note may get one masked.
func isDatedID(word string) bool {
	day, hash, _ := strings.Cut(word, "-")
	return len(day) == len("20060102") && isNumber(day) && len(hash) == 10 && isHex(hash)
}

// valueIndex holds values by their first bytes, each list in order.
type valueIndex map[string][]string

func indexValues(values []string) valueIndex {
	if len(values) == 0 {
		return nil
	}
	index := valueIndex{}
	for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
		index[value[:shortestKnown]] = append(index[value[:shortestKnown]], value)
	}
	return index
}

// appendMatches appends where a word holds one of the values, or the start of one that was cut short.
func (index valueIndex) appendMatches(spans []Span, text string, word Span) []Span {
	for i := word.Start; len(index) > 0 && i+shortestKnown <= word.End; i++ {
		alike := index[text[i:i+shortestKnown]]
		if alike == nil {
			continue
		}
		if length := matchLength(alike, text, Span{i, word.End}); length > 0 {
			spans = append(spans, Span{i, i + length})
			i += length - 1
		}
	}
	return spans
}

// matchLength returns how much of the start of a word is one of the sorted values.
func matchLength(values []string, text string, word Span) int {
	const mostTried, leastCut, leastInside = 8, 10, 12
	rest := text[word.Start:min(word.End, word.Start+longestKnown)]
	// A value with which the word starts sorts just before it, and one that was cut just after.
	at, whole := slices.BinarySearch(values, rest)
	if whole {
		at++
	}
	for _, value := range slices.Backward(values[max(at-mostTried, 0):at]) {
		end := word.Start + len(value)
		// A short value inside a longer run of letters and digits is there by chance.
		if strings.HasPrefix(rest, value) && (len(value) >= leastInside || end == word.End || !isAlnum(text[end])) {
			return len(value)
		}
	}
	head, _, dotted := strings.Cut(rest, "...")
	if len(head) >= leastCut && (dotted || strings.HasPrefix(text[word.Start+len(head):], "…")) && isDistinctive(head) {
		if at, _ := slices.BinarySearch(values, head); at < len(values) && strings.HasPrefix(values[at], head) {
			return len(head)
		}
	}
	return 0
}

type lazyValues struct{ get func() valueIndex }

func newLazyValues(values func() []string) *lazyValues {
	return &lazyValues{sync.OnceValue(func() valueIndex { return indexValues(values()) })}
}
