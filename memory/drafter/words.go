package drafter

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"familiar/memory/terms"
)

// wordSet holds folded words.
type wordSet map[string]bool

// wordsOf returns the words of a text, but for stop words.
func wordsOf(text string) wordSet {
	words := wordSet{}
	for token := range terms.Split(text) {
		if word := string(token.Term); !terms.IsStop(word) {
			words[word] = true
		}
	}
	return words
}

func (s wordSet) within(other wordSet) bool {
	for word := range s {
		if !other[word] {
			return false
		}
	}
	return true
}

// unsupported returns the names and figures of a draft that the evidence lacks.
// A name is a word with a capital that does not merely open a sentence.
func unsupported(draft, evidence string) []string {
	attested := wordsOf(evidence)
	for word := range attested {
		attested[strings.TrimLeft(word, "0")] = true // 03 in a date vouches for 3
	}
	var missing []string
	opens := true
	for field := range strings.FieldsSeq(draft) {
		for _, word := range strings.FieldsFunc(field, endsName) {
			word = strings.TrimFunc(word, unicode.IsPunct)
			capitals := word
			if opens {
				_, first := utf8.DecodeRuneInString(word)
				capitals = word[first:]
			}
			stands := strings.ContainsFunc(word, unicode.IsDigit) || strings.ContainsFunc(capitals, unicode.IsUpper)
			if stands && !isAttested(word, attested) && !slices.Contains(missing, word) {
				missing = append(missing, word)
			}
			opens = opens && word == ""
		}
		last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(field, `*_"')`))
		opens = opens || strings.ContainsRune(".:!?—", last)
	}
	return missing
}

// isAttested lets the lower-case words of a compound pass, as "based" in "Lisbon-based".
func isAttested(name string, attested wordSet) bool {
	for token := range terms.Split(name) {
		written := name[token.Start:token.End]
		plain := written == strings.ToLower(written) && !strings.ContainsFunc(written, unicode.IsDigit)
		if word := string(token.Term); !token.Part && !plain && !attested[word] && !terms.IsStop(word) {
			return false
		}
	}
	return true
}

// endsName parts a name from an ending such as 's, and from a script that is written without spaces.
func endsName(r rune) bool {
	return strings.ContainsRune("'’`()，。：、（）", r) ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// cut shortens a text to so many letters.
func cut(text string, letters int) string {
	for at := range text {
		if letters--; letters < 0 {
			return text[:at] + "…"
		}
	}
	return text
}
