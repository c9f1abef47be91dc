package tui

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// dotted joins the parts that are not empty.
func dotted(parts ...string) string { return joined(" · ", parts...) }

func joined(between string, parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		if part != "" && text.Len() > 0 {
			text.WriteString(between)
		}
		text.WriteString(part)
	}
	return text.String()
}

// sentence starts a message with a capital, unless its first word is a name such as ward.toml.
func sentence(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) || r > unicode.MaxASCII }) {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// matches reports whether text holds every word of query, in any letter case.
func matches(text, query string) bool {
	return query == "" || holdsAll(strings.ToLower(text), strings.Fields(strings.ToLower(query)))
}

func holdsAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

func firstBytes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return text[:runeStart(text, n)]
}

func runeStart(text string, at int) int {
	for floor := max(at-utf8.UTFMax, 0); at > floor && !utf8.RuneStart(text[at]); {
		at--
	}
	return at
}

// slug is the letters and digits of text in lower case, with between for whatever parted them.
func slug(text, between string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), between)
}
