package textdiff

import (
	"hash/maphash"
	"iter"
	"strings"
	"unicode"
)

// shortText is the number of words up to which one changed word breaks too many pairs to go by them.
const shortText = 40

// MostlyGone reports whether a new version of a Markdown text has lost more than half of what the old
// one said. Headings, layout and order do not count, and nor does whatever was added.
func MostlyGone(before, after string) bool {
	if strings.HasPrefix(after, before) {
		return false
	}
	// Any long text has the common words, so it is pairs of words that show what is still there.
	pairs, lostPairs := missing(before, after, true)
	if 2*lostPairs <= pairs || pairs > shortText {
		return 2*lostPairs > pairs
	}
	words, lostWords := missing(before, after, false)
	return 2*lostWords > words
}

// missing counts the terms of a text, and those of them that another lacks.
func missing(text, other string, paired bool) (all, lost int) {
	seed := maphash.MakeSeed()
	left := map[uint64]int32{}
	for term := range terms(text, seed, paired) {
		left[term]++
		all++
	}
	lost = all
	for term := range terms(other, seed, paired) {
		if left[term] > 0 {
			left[term]--
			lost--
		}
	}
	return all, lost
}

// terms yields a hash of each word outside headings, paired if asked with the one before it in its line.
func terms(text string, seed maphash.Seed, paired bool) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		isLineEnd := func(r rune) bool { return r == '\n' || r == '\r' }
		for line := range strings.FieldsFuncSeq(text, isLineEnd) {
			if line[0] == '#' && strings.HasPrefix(strings.TrimLeft(line, "#"), " ") {
				continue
			}
			var previous uint64
			for word := firstWord(&line); word != ""; word = firstWord(&line) {
				hash := maphash.String(seed, word)
				if !yield(hash + 31*previous) {
					return
				}
				if paired {
					previous = hash
				}
			}
		}
	}
}

// firstWord takes the next word off a line. In a script that has no spaces, each letter is one.
func firstWord(line *string) string {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	rest := strings.TrimLeftFunc(*line, func(r rune) bool { return !inWord(r) })
	end := len(rest)
	for at, r := range rest {
		if at > 0 && (!inWord(r) || r > unicode.MaxLatin1 && isUnspaced(r)) {
			end = at
			break
		}
	}
	*line = rest[end:]
	return rest[:end]
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer)
}
