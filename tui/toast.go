package tui

import (
	"time"
)

type tone int

const (
	toneDone tone = iota
	toneNotice
	toneFailed
	tonePending
)

// toast is a passing message over the foot of the pane.
type toast struct {
	text     string
	tone     tone
	undoable bool
	// lasting means that a notice of ignored typing does not replace it.
	lasting bool
	until   time.Time
}

// say reports something done. Like notice and fail, it takes untrusted text.
func (a *app) say(text string) { a.post(text, toneDone) }

// notice says why nothing happened, or what to do next.
func (a *app) notice(text string) { a.post(text, toneNotice) }

func (a *app) fail(err error) { a.post(err.Error(), toneFailed) }

func (a *app) post(text string, tone tone) {
	text = sentence(firstBytes(a.masker.Safe(text), maxPiece))
	const perCharacter = 40 * time.Millisecond
	stay := min(3*time.Second+time.Duration(len(text))*perCharacter, 15*time.Second)
	if tone == toneFailed {
		stay *= 2
	}
	a.toast = toast{text: text, tone: tone, until: a.now().Add(stay)}
}

// toastRows draws the toast, if there is one, at most width by height.
func (a *app) toastRows(width, height int) []string {
	t := a.toast
	if !a.now().Before(t.until) {
		return nil
	}
	a.redrawAt(t.until)
	mark := [...]string{
		toneDone: a.good.on("✓ "), toneNotice: a.warn.on("! "), toneFailed: a.bad.on("✗ "), tonePending: a.accent.on("» "),
	}[t.tone]
	inner := min(width, 110) - 2
	rows := hang(mark, a.text, t.text, inner)
	if t.undoable {
		undo := a.hints([]hint{{a.keys.key(actUndo), "undoes it"}}, inner)
		if last := &rows[len(rows)-1]; cellsOf(*last)+cellsOf(undo)+2 <= inner {
			*last += "  " + undo
		} else {
			rows = append(rows, "  "+undo)
		}
	}
	rows = rows[:min(len(rows), height, 6)]
	widest := 0
	for _, row := range rows {
		widest = max(widest, measure(a.cells, row))
	}
	// A toast that would cut into the border's own words covers them whole.
	if widest > width*3/4 {
		widest = width - 2
	}
	for i, row := range rows {
		rows[i] = a.selected.under(" " + fitBy(a.cells, row, widest) + " ")
	}
	return rows
}
