package curate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"familiar/memory/language"
	"familiar/memory/suggest"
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
	// weekday, if named, is the first such day from the offset on, or back from it if the offset is negative.
	weekday    time.Weekday
	hasWeekday bool
	// eitherWay means that the words do not say whether that day is past or to come.
	eitherWay bool
}

// relativeWords lists longer phrases before those inside them.
func relativeWords() []relativeWord {
	const day, week, month = time.DateOnly, "the week of " + time.DateOnly, "January 2006"
	const weekend = "the weekend of " + day
	found := []relativeWord{
		offset("the day before yesterday|vorgestern|anteayer|anteontem|"+
			"avant-hier|позавчера|一昨日|前天|그저께", -2, 0, day),
		offset("the day after tomorrow|übermorgen|pasado mañana|après-demain|"+
			"послезавтра|明後日|后天|後天|모레", 2, 0, day),
		offset("yesterday|gestern|ayer|ontem|ieri|вчера|昨天|昨日|어제", -1, 0, day),
		offset("tomorrow|amanhã|demain|domani|завтра|明天|明日|내일", 1, 0, day),
		offset("today|heute|hoy|hoje|aujourd'hui|oggi|сегодня|今天|今日|오늘", 0, 0, day),
		offset("last night", -1, 0, "the night of "+day),
		offset("tonight|this evening", 0, 0, "the evening of "+day),
		offset("this morning", 0, 0, "the morning of "+day),
		offset("this afternoon", 0, 0, "the afternoon of "+day),
		offset("last week", -7, 0, week),
		offset("this week", 0, 0, week),
		offset("next week", 7, 0, week),
		offset("last month", 0, -1, month),
		offset("next month", 0, 1, month),
		offset("this month", 0, 0, month),
		offset("a week ago", -7, 0, week),
		offset("a month ago", 0, -1, month),
		{words: "last weekend", days: -2, layout: weekend, weekday: time.Saturday, hasWeekday: true},
		{words: "this weekend", layout: weekend, weekday: time.Saturday, hasWeekday: true},
		{words: "next weekend", days: 2, layout: weekend, weekday: time.Saturday, hasWeekday: true},
	}
	for i, number := range strings.Fields("two three four five six seven eight nine ten") {
		count := i + 2
		phrase := func(form string) string { return fmt.Sprintf(form+"|"+form, number, strconv.Itoa(count)) }
		found = append(found,
			offset(phrase("%s days ago"), -count, 0, day),
			offset(phrase("%s weeks ago"), -7*count, 0, week),
			offset(phrase("%s months ago"), 0, -count, month))
	}
	for d := time.Sunday; d <= time.Saturday; d++ {
		name := d.String()
		found = append(found,
			relativeWord{words: "last " + name, days: -1, layout: day, weekday: d, hasWeekday: true},
			relativeWord{words: "next " + name, days: 1, layout: day, weekday: d, hasWeekday: true},
			relativeWord{words: "this " + name, layout: day, weekday: d, hasWeekday: true},
			relativeWord{words: "on " + name, layout: "on " + day, weekday: d, hasWeekday: true, eitherWay: true})
	}
	return found
}

func offset(words string, days, months int, layout string) relativeWord {
	return relativeWord{words: words, days: days, months: months, layout: layout}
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
	if w.words == "this weekend" && date.Weekday() == time.Sunday {
		return date.AddDate(0, 0, -1).Format(w.layout)
	}
	date = date.AddDate(0, 0, w.days)
	for w.hasWeekday && date.Weekday() != w.weekday {
		date = date.AddDate(0, 0, cmp.Or(cmp.Compare(w.days, 0), 1))
	}
	return date.Format(w.layout)
}

// findRelativeDates finds the words in text whose meaning depends on the log's day, in order.
func findRelativeDates(text, day string) []RelativeDate {
	if _, err := time.Parse(time.DateOnly, day); err != nil {
		return nil
	}
	folded, origins := language.FoldMapped(text)
	taken := make([]bool, len(folded))
	var found []RelativeDate
	isHabit := slices.ContainsFunc([]string{"never", "always", "usually", "every", "weekly"}, func(word string) bool {
		return language.IndexWord(folded, word, 0, true) >= 0
	})
	for _, relative := range relativeWords() {
		if relative.eitherWay && isHabit {
			continue // "never push on Friday" is about every Friday
		}
		for word := range strings.SplitSeq(language.Fold(relative.words), "|") {
			next := func(from int) int { return language.IndexWord(folded, word, from, true) }
			for at := next(0); at >= 0; at = next(at + len(word)) {
				inNumber := strings.HasSuffix(word, " ago") && at > 0 &&
					strings.ContainsAny(folded[at-1:at], "0123456789-.")
				if inNumber || taken[at] || taken[at+len(word)-1] {
					continue
				}
				for i := range len(word) {
					taken[at+i] = true
				}
				s := origins.Span(at, at+len(word))
				meant := relative
				if relative.eitherWay && suggest.ReportsEvent(text) {
					meant.days = -1
				}
				found = append(found, RelativeDate{
					Start: s.Start, End: s.End, Word: text[s.Start:s.End], Date: meant.from(day), relative: meant,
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
