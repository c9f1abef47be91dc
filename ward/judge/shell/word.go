package shell

import (
	"slices"
	"strings"
)

// An expanded word is a string in which control bytes mark what the shell has yet to do.
// Wildcards stay unexpanded until a path matters.
const (
	// AnyRun, anyChar and anyOfSet are an unquoted *, ? and [.
	AnyRun   = "\x01"
	anyChar  = "\x02"
	anyOfSet = "\x03"
	// Unknown is text that exists only when the command runs.
	Unknown = "\x04"
	// UnknownNotEmpty is unknown text that the shell has checked, as in ${NAME:?}.
	UnknownNotEmpty = Unknown + Unknown
	// AnyName stands for each of the files in a folder, as a search finds them.
	AnyName = UnknownNotEmpty + Unknown
)

// IsUnknown reports whether any part of a word is known only when the command runs.
func IsUnknown(word string) bool { return strings.Contains(word, Unknown) }

// HasWildcard reports whether a word has a wildcard that the shell would expand.
func HasWildcard(word string) bool { return strings.ContainsAny(word, AnyRun+anyChar+anyOfSet) }

// Wildcards marks the wildcards of unquoted text.
func Wildcards(text string) string { return swapBytes(text, "*?[", AnyRun+anyChar+anyOfSet) }

// Plain is a word as it was typed.
func Plain(word string) string { return swapBytes(word, AnyRun+anyChar+anyOfSet, "*?[") }

// Elided is Plain with one "…" for each part that is not known.
func Elided(word string) string {
	word = strings.ReplaceAll(Plain(word), AnyName, Unknown)
	return strings.ReplaceAll(strings.ReplaceAll(word, UnknownNotEmpty, Unknown), Unknown, "…")
}

func swapBytes(text, from, to string) string {
	if !strings.ContainsAny(text, from) {
		return text
	}
	swapped := []byte(text)
	for i, c := range swapped {
		if at := strings.IndexByte(from, c); at >= 0 {
			swapped[i] = to[at]
		}
	}
	return string(swapped)
}

// MatchText reports whether text is the pattern, in any letter case, with * for any run and ? for one byte.
func MatchText(pattern, text string) bool {
	star := -1
	resume := 0
	p := 0
	for t := 0; t < len(text); {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p++
			if p == len(pattern) {
				return true
			}
			star = p
			resume = t
		case p < len(pattern) && (pattern[p] == '?' || lower(pattern[p]) == lower(text[t])):
			p++
			t++
		case star < 0:
			return false
		default:
			resume++
			p = star
			t = resume
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// Lines splits text at line ends and NULs, and drops what is empty.
func Lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == 0 })
}

// HasAnyPrefix reports whether text starts with one of the prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// ContainsAny reports whether text holds one of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
