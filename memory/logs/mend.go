package logs

import (
	"strings"

	"familiar/memory"
	"familiar/model/mdscan"
)

// escapedBreak is what a shell's echo leaves where the agent meant a line to end.
const escapedBreak = `\n`

// mended undoes two slips that would run many entries into one. It returns the text to show, and the
// text to cut into blocks. Every offset in both is that of source.
func mended(source string) (shown, structure string) {
	shown = withLineBreaks(source)
	return shown, withoutOpenComments(shown)
}

// withLineBreaks breaks each line at its escaped line ends, if one of them comes before a heading,
// an item or a blank line. Code and quoted strings are left as they are,
// and so is a line that only has a path such as C:\notes.
func withLineBreaks(source string) string {
	if !strings.Contains(source, escapedBreak) {
		return source
	}
	var text strings.Builder
	var fence mdscan.Fence
	for line := range strings.Lines(source) {
		if !fence.Read(line) && strings.Contains(line, escapedBreak) && !IsRemembered(line) {
			line = brokenLine(line)
		}
		text.WriteString(line)
	}
	return text.String()
}

func brokenLine(line string) string {
	broken := []byte(line)
	meant := false
	var quote byte
	for i := range len(line) {
		switch c := line[i]; {
		case quote != 0:
			if c == quote && (c == '`' || line[i-1] != '\\') {
				quote = 0
			}
		case c == '`' || c == '"':
			quote = c
		case strings.HasPrefix(line[i:], escapedBreak):
			rest := line[i+len(escapedBreak):]
			meant = meant || strings.HasPrefix(rest, escapedBreak) || mdscan.ListMarker(rest) != "" ||
				mdscan.HeadingLevel(rest) > 0
			copy(broken[i:], " \n")
		}
	}
	if !meant {
		return line
	}
	return string(broken)
}

// withoutOpenComments makes plain text of each comment that is not closed before the next one opens.
func withoutOpenComments(source string) string {
	const opening = "<!--"
	if !strings.Contains(source, opening) {
		return source
	}
	pieces := strings.Split(source, opening)
	var text strings.Builder
	text.WriteString(pieces[0])
	for _, piece := range pieces[1:] {
		if strings.Contains(piece, "-->") {
			text.WriteString(opening)
		} else {
			text.WriteString("(!--")
		}
		text.WriteString(piece)
	}
	return text.String()
}

// withIDsOf returns a mended log in which each entry of the log as written still has its id:
// one that was cut up leaves it to its first piece.
func withIDsOf(written, mended Log) Log {
	before := map[string]bool{}
	after := map[string]bool{}
	addIDs(before, written.Entries)
	addIDs(after, mended.Entries)
	cutUp := map[int]memory.Entry{}
	for _, e := range written.Entries {
		if !after[e.ID] {
			cutUp[e.Line] = e
		}
	}
	for i := range mended.Entries {
		e := &mended.Entries[i]
		if before[e.ID] {
			continue
		}
		e.Unusual = true
		if whole, isFirst := cutUp[e.Line]; isFirst {
			e.ID = whole.ID
			e.Unusual = whole.Unusual
			delete(cutUp, e.Line)
		}
	}
	mended.Text = written.Text
	mended.Parts = written.Parts
	return mended
}
