package terms

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"familiar/model/redact"
)

// The weights of words that say less than others.
const (
	partWeight = 0.4
	dateWeight = 0.3
	// nameWeight is for a stop word that is written as a name, such as "Will" or "IT".
	nameWeight = 0.5
)

// Query is a question or some keywords, ready to be looked up. It is safe to share.
type Query struct {
	// Words leave out question words and stop words, unless there is nothing else. Those of Phrases are among them.
	Words []Word
	// Phrases are the terms of each quoted phrase, with a space between them.
	Phrases []string
	Dates   []Period
}

// typed is a term of a query.
type typed struct {
	term       string
	start, end int
	part       bool
	// weight is less than 1 within a date.
	weight float64
}

// Parse reads a query in any language. Dates such as "last week" count from now.
func Parse(text string, now time.Time) *Query {
	q := &Query{}
	quotes := quotedSpans(text)
	for _, span := range quotes {
		if phrase := joinTerms(text[span.Start:span.End]); phrase != "" {
			q.Phrases = append(q.Phrases, phrase)
		}
	}
	var all []typed
	for token := range Split(text) {
		all = append(all, typed{string(token.Term), token.Start, token.End, token.Part, 1})
	}
	readings := readingsOf(all)
	for _, d := range findDates(text, now, readings) {
		if slices.ContainsFunc(quotes, func(quote redact.Span) bool { return holds(quote, d.Start) }) {
			continue
		}
		q.Dates = append(q.Dates, d.periods...)
		for i := range all {
			if holds(d.Span, all[i].start) {
				all[i].weight = d.weight
			}
		}
	}
	q.addContentWords(text, all, readings)
	if len(q.Words) == 0 && (len(q.Dates) == 0 || len(q.Phrases) > 0) {
		for _, t := range all {
			if isUnspaced(t.term) {
				q.add(newCharacters(t.term, 1))
			} else {
				q.add(newWord(t.term, 1, nil, t.end == len(text)))
			}
		}
	}
	return q
}

func holds(span redact.Span, at int) bool { return span.Start <= at && at < span.End }

func (q *Query) addContentWords(text string, all []typed, readings []reading) {
	hasLowerCase := strings.ContainsFunc(text, unicode.IsLower)
	for i := 0; i < len(all); i++ {
		t := all[i]
		if isUnspaced(t.term) {
			first := i
			for i+1 < len(all) && all[i+1].start < all[i].end {
				i++
			}
			for _, w := range unspacedWords(all[first : i+1]) {
				q.add(w)
			}
			continue
		}
		if t.part {
			t.weight *= partWeight
		}
		if isStopWord(t.term, readings) {
			if t.part || !hasLowerCase || !isWrittenAsName(text, t) {
				continue
			}
			t.weight *= nameWeight
		}
		q.add(newWord(t.term, t.weight, readings, t.end == len(text)))
	}
}

func isStopWord(term string, readings []reading) bool {
	return slices.ContainsFunc(readings, func(r reading) bool {
		return r.match != Foreign && r.tongue.isStopWord(term)
	})
}

// isWrittenAsName is true of a word with a capital that the start of a sentence does not explain.
func isWrittenAsName(text string, t typed) bool {
	letters := []rune(text[t.start:t.end])
	before := strings.TrimRight(text[:t.start], " \t¿¡("+quoteMarks)
	opens := before == "" || strings.ContainsAny(before[len(before)-1:], ".?!:\n")
	return len(letters) > 1 && unicode.IsUpper(letters[0]) && (!opens || unicode.IsUpper(letters[1]))
}

// add counts a word once, however often it was typed.
func (q *Query) add(w Word) {
	if at := slices.IndexFunc(q.Words, func(other Word) bool { return other.Text == w.Text }); at >= 0 {
		q.Words[at].Weight = max(q.Words[at].Weight, w.Weight)
	} else if w.Weight > 0 {
		q.Words = append(q.Words, w)
	}
}

const quoteMarks = `"“”„«»「」＂`

// quotedSpans pairs the quotation marks. One that is left over is only punctuation.
func quotedSpans(text string) []redact.Span {
	var spans []redact.Span
	open := -1
	for at, r := range text {
		switch {
		case !strings.ContainsRune(quoteMarks, r):
		case open < 0:
			open = at
		default:
			spans = append(spans, redact.Span{Start: open, End: at})
			open = -1
		}
	}
	return spans
}

func joinTerms(text string) string {
	var joined []byte
	for token := range Split(text) {
		if !token.Part {
			joined = append(append(joined, token.Term...), ' ')
		}
	}
	return strings.TrimSuffix(string(joined), " ")
}

// HasPhrases reports whether a text has every quoted phrase: the same words in the same order.
func (q *Query) HasPhrases(text string) bool {
	if len(q.Phrases) == 0 {
		return true
	}
	joined := " " + joinTerms(text) + " "
	for _, phrase := range q.Phrases {
		// A last unspaced character begins a pair wherever the text goes on.
		if !isUnspaced(phrase[strings.LastIndexByte(phrase, ' ')+1:]) {
			phrase += " "
		}
		if !strings.Contains(joined, " "+phrase) {
			return false
		}
	}
	return true
}

// Highlights returns the byte ranges of a text that match the query's words, in order and apart.
func (q *Query) Highlights(text string) []redact.Span {
	var spans []redact.Span
	for token := range Split(text) {
		term := string(token.Term)
		end := 0
		for _, w := range q.Words {
			switch {
			case w.Match(term) == 0:
			case term != w.Text && isUnspaced(term):
				_, first := appendCharacter(nil, text, token.Start)
				end = max(end, first)
			default:
				end = token.End
			}
		}
		if n := len(spans); n > 0 && token.Start <= spans[n-1].End {
			spans[n-1].End = max(spans[n-1].End, end)
		} else if end > 0 {
			spans = append(spans, redact.Span{Start: token.Start, End: end})
		}
	}
	return spans
}
