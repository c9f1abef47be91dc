package logs

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"familiar/memory/blocks"
	"familiar/model"
	"familiar/model/mdscan"
)

const saveAsUTF8 = "open it in the encoding that it was written in, and save it as UTF-8"

// isWide is true of a line of UTF-16 that is read as UTF-8: its letters come with zero bytes.
func isWide(line string) bool { return strings.Count(line, "\x00") > 1 }

func isGarbled(line string) bool { return !utf8.ValidString(line) || isWide(line) }

// IsPlainUTF8 reports whether content can be read as it is.
func IsPlainUTF8(content []byte) bool { return utf8.Valid(content) && bytes.IndexByte(content, 0) < 0 }

// decoded is model.Text for a log to which programs have appended in more than one encoding.
func decoded(content []byte) string {
	text := model.Text(content)
	if last := mdscan.LineStart(text, len(text)); endsNarrow(content, text[last:]) {
		text = text[:last] + "- \xff" + text[last:] // an entry of its own, and no longer valid
	}
	if strings.Contains(text, "\x00") { // the other half of a wide line end belongs to no line
		text = strings.NewReplacer("\r\x00\n\x00", "\n", "\r\x00\n", "\n", "\n\x00", "\n").Replace(text)
	}
	return text
}

// endsNarrow is true of a file that Windows began as UTF-16, and that ends in a line end of one byte.
// In UTF-16 itself only the letters of two scripts end in that byte.
func endsNarrow(content []byte, lastLine string) bool {
	if !bytes.HasPrefix(content, []byte("\xff\xfe")) || !bytes.HasSuffix(content, []byte("\n")) {
		return false
	}
	letters := []rune(lastLine)
	return len(letters) > 1 && !unicode.In(letters[len(letters)-2], unicode.Gurmukhi, unicode.Gujarati, unicode.Space)
}

// logBlocks is blocks.Parse for a log, in which lines of UTF-16 never continue an entry that can be read.
func logBlocks(source string) []blocks.Block {
	if !strings.Contains(source, "\x00") {
		return blocks.Parse(source, true)
	}
	var parsed []blocks.Block
	start := 0
	cut := func(end int) {
		for _, b := range blocks.Parse(source[start:end], true) {
			b.Start += start
			b.End += start
			parsed = append(parsed, b)
		}
		start = end
	}
	wide := false
	for at, line := range mdscan.LinesFrom(source, 0) {
		if line != "" && isWide(line) != wide {
			cut(at)
			wide = !wide
		}
	}
	cut(len(source))
	return parsed
}

// EncodingProblems names the first line of a file's text that is not UTF-8, if there is one.
func EncodingProblems(file, text string) []model.Problem {
	if !isGarbled(text) {
		return nil
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if isGarbled(line) {
			return []model.Problem{notUTF8(file, number, line)}
		}
	}
	return nil
}

func notUTF8(file string, number int, line string) model.Problem {
	problem := model.Problem{File: file, Line: number, Message: "is not UTF-8, so it reads garbled", Fix: saveAsUTF8}
	if isWide(line) {
		problem.Message = "is not UTF-8 text: it has zero bytes, as UTF-16 and binary data do"
		problem.Fix = "write those lines again as UTF-8, or delete them"
	}
	return problem
}
