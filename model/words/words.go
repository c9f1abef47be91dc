// Package words puts numbers, lengths of time, lists and shell commands into words,
// so that the app, the commands and the enforcer all say them alike.
// Start with Count and Roughly; shell.go has the one shell quoter.
package words

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"
)

// Count is "1 file" or "2,000 files". The noun, or its last word, must have a regular plural.
func Count(n int, noun string) string {
	if stem, ok := strings.CutSuffix(noun, "y"); ok && strings.TrimRight(stem, "aeiou") == stem {
		return CountOf(n, noun, stem+"ies")
	}
	return CountOf(n, noun, noun+"s")
}

// CountOf is Count for a phrase whose plural has to be given, such as "note has" and "notes have".
func CountOf(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Thousands(n) + " " + many
}

// Thousands is 20000 as "20,000".
func Thousands(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

const day = 24 * time.Hour

// Unit returns the unit in which Roughly counts a length of time.
func Unit(d time.Duration) time.Duration {
	switch {
	case d < time.Minute:
		return time.Second
	case d < 90*time.Minute:
		return time.Minute
	case d < 3*day:
		return time.Hour
	}
	return day
}

// Roughly is a length of time to the nearest whole Unit, such as "80 min" or "48 h".
func Roughly(d time.Duration) string {
	unit := Unit(d)
	name := map[time.Duration]string{time.Second: "s", time.Minute: "min", time.Hour: "h", day: "days"}[unit]
	return fmt.Sprintf("%d %s", max(d, 0).Round(unit)/unit, name)
}

// Few names the first three of a list and counts the rest.
func Few(names []string) string {
	const named = 3
	if len(names) > named {
		return strings.Join(names[:named], ", ") + " and " + Thousands(len(names)-named) + " more"
	}
	return strings.Join(names, ", ")
}

// OneLine returns text with one space for each run of white space.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Shorten cuts text to at most limit bytes, between characters, and marks the cut with an ellipsis.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// Units returns the length of text as JavaScript counts it, in UTF-16 units. The harnesses' limits are in these.
func Units(text string) int {
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}
