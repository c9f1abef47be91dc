package model

import "time"

// DayOf returns the midnights before and after a moment, in its own time zone.
func DayOf(at time.Time) (from, to time.Time) {
	year, month, day := at.Date()
	return startOfDay(year, month, day, at.Location()), startOfDay(year, month, day+1, at.Location())
}

// startOfDay allows for the zones in which summer time skips midnight.
func startOfDay(year int, month time.Month, day int, zone *time.Location) time.Time {
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if start.Hour() > 12 {
		_, start = start.ZoneBounds()
	}
	return start
}
