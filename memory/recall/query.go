package recall

import (
	"cmp"
	"slices"
	"strings"

	"familiar/memory"
	"familiar/memory/language"
	"familiar/model/mdscan"
	"familiar/model/redact"
	"familiar/model/words"
)

// query is the folded words and "quoted phrases" that a match has all of, in its heading or its text.
type query struct {
	terms []term
	probe language.Probe
}

func parseQuery(text string) query {
	var texts []string
	for i, part := range strings.Split(language.Fold(text), `"`) {
		if i%2 == 0 {
			texts = append(texts, strings.Fields(part)...)
		} else if !mdscan.IsBlank(part) {
			texts = append(texts, words.OneLine(part))
		}
	}
	// The longest is the likeliest to rule a text out.
	slices.SortStableFunc(texts, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var q query
	for _, text := range texts {
		q.terms = append(q.terms, newTerm(text))
		q.probe = append(q.probe, language.ProbeFor(text)...)
	}
	return q
}

func (q *query) matches(folded string) bool {
	for _, term := range q.terms {
		if !term.in(folded) {
			return false
		}
	}
	return len(q.terms) > 0
}

// term is folded text to look for, by way of its rarest byte: the search for one byte is the fastest there is.
type term struct {
	text string
	// rare and second are the places of its two rarest bytes.
	rare, second int
}

func newTerm(text string) term {
	const commonestFirst = " etaoinsrhldcumfpgwybvkxjqz"
	rarity := func(c byte) int {
		if c >= 0xC0 { // every character of a script starts with much the same byte
			return 0
		}
		return int(uint8(strings.IndexByte(commonestFirst, c)))
	}
	t := term{text: text}
	for i := range len(text) {
		if rarity(text[i]) >= rarity(text[t.rare]) {
			t.second = t.rare
			t.rare = i
		} else if t.second == t.rare || rarity(text[i]) >= rarity(text[t.second]) {
			t.second = i
		}
	}
	return t
}

func (t term) in(folded string) bool {
	for last := len(folded) - len(t.text); last >= 0; last = len(folded) - len(t.text) {
		at := strings.IndexByte(folded[t.rare:t.rare+last+1], t.text[t.rare])
		if at < 0 {
			return false
		}
		if folded[at] == t.text[0] && folded[at:at+len(t.text)] == t.text {
			return true
		}
		folded = folded[at+1:]
	}
	return false
}

// searchText is what a query is held against. The text is unwrapped, so that a phrase can span lines.
func searchText(e *memory.Entry) string {
	if strings.Contains(e.Text, "\n") {
		return e.Heading + "\n" + words.OneLine(e.Text)
	}
	return e.Heading + "\n" + e.Text
}

// Highlights returns the byte ranges of text that match a query, in order and apart.
func Highlights(text, search string) []redact.Span {
	folded, origins := language.FoldMapped(text)
	var spans []redact.Span
	for _, term := range parseQuery(search).terms {
		for at := 0; ; {
			i := strings.Index(folded[at:], term.text)
			if i < 0 {
				break
			}
			at += i + len(term.text)
			spans = append(spans, origins.Span(at-len(term.text), at))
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

// Filter returns the entries that have each word of a search as typed.
func Filter(entries []memory.Entry, search string) []memory.Entry {
	q := parseQuery(search)
	return q.filter(slices.Clone(entries))
}
