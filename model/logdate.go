package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// monthNames has a line for each month: in English, which may be cut short, then in other languages.
const monthNames = `january januar janvier enero janeiro gennaio январь января
february februar février fevrier febrero fevereiro febbraio февраль февраля
march märz maerz mars marzo março marco март марта
april avril abril aprile апрель апреля
may mai mayo maio maggio май мая
june juni juin junio junho giugno июнь июня
july juli juillet julio julho luglio июль июля
august août aout agosto август августа
september septembre septiembre setembro settembre сентябрь сентября
october oktober octobre octubre outubro ottobre октябрь октября
november novembre noviembre novembro ноябрь ноября
december dezember décembre decembre diciembre dezembro dicembre декабрь декабря`

// datePart is a run of digits or of letters in a path. A number is zero unless the part can be that.
type datePart struct {
	text string
	year int
	// small is a number of one or two digits; month is such a number, or a month's name.
	small, month int
	// opensName means that it is the first part of a file's or a folder's name.
	opensName bool
}

func (p datePart) namesMonth() bool { return p.month > 0 && p.small == 0 }

func (p datePart) namesWeek() bool {
	return slices.Contains([]string{"w", "wk", "week", "kw", "cw"}, p.text)
}

// dayInPath returns the day that a lower-case path spells, or "". The date nearest to the file counts.
// A week is its Monday. A month is its first day, if the file's name says nothing else.
func dayInPath(stem string) string {
	parts := dateParts(stem)
	month := ""
	for start, part := range slices.Backward(parts) {
		if !part.opensName {
			continue
		}
		for _, read := range []func(a, b, c, d datePart) string{yearFirst, yearLast} {
			padded := append(slices.Clone(parts[start:]), datePart{}, datePart{}, datePart{})
			for i := range len(parts) - start {
				if day := read(padded[i], padded[i+1], padded[i+2], padded[i+3]); day != "" {
					return day
				}
			}
		}
		if rest := parts[start:]; len(rest) == 2 {
			month = dayLabel(rest[0].year, rest[1].month, 1)
			if rest[0].namesMonth() {
				month = dayLabel(rest[1].year, rest[0].month, 1)
			}
		}
	}
	return month
}

// yearFirst reads 20260304, 2026-3-4, 2026/March/04 and 2026-W10.
func yearFirst(a, b, c, d datePart) string {
	if digits := len(a.text); digits == len("20060102") || digits == len("200601021504") ||
		digits == len("20060102150405") {
		if day, err := time.Parse("20060102", a.text[:len("20060102")]); err == nil && isYear(day.Year()) {
			return day.Format(time.DateOnly)
		}
	}
	switch {
	case b.namesWeek():
		return weekLabel(a.year, c.small)
	case b.opensName && d.year > 0: // 2026/04-03-2026: the name is a date of its own
		return ""
	case c.month == b.month && (c.opensName || c.namesMonth()) && d.small > 0: // 2026-03/03-04
		return dayLabel(a.year, b.month, d.small)
	}
	return dayLabel(a.year, b.month, c.small)
}

// yearLast reads 4 March 2026, March 4 2026 and week 10 2026, and 25.12.2026 but not 03-04-2026.
func yearLast(a, b, c, _ datePart) string {
	if a.namesWeek() {
		return weekLabel(c.year, b.small)
	}
	dayFirst := dayLabel(c.year, b.month, a.small)
	monthFirst := dayLabel(c.year, a.month, b.small)
	if dayFirst != "" && monthFirst != "" && dayFirst != monthFirst {
		return ""
	}
	return cmp.Or(dayFirst, monthFirst)
}

func isYear(number int) bool { return 1900 <= number && number < 2200 }

// dayLabel returns "" for a day that the calendar lacks.
func dayLabel(year, month, day int) string {
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year == 0 || int(date.Month()) != month || date.Day() != day {
		return ""
	}
	return date.Format(time.DateOnly)
}

// weekLabel returns the Monday of an ISO week, the first of which always has 4 January.
func weekLabel(year, week int) string {
	const longestYear = 53
	if year == 0 || week < 1 || week > longestYear {
		return ""
	}
	day := time.Date(year, time.January, 4+7*(week-1), 0, 0, 0, 0, time.UTC)
	return day.AddDate(0, 0, -(int(day.Weekday())+6)%7).Format(time.DateOnly)
}

// dateParts cuts a path into its words and numbers, less the words that only join those of a date.
func dateParts(stem string) []datePart {
	joiners := []string{"st", "nd", "rd", "th", "of", "de", "年", "月", "日", "년", "월", "일"}
	isDigit := func(r rune) bool { return '0' <= r && r <= '9' }
	var parts []datePart
	for name := range strings.SplitSeq(stem, "/") {
		first := len(parts)
		for name != "" {
			rest := strings.TrimLeftFunc(name, isDigit)
			if rest == name {
				rest = strings.TrimLeftFunc(name, unicode.IsLetter)
			}
			if text := name[:len(name)-len(rest)]; text != "" && !slices.Contains(joiners, text) {
				parts = append(parts, newDatePart(text, len(parts) == first))
			}
			name = strings.TrimLeftFunc(rest, func(r rune) bool { return !isDigit(r) && !unicode.IsLetter(r) })
		}
	}
	return parts
}

func newDatePart(text string, opensName bool) datePart {
	part := datePart{text: text, opensName: opensName}
	switch number, err := strconv.Atoi(text); {
	case err != nil:
		part.month = monthNamed(text)
	case len(text) <= 2:
		part.small = number
		part.month = number
	case isYear(number):
		part.year = number
	}
	return part
}

// monthNamed returns the number of the month that a lower-case word names, or zero.
func monthNamed(word string) int {
	if len(word) < len("jan") || !strings.Contains(monthNames, word) {
		return 0
	}
	month := 0
	for names := range strings.Lines(monthNames) {
		month++
		if strings.HasPrefix(names, word) || slices.Contains(strings.Fields(names), word) {
			return month
		}
	}
	return 0
}
