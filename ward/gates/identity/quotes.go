package identity

import (
	"regexp"
	"strings"
	"sync"

	"familiar/model/mdscan"
)

// quotation matches a block quote, or a span in any language's quotation marks.
var quotation = sync.OnceValue(func() *regexp.Regexp {
	span := func(opening, closing string) string {
		inside := `[^\n` + opening + closing + `]`
		return `[` + opening + `](?:\n?` + inside + `)+[` + closing + `]`
	}
	return regexp.MustCompile(strings.Join([]string{
		`(?m:^[ \t]*>.*\n?)+`, `\B['‘](?:[^\n'‘’]|\b['’]\b)+['’]\B`,
		span("`", "`"), span(`"`, `"`), span(`“„`, `”“`), span(`«`, `»`), span(`「`, `」`),
	}, "|"))
})

// quotations returns the fenced blocks of a text, and what is quoted between them.
// A fence that is never closed quotes nothing.
func quotations(text string) []string {
	var quotes []string
	var fence mdscan.Fence
	opened := 0
	searched := 0
	for at, line := range mdscan.LinesFrom(text, 0) {
		wasOpen := fence.Open()
		fence.Read(line)
		if !wasOpen {
			opened = at
		} else if !fence.Open() {
			quotes = append(quotes, quotation().FindAllString(text[searched:opened], -1)...)
			quotes = append(quotes, text[opened:at])
			searched = mdscan.LineEnd(text, at)
		}
	}
	return append(quotes, quotation().FindAllString(text[searched:], -1)...)
}

// quotedPhrases returns the phrases about identity that a text quotes, by their phraseKey.
func quotedPhrases(text string) map[string]bool {
	phrases := map[string]bool{}
	for _, quote := range quotations(text) {
		for s := range sentences(quote) {
			for _, c := range claims(s.text) {
				phrases[phraseKey(c.phrase)] = true
			}
		}
	}
	return phrases
}

// phraseKey leaves out the punctuation that a phrase may take in from beyond its quotation.
func phraseKey(phrase string) string { return strings.Join(Words(phrase), " ") }
