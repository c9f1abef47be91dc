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
	look  *look
	clock *clock

	text     string
	tone     tone
	undoable bool
	// lasting means that a notice of ignored typing does not replace it.
	lasting bool
	until   time.Time
}

// newToast returns a toast that shows nothing yet.
func newToast(look *look, clock *clock) *toast { return &toast{look: look, clock: clock} }

// showing reports whether there is a message on screen.
func (t *toast) showing() bool { return t.clock.now().Before(t.until) }

// clear takes the message away.
func (t *toast) clear() { *t = toast{look: t.look, clock: t.clock} }

// say reports something done. Like notice and fail, it takes untrusted text.
func (t *toast) say(text string) { t.post(text, toneDone) }

// notice says why nothing happened, or what to do next.
func (t *toast) notice(text string) { t.post(text, toneNotice) }

func (t *toast) fail(err error) { t.post(err.Error(), toneFailed) }

func (t *toast) post(text string, tone tone) {
	text = sentence(firstBytes(t.look.masker.Safe(text), maxPiece))
	const perCharacter = 40 * time.Millisecond
	stay := min(3*time.Second+time.Duration(len(text))*perCharacter, 15*time.Second)
	if tone == toneFailed {
		stay *= 2
	}
	*t = toast{look: t.look, clock: t.clock, text: text, tone: tone, until: t.clock.now().Add(stay)}
}

// toastRows draws the toast, if there is one, at most width by height.
func (t *toast) toastRows(width, height int) []string {
	if !t.showing() {
		return nil
	}
	t.clock.redrawAt(t.until)
	mark := [...]string{
		toneDone: t.look.good.on("✓ "), toneNotice: t.look.warn.on("! "), toneFailed: t.look.bad.on("✗ "), tonePending: t.look.accent.on("» "),
	}[t.tone]
	inner := min(width, 110) - 2
	rows := hang(mark, t.look.text, t.text, inner)
	if t.undoable {
		undo := t.look.hints([]hint{{t.look.keys.key(actUndo), "undoes it"}}, inner)
		if last := &rows[len(rows)-1]; cellsOf(*last)+cellsOf(undo)+2 <= inner {
			*last += "  " + undo
		} else {
			rows = append(rows, "  "+undo)
		}
	}
	rows = rows[:min(len(rows), height, 6)]
	widest := 0
	for _, row := range rows {
		widest = max(widest, measure(t.look.cells, row))
	}
	// A toast that would cut into the border's own words covers them whole.
	if widest > width*3/4 {
		widest = width - 2
	}
	for i, row := range rows {
		rows[i] = t.look.selected.under(" " + fitBy(t.look.cells, row, widest) + " ")
	}
	return rows
}
