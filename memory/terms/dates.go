package terms

import (
	"slices"
	"strings"
	"time"

	"familiar/model/redact"
)

// date is a place in a query that names some days.
type date struct {
	redact.Span
	periods []Period
	// weight is that of its words. An entry may well say "March 4", but its "yesterday" is another day.
	weight float64
}

// The shapes of dates, the longer first. Each letter is that of a symbol, or one of these:
// Y, N and D are the number of a year, a month and a day; C is a count; B is any month's name;
// U is a unit, and L one longer than a day.
const (
	calendarShapes = `YyNoDd Y-N-D Y/N/D Y.N.D D.N.Y D-N-Y N/D/Y D/N/Y D.BY D-B-Y NoDd YyNo B.DY DBY BDY Y-N
		D.B B.D DB BD BY No Yy iB iY lB M`
	relativeShapes = "pCU lCU CpU CU< >CU pU lW Wl lL Ll tL iW R"
)

// findDates finds the dates in a query.
func findDates(text string, now time.Time, readings []reading) []date {
	today := midnight(now)
	symbols := symbolsIn(text, readings)
	var dates []date
	for at := 0; at < len(symbols); {
		d, length := dateAt(symbols[at:], today)
		if length == 0 {
			at++
			continue
		}
		if at > 0 && symbols[at-1].letter == since {
			d.periods = []Period{{First: d.periods[0].First, Last: today}}
		}
		d.Span = redact.Span{Start: symbols[at].Start, End: symbols[at+length-1].End}
		dates = append(dates, d)
		at += length
	}
	return dates
}

// dateAt returns the date that the symbols begin with, and how many of them it takes.
func dateAt(symbols []symbol, today time.Time) (_ date, length int) {
	if first := symbols[0]; first.letter == number && first.value/1e7 > 0 { // 20260304
		year := symbol{letter: number, value: first.value / 1e4}
		month := symbol{letter: number, value: first.value / 100 % 100}
		day := symbol{letter: number, value: first.value % 100}
		if parts := []symbol{year, month, day}; fits("YND", parts) {
			if p, ok := calendarDate("YND", parts, today); ok {
				return date{periods: []Period{p}, weight: 1}, 1
			}
		}
	}
	if first := symbols[0].letter; (first == preposition || first == last) && len(symbols) > 1 {
		if _, rest := calendarDateAt(symbols[1:], today); rest > 1 { // "in" adds nothing to "March 4"
			return date{}, 0
		}
	}
	for shape := range strings.FieldsSeq(relativeShapes) {
		// "The last week of March" is in March.
		if fits(shape, symbols) && !fits(shape+"B", symbols) {
			return relativeDate(shape, symbols, today), len(shape)
		}
	}
	return calendarDateAt(symbols, today)
}

// calendarDateAt gives 3/4/2026 both of its meanings.
func calendarDateAt(symbols []symbol, today time.Time) (d date, length int) {
	d.weight = dateWeight
	for shape := range strings.FieldsSeq(calendarShapes) {
		if len(shape) < length || !fits(shape, symbols) {
			continue
		}
		if p, ok := calendarDate(shape, symbols, today); ok && !slices.Contains(d.periods, p) {
			d.periods = append(d.periods, p)
			length = len(shape)
		}
	}
	return d, length
}

func fits(shape string, symbols []symbol) bool {
	if len(symbols) < len(shape) {
		return false
	}
	for i, s := range symbols[:len(shape)] {
		if !s.standsFor(shape[i]) {
			return false
		}
	}
	return true
}

func (s symbol) standsFor(letter byte) bool {
	between := func(least, most int) bool { return least <= s.value && s.value <= most }
	switch letter {
	case 'Y':
		return s.letter == number && between(1900, 2199)
	case 'N':
		return (s.letter == number || s.letter == numberWord) && between(1, 12)
	case 'D':
		return s.letter == number && between(1, 31)
	case 'C':
		return s.letter == number && between(1, 999) || s.letter == numberWord
	case 'U':
		return unit(s.letter) == days || s.standsFor('L')
	case 'L':
		return slices.Contains([]unit{weeks, weekends, months, years}, unit(s.letter))
	case 'B':
		return s.letter == monthName || s.letter == maybeMonth
	}
	return s.letter == letter
}

func calendarDate(shape string, symbols []symbol, today time.Time) (Period, bool) {
	valueOf := func(letters string) int {
		if at := strings.IndexAny(shape, letters); at >= 0 {
			return symbols[at].value
		}
		return 0
	}
	return calendarPeriod(valueOf("Y"), valueOf("NBM"), valueOf("D"), today)
}

func relativeDate(shape string, symbols []symbol, today time.Time) date {
	if shape == "R" {
		return date{periods: []Period{symbols[0].unit.around(today, symbols[0].value)}}
	}
	if at := strings.IndexByte(shape, weekday); at >= 0 {
		back := (int(today.Weekday())-symbols[at].value+13)%7 + 1
		// What happens "on Friday" may happen on each, so the word counts in full.
		return date{periods: []Period{days.around(today, -back)}, weight: 1}
	}
	count := 1
	if at := strings.IndexByte(shape, 'C'); at >= 0 {
		count = symbols[at].value
	}
	if shape == "tL" {
		count = 0
	}
	p := unit(symbols[strings.IndexAny(shape, "UL")].letter).around(today, -count)
	if strings.Contains(shape, "p") || shape == "lCU" {
		p.Last = today
	}
	return date{periods: []Period{p}}
}
