// Package wordlist looks words up in short lists that are written as one constant, with
// white space between the words. Rules about language stay readable that way, and need no
// package state. Start with Among.
package wordlist

import (
	"slices"
	"strings"
)

// Among reports whether the list has this word, in this letter case.
func Among(word, list string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}

// AmongFold reports whether a list in lower case has this word, in any letter case.
func AmongFold(word, list string) bool { return Among(strings.ToLower(word), list) }

// AnyAmong reports whether AmongFold holds for any of the words.
func AnyAmong(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return AmongFold(word, list) })
}

// ContainsAny reports whether text contains any of the parts, also inside a word.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
