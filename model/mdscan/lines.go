package mdscan

import (
	"iter"
	"strings"
	"unicode"
)

// LineStart returns where the line that holds offset at begins.
func LineStart(text string, at int) int {
	return strings.LastIndexByte(text[:at], '\n') + 1
}

// LineEnd returns where the line after the one that holds offset at begins.
func LineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

// LinesFrom yields each line from an offset on, with its start and without trailing space.
func LinesFrom(text string, at int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at < len(text) {
			end := LineEnd(text, at)
			if !yield(at, TrimEnd(text[at:end])) {
				return
			}
			at = end
		}
	}
}

// FirstLine returns the first line of text, without trailing space.
func FirstLine(text string) string { return TrimEnd(text[:LineEnd(text, 0)]) }

// TrimEnd drops the spaces, tabs and line ends at the end of text.
func TrimEnd(text string) string { return strings.TrimRight(text, " \t\r\n") }

// IsBlank reports whether text has nothing but spaces, tabs and line ends.
func IsBlank(text string) bool { return TrimEnd(text) == "" }

// IsDigit is true of 0 to 9.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsWordRune is true of a letter or a digit in any script.
func IsWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// WithoutLoneReturns is model.UnixLines for text whose offsets must not move: it leaves "\r\n".
func WithoutLoneReturns(text string) string {
	pieces := strings.Split(text, "\r\n")
	for i, piece := range pieces {
		pieces[i] = strings.ReplaceAll(piece, "\r", "\n")
	}
	return strings.Join(pieces, "\r\n")
}

// HasShape reports whether text starts like shape, in which 0 stands for any digit.
func HasShape(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if text[i] != shape[i] && (shape[i] != '0' || !IsDigit(text[i])) {
			return false
		}
	}
	return true
}

// ContainsShape is [HasShape] for any place in text.
func ContainsShape(text, shape string) bool {
	for i := range len(text) {
		if HasShape(text[i:], shape) {
			return true
		}
	}
	return false
}

// HasPrefixFold is strings.HasPrefix without regard to letter case.
func HasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// LineCounter numbers offsets that never go back, in linear time overall.
type LineCounter struct {
	Text      string
	at, above int
}

// Line returns the number, from 1, of the line that holds offset at.
func (c *LineCounter) Line(at int) int {
	c.above += strings.Count(c.Text[c.at:at], "\n")
	c.at = at
	return c.above + 1
}

// WithPlainHeadings turns the no-break spaces of a heading, which some keyboards type after "#",
// into two plain ones, so that offsets do not move.
func WithPlainHeadings(text string) string {
	if !strings.Contains(text, "#\u00a0") {
		return text
	}
	lines := strings.SplitAfter(text, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "#") {
			lines[i] = strings.ReplaceAll(line, "\u00a0", "  ")
		}
	}
	return strings.Join(lines, "")
}

// EndsInColon reports whether a line introduces what follows, also if it is in bold.
func EndsInColon(s string) bool {
	s = strings.TrimRight(s, "*_ ")
	return strings.HasSuffix(s, ":") || strings.HasSuffix(s, "：")
}

// UsualLineEnd returns the line end that most lines of text have.
func UsualLineEnd(text string) string {
	switch feeds := strings.Count(text, "\n"); {
	case 2*strings.Count(text, "\r\n") > feeds:
		return "\r\n"
	case feeds == 0 && strings.Contains(text, "\r"):
		return "\r"
	}
	return "\n"
}

// ByteOrderMark is what some editors put at the start of a UTF-8 file.
const ByteOrderMark = "\ufeff"

// CutFrontMatter returns the front matter of a text with Unix line ends, if it has any, and the rest.
func CutFrontMatter(text string) (front, body string) {
	rest, opens := strings.CutPrefix(text, "---\n")
	front, closing, closes := strings.Cut(rest, "\n---")
	if !opens || !closes {
		return "", text
	}
	_, body, _ = strings.Cut(closing, "\n")
	return front, body
}
