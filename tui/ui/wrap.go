package ui

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// WrapStyled breaks styled text into rows of at most width cells: at spaces,
// after wide characters, and inside words that are too long. Each row opens
// and closes its own style, and no escape sequence but a style gets through.
func WrapStyled(text string, width int) []string {
	w := wrapper{width: max(width, 1)}
	for text != "" {
		size := 1
		cells := 1
		if text[0] < ' ' || text[0] > '~' || len(text) > 1 && text[1] >= utf8.RuneSelf {
			if text[0] == ansi.ESC {
				_, _, size, _ = ansi.DecodeSequence(text, ansi.NormalState, nil)
			} else {
				var cluster string
				cluster, cells = ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
				if size = len(cluster); size > len("日") { // terminals disagree only about emoji and longer clusters
					cells = Width(cluster)
				}
			}
		}
		unit := text[:max(size, 1)]
		text = text[len(unit):]
		switch {
		case unit == "\n":
			w.cut(wrapPoint{len(w.row), w.cells, w.style})
		case strings.HasPrefix(unit, "\x1b[") && strings.HasSuffix(unit, "m"):
			w.restyle(unit)
		case unit[0] >= ' ':
			w.add(unit, cells)
		}
	}
	w.cut(wrapPoint{len(w.row), w.cells, w.style})
	return w.rows
}

// Wide punctuation that must not start a row, or end one.
const neverFirst, neverLast = "、。，．：；！？）」』", "（「『"

type wrapper struct {
	width int
	rows  []string
	row   []byte
	cells int
	// style is the sequences in force at the end of row.
	style string
	// chance is the last place in row where it may break.
	chance wrapPoint
	// inked is set once row has more than its indent; wrapped, if it continues a line.
	inked, wrapped bool
	// paused is set after wide punctuation, which parts words as a space does.
	paused bool
}

type wrapPoint struct {
	offset, cells int
	style         string
}

func (w *wrapper) restyle(sequence string) {
	w.row = append(w.row, sequence...)
	if sequence == ansi.ResetStyle || sequence == "\x1b[0m" {
		w.style = ""
	} else {
		w.style += sequence
	}
}

func (w *wrapper) add(unit string, cells int) {
	if cells > w.width {
		unit = "…"
		cells = 1
	}
	pauses := cells > 1 && strings.ContainsAny(unit, neverFirst)
	if w.inked && (unit == " " || (cells > 1 || w.paused) && !pauses) {
		w.chance = wrapPoint{len(w.row), w.cells, w.style}
	}
	w.paused = pauses
	for w.cells+cells > w.width {
		if w.chance.cells == 0 {
			w.chance = wrapPoint{len(w.row), w.cells, w.style}
		}
		w.cut(w.chance)
		w.wrapped = true
	}
	if unit == " " && w.wrapped && !w.inked {
		return
	}
	w.row = append(w.row, unit...)
	w.cells += cells
	w.inked = w.inked || unit != " "
	if w.inked && (unit == " " || cells > 1 && !strings.ContainsAny(unit, neverLast) && w.chance.cells == 0) {
		w.chance = wrapPoint{len(w.row), w.cells, w.style}
	}
}

// cut ends the row at a point, and starts the next with what follows it.
func (w *wrapper) cut(at wrapPoint) {
	row := string(w.row[:at.offset])
	if at.style != "" {
		row += ansi.ResetStyle
	}
	w.rows = append(w.rows, row)
	w.row = append([]byte(at.style), w.row[at.offset:]...)
	w.cells -= at.cells
	w.chance = wrapPoint{}
	w.inked = w.cells > 0
	w.wrapped = false
}
