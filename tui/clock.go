package tui

import (
	"fmt"
	"strings"
	"time"
)

const day = 24 * time.Hour

// redrawAt asks for a frame at t. Whatever draws something that changes with
// time calls it while drawing, so nothing ticks for what is not on screen.
func (a *app) redrawAt(t time.Time) {
	if t.After(a.now()) && (a.redraw.IsZero() || t.Before(a.redraw)) {
		a.redraw = t
	}
}

// ago is "just now", "4 min ago", "2 h ago" or "3 days ago". It keeps itself up to date.
func (a *app) ago(t time.Time) string {
	age := max(a.now().Sub(t), 0)
	if age < time.Minute {
		a.redrawAt(t.Add(time.Minute))
		return "just now"
	}
	text, unit := roughly(age)
	a.redrawAt(t.Add(age.Truncate(unit) + unit))
	return text + " ago"
}

// agoWithin is ago without its last word if it would take more than room.
func (a *app) agoWithin(t time.Time, room int) string {
	text := a.ago(t)
	if len(text) > room {
		return strings.TrimSuffix(text, " ago")
	}
	return text
}

// until is "in 31 h", "in 12 min" or "in 40 s". It keeps itself up to date.
func (a *app) until(t time.Time) string {
	left := t.Sub(a.now())
	if left < time.Second {
		return "now"
	}
	text, unit := roughly(left)
	a.redrawAt(t.Add(time.Millisecond - left.Truncate(unit)))
	return "in " + text
}

// roughly returns a duration in words, and the unit in which it counts.
func roughly(d time.Duration) (string, time.Duration) {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%d s", d/time.Second), time.Second
	case d < time.Hour:
		return fmt.Sprintf("%d min", d/time.Minute), time.Minute
	case d < 3*day:
		return fmt.Sprintf("%d h", d/time.Hour), time.Hour
	}
	return fmt.Sprintf("%d days", d/day), day
}

// stamp is a moment in the person's time zone.
func (a *app) stamp(t time.Time) string {
	now := a.now()
	if t = t.In(now.Location()); t.Year() != now.Year() {
		return t.Format("2 Jan 2006 15:04")
	}
	return t.Format("Mon 2 Jan 15:04")
}
