package patch

import (
	"fmt"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/mdscan"
)

// hunk is one run of changed lines with its context.
type hunk struct {
	// anchor is a line that comes somewhere before the hunk.
	anchor string
	// start is the index at which a unified diff expects it, or -1.
	start int
	// atEnd means that it is expected at the end of the file.
	atEnd bool
	lines []hunkLine
}

type hunkLine struct {
	mark byte // ' ', '+' or '-'
	text string
	// unended is a last line with no newline.
	unended bool
}

func parseHunks(text string, form model.EditOp) ([]hunk, error) {
	var hunks []hunk
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		isHeader := strings.HasPrefix(line, "@@")
		if isHeader || hunks == nil {
			hunks = append(hunks, hunk{start: -1})
		}
		h := &hunks[len(hunks)-1]
		switch {
		case isHeader:
			h.readHeader(line, form)
		case strings.HasPrefix(line, endOfFile):
			h.atEnd = true
		case line == "" || line == "\r":
			h.lines = append(h.lines, hunkLine{mark: ' '})
		case line[0] == '\\' && len(h.lines) > 0:
			h.lines[len(h.lines)-1].unended = true
		case strings.ContainsAny(line[:1], " +-"):
			h.lines = append(h.lines, hunkLine{mark: line[0], text: line[1:]})
		default:
			return nil, fmt.Errorf("hunk %d has a line that starts with none of a space, + or -", len(hunks))
		}
	}
	return hunks, nil
}

func (h *hunk) readHeader(line string, form model.EditOp) {
	start, count, _ := hunkRange(line)
	switch {
	case start < 0 && form == model.EditPatch:
		h.anchor = strings.TrimSpace(line[2:])
	case count == 0: // an insertion names the line before it
		h.start = start
	default:
		h.start = start - 1
	}
}

func (h *hunk) oldLines() []string {
	var old []string
	for _, line := range h.lines {
		if line.mark != '+' {
			old = append(old, line.text)
		}
	}
	return old
}

// applyHunks keeps the file's own bytes for every line that it does not change.
func applyHunks(before string, hunks []hunk) ([]byte, error) {
	text, marked := strings.CutPrefix(before, mdscan.ByteOrderMark)
	file := finder{lines: slices.Collect(strings.Lines(text))}
	out := output{bytes: make([]byte, 0, len(before)), lineEnd: lineEnd(text), keepsOwnEnds: text == ""}
	if marked {
		out.bytes = append(out.bytes, mdscan.ByteOrderMark...)
	}
	var appended []hunkLine
	copied := 0 // the lines of the file that are dealt with
	from := 0   // the first line at which the next hunk may start
	for n, h := range hunks {
		at, found := file.place(&h, from)
		switch {
		case !found:
			return nil, fmt.Errorf(
				"hunk %d does not match the file; read the file again and remake the patch", n+1)
		case h.start < 0 && h.oldLines() == nil: // as in apply_patch, lines with no context go last
			appended = append(appended, h.lines...)
			from = at
			continue
		}
		out.keep(file.lines[copied:at])
		for _, line := range h.lines {
			if line.mark == '+' {
				if marked && at == 0 {
					line.text = strings.TrimPrefix(line.text, mdscan.ByteOrderMark)
				}
				out.add(line)
				continue
			}
			if line.mark == ' ' {
				out.keep(file.lines[at : at+1])
			}
			at++
		}
		copied = at
		from = at
	}
	out.keep(file.lines[copied:])
	for _, line := range appended {
		out.add(line)
	}
	return out.bytes, nil
}

// output builds the patched file.
type output struct {
	bytes   []byte
	lineEnd string
	// keepsOwnEnds is for a new file, which has no line ends to follow.
	keepsOwnEnds bool
	// unended means that the last line so far has no line end.
	unended bool
}

func (o *output) keep(lines []string) {
	for _, line := range lines {
		if o.unended {
			o.bytes = append(o.bytes, o.lineEnd...)
		}
		o.bytes = append(o.bytes, line...)
		o.unended = !strings.HasSuffix(line, "\n")
	}
}

func (o *output) add(line hunkLine) {
	if !o.keepsOwnEnds {
		line.text = strings.TrimSuffix(line.text, "\r")
	}
	if !line.unended {
		line.text += o.lineEnd
	}
	o.keep([]string{line.text})
}
