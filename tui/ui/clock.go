package ui

import (
	"strings"
	"time"

	"familiar/model/words"
)

// Clock puts times into words, and notes when those words will next be wrong.
type Clock struct {
	Now func() time.Time
	// Redraw is when something in the last frame next changes by itself.
	Redraw time.Time
}

// RedrawAt asks for a frame at t. Whatever draws something that changes with
// time calls it while drawing, so nothing ticks for what is not on screen.
func (c *Clock) RedrawAt(t time.Time) {
	if t.After(c.Now()) && (c.Redraw.IsZero() || t.Before(c.Redraw)) {
		c.Redraw = t
	}
}

// Ago is "just now", "4 min ago", "2 h ago" or "3 days ago". It keeps itself up to date.
func (c *Clock) Ago(t time.Time) string {
	if c.Now().Sub(t) < time.Minute {
		c.RedrawAt(t.Add(time.Minute))
		return "just now"
	}
	return c.For(t) + " ago"
}

// AgoWithin is Ago without its last word if it would take more than room.
func (c *Clock) AgoWithin(t time.Time, room int) string {
	text := c.Ago(t)
	if len(text) > room {
		return strings.TrimSuffix(text, " ago")
	}
	return text
}

// For is how long it has been since t, such as "12 s" or "4 min". It keeps itself up to date.
func (c *Clock) For(t time.Time) string {
	age := max(c.Now().Sub(t), 0)
	unit := words.Unit(age)
	c.RedrawAt(t.Add(age.Round(unit) + unit/2))
	return words.Roughly(age)
}

// Until is "in 31 h", "in 12 min" or "in 40 s". It keeps itself up to date.
func (c *Clock) Until(t time.Time) string {
	left := t.Sub(c.Now())
	if left < time.Second {
		return "now"
	}
	// The number changes at each half unit, and the unit itself at a whole one.
	step := words.Unit(left) / 2
	c.RedrawAt(t.Add(time.Millisecond - left.Truncate(step)))
	return "in " + words.Roughly(left)
}

// Stamp is a moment in the person's time zone.
func (c *Clock) Stamp(t time.Time) string {
	now := c.Now()
	t = t.In(now.Location())
	if t.Year() != now.Year() {
		return t.Format("2 Jan 2006 15:04")
	}
	return t.Format("Mon 2 Jan 15:04")
}

// DayAs writes a day's label in a layout. It stays a label: no zone comes into it.
func DayAs(layout, label string) string {
	date, err := time.Parse(time.DateOnly, label)
	if err != nil {
		return label
	}
	return date.Format(layout)
}

// LongDay writes a day's label as "Wed 4 Mar 2026".
func LongDay(label string) string { return DayAs("Mon 2 Jan 2006", label) }

// ShortDay leaves out the year if it is this one.
func (c *Clock) ShortDay(label string) string {
	if strings.HasPrefix(label, c.Now().Format("2006")) {
		return DayAs("2 Jan", label)
	}
	return DayAs("2 Jan 2006", label)
}
