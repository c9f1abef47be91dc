package ui

import (
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"familiar/tui/keys"
)

type tone int

const (
	toneDone tone = iota
	ToneNotice
	toneFailed
	TonePending
)

// Toast is a passing message over the foot of the pane.
type Toast struct {
	look  *Look
	clock *Clock

	text     string
	Tone     tone
	Undoable bool
	// Lasting means that a notice of ignored typing does not replace it.
	Lasting bool
	until   time.Time
}

// NewToast returns a toast that shows nothing yet.
func NewToast(look *Look, clock *Clock) *Toast { return &Toast{look: look, clock: clock} }

// Showing reports whether there is a message on screen.
func (t *Toast) Showing() bool { return t.clock.Now().Before(t.until) }

// Clear takes the message away.
func (t *Toast) Clear() { *t = Toast{look: t.look, clock: t.clock} }

// Done reports something done. Like Notice and Fail, it takes untrusted text.
func (t *Toast) Done(text string) { t.Post(text, toneDone) }

// Notice says why nothing happened, or what to do next.
func (t *Toast) Notice(text string) { t.Post(text, ToneNotice) }

// Fail shows an error, for twice as long as other messages.
func (t *Toast) Fail(err error) { t.Post(err.Error(), toneFailed) }

// Post masks a message and shows it for about as long as it takes to read.
func (t *Toast) Post(text string, tone tone) {
	text = Sentence(FirstBytes(t.look.Masker.Safe(text), MaxPiece))
	const perCharacter = 40 * time.Millisecond
	stay := min(3*time.Second+time.Duration(len(text))*perCharacter, 15*time.Second)
	if tone == toneFailed {
		stay *= 2
	}
	*t = Toast{look: t.look, clock: t.clock, text: text, Tone: tone, until: t.clock.Now().Add(stay)}
}

// Rows draws the toast, if there is one, at most width by height. It will lie on the middle of border.
func (t *Toast) Rows(width, height int, border string) []string {
	if !t.Showing() {
		return nil
	}
	t.clock.RedrawAt(t.until)
	mark := [...]string{
		toneDone: t.look.Good.Render("✓ "), ToneNotice: t.look.Warn.Render("! "),
		toneFailed: t.look.Bad.Render("✗ "), TonePending: t.look.Accent.Render("» "),
	}[t.Tone]
	inner := min(width, 110) - 2
	rows := Hang(mark, t.look.Text, t.text, inner)
	if t.Undoable {
		undo := t.look.Hints([]Hint{{t.look.Keys.For(keys.Undo), "undoes it"}}, inner)
		if last := &rows[len(rows)-1]; Width(*last)+Width(undo)+2 <= inner {
			*last += "  " + undo
		} else {
			rows = append(rows, "  "+undo)
		}
	}
	rows = rows[:min(len(rows), height, 6)]
	widest := 0
	for _, row := range rows {
		widest = max(widest, measure(t.look.Cells, row))
	}
	// A toast that would cut into the border's own words covers them whole.
	if widest > width*3/4 || cutsWords(border, widest+2) {
		widest = width - 2
	}
	for i, row := range rows {
		rows[i] = t.look.Selected.Under(" " + FitBy(t.look.Cells, row, widest) + " ")
	}
	return rows
}

// cutsWords reports whether the middle cells of a border, or those beside them, hold any text.
func cutsWords(border string, cells int) bool {
	left := (Width(border) - cells) / 2
	under := ansi.Strip(ansi.Cut(border, max(left-1, 0), left+cells+1))
	return strings.ContainsFunc(under, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
