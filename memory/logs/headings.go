package logs

import (
	"slices"
	"strings"
	"unicode"

	"familiar/memory/blocks"
	"familiar/memory/language"
	"familiar/model/mdscan"
)

// The fewest words with which a heading, or the title of a file, states something rather than names it.
const (
	statementWords = 3
	titleWords     = 4
)

// standsAlone reports whether the first block, a heading, is an entry: it states something,
// and no entry below will carry it.
func standsAlone(parsed []blocks.Block) bool {
	b := parsed[0]
	isTitle := b.Level == 1 &&
		(mdscan.ContainsShape(b.Title, "0000") || len(parsed) > 1 && parsed[1].Kind == blocks.Heading)
	switch {
	case !isTitle && !headsNothing(parsed), blocks.OpensTranscript(b.Title):
		return false
	case language.AsksToRemember(b.Title):
		return true
	case isTitle:
		return wordCount(withoutDiaryWords(b.Title)) >= titleWords
	}
	count := wordCount(b.Title)
	endsSentence := strings.TrimRight(b.Title, ".!。！") != b.Title || strings.HasSuffix(b.Title, "ed")
	givesValue := strings.Contains(b.Title, ": ") || strings.ContainsAny(b.Title, "=→/：")
	return count >= statementWords || count > 1 && (endsSentence || givesValue)
}

// headsNothing reports whether the first block, a heading, has no text below it.
func headsNothing(parsed []blocks.Block) bool {
	if len(parsed) == 1 {
		return true
	}
	level := parsed[0].Level
	next := parsed[1]
	return next.Kind == blocks.Rule && level > 1 || next.IsHeading() && next.Level <= level
}

// withoutDiaryWords drops the numbers and words with which a title only says that this is a day's log.
func withoutDiaryWords(title string) string {
	const diaryWords = " daily log logs notes memory journal session summary for of " +
		"monday tuesday wednesday thursday friday saturday sunday " +
		"january february march april may june july august september october november december "
	return strings.Join(slices.DeleteFunc(strings.Fields(title), func(field string) bool {
		word := strings.TrimFunc(strings.ToLower(field), func(r rune) bool { return !unicode.IsLetter(r) })
		return word == "" || mdscan.IsDigit(field[0]) && len(word) <= len("th") ||
			strings.Contains(diaryWords, " "+word+" ")
	}), " ")
}

// wordCount counts the words of a heading, less its date and time. In a script
// that puts no spaces between words, two characters count as one.
func wordCount(title string) int {
	halves := 0
	for field := range strings.FieldsSeq(language.HeadingStamp().ReplaceAllString(title, " ")) {
		unspaced := 0
		for _, r := range field {
			if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) &&
				!strings.ContainsRune("年月日", r) {
				unspaced++
			}
		}
		if strings.ContainsFunc(field, mdscan.IsWordRune) {
			halves += max(unspaced, 2)
		}
	}
	return halves / 2
}
