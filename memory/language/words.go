package language

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"familiar/model/redact"
)

// IndexWord finds word at the start of a word of text, and if whole also at its end.
// Scripts that put no spaces between words match anywhere.
func IndexWord(text, word string, from int, whole bool) int {
	for {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return -1
		}
		at := from + i
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		first, _ := utf8.DecodeRuneInString(word)
		after, _ := utf8.DecodeRuneInString(text[at+len(word):])
		if !IsSpacedLetter(first) || !IsSpacedLetter(before) && (!whole || !IsSpacedLetter(after)) {
			return at
		}
		from = at + 1
	}
}

// IsSpacedLetter is true of a letter of a script that puts spaces between its words.
func IsSpacedLetter(r rune) bool {
	const firstUnspaced = 0xE00 // Thai; Hangul, kana and ideographs come later
	return r < firstUnspaced && (unicode.IsLetter(r) || r == '_')
}

// Origins holds, for each folded byte and for the end, the offset of the character that it came from.
type Origins []int

// FoldMapped is [Fold] that also says where each folded byte came from.
func FoldMapped(text string) (string, Origins) {
	var folded []byte
	var from Origins
	source := []byte(text)
	for at := 0; at < len(source); {
		_, size := utf8.DecodeRune(source[at:])
		folded = AppendFolded(folded, source[at:at+size])
		for len(from) < len(folded) {
			from = append(from, at)
		}
		at += size
	}
	return string(folded), append(from, len(text))
}

// Span widens a folded range to whole characters of the text.
func (o Origins) Span(start, end int) redact.Span {
	for o[end] == o[end-1] {
		end++
	}
	return redact.Span{Start: o[start], End: o[end]}
}
