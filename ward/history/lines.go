package history

import (
	"bytes"
	"iter"
	"strings"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"

	"familiar/model"
)

// lineSet holds lines by their lineKey.
type lineSet map[string]bool

// lineKey is a line without its indentation and line end. It is empty for a line with no words.
func lineKey(line string) string {
	if !strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return ""
	}
	return strings.TrimFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == 0 })
}

// lineKeys yields the key of each line that has words.
func lineKeys(content []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range anyLines(model.Legible(content)) {
			if key := lineKey(line); key != "" && !yield(key) {
				return
			}
		}
	}
}

// anyLines is strings.Lines for all three line ends, so that a file of bare returns is not one line.
func anyLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			end := strings.IndexAny(rest, "\r\n") + 1
			if end == 0 {
				end = len(rest)
			} else if strings.HasPrefix(rest[end-1:], "\r\n") {
				end++
			}
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

func (s lineSet) add(content []byte) lineSet {
	for key := range lineKeys(content) {
		s[key] = true
	}
	return s
}

// withoutLines returns a text file less the lines whose keys are doomed, in its own encoding.
func withoutLines(content []byte, doomed func(key string) bool) []byte {
	if model.IsUTF16(content) {
		order := utf.LittleEndian
		if content[0] == 0xfe {
			order = utf.BigEndian
		}
		text := []byte(model.Text(content))
		left := withoutLines(text, doomed)
		if len(left) == len(text) {
			return content
		}
		encoded, _ := utf.UTF16(order, utf.UseBOM).NewEncoder().Bytes(left) // decoded text is valid
		return append([]byte{}, encoded...)
	}
	left := []byte{}
	if rest, marked := bytes.CutPrefix(content, []byte("\ufeff")); marked {
		left = append(left, "\ufeff"...)
		content = rest
	}
	for line := range anyLines(string(content)) {
		if key := lineKey(model.Legible([]byte(line))); key == "" || !doomed(key) {
			left = append(left, line...)
		}
	}
	return left
}
