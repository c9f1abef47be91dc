package tui

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
)

// calendarReach is more days than the widest strip shows on one side of the chosen one.
const calendarReach = 60

// calendarCell is a stretch of the strip, up to the column end. One without a day is a gap or a month's name.
type calendarCell struct {
	day, text string
	end       int
}

// activity is how many bytes were logged on the days near the one on screen.
type activity struct {
	bytes     map[string]int64
	busiest   int64
	measuring slot
}

// measureDays asks only for sizes, so that the strip costs no parsing however many logs there are.
func (p *logsPane) measureDays() tea.Cmd {
	if len(p.days) == 0 || p.mode == modeSearch {
		return nil
	}
	at, workspace := p.dayIndex(), p.app.paths.Workspace
	near := p.days[max(at-calendarReach, 0):min(at+calendarReach, len(p.days))]
	return reload(p.app, &p.activity.measuring, func(context.Context) (map[string]int64, error) {
		sizes := make(map[string]int64, len(near))
		for _, d := range near {
			for _, file := range d.Files {
				if info, err := os.Stat(filepath.Join(workspace, file)); err == nil {
					sizes[d.Label] += info.Size()
				}
			}
		}
		return sizes, nil
	}, func(sizes map[string]int64, _ error) tea.Cmd {
		p.activity.bytes, p.activity.busiest = sizes, 1
		for _, size := range sizes {
			p.activity.busiest = max(p.activity.busiest, size)
		}
		return nil
	})
}

// calendarStrip draws the days around the current one, oldest at the left: a
// bar for how much was logged, and a dot where entries wait for review.
func (p *logsPane) calendarStrip(width int) string {
	current := p.dayIndex()
	if row, ok := p.split.list.selected(); ok && p.mode != modeDay && row.entry != nil && !row.entry.InMemory() {
		current = dayIndex(p.days, row.entry.Day)
	}
	const dayWidth, firstMonth = 5, len(" Jan 2006")
	// Days are added from the newest that shows, going back until the row is full.
	var cells []calendarCell
	used := firstMonth
	for i := max(current-(width-firstMonth)/dayWidth/3, 0); i < len(p.days); i++ {
		var next []calendarCell
		if len(cells) > 0 {
			next = p.between(p.days[i].Label, p.days[i-1].Label)
		}
		next = append(next, calendarCell{day: p.days[i].Label, text: p.calendarDay(i, i == current)})
		for _, cell := range next {
			used += cellsOf(cell.text)
		}
		if used > width && i > current {
			break
		}
		cells = append(cells, next...)
	}
	slices.Reverse(cells)
	p.calendar = append([]calendarCell{{text: " " + p.app.muted.on(dayAs("Jan 2006", cells[0].day))}}, cells...)
	var row strings.Builder
	end := 0
	for i, cell := range p.calendar {
		row.WriteString(cell.text)
		end += cellsOf(cell.text)
		p.calendar[i].end = end
	}
	return row.String()
}

// between marks a new month, and days without a log. Its cells run backwards, as the strip is built.
func (p *logsPane) between(older, newer string) []calendarCell {
	const month = len("2006-01")
	if older[:month] != newer[:month] {
		return []calendarCell{{text: " " + p.app.muted.on(dayAs("Jan", newer))}}
	}
	from, _ := time.Parse(time.DateOnly, older)
	to, _ := time.Parse(time.DateOnly, newer)
	if missed := int(to.Sub(from)/day) - 1; missed > 0 {
		return []calendarCell{{text: " " + p.app.faint.on(strings.Repeat("·", min(missed, 3)))}}
	}
	return nil
}

func (p *logsPane) calendarDay(i int, current bool) string {
	a, label := p.app, p.days[i].Label
	number, bar, dot := a.faint, " ", " "
	if size, known := p.activity.bytes[label]; known {
		bars := []rune("▁▂▃▄▅▆▇")
		bar = string(bars[int(math.Sqrt(float64(size)/float64(p.activity.busiest))*float64(len(bars)-1))])
	}
	height := a.border
	if p.progress.days[label].Queued > 0 {
		number, height, dot = a.text, a.second, a.accent.on("•")
	}
	digits := label[len("2006-01-"):]
	if current {
		return a.selected.under(a.title.on("▸"+digits) + a.accent.on(bar) + dot)
	}
	return " " + number.on(digits) + height.on(bar) + dot
}
