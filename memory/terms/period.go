package terms

import "time"

// Period is the days that a query names.
type Period struct {
	// First and Last are midnights in UTC.
	First, Last time.Time
	// Yearly means that the query gave no year, so these days of any year will do. First is the latest that has come.
	Yearly bool
}

// DaysOutside is 0 for a day within the period, negative for one before it, and positive for one after it.
func (p Period) DaysOutside(day time.Time) int {
	if !p.Yearly {
		const secondsInDay = 24 * 60 * 60
		at := midnight(day).Unix()
		return int((min(at-p.First.Unix(), 0) + max(at-p.Last.Unix(), 0)) / secondsInDay)
	}
	in := func(year int) int {
		years := year - p.First.Year()
		// Counting back from the day after keeps the end of February right.
		last := p.Last.AddDate(0, 0, 1).AddDate(years, 0, -1)
		first := p.First.AddDate(years, 0, 0)
		if p.First.Equal(p.Last) {
			last = first
		}
		return Period{First: first, Last: last}.DaysOutside(day)
	}
	nearest := in(day.Year())
	for _, other := range []int{in(day.Year() - 1), in(day.Year() + 1)} {
		if other*other < nearest*nearest {
			nearest = other
		}
	}
	return nearest
}

func midnight(t time.Time) time.Time { return dayOf(t.Year(), int(t.Month()), t.Day()) }

func dayOf(year, month, day int) time.Time {
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
}

// unit is a length of time. Its value is the letter that stands for it in a date's shape.
type unit byte

const (
	days     unit = 'd'
	weeks    unit = 'w'
	weekends unit = 'e'
	months   unit = 'm'
	years    unit = 'y'
)

// around returns the day, week, month or year that is so many from the one that holds today. Weeks start on Monday.
func (u unit) around(today time.Time, offset int) Period {
	monday := today.AddDate(0, 0, 7*offset-(int(today.Weekday())+6)%7)
	switch u {
	case weeks:
		return Period{First: monday, Last: monday.AddDate(0, 0, 6)}
	case weekends:
		return Period{First: monday.AddDate(0, 0, 5), Last: monday.AddDate(0, 0, 6)}
	case months:
		month := int(today.Month()) + offset
		return Period{First: dayOf(today.Year(), month, 1), Last: dayOf(today.Year(), month+1, 0)}
	case years:
		return Period{First: dayOf(today.Year()+offset, 1, 1), Last: dayOf(today.Year()+offset, 12, 31)}
	default:
		return Period{First: today.AddDate(0, 0, offset), Last: today.AddDate(0, 0, offset)}
	}
}

// calendarPeriod returns a year, a month or a day. What was not given is zero. It is false for a day that no year has.
func calendarPeriod(year, month, day int, today time.Time) (Period, bool) {
	if year == 0 {
		const leapCycle = 8
		for year := today.Year(); year >= today.Year()-leapCycle; year-- {
			if p, ok := calendarPeriod(year, month, day, today); ok && !p.First.After(today) {
				p.Yearly = true
				return p, true
			}
		}
		return Period{}, false
	}
	first := dayOf(year, max(month, 1), max(day, 1))
	switch {
	case month == 0:
		return years.around(first, 0), true
	case day == 0:
		return months.around(first, 0), true
	}
	return days.around(first, 0), first.Day() == day
}
