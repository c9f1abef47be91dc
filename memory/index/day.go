package index

import "time"

// Day numbers the dates from 1. Zero is no date.
type Day int32

const (
	secondsInDay = 24 * 60 * 60
	// unixDay is the number of 1970-01-01, so that the year 0 still has numbers.
	unixDay = 720_000
)

// DayOf returns the day of a label such as 2026-03-04, or zero.
func DayOf(label string) Day {
	date, err := time.Parse(time.DateOnly, label)
	if err != nil {
		return 0
	}
	return Day(date.Unix()/secondsInDay + unixDay)
}

// Time returns the day's start in UTC.
func (d Day) Time() time.Time { return time.Unix(int64(d-unixDay)*secondsInDay, 0).UTC() }
