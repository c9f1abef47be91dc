package recall

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"familiar/memory"
	"familiar/memory/language"
	"familiar/model/mdscan"
	"familiar/model/redact"
	"familiar/model/words"
)

// literal is the folded words and "quoted phrases" that an exact match has all of, in its heading or its text.
type literal []string

func parseLiteral(text string) (l literal) {
	for i, part := range strings.Split(language.Fold(text), `"`) {
		if i%2 == 0 {
			l = append(l, strings.Fields(part)...)
		} else if !mdscan.IsBlank(part) {
			l = append(l, words.OneLine(part))
		}
	}
	return l
}

// mayBeIn rules out a folded file without parsing it.
func (l literal) mayBeIn(folded []byte) bool {
	for _, part := range l {
		for word := range strings.FieldsSeq(part) { // a phrase may be wrapped in the file
			if !bytes.Contains(folded, []byte(word)) {
				return false
			}
		}
	}
	return true
}

func (l literal) filter(entries []memory.Entry) (found []memory.Entry) {
	for i := range entries {
		folded := language.Fold(searchText(&entries[i]))
		if len(l) > 0 && !slices.ContainsFunc(l, func(part string) bool { return !strings.Contains(folded, part) }) {
			found = append(found, entries[i])
		}
	}
	return found
}

// Filter returns the entries that have each word of a search as typed.
func Filter(entries []memory.Entry, search string) []memory.Entry {
	return parseLiteral(search).filter(entries)
}

// searchText is what a query is held against. The text is unwrapped, so that a phrase can span lines.
func searchText(e *memory.Entry) string {
	if strings.Contains(e.Text, "\n") {
		return e.Heading + "\n" + words.OneLine(e.Text)
	}
	return e.Heading + "\n" + e.Text
}

// Highlights returns the byte ranges of text that have a word of a search as typed, in order and apart.
func Highlights(text, search string) []redact.Span {
	folded, origins := language.FoldMapped(text)
	var spans []redact.Span
	for _, part := range parseLiteral(search) {
		for at := 0; ; {
			i := strings.Index(folded[at:], part)
			if i < 0 {
				break
			}
			at += i + len(part)
			spans = append(spans, origins.Span(at-len(part), at))
		}
	}
	slices.SortFunc(spans, func(a, b redact.Span) int { return cmp.Compare(a.Start, b.Start) })
	var merged []redact.Span
	for _, s := range spans {
		if n := len(merged); n > 0 && s.Start <= merged[n-1].End {
			merged[n-1].End = max(merged[n-1].End, s.End)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}
