package ui

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Dotted joins the parts that are not empty.
func Dotted(parts ...string) string { return Joined(" · ", parts...) }

// Joined puts between among the parts that are not empty.
func Joined(between string, parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		if part != "" && text.Len() > 0 {
			text.WriteString(between)
		}
		text.WriteString(part)
	}
	return text.String()
}

// Sentence starts a message with a capital, unless its first word is a name such as ward.toml.
func Sentence(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "" || strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLower(r) || r > unicode.MaxASCII
	}) {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Matches reports whether text holds every word of query, in any letter case.
func Matches(text, query string) bool {
	return query == "" || HoldsAll(strings.ToLower(text), strings.Fields(strings.ToLower(query)))
}

// HoldsAll reports whether a text has every one of the words.
func HoldsAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// FirstBytes is at most n bytes of a text, cut between characters.
func FirstBytes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return text[:RuneStart(text, n)]
}

// RuneStart moves an offset back to the start of its character.
func RuneStart(text string, at int) int {
	for floor := max(at-utf8.UTFMax, 0); at > floor && !utf8.RuneStart(text[at]); {
		at--
	}
	return at
}

// Slug is the letters and digits of text in lower case, with between for whatever parted them.
func Slug(text, between string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), between)
}
