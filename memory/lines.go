package memory

import (
	"iter"
	"strings"
	"unicode"
)

// lineStart returns where the line that holds offset at begins.
func lineStart(text string, at int) int {
	return strings.LastIndexByte(text[:at], '\n') + 1
}

// lineEnd returns where the line after the one that holds offset at begins.
func lineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

// linesFrom yields each line from an offset on, with its start and without trailing space.
func linesFrom(text string, at int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at < len(text) {
			end := lineEnd(text, at)
			if !yield(at, trimEnd(text[at:end])) {
				return
			}
			at = end
		}
	}
}

func firstLine(text string) string { return trimEnd(text[:lineEnd(text, 0)]) }

func trimEnd(text string) string { return strings.TrimRight(text, " \t\r\n") }

func isBlank(text string) bool { return trimEnd(text) == "" }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// withoutLoneReturns is model.UnixLines for text whose offsets must not move: it leaves "\r\n".
func withoutLoneReturns(text string) string {
	pieces := strings.Split(text, "\r\n")
	for i, piece := range pieces {
		pieces[i] = strings.ReplaceAll(piece, "\r", "\n")
	}
	return strings.Join(pieces, "\r\n")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// hasShape reports whether text starts like shape, in which 0 stands for any digit.
func hasShape(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if text[i] != shape[i] && (shape[i] != '0' || !isDigit(text[i])) {
			return false
		}
	}
	return true
}

func containsShape(text, shape string) bool {
	for i := range len(text) {
		if hasShape(text[i:], shape) {
			return true
		}
	}
	return false
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// headingLevel returns the level of an unindented "#" heading, or zero.
func headingLevel(line string) int {
	rest := strings.TrimLeft(line, "#")
	if level := len(line) - len(rest); level <= 6 && (rest == "" || rest[0] == ' ' || rest[0] == '\t') {
		return level
	}
	return 0
}

// isMainHeading is true of the headings that end whatever was left open above them.
func isMainHeading(line string) bool {
	level := headingLevel(line)
	return level == 1 || level == 2
}

// fenceOf returns the run of backticks or tildes with which a line opens a fence.
func fenceOf(line string) string {
	line = strings.TrimLeft(line, " \t")
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

func closesFence(line, fence string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
}

// listMarker returns a line's indent and bullet or number with the space after it.
func listMarker(line string) string {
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
	if text == rest && !isBlank(rest) {
		return ""
	}
	return line[:len(line)-len(text)]
}

// itemText returns a list item without its marker, and its further lines without the marker's indent.
func itemText(item string) string {
	marker := listMarker(item)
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

// lineCounter numbers offsets that never go back, in linear time overall.
type lineCounter struct {
	text      string
	at, above int
}

func (c *lineCounter) line(at int) int {
	c.above += strings.Count(c.text[c.at:at], "\n")
	c.at = at
	return c.above + 1
}

// withPlainHeadings turns the no-break spaces of a heading, which some keyboards type after "#",
// into two plain ones, so that offsets do not move.
func withPlainHeadings(text string) string {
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
