package ui

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// TabStop is what a tab is drawn as.
const TabStop = "    "

// Spaces is n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Width is the most that styled text takes in any terminal. They disagree about some emoji.
func Width(text string) int {
	if width, ok := simpleWidth(text); ok {
		return width
	}
	return max(ansi.StringWidth(text), ansi.StringWidthWc(text))
}

// measure is the width of styled text in a terminal that counts by this method.
func measure(method ansi.Method, text string) int {
	if width, ok := simpleWidth(text); ok {
		return width
	}
	return method.StringWidth(text)
}

// simpleWidth skips grapheme segmentation for alphabetic text and our own rules
// and marks, which make up nearly every row of every frame.
func simpleWidth(text string) (width int, ok bool) {
	width, _, ok = simpleScan(text, math.MaxInt)
	return width, ok
}

// simpleScan counts styled text up to limit cells and returns where it stopped.
// It gives up at a character that may not take exactly one cell.
func simpleScan(text string, limit int) (width, end int, ok bool) {
	for end < len(text) {
		r := rune(text[end])
		size := 1
		if r == ansi.ESC {
			end += max(strings.IndexByte(text[end:], 'm'), 0) + 1
			continue
		}
		if r < ' ' || r > '~' {
			r, size = utf8.DecodeRuneInString(text[end:])
			if !takesOneCell(r) {
				return 0, 0, false
			}
		}
		if width >= limit {
			break
		}
		width++
		end += size
	}
	return width, end, true
}

func takesOneCell(r rune) bool {
	switch r {
	case '✓', '✗', '✦', '✧', '✎', '≠', '↓', '↑', '↶', '‹', '›', '◦', '≈', '✂':
		return true
	}
	return (r >= '─' && r <= '◔') || (r >= '°' && r <= 'ɏ') || (r >= 'Ё' && r <= 'џ') || (r >= '–' && r <= '…')
}

// shorten cuts styled text, adding tail, until it takes no more than width by the given count.
func shorten(text string, width int, tail string, cells func(string) int) string {
	switch {
	case cells(text) <= width:
		return text
	case width <= 0:
		return ""
	}
	if _, end, ok := simpleScan(text, width-Width(tail)); ok {
		if strings.IndexByte(text[:end], ansi.ESC) >= 0 {
			tail += ansi.ResetStyle
		}
		return text[:end] + tail
	}
	for limit := width; limit > 0; limit-- {
		if short := ansi.Truncate(text, limit, tail); cells(short) <= width {
			return short
		}
	}
	return ""
}

// LastCells returns the end of a styled row of full cells, at most width of them.
func LastCells(method ansi.Method, row string, full, width int) string {
	if _, end, ok := simpleScan(row, full-width); ok {
		// Only the styles since the last reset are still in force.
		since := max(strings.LastIndex(row[:end], ansi.ResetStyle), 0)
		return ansi.TruncateLeft(row[since:end], full, "") + row[end:]
	}
	rest := row
	for cut := ansi.StringWidth(row) - width; measure(method, rest) > width; cut++ {
		rest = ansi.TruncateLeft(row, cut, "")
	}
	return rest
}

// Clip cuts styled text to width, ending in an ellipsis if it was longer.
func Clip(text string, width int) string { return shorten(text, width, "…", Width) }

// Fit clips or pads styled text to width.
func Fit(text string, width int) string { return fitWith(Width, text, width) }

// FitBy is Fit to the very cell, for a row that a border follows.
func FitBy(method ansi.Method, text string, width int) string {
	return fitWith(func(text string) int { return measure(method, text) }, text, width)
}

func fitWith(cells func(string) int, text string, width int) string {
	used := cells(text)
	if used > width {
		text = shorten(text, width, "…", cells)
		used = cells(text)
	}
	return text + Spaces(width-used)
}

// Spread puts left and right at the two ends of a row. Left gives way first, down to half.
func Spread(left, right string, width int) string {
	if right == "" {
		return Fit(left, width)
	}
	right = Clip(right, max(width/2, width-Width(left)-1))
	return Fit(left, width-Width(right)-1) + " " + right
}

// Wrap breaks text into rows at spaces, and inside words that are too long.
func Wrap(text string, width int) []string {
	return WrapStyled(strings.ReplaceAll(strings.TrimRight(text, "\n"), "\t", TabStop), width)
}

// Hang wraps plain text in a style, after a styled lead that later rows are indented under.
func Hang(lead string, in Style, text string, width int) []string {
	indent := Width(lead)
	rows := Wrap(text, width-indent)
	for i, row := range rows {
		rows[i] = lead + in.Render(row)
		lead = Spaces(indent)
	}
	return rows
}

// Centred places styled rows in the middle of an area, a little above centre.
func Centred(rows []string, width, height int) []string {
	placed := make([]string, max(height-len(rows), 0)*2/5, max(height, len(rows)))
	for _, row := range rows {
		placed = append(placed, Spaces((width-Width(row))/2)+row)
	}
	return placed
}

// Beside joins columns that have the same number of rows.
func Beside(left, right []string) []string {
	for i := range min(len(left), len(right)) {
		left[i] += right[i]
	}
	return left
}
