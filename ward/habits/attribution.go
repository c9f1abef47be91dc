package habits

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"familiar/model/wordlist"
)

const attributionHelp = "name a file or some code (a path, a name in backticks), " +
	"something that you did (wrote, fixed, changed, added, removed, found…), " +
	"or an effect ahead (will prevent, will break, next time, this change…)"

// workPhrase matches the policy's past actions and future effects, and a name in backticks.
var workPhrase = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(` +
		`wrote|fixed|changed|edited|added|removed|renamed|moved|committed|refactored` +
		`|deleted|created|updated|broke|caught|found|touched|reverted` +
		`|will (affect|prevent|break)|next time|this (commit|change|session|turn|edit|file|function|test)` +
		`)\b|` + "`[^`]*[^` ][^`]*`")
})

var extension = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\.[A-Za-z0-9]{1,10}\b`)
})

const bareFileNames = "Makefile Dockerfile Justfile Gemfile Rakefile Procfile README LICENSE CHANGELOG"

// namesWork reports whether a reason, on one line, points at concrete work.
func namesWork(reason string) bool {
	if workPhrase().MatchString(reason) {
		return true
	}
	words := strings.FieldsFunc(reason, func(r rune) bool {
		return !isNameRune(r) && !strings.ContainsRune(`./\_-~`, r)
	})
	return slices.ContainsFunc(words, func(word string) bool {
		word = strings.TrimRight(word, ".-")
		return isPath(word) || hasExtension(word) || wordlist.Among(word, bareFileNames)
	})
}

func isPath(word string) bool {
	if !strings.ContainsAny(word, `/\`) || !strings.ContainsFunc(word, unicode.IsLetter) {
		return false
	}
	const pairsOfWords = "and/or either/or n/a w/ w/o b/c i/o a/b c/o he/she s/he his/her him/her " +
		"yes/no on/off true/false pass/fail good/bad right/wrong pros/cons before/after " +
		"input/output read/write if/else if/when ci/cd ui/ux tcp/ip km/h"
	return !wordlist.Among(strings.ToLower(word), pairsOfWords)
}

func hasExtension(word string) bool {
	if isAbbreviation(strings.ToLower(word)) {
		return false
	}
	return slices.ContainsFunc(extension().FindAllStringIndex(word, -1), func(match []int) bool {
		stem := word[:match[0]]
		ext := word[match[0]+1 : match[1]]
		// "1.5x" and "v2.0" are numbers; "well...yes" and "bugs.This" lack a space.
		isNumber := unicode.IsDigit(rune(ext[0])) &&
			(stem == "" || unicode.IsDigit(rune(stem[len(stem)-1])))
		isProse := strings.HasSuffix(stem, ".") ||
			wordlist.Among(ext, "I It This That The They We So And But Also")
		return !isNumber && !isProse && strings.ContainsFunc(ext, unicode.IsLetter)
	})
}

// isAbbreviation reports whether a word is like "e.g" or "a.k.a", and not like "a.c".
func isAbbreviation(word string) bool {
	letters := strings.Split(word, ".")
	return word == "ph.d" || !wordlist.Among(letters[len(letters)-1], "c h") &&
		!slices.ContainsFunc(letters, func(letter string) bool { return len(letter) != 1 })
}
