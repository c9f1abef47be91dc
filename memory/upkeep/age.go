package upkeep

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"familiar/memory/logs"
	"familiar/memory/notes"
)

var isoDay = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`20\d\d-[01]\d-[0-3]\d`) })

// dayOf returns the day that a note is from: that of its sources, or else the last one that it or its
// heading names. It is empty if nothing tells.
func (m Memory) dayOf(note notes.Note) (day string) {
	origin, isPromoted := m.Origins[note.ID]
	for _, source := range origin.Sources {
		day = max(day, source.Day)
	}
	switch {
	case day != "":
		return day
	case isPromoted:
		return origin.At.Format(time.DateOnly)
	}
	for _, named := range isoDay().FindAllString(note.Section+"\n"+note.Text, -1) {
		day = max(day, named)
	}
	return day
}

// confirmations returns the last day on which the person confirmed each note.
func (m Memory) confirmations() map[string]string {
	days := map[string]string{}
	for id := range m.Marks {
		if note, day, ok := strings.Cut(id, confirmedOn); ok {
			days[note] = max(days[note], day)
		}
	}
	return days
}

// daysBetween takes a day that cannot be read for one long ago.
func daysBetween(earlier, later string) float64 {
	from, _ := time.Parse(time.DateOnly, earlier)
	to, _ := time.Parse(time.DateOnly, later)
	return max(0, to.Sub(from).Hours()/24)
}

// DaysToCheck returns the newest of the days with a log, as many as are worth holding against the notes.
func DaysToCheck(days []logs.Day) []logs.Day {
	const most = 365
	days = slices.SortedFunc(slices.Values(days), func(a, b logs.Day) int { return strings.Compare(b.Label, a.Label) })
	return days[:min(len(days), most)]
}
