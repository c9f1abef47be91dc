package memory

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"familiar/model"
)

// query is the folded words and "quoted phrases" that a match has all of, in its heading or its text.
type query struct {
	terms []string
	probe probe
}

func parseQuery(text string) query {
	var q query
	for i, part := range strings.Split(fold(text), `"`) {
		if i%2 == 0 {
			q.terms = append(q.terms, strings.Fields(part)...)
		} else if !isBlank(part) {
			q.terms = append(q.terms, oneLine(part))
		}
	}
	// The longest is the likeliest to rule a text out.
	slices.SortStableFunc(q.terms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, term := range q.terms {
		q.probe = append(q.probe, probeFor(term)...)
	}
	return q
}

func (q *query) matches(folded string) bool {
	for _, term := range q.terms {
		if !strings.Contains(folded, term) {
			return false
		}
	}
	return len(q.terms) > 0
}

// searchText is what a query is held against. The text is unwrapped, so that a phrase can span lines.
func searchText(e *Entry) string {
	if strings.Contains(e.Text, "\n") {
		return e.Heading + "\n" + oneLine(e.Text)
	}
	return e.Heading + "\n" + e.Text
}

// Highlights returns the byte ranges of text that match a query, in order and apart.
func Highlights(text, search string) []model.Span {
	folded, origins := foldMapped(text)
	var spans []model.Span
	for _, term := range parseQuery(search).terms {
		for at := 0; ; {
			i := strings.Index(folded[at:], term)
			if i < 0 {
				break
			}
			at += i + len(term)
			spans = append(spans, origins.span(at-len(term), at))
		}
	}
	slices.SortFunc(spans, func(a, b model.Span) int { return cmp.Compare(a.Start, b.Start) })
	var merged []model.Span
	for _, s := range spans {
		if n := len(merged); n > 0 && s.Start <= merged[n-1].End {
			merged[n-1].End = max(merged[n-1].End, s.End)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// origins holds, for each folded byte and for the end, the offset of the character that it came from.
type origins []int

func foldMapped(text string) (string, origins) {
	var folded []byte
	var from origins
	source := []byte(text)
	for at := 0; at < len(source); {
		_, size := utf8.DecodeRune(source[at:])
		folded = appendFolded(folded, source[at:at+size])
		for len(from) < len(folded) {
			from = append(from, at)
		}
		at += size
	}
	return string(folded), append(from, len(text))
}

// span widens a folded range to whole characters of the text.
func (o origins) span(start, end int) model.Span {
	for o[end] == o[end-1] {
		end++
	}
	return model.Span{Start: o[start], End: o[end]}
}
