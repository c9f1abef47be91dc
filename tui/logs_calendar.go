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
	day, bar, text string
	end            int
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
	at := p.dayIndex()
	workspace := p.app.paths.Workspace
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
		p.activity.bytes = sizes
		p.activity.busiest = 1
		for _, size := range sizes {
			p.activity.busiest = max(p.activity.busiest, size)
		}
		return nil
	})
}

// calendarRows draws the days around the current one, oldest at the left: a
// bar for how much was logged, and a dot where entries wait for review.
func (p *logsPane) calendarRows(width int, boxed bool) []string {
	a := p.app
	left := 0
	if boxed {
		width = width - boxInset
		left = boxInset / 2
	}
	p.calendar = p.calendarCells(width, boxed)
	var bars, numbers strings.Builder
	for i, cell := range p.calendar {
		bars.WriteString(fit(cell.bar, cellsOf(cell.text)))
		numbers.WriteString(cell.text)
		left += cellsOf(cell.text)
		p.calendar[i].end = left
	}
	switch {
	case !boxed && a.now().Before(a.toast.until):
		return []string{spaces(width)} // the toast takes this row
	case !boxed:
		return []string{fit(numbers.String(), width)}
	}
	f := frame{title: dotted("Activity", count(len(p.days), "day")+" with logs")}
	if p.progress.waiting > 0 {
		f.note = "• waits for review"
	}
	return a.box(f, []string{bars.String(), numbers.String()}, width+boxInset, 4)
}

// calendarCells starts at the newest day that shows, and goes back until the row is full.
func (p *logsPane) calendarCells(width int, boxed bool) []calendarCell {
	current := p.dayIndex()
	if row, ok := p.split.list.selected(); ok && p.mode != modeDay && row.entry != nil && !row.entry.InMemory() {
		current = dayIndex(p.days, row.entry.Day)
	}
	const dayWidth, firstMonth = 5, len(" Jan 2006 ")
	var cells []calendarCell
	used := firstMonth
	// A third of the row is for later days, or more if there are few earlier ones.
	room := (width - firstMonth) / dayWidth
	for i := max(min(current-room/3, len(p.days)-room*3/4), 0); i < len(p.days); i++ {
		var next []calendarCell
		if len(cells) > 0 {
			next = p.between(p.days[i].Label, p.days[i-1].Label)
		}
		next = append(next, p.calendarDay(p.days[i].Label, i == current, boxed))
		for _, cell := range next {
			used += cellsOf(cell.text)
		}
		if used > width && i > current {
			break
		}
		cells = append(cells, next...)
	}
	cells = append(cells, calendarCell{text: " " + p.app.muted.on(dayAs("Jan 2006", cells[len(cells)-1].day)) + " "})
	slices.Reverse(cells)
	return cells
}

// between marks a new year or month, or days without a log.
func (p *logsPane) between(older, newer string) []calendarCell {
	const year, month = len("2006"), len("2006-01")
	if older[:year] != newer[:year] {
		return []calendarCell{{text: " " + p.app.muted.on(dayAs("Jan 2006", newer)) + " "}}
	}
	if older[:month] != newer[:month] {
		return []calendarCell{{text: " " + p.app.muted.on(dayAs("Jan", newer)) + " "}}
	}
	from, _ := time.Parse(time.DateOnly, older)
	to, _ := time.Parse(time.DateOnly, newer)
	if missed := int(to.Sub(from)/day) - 1; missed > 0 {
		return []calendarCell{{text: " " + p.app.faint.on(strings.Repeat("·", min(missed, 3))) + " "}}
	}
	return nil
}

// calendarDay has its bar above the number if there is a row for that, else beside it.
func (p *logsPane) calendarDay(label string, current, boxed bool) calendarCell {
	a := p.app
	lead := " "
	number := a.faint
	height := a.border
	bar := " "
	dot := " "
	if size, known := p.activity.bytes[label]; known {
		bars := []rune("▁▂▃▄▅▆▇")
		bar = string(bars[int(math.Sqrt(float64(size)/float64(p.activity.busiest))*float64(len(bars)-1))])
	}
	if p.progress.days[label] > 0 {
		number = a.text
		height = a.second
		dot = a.accent.on("•")
	}
	if current {
		lead = "▸"
		number = a.title
		height = a.accent
	}
	cell := calendarCell{day: label, text: number.on(lead + label[len("2006-01-"):])}
	if boxed {
		cell.bar = " " + height.on(bar+bar)
	} else {
		cell.text += height.on(bar)
	}
	cell.text += dot
	return cell
}
