package curate

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"familiar/memory/language"
)

// RelativeDate is a word such as "yesterday", which goes wrong once it leaves its log.
type RelativeDate struct {
	// Start and End are byte offsets into the text.
	Start, End int
	Word       string
	// Date is what to write in its place.
	Date string
	// Unsure means that it could have come from sources of several days. Date then lists the choices.
	Unsure   bool
	relative relativeWord
}

// relativeWord is words that stand for a day at an offset from the log's, and how to write that day.
type relativeWord struct {
	words        string
	days, months int
	layout       string
}

// relativeWords lists longer phrases before those inside them.
func relativeWords() []relativeWord {
	const day, week, month = time.DateOnly, "the week of " + time.DateOnly, "January 2006"
	return []relativeWord{
		{"the day before yesterday|vorgestern|anteayer|anteontem|" +
			"avant-hier|позавчера|一昨日|前天|그저께", -2, 0, day},
		{"the day after tomorrow|übermorgen|pasado mañana|après-demain|" +
			"послезавтра|明後日|后天|後天|모레", 2, 0, day},
		{"yesterday|gestern|ayer|ontem|ieri|вчера|昨天|昨日|어제", -1, 0, day},
		{"tomorrow|amanhã|demain|domani|завтра|明天|明日|내일", 1, 0, day},
		{"today|heute|hoy|hoje|aujourd'hui|oggi|сегодня|今天|今日|오늘", 0, 0, day},
		{"last night", -1, 0, "the night of " + day},
		{"tonight|this evening", 0, 0, "the evening of " + day},
		{"this morning", 0, 0, "the morning of " + day},
		{"this afternoon", 0, 0, "the afternoon of " + day},
		{"last week", -7, 0, week},
		{"this week", 0, 0, week},
		{"next week", 7, 0, week},
		{"last month", 0, -1, month},
		{"next month", 0, 1, month},
	}
}

// from writes the date that the word means in the log of a day. A day that no calendar has gives "".
func (w relativeWord) from(day string) string {
	date, err := time.Parse(time.DateOnly, day)
	switch {
	case err != nil:
		return ""
	case w.months != 0:
		return date.AddDate(0, w.months, 1-date.Day()).Format(w.layout)
	}
	return date.AddDate(0, 0, w.days).Format(w.layout)
}

// findRelativeDates finds the words in text whose meaning depends on the log's day, in order.
func findRelativeDates(text, day string) []RelativeDate {
	if _, err := time.Parse(time.DateOnly, day); err != nil {
		return nil
	}
	folded, origins := language.FoldMapped(text)
	taken := make([]bool, len(folded))
	var found []RelativeDate
	for _, relative := range relativeWords() {
		for word := range strings.SplitSeq(language.Fold(relative.words), "|") {
			next := func(from int) int { return language.IndexWord(folded, word, from, true) }
			for at := next(0); at >= 0; at = next(at + len(word)) {
				if taken[at] || taken[at+len(word)-1] {
					continue
				}
				for i := range len(word) {
					taken[at+i] = true
				}
				s := origins.Span(at, at+len(word))
				found = append(found, RelativeDate{
					Start: s.Start, End: s.End, Word: text[s.Start:s.End], Date: relative.from(day), relative: relative,
				})
			}
		}
	}
	slices.SortFunc(found, func(a, b RelativeDate) int { return cmp.Compare(a.Start, b.Start) })
	return found
}

func replaceDates(text string, dates []RelativeDate) string {
	var resolved strings.Builder
	at := 0
	for _, d := range dates {
		resolved.WriteString(text[at:max(at, d.Start)] + d.Date)
		at = d.End
	}
	return resolved.String() + text[at:]
}
