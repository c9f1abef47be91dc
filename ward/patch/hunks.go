package patch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"familiar/model"
)

const byteOrderMark = "\xef\xbb\xbf"

// hunk is one run of changed lines with its context.
type hunk struct {
	// anchor is a line that comes somewhere before the hunk.
	anchor string
	// start is the index at which a unified diff expects it, or -1.
	start int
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
	text, marked := strings.CutPrefix(before, byteOrderMark)
	file := finder{lines: slices.Collect(strings.Lines(text))}
	out := output{bytes: make([]byte, 0, len(before)), lineEnd: lineEnd(text), keepsOwnEnds: text == ""}
	if marked {
		out.bytes = append(out.bytes, byteOrderMark...)
	}
	var appended []hunkLine
	copied := 0
	from := 0
	for n, h := range hunks {
		at, found := file.place(&h, from)
		switch {
		case !found:
			return nil, fmt.Errorf("hunk %d does not match the file; read the file again and remake the patch", n+1)
		case h.start < 0 && h.oldLines() == nil: // as in apply_patch, lines with no context go last
			appended = append(appended, h.lines...)
			from = at
			continue
		}
		out.keep(file.lines[copied:at])
		for _, line := range h.lines {
			switch line.mark {
			case '+':
				if marked && at == 0 {
					line.text = strings.TrimPrefix(line.text, byteOrderMark)
				}
				out.add(line)
				continue
			case ' ':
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

type output struct {
	bytes   []byte
	lineEnd string
	// keepsOwnEnds is for a new file, which has no line ends to follow.
	keepsOwnEnds bool
	unended      bool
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

// finder looks for runs of lines: as they are, then without trailing, then without any outer space.
type finder struct {
	lines []string
	views [3]*view
}

// view is the lines at one strictness, joined so that a search is one strings.Index.
type view struct {
	text    string
	offsets []int
	// last is where each line last occurs. It bounds a search, so that many hunks do not each scan the file.
	last map[string]int
}

func loosen(line string, looseness int) string {
	line = strings.TrimRight(strings.TrimPrefix(line, byteOrderMark), "\r\n")
	switch looseness {
	case 1:
		return strings.TrimRight(line, " \t")
	case 2:
		return strings.TrimSpace(line)
	}
	return line
}

func newView(lines []string, looseness int) *view {
	var text strings.Builder
	v := &view{offsets: make([]int, 0, len(lines)+1), last: make(map[string]int, len(lines))}
	for i, line := range lines {
		line = loosen(line, looseness)
		v.offsets = append(v.offsets, text.Len())
		v.last[line] = i
		text.WriteByte('\n')
		text.WriteString(line)
	}
	v.text = text.String() + "\n"
	v.offsets = append(v.offsets, text.Len())
	return v
}

// place returns where the hunk's old lines begin.
func (f *finder) place(h *hunk, from int) (at int, found bool) {
	if h.anchor != "" {
		if from, found = f.find([]string{h.anchor}, from, -1); !found {
			return 0, false
		}
		from++
	}
	old := h.oldLines()
	if old == nil {
		return max(from, h.start), h.start <= len(f.lines)
	}
	likely := h.start
	if h.atEnd {
		likely = len(f.lines) - len(old)
	}
	if at, found = f.find(old, from, likely); found {
		return at, true
	}
	// A blank line that only sets the hunk apart from the next is not context.
	if last := len(h.lines) - 1; h.lines[last] == (hunkLine{mark: ' '}) {
		for len(h.lines) > 0 && h.lines[len(h.lines)-1] == (hunkLine{mark: ' '}) {
			h.lines = h.lines[:len(h.lines)-1]
		}
		h.anchor = ""
		return f.place(h, from)
	}
	return 0, false
}

// find returns the match at or after from that is nearest to likely.
func (f *finder) find(run []string, from, likely int) (int, bool) {
	for looseness := range f.views {
		if f.views[looseness] == nil {
			f.views[looseness] = newView(f.lines, looseness)
		}
		v := f.views[looseness]
		latest := len(f.lines) - len(run)
		for i, line := range run {
			at, occurs := v.last[loosen(line, looseness)]
			if latest = min(latest, at-i); !occurs {
				latest = -1
			}
		}
		if latest < from {
			continue
		}
		text := v.text[:v.offsets[latest+len(run)]+1]
		wanted := newView(run, looseness).text
		lower := v.offsets[from]
		middle := v.offsets[min(max(likely, from), latest)]
		var matches []int
		if i := strings.Index(text[middle:], wanted); i >= 0 {
			matches = append(matches, middle+i)
		}
		if i := strings.LastIndex(text[lower:min(middle+len(wanted), len(text))], wanted); i >= 0 {
			matches = append(matches, lower+i)
		}
		if matches != nil {
			nearest := slices.MinFunc(matches, func(a, b int) int { return cmp.Compare(max(a-middle, middle-a), max(b-middle, middle-b)) })
			return slices.BinarySearch(v.offsets, nearest)
		}
	}
	return 0, false
}
