package tuitest

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Frame is the screen with its styles.
func (r *Rig) Frame() string { return r.View().Content }

// Shown is the screen without its styles.
func (r *Rig) Shown() string { return ansi.Strip(r.Frame()) }

// Sees checks that each text is on the screen.
func (r *Rig) Sees(texts ...string) {
	r.Helper()
	for _, text := range texts {
		if !strings.Contains(r.Shown(), text) {
			r.Fatalf("%q is not on the screen:\n%s", text, r.Shown())
		}
	}
}

// Lacks checks that none of the texts is on the screen.
func (r *Rig) Lacks(texts ...string) {
	r.Helper()
	for _, text := range texts {
		if strings.Contains(r.Shown(), text) {
			r.Fatalf("%q is on the screen:\n%s", text, r.Shown())
		}
	}
}

// FitsExactly checks that the frame fills the terminal and holds no control but styles.
func (r *Rig) FitsExactly() {
	r.Helper()
	rows := strings.Split(r.Frame(), "\n")
	if len(rows) != r.Height {
		r.Fatalf("%d rows at %dx%d:\n%s", len(rows), r.Width, r.Height, r.Shown())
	}
	for y, row := range rows {
		if width := r.Cells.StringWidth(row); width != r.Width {
			r.Fatalf("row %d has %d cells at %dx%d:\n%s", y, width, r.Width, r.Height, r.Shown())
		}
		if bare := styleCodes().ReplaceAllString(row, ""); strings.ContainsFunc(bare, IsControl) {
			r.Fatalf("row %d could control the terminal: %q", y, bare)
		}
	}
}

var styleCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;:]*m") })

// IsControl is true of characters that could steer a terminal or hide text.
func IsControl(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u200b' ||
		(r >= 0xe0000 && r <= 0xe007f)
}

// WasSent reports whether a message to the terminal, such as a copy, had this text.
func (r *Rig) WasSent(part string) bool {
	return slices.ContainsFunc(r.Sent, func(msg string) bool { return strings.Contains(msg, part) })
}

// IsOn checks the row that has the cursor.
func (r *Rig) IsOn(text string) {
	r.Helper()
	for row := range strings.Lines(r.Shown()) {
		if _, rest, ok := strings.Cut(row, "│ ▌"); ok {
			rest, _, _ = strings.Cut(rest, "│")
			if strings.Contains(rest, text) {
				return
			}
		}
	}
	r.Fatalf("the cursor is not on %q:\n%s", text, r.Shown())
}

// LeftToReview checks how many log entries wait for review.
func (r *Rig) LeftToReview(n int) {
	r.Helper()
	if r.Unreviewed != n {
		r.Fatalf("%d entries wait for review, want %d:\n%s", r.Unreviewed, n, r.Shown())
	}
}
