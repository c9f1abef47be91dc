package tui

import (
	"strings"
	"time"

	"familiar/model/words"
)

// clock puts times into words, and notes when those words will next be wrong.
type clock struct {
	now func() time.Time
	// redraw is when something in the last frame next changes by itself.
	redraw time.Time
}

// redrawAt asks for a frame at t. Whatever draws something that changes with
// time calls it while drawing, so nothing ticks for what is not on screen.
func (c *clock) redrawAt(t time.Time) {
	if t.After(c.now()) && (c.redraw.IsZero() || t.Before(c.redraw)) {
		c.redraw = t
	}
}

// ago is "just now", "4 min ago", "2 h ago" or "3 days ago". It keeps itself up to date.
func (c *clock) ago(t time.Time) string {
	age := max(c.now().Sub(t), 0)
	if age < time.Minute {
		c.redrawAt(t.Add(time.Minute))
		return "just now"
	}
	unit := words.Unit(age)
	c.redrawAt(t.Add(age.Round(unit) + unit/2))
	return words.Roughly(age) + " ago"
}

// agoWithin is ago without its last word if it would take more than room.
func (c *clock) agoWithin(t time.Time, room int) string {
	text := c.ago(t)
	if len(text) > room {
		return strings.TrimSuffix(text, " ago")
	}
	return text
}

// until is "in 31 h", "in 12 min" or "in 40 s". It keeps itself up to date.
func (c *clock) until(t time.Time) string {
	left := t.Sub(c.now())
	if left < time.Second {
		return "now"
	}
	// The number changes at each half unit, and the unit itself at a whole one.
	step := words.Unit(left) / 2
	c.redrawAt(t.Add(time.Millisecond - left.Truncate(step)))
	return "in " + words.Roughly(left)
}

// stamp is a moment in the person's time zone.
func (c *clock) stamp(t time.Time) string {
	now := c.now()
	if t = t.In(now.Location()); t.Year() != now.Year() {
		return t.Format("2 Jan 2006 15:04")
	}
	return t.Format("Mon 2 Jan 15:04")
}

// dayAs writes a day's label in a layout. It stays a label: no zone comes into it.
func dayAs(layout, label string) string {
	date, err := time.Parse(time.DateOnly, label)
	if err != nil {
		return label
	}
	return date.Format(layout)
}

func longDay(label string) string { return dayAs("Mon 2 Jan 2006", label) }

// shortDay leaves out the year if it is this one.
func (c *clock) shortDay(label string) string {
	if strings.HasPrefix(label, c.now().Format("2006")) {
		return dayAs("2 Jan", label)
	}
	return dayAs("2 Jan 2006", label)
}
