package patch

import (
	"cmp"
	"slices"
	"strings"

	"familiar/model/mdscan"
)

// looseness is how much white space a comparison of lines leaves out.
type looseness int

const (
	exact looseness = iota
	noTrailingSpace
	noOuterSpace
)

// finder looks for runs of lines in a file, at each looseness in turn.
type finder struct {
	lines []string
	// views are made when they are first needed.
	views [noOuterSpace + 1]*view
}

// view is the lines at one looseness, joined so that a search is one strings.Index.
type view struct {
	// text has a newline before each line, and offsets says where each of those is.
	text    string
	offsets []int
	level   looseness
	// last is where each line last occurs. It bounds a search,
	// so that many hunks do not each scan the file.
	last map[string]int
}

func loosen(line string, level looseness) string {
	line = strings.TrimRight(strings.TrimPrefix(line, mdscan.ByteOrderMark), "\r\n")
	switch level {
	case noTrailingSpace:
		return strings.TrimRight(line, " \t")
	case noOuterSpace:
		return strings.TrimSpace(line)
	default:
		return line
	}
}

func newView(lines []string, level looseness) *view {
	var text strings.Builder
	v := &view{
		level:   level,
		offsets: make([]int, 0, len(lines)+1),
		last:    make(map[string]int, len(lines)),
	}
	for i, line := range lines {
		line = loosen(line, level)
		v.offsets = append(v.offsets, text.Len())
		v.last[line] = i
		text.WriteByte('\n')
		text.WriteString(line)
	}
	v.text = text.String() + "\n"
	v.offsets = append(v.offsets, text.Len())
	return v
}

// place returns where the hunk's old lines begin. It may drop blank lines from the hunk's end.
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
	blank := hunkLine{mark: ' '}
	if h.lines[len(h.lines)-1] == blank {
		for len(h.lines) > 0 && h.lines[len(h.lines)-1] == blank {
			h.lines = h.lines[:len(h.lines)-1]
		}
		h.anchor = ""
		return f.place(h, from)
	}
	return 0, false
}

// find returns the match at or after from that is nearest to likely.
func (f *finder) find(run []string, from, likely int) (int, bool) {
	for level := exact; level <= noOuterSpace; level++ {
		if f.views[level] == nil {
			f.views[level] = newView(f.lines, level)
		}
		if at, found := f.views[level].find(run, from, likely); found {
			return at, true
		}
	}
	return 0, false
}

// find searches outwards from the likely line, once in each direction.
func (v *view) find(run []string, from, likely int) (int, bool) {
	latest := v.latestStart(run)
	if latest < from {
		return 0, false
	}
	text := v.text[:v.offsets[latest+len(run)]+1]
	wanted := newView(run, v.level).text
	lower := v.offsets[from]
	middle := v.offsets[min(max(likely, from), latest)]
	var matches []int
	if i := strings.Index(text[middle:], wanted); i >= 0 {
		matches = append(matches, middle+i)
	}
	if i := strings.LastIndex(text[lower:min(middle+len(wanted), len(text))], wanted); i >= 0 {
		matches = append(matches, lower+i)
	}
	if matches == nil {
		return 0, false
	}
	distance := func(at int) int { return max(at-middle, middle-at) }
	nearest := slices.MinFunc(matches, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	return slices.BinarySearch(v.offsets, nearest)
}

// latestStart returns the last line at which a run could begin, or less than zero if there is none.
func (v *view) latestStart(run []string) int {
	lines := len(v.offsets) - 1
	latest := lines - len(run)
	for i, line := range run {
		at, occurs := v.last[loosen(line, v.level)]
		if !occurs {
			return -1
		}
		latest = min(latest, at-i)
	}
	return latest
}
