package tui

import "strings"

// boxInset is the cells that a box's borders and padding take from its width.
const boxInset = 4

// frame is what a box carries on its border. The texts may be styled.
type frame struct {
	// title is at the top left, note at the top right and foot at the bottom right.
	title, note, foot string
	focused           bool
	// from and to are the part of the content that shows, from 0 to 1.
	from, to float64
}

// box draws rows of width-boxInset cells inside a border, giving exactly width by height.
func (l *look) box(f frame, rows []string, width, height int) []string {
	line := l.border
	title := l.muted
	if f.focused {
		line = l.focus
		title = l.title
	}
	inner := max(height-2, 0)
	thumbFrom := 0
	thumbTo := 0
	if f.from > 0 || (f.to > 0 && f.to < 1) {
		size := max(int((f.to-f.from)*float64(inner)), 1)
		thumbFrom = min(int(f.from*float64(inner)+0.5), inner-size)
		if f.to >= 1 {
			thumbFrom = inner - size
		}
		thumbTo = thumbFrom + size
	}
	side := line.on("│")
	thumb := line.on("┃")
	out := make([]string, 0, inner+2)
	out = append(out, l.edge(line, "╭", title.on(f.title), l.muted.on(f.note), "╮", width))
	for y := range inner {
		row := ""
		right := side
		if y < len(rows) {
			row = rows[y]
		}
		if y >= thumbFrom && y < thumbTo {
			right = thumb
		}
		out = append(out, side+" "+fitBy(l.cells, row, width-boxInset)+" "+right)
	}
	out = append(out, l.edge(line, "╰", "", l.muted.on(f.foot), "╯", width))
	return out[:min(len(out), max(height, 0))]
}

func (l *look) edge(line ink, start, left, right, end string, width int) string {
	room := width - boxInset
	padded := func(text string, room int) string {
		if text == "" || room < 5 {
			return ""
		}
		return " " + clip(text, room-2) + " "
	}
	right = padded(right, max(room/2, room-measure(l.cells, left)-3))
	room -= measure(l.cells, right)
	left = padded(left, room)
	room -= measure(l.cells, left)
	return line.on(start+"─") + left + line.on(strings.Repeat("─", max(room, 0))) + right + line.on("─"+end)
}

// calm is an empty state for the inside of a box: what is not here, and what to do about it.
// Words between backticks in advice stand out as keys or commands.
func (l *look) calm(headline, advice string, width, height int) []string {
	rows := []string{l.accent.on("✦"), ""}
	if height < 8 {
		rows = nil
	}
	rows = append(rows, hang("", l.strong, headline, width)...)
	if advice != "" {
		rows = append(append(rows, ""), l.prose(advice, min(width, 60))...)
	}
	return centred(rows, width, height)
}

// prose wraps a quiet paragraph in which words between backticks stand out.
func (l *look) prose(text string, width int) []string {
	parts := strings.Split(text, "`")
	for i, part := range parts {
		parts[i] = [...]ink{l.muted, l.key}[i%2].on(part)
	}
	return wrap(strings.Join(parts, ""), width)
}

// heading is a section's name with a rule running on to the right.
func (l *look) heading(name string, width int) string {
	return l.muted.on(name) + " " + l.border.on(strings.Repeat("─", max(width-cellsOf(name)-1, 0)))
}

// flow joins styled parts with dots, breaking rows between parts where it can.
func (l *look) flow(width int, parts ...string) []string {
	var rows []string
	row := ""
	for _, part := range parts {
		longer := joined(l.faint.on(" · "), row, part)
		if row != "" && cellsOf(longer) > width {
			rows = append(rows, wrap(row, width)...)
			longer = part
		}
		row = longer
	}
	return append(rows, wrap(row, width)...)
}

// hint is a key and what it does.
type hint struct{ key, does string }

// hints draws as many hints as fit.
func (l *look) hints(hints []hint, width int) string {
	row := ""
	for _, h := range hints {
		longer := joined("  ", row, l.key.on(h.key)+" "+l.muted.on(h.does))
		if cellsOf(longer) > width {
			break
		}
		row = longer
	}
	return row
}
