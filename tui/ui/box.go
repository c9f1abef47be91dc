package ui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// BoxInset is the cells that a box's borders and padding take from its width.
const BoxInset = 4

// Frame is what a box carries on its border. The texts may be styled.
type Frame struct {
	// Title is at the top left, note at the top right and foot at the bottom right.
	Title, Note, Foot string
	Focused           bool
	// From and to are the part of the content that shows, from 0 to 1.
	From, To float64
}

// Box draws rows of width-BoxInset cells inside a border, giving exactly width by height.
func (l *Look) Box(f Frame, rows []string, width, height int) []string {
	line := l.Border
	title := l.Muted
	if f.Focused {
		line = l.focus
		title = l.Title
	}
	inner := max(height-2, 0)
	thumbFrom := 0
	thumbTo := 0
	if f.From > 0 || (f.To > 0 && f.To < 1) {
		size := max(int((f.To-f.From)*float64(inner)), 1)
		thumbFrom = min(int(f.From*float64(inner)+0.5), inner-size)
		if f.To >= 1 {
			thumbFrom = inner - size
		}
		thumbTo = thumbFrom + size
	}
	side := line.Render("│")
	thumb := line.Render("┃")
	out := make([]string, 0, inner+2)
	out = append(out, l.edge(line, "╭", title.Render(f.Title), l.Muted.Render(f.Note), "╮", width))
	for y := range inner {
		row := ""
		right := side
		if y < len(rows) {
			row = rows[y]
		}
		if y >= thumbFrom && y < thumbTo {
			right = thumb
		}
		out = append(out, side+" "+FitBy(l.Cells, row, width-BoxInset)+" "+right)
	}
	out = append(out, l.edge(line, "╰", "", l.Muted.Render(f.Foot), "╯", width))
	return out[:min(len(out), max(height, 0))]
}

func (l *Look) edge(line Style, start, left, right, end string, width int) string {
	room := width - BoxInset
	padded := func(text string, room int) string {
		if text == "" || room < 5 {
			return ""
		}
		return " " + Clip(text, room-2) + " "
	}
	right = padded(right, max(room/2, room-measure(l.Cells, left)-3))
	room -= measure(l.Cells, right)
	left = padded(left, room)
	room -= measure(l.Cells, left)
	return line.Render(start+"─") + left + line.Render(strings.Repeat("─", max(room, 0))) + right + line.Render("─"+end)
}

// EmptyState is an empty state for the inside of a box: what is not here, and what to do about it.
// Words between backticks in advice stand out as keys or commands.
func (l *Look) EmptyState(headline, advice string, width, height int) []string {
	rows := []string{l.Accent.Render("✦"), ""}
	if height < 8 {
		rows = nil
	}
	rows = append(rows, Hang("", l.Strong, headline, width)...)
	if advice != "" {
		rows = append(append(rows, ""), l.Prose(advice, min(width, 60))...)
	}
	return Centred(rows, width, height)
}

// Prose wraps a quiet paragraph in which words between backticks stand out.
func (l *Look) Prose(text string, width int) []string {
	parts := strings.Split(text, "`")
	for i, part := range parts {
		parts[i] = [...]Style{l.Muted, l.Key}[i%2].Render(part)
	}
	return Wrap(strings.Join(parts, ""), width)
}

// Heading is a section's name with a rule running on to the right.
func (l *Look) Heading(name string, width int) string {
	return l.Muted.Render(name) + " " + l.Border.Render(strings.Repeat("─", max(width-Width(name)-1, 0)))
}

// Flow joins styled parts with dots, breaking rows between parts where it can.
func (l *Look) Flow(width int, parts ...string) []string {
	var rows []string
	row := ""
	for _, part := range parts {
		longer := Joined(l.Faint.Render(" · "), row, part)
		if row != "" && Width(longer) > width {
			rows = append(rows, Wrap(row, width)...)
			longer = part
		}
		row = longer
	}
	return append(rows, Wrap(row, width)...)
}

// Hint is a key and what it does.
type Hint struct{ Key, Does string }

// Hints draws as many hints as fit.
func (l *Look) Hints(hints []Hint, width int) string {
	row := ""
	for _, h := range hints {
		longer := Joined("  ", row, l.Key.Render(h.Key)+" "+l.Muted.Render(h.Does))
		if Width(longer) > width {
			break
		}
		row = longer
	}
	return row
}

// HeadingBlock is a heading with a blank row above it.
func (l *Look) HeadingBlock(name string) Blocks {
	return Live(func(width int) []string { return []string{"", l.Heading(name, width)} })
}

// Overlay draws a box of equal rows over the middle columns of the screen, from row y.
func (l *Look) Overlay(screen, box []string, y int) {
	for i, row := range box {
		under := screen[y+i]
		full := measure(l.Cells, under)
		width := measure(l.Cells, row)
		left := max(full-width, 0) / 2
		right := full - left - width
		after := LastCells(l.Cells, under, full, right)
		before := shorten(under, left, "", func(text string) int { return measure(l.Cells, text) })
		screen[y+i] = FitBy(l.Cells, before+ansi.ResetStyle, left) + row + Spaces(right-measure(l.Cells, after)) + after
	}
}

// Table is names and their untrusted values, leaving out those that have none.
func (l *Look) Table(width int, fields [][2]string) []string {
	var rows []string
	for _, field := range fields {
		if field[1] != "" {
			rows = append(rows, Hang(l.Muted.Render(Fit(field[0], 10)), l.Text, l.SafeLine(field[1]), width)...)
		}
	}
	return rows
}
