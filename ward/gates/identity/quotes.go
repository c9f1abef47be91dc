package identity

import (
	"regexp"
	"strings"
	"sync"
)

// quotation matches a fenced block, a block quote, or a span in any language's quotation marks.
var quotation = sync.OnceValue(func() *regexp.Regexp {
	span := func(opening, closing string) string {
		inside := `[^\n` + opening + closing + `]`
		return `[` + opening + `](?:\n?` + inside + `)+[` + closing + `]`
	}
	return regexp.MustCompile(strings.Join([]string{
		"(?s:```.*?```)", `(?s:~~~.*?~~~)`, `(?m:^[ \t]*>.*\n?)+`, `\B['‘](?:[^\n'‘’]|\b['’]\b)+['’]\B`,
		span("`", "`"), span(`"`, `"`), span(`“„`, `”“`), span(`«`, `»`), span(`「`, `」`),
	}, "|"))
})

// quotedPhrases returns the phrases about identity that a text quotes, by their phraseKey.
func quotedPhrases(text string) map[string]bool {
	phrases := map[string]bool{}
	for _, quote := range quotation().FindAllString(text, -1) {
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
