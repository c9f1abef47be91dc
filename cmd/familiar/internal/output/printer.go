package output

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"familiar/model/redact"
)

// Style is one of the terminal's own styles, so that output suits any theme.
type Style string

// The styles, as SGR parameters.
const (
	plain  Style = ""
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// IsTerminal reports whether f is a terminal.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Printer writes a command's data to standard output, and its notes and questions to standard error.
// It buffers the data, and flushes it before each note and question.
type Printer struct {
	// WantsJSON is the value of --json.
	WantsJSON bool
	// Reveal leaves the secrets in a diff unmasked.
	Reveal bool
	// Masker hides the workspace's secrets in all that is printed.
	Masker redact.Masker

	stdout *bufio.Writer
	colour bool
}

// NewPrinter returns a printer that uses colour if stdout is a terminal that wants it.
func NewPrinter(stdout io.Writer, masker redact.Masker) *Printer {
	file, isFile := stdout.(*os.File)
	return &Printer{
		Masker: masker,
		stdout: bufio.NewWriterSize(stdout, 32<<10),
		colour: isFile && IsTerminal(file) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}

// Write prints bytes as they are, so the caller must have made them safe.
func (p *Printer) Write(safe []byte) (int, error) { return p.stdout.Write(safe) }

// Flush writes out what is buffered, and returns the first error of any write so far.
func (p *Printer) Flush() error { return p.stdout.Flush() }

// Paint styles text that is already safe.
func (p *Printer) Paint(style Style, text string) string {
	if !p.colour || style == plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[m"
}

// Say prints a line, with secrets masked and control characters made visible.
func (p *Printer) Say(format string, args ...any) { p.SayIn(plain, format, args...) }

// SayIn is Say in a style.
func (p *Printer) SayIn(style Style, format string, args ...any) {
	fmt.Fprintln(p.stdout, p.Paint(style, p.Masker.Safe(fmt.Sprintf(format, args...))))
}

// Note is Say on standard error, for what is not the command's data.
func (p *Printer) Note(format string, args ...any) {
	_ = p.stdout.Flush() // the writer keeps its error until the last flush
	fmt.Fprintln(os.Stderr, p.Masker.Safe(fmt.Sprintf(format, args...)))
}
