package terms

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"familiar/model/wordlist"
)

// role is how much a character of an unspaced script says of a query's subject.
type role uint8

const (
	// silent is part of a stop word.
	silent role = iota
	// weak is likely to be grammar: hiragana, a Korean particle, or a Chinese word such as 的.
	weak
	strong
)

// The weights of unspaced terms, where a pair of strong characters has 1.
const (
	weakPairWeight = 0.25
	// loneWeight is for a strong character with no other beside it, which is a word by itself.
	loneWeight = 0.7
)

// unspacedWords picks what to look for in one run of unspaced text, which has a term for each character.
func unspacedWords(run []typed) []Word {
	characters := make([]string, len(run))
	next := ""
	for i, t := range slices.Backward(run) {
		next = strings.TrimSuffix(t.term, next)
		characters[i] = next
	}
	roles := rolesOf(characters)
	for i, t := range run {
		if t.weight < 1 { // part of a date, unless that was misread
			roles[i] = min(roles[i], weak)
		}
	}
	roleAt := func(i int) role {
		if i < 0 || i >= len(roles) {
			return silent
		}
		return roles[i]
	}

	var words []Word
	for i, t := range run {
		switch pair := min(roles[i], roleAt(i+1)); {
		case pair == strong, pair == weak && len(run) == 2: // two characters by themselves are a keyword
			words = append(words, newCharacters(t.term, t.weight))
		case pair == weak:
			words = append(words, newCharacters(t.term, t.weight*weakPairWeight))
		}
		if roles[i] == strong && roleAt(i-1) != strong && roleAt(i+1) != strong {
			words = append(words, newCharacters(characters[i], t.weight*loneWeight))
		}
	}
	return words
}

func rolesOf(characters []string) []role {
	roles := make([]role, len(characters))
	text := strings.Join(characters, "")
	isHiragana := func(r rune) bool { return unicode.Is(unicode.Hiragana, r) }
	weakOnes := weakChinese
	if strings.ContainsFunc(text, isHiragana) {
		weakOnes = weakJapanese
	}
	for i, character := range characters {
		roles[i] = strong
		if strings.ContainsFunc(character, isHiragana) || strings.Contains(weakOnes, character) {
			roles[i] = weak
		}
	}
	root, ending := cutKoreanEnding(text)
	if wordlist.Among(text, koreanCommon) || len(characters) > 2 && wordlist.Among(root, koreanCommon) {
		return make([]role, len(characters))
	}
	for i := max(len(roles)-utf8.RuneCountInString(ending), 0); i < len(roles); i++ {
		roles[i] = weak
	}
	for i, character := range characters {
		for stop := range strings.FieldsSeq(unspacedCommon) {
			if strings.HasPrefix(text, stop) {
				clear(roles[i:min(i+utf8.RuneCountInString(stop), len(roles))])
			}
		}
		text = text[len(character):]
	}
	return roles
}

func cutKoreanEnding(word string) (root, ending string) {
	for ending := range strings.FieldsSeq(koreanEndings) {
		if root, ok := strings.CutSuffix(word, ending); ok && root != "" {
			return root, ending
		}
	}
	return word, ""
}
