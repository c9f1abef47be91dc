package activity

import (
	"math"
	"slices"
	"strings"
	"time"

	"familiar/model"
	"familiar/tui/ui"
)

const quarter = 15 * time.Minute

// timeline is the stretch of a day in which calls were made, as a row of cells. All of a day's graphs share
// it and its scale, so that they can be compared. The zero value draws nothing.
type timeline struct {
	start time.Time
	// cell is the time that a cell stands for.
	cell  time.Duration
	width int
	// peak is the most calls that one session has in a cell.
	peak int
}

// newTimeline fits rows, of which the last spans the others, into a width.
func newTimeline(rows []model.Session, width int, zone *time.Location) timeline {
	all := rows[len(rows)-1]
	first := all.First.In(zone)
	t := timeline{start: first.Add(-time.Duration(first.Minute()) * time.Minute).Truncate(time.Minute), width: width}
	span := all.Last.Truncate(quarter).Add(quarter).Sub(t.start)
	for _, t.cell = range []time.Duration{quarter / 3, quarter / 2, quarter, 2 * quarter, time.Hour, 2 * time.Hour} {
		if t.cell*time.Duration(width) >= span {
			break
		}
	}
	for _, s := range rows {
		if s.ID != "" {
			t.peak = max(t.peak, slices.Max(t.counts(s)))
		}
	}
	return t
}

// counts gives each cell the calls of the quarter hours that it touches, while the session lasted.
func (t timeline) counts(s model.Session) []int {
	counts := make([]int, t.width)
	cellOf := func(at time.Time) int { return min(max(int(at.Sub(t.start)/t.cell), 0), t.width-1) }
	for _, q := range s.Quarters {
		last := min(cellOf(q.Start.Add(quarter-1)), cellOf(s.Last))
		for i := max(cellOf(q.Start), cellOf(s.First)); i <= last; i++ {
			counts[i] += q.Calls
		}
	}
	return counts
}

// graph draws a session's calls as bars on a track.
func (t timeline) graph(s model.Session, bars, track ui.Style) string {
	if t.width == 0 {
		return ""
	}
	// The full block is left out, as it would run into the row above.
	heights := []rune("▁▂▃▄▅▆▇")
	counts := t.counts(s)
	peak := max(t.peak, slices.Max(counts))
	var row strings.Builder
	for _, calls := range counts {
		if calls == 0 {
			row.WriteString(track.Render("·"))
			continue
		}
		// By the square root, so that one burst does not flatten all the rest.
		height := math.Ceil(math.Sqrt(float64(calls)/float64(peak)) * float64(len(heights)))
		row.WriteString(bars.Render(string(heights[int(height)-1])))
	}
	return row.String()
}

// hours labels the cells in which an hour starts, as many as fit, up to the end of the day.
func (t timeline) hours() string {
	const label = "15h"
	row := ""
	_, midnight := model.DayOf(t.start)
	for i := 0; i+len(label) <= t.width; i++ {
		at := t.start.Add(t.cell * time.Duration(i))
		if at.Minute() == 0 && at.Second() == 0 && at.Before(midnight) && (i == 0 || i > len(row)+1) {
			row += ui.Spaces(i-len(row)) + at.Format(label)
		}
	}
	return ui.Fit(row, t.width)
}
