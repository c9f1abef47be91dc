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

func FirstLine(text string) string { return TrimEnd(text[:LineEnd(text, 0)]) }

func TrimEnd(text string) string { return strings.TrimRight(text, " \t\r\n") }

func IsBlank(text string) bool { return TrimEnd(text) == "" }

func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

func IsWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// WithoutLoneReturns is model.UnixLines for text whose offsets must not move: it leaves "\r\n".
func WithoutLoneReturns(text string) string {
	pieces := strings.Split(text, "\r\n")
	for i, piece := range pieces {
		pieces[i] = strings.ReplaceAll(piece, "\r", "\n")
	}
	return strings.Join(pieces, "\r\n")
}

func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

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

func ContainsShape(text, shape string) bool {
	for i := range len(text) {
		if HasShape(text[i:], shape) {
			return true
		}
	}
	return false
}

func HasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// IsMainHeading is true of the headings that end whatever was left open above them.
func IsMainHeading(line string) bool {
	level := HeadingLevel(line)
	return level == 1 || level == 2
}

// ListMarker returns a line's indent and bullet or number with the space after it.
func ListMarker(line string) string {
	rest := strings.TrimLeft(line, " \t")
	switch digits := strings.TrimLeft(rest, "0123456789"); {
	case digits == "":
		return ""
	case digits == rest && strings.IndexByte("-*+", rest[0]) >= 0:
		rest = rest[1:]
	case digits != rest && (digits[0] == '.' || digits[0] == ')'):
		rest = digits[1:]
	default:
		return ""
	}
	text := strings.TrimLeft(rest, " \t")
	if text == rest && !IsBlank(rest) {
		return ""
	}
	return line[:len(line)-len(text)]
}

// ItemText returns a list item without its marker, and its further lines without the marker's indent.
func ItemText(item string) string {
	marker := ListMarker(item)
	if !strings.Contains(item, "\n") {
		return item[len(marker):]
	}
	lines := strings.Split(item[len(marker):], "\n")
	for i, line := range lines[1:] {
		if rest, ok := strings.CutPrefix(line, "\t"); ok {
			lines[i+1] = rest
		} else {
			lines[i+1] = line[min(len(marker), len(line)-len(strings.TrimLeft(line, " "))):]
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// LineCounter numbers offsets that never go back, in linear time overall.
type LineCounter struct {
	Text      string
	at, above int
}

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

const (
	LabelLevel = 7
	// MaxLabel is the most characters that a line without "#" can have and still read as a heading.
	MaxLabel = 80
	// MaxDepth bounds nesting, on which goldmark's time is quadratic.
	MaxDepth = 16
	// NestedProsePriority is just ahead of goldmark's own paragraphs, the last of its parsers.
	NestedProsePriority = 999
)

func EndsInColon(s string) bool {
	s = strings.TrimRight(s, "*_ ")
	return strings.HasSuffix(s, ":") || strings.HasSuffix(s, "：")
}

func UsualLineEnd(text string) string {
	switch feeds := strings.Count(text, "\n"); {
	case 2*strings.Count(text, "\r\n") > feeds:
		return "\r\n"
	case feeds == 0 && strings.Contains(text, "\r"):
		return "\r"
	}
	return "\n"
}

const ByteOrderMark = "\ufeff"
