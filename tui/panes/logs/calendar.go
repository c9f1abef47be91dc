package logs

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/logs"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/ui"
)

// calendarReach is more days than the widest strip shows on one side of the chosen one.
const calendarReach = 60

// calendarCell is a stretch of the strip, up to the column end. One without a day is a gap or a month's name.
type calendarCell struct {
	day, bar, text string
	end            int
}

// calendar is the strip of days at the foot of the pane.
type calendar struct {
	app      *core.App
	progress *progress
	// bytes is how much was logged on the days near the one on screen, and busiest the most of those.
	bytes     map[string]int64
	busiest   int64
	measuring core.Slot
	// drawn is the cells of the last frame, for clicks.
	drawn []calendarCell
}

// dayAt returns the day that was drawn at a column, or "".
func (c *calendar) dayAt(x int) string {
	if i := slices.IndexFunc(c.drawn, func(cell calendarCell) bool { return x < cell.end }); i >= 0 {
		return c.drawn[i].day
	}
	return ""
}

// measure asks only for sizes, so that the strip costs no parsing however many logs there are.
func (c *calendar) measure(days []logs.Day, at int) tea.Cmd {
	workspace := c.app.Paths.Workspace
	near := days[max(at-calendarReach, 0):min(at+calendarReach, len(days))]
	return core.LoadLatest(c.app, &c.measuring, func(context.Context) (map[string]int64, error) {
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
		c.bytes = sizes
		c.busiest = 1
		for _, size := range sizes {
			c.busiest = max(c.busiest, size)
		}
		return nil
	})
}

// rows draws the days around the current one, oldest at the left: a
// bar for how much was logged, and a dot where entries wait for review.
func (c *calendar) rows(days []logs.Day, current, width int, boxed bool) []string {
	a := c.app
	left := 0
	if boxed {
		width -= ui.BoxInset
		left = ui.BoxInset / 2
	}
	c.drawn = c.cells(days, current, width, boxed)
	var bars, numbers strings.Builder
	for i, cell := range c.drawn {
		bars.WriteString(ui.Fit(cell.bar, ui.Width(cell.text)))
		numbers.WriteString(cell.text)
		left += ui.Width(cell.text)
		c.drawn[i].end = left
	}
	switch {
	case !boxed && a.Toast.Showing():
		return []string{ui.Spaces(width)} // the toast takes this row
	case !boxed:
		return []string{ui.Fit(numbers.String(), width)}
	}
	f := ui.Frame{Title: ui.Dotted("Activity", words.Count(len(days), "day")+" with logs")}
	if c.progress.waiting > 0 {
		f.Note = "• waits for review"
	}
	return a.Box(f, []string{bars.String(), numbers.String()}, width+ui.BoxInset, 4)
}

// cells starts at the newest day that shows, and goes back until the row is full.
func (c *calendar) cells(days []logs.Day, current, width int, boxed bool) []calendarCell {
	const dayWidth, firstMonth = 5, len(" Jan 2006 ")
	var cells []calendarCell
	used := firstMonth
	// A third of the row is for later days, or more if there are few earlier ones.
	room := (width - firstMonth) / dayWidth
	for i := max(min(current-room/3, len(days)-room*3/4), 0); i < len(days); i++ {
		var next []calendarCell
		if len(cells) > 0 {
			next = c.between(days[i].Label, days[i-1].Label)
		}
		next = append(next, c.day(days[i].Label, i == current, boxed))
		for _, cell := range next {
			used += ui.Width(cell.text)
		}
		if used > width && i > current {
			break
		}
		cells = append(cells, next...)
	}
	cells = append(cells, calendarCell{
		text: " " + c.app.Muted.Render(ui.DayAs("Jan 2006", cells[len(cells)-1].day)) + " ",
	})
	slices.Reverse(cells)
	return cells
}

// between marks a new year or month, or days without a log.
func (c *calendar) between(older, newer string) []calendarCell {
	const year, month = len("2006"), len("2006-01")
	if older[:year] != newer[:year] {
		return []calendarCell{{text: " " + c.app.Muted.Render(ui.DayAs("Jan 2006", newer)) + " "}}
	}
	if older[:month] != newer[:month] {
		return []calendarCell{{text: " " + c.app.Muted.Render(ui.DayAs("Jan", newer)) + " "}}
	}
	from, _ := time.Parse(time.DateOnly, older)
	to, _ := time.Parse(time.DateOnly, newer)
	if missed := int(to.Sub(from).Hours()/24) - 1; missed > 0 {
		return []calendarCell{{text: " " + c.app.Faint.Render(strings.Repeat("·", min(missed, 3))) + " "}}
	}
	return nil
}

// day has its bar above the number if there is a row for that, else beside it.
func (c *calendar) day(label string, current, boxed bool) calendarCell {
	a := c.app
	lead := " "
	number := a.Faint
	height := a.Border
	bar := " "
	dot := " "
	if size, known := c.bytes[label]; known {
		bars := []rune("▁▂▃▄▅▆▇")
		bar = string(bars[int(math.Sqrt(float64(size)/float64(c.busiest))*float64(len(bars)-1))])
	}
	if c.progress.days[label] > 0 {
		number = a.Text
		height = a.Second
		dot = a.Accent.Render("•")
	}
	if current {
		lead = "▸"
		number = a.Title
		height = a.Accent
	}
	cell := calendarCell{day: label, text: number.Render(lead + label[len("2006-01-"):])}
	if boxed {
		cell.bar = " " + height.Render(bar+bar)
	} else {
		cell.text += height.Render(bar)
	}
	cell.text += dot
	return cell
}
