package textdiff

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"familiar/model/mdscan"
)

// ErrConflict means that the lines to change have themselves been changed since.
var ErrConflict = errors.New("the same lines have been changed since")

// Rebase makes the change from base to changed in onto, a later or parallel
// version of the same text file. Nil means no file. Undo is Rebase(after, before, current).
// It removes only lines that the change removed, and keeps a heading that now holds other text.
func Rebase(base, changed, onto []byte) ([]byte, error) {
	switch {
	case SameFile(base, onto):
		return changed, nil
	case SameFile(base, changed), SameFile(changed, onto):
		return onto, nil
	case base == nil, onto == nil, bytes.IndexByte(onto, 0) >= 0:
		return nil, ErrConflict
	}
	m := newMerge(linesOf(base), linesOf(changed), linesOf(onto))
	for _, change := range m.changes {
		if err := m.apply(change); err != nil {
			return nil, err
		}
	}
	m.keepStructure()
	return m.result(onto), nil
}

// SameFile is bytes.Equal, but for nil, which means no file and so differs from an empty one.
func SameFile(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// linesOf drops line ends and the byte-order mark: saving a file another way is no change to it.
func linesOf(content []byte) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(string(content), mdscan.ByteOrderMark)) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return lines
}

func diffLines(before, after []string) []LineEdit {
	join := func(lines []string) string { return strings.Join(append(slices.Clip(lines), ""), "\n") }
	return LineEdits(join(before), join(after))
}

// merge carries "our" change over to a file that "they" have changed too.
type merge struct {
	base, changed, onto []string
	changes             []LineEdit
	// at is where each line of base, and its end, is in onto; or, if they changed it, where their edit starts.
	at []int
	// edits holds their edit for each line of base that they changed.
	edits []*LineEdit
	// theirs marks the lines of onto that they added; added finds those by their text.
	theirs []bool
	added  map[string][]int
	// ours is the lines that our change adds.
	ours map[string]bool

	dropped []bool
	// optional marks dropped lines that nothing replaces.
	optional []bool
	before   map[int][]string
}

func newMerge(base, changed, onto []string) *merge {
	m := &merge{base: base, changed: changed, onto: onto, changes: diffLines(base, changed),
		at: make([]int, len(base)+1), edits: make([]*LineEdit, len(base)+1),
		theirs: make([]bool, len(onto)), added: map[string][]int{}, ours: map[string]bool{},
		dropped: make([]bool, len(onto)), optional: make([]bool, len(onto)), before: map[int][]string{}}
	line := 0
	shift := 0
	for _, edit := range diffLines(base, onto) {
		for ; line < edit.BeforeStart; line++ {
			m.at[line] = line + shift
		}
		for ; line < edit.BeforeEnd; line++ {
			m.at[line] = edit.AfterStart
			m.edits[line] = &edit
		}
		for i := edit.AfterStart; i < edit.AfterEnd; i++ {
			m.theirs[i] = true
			m.added[onto[i]] = append(m.added[onto[i]], i)
		}
		shift = edit.AfterEnd - edit.BeforeEnd
	}
	for ; line <= len(base); line++ {
		m.at[line] = line + shift
	}
	for _, change := range m.changes {
		for _, line := range changed[change.AfterStart:change.AfterEnd] {
			m.ours[line] = true
		}
	}
	return m
}

func (m *merge) apply(change LineEdit) error {
	adds := m.changed[change.AfterStart:change.AfterEnd]
	isOursAlone := func(line string) bool { return !mdscan.IsBlank(line) && m.added[line] == nil }
	// made means that they have added every line that we would.
	made := len(adds) > 0 && !slices.ContainsFunc(adds, isOursAlone)
	at := -1
	for i := change.BeforeStart; i < change.BeforeEnd; i++ {
		line, found := m.locate(i)
		if !found {
			// It is gone. That is no conflict if they only did what we were about to.
			edit := m.edits[i]
			if mdscan.IsBlank(m.base[i]) || len(adds) == 0 && !m.rewrote(edit) ||
				made && m.holdsAround(edit.AfterStart, adds) {
				continue
			}
			return ErrConflict
		}
		next := line + 1
		theyNested := next < len(m.onto) && m.theirs[next] && m.continues(next)
		if len(adds) == 0 && theyNested && !m.removes(change, m.onto[next]) {
			return ErrConflict // their new lines would be left hanging under another entry
		}
		m.dropped[line] = true
		m.optional[line] = len(adds) == 0 && !m.ours[m.onto[line]]
		if at < 0 {
			at = line
		}
	}
	if len(adds) == 0 {
		return nil
	}
	if at < 0 {
		var ok bool
		if at, ok = m.gap(change.BeforeStart); made && m.holdsAround(at, adds) {
			return nil
		} else if !ok {
			return ErrConflict
		}
	}
	m.before[at] = append(m.before[at], adds...)
	return nil
}

// locate finds a line of base in onto, also where they moved it.
func (m *merge) locate(i int) (int, bool) {
	if m.edits[i] == nil {
		return m.at[i], true
	}
	if moved := m.added[m.base[i]]; len(moved) == 1 && !mdscan.IsBlank(m.base[i]) && !m.dropped[moved[0]] {
		return moved[0], true
	}
	return 0, false
}

func (m *merge) removes(change LineEdit, line string) bool {
	return slices.Contains(m.base[change.BeforeStart:change.BeforeEnd], line)
}

func (m *merge) rewrote(edit *LineEdit) bool {
	return slices.ContainsFunc(m.onto[edit.AfterStart:edit.AfterEnd], func(line string) bool {
		return !mdscan.IsBlank(line)
	})
}

// holdsAround reports whether the lines that they added at this place include ours.
func (m *merge) holdsAround(at int, adds []string) bool {
	start := at
	end := at
	for start > 0 && (m.theirs[start-1] || mdscan.IsBlank(m.onto[start-1])) {
		start--
	}
	for end < len(m.onto) && (m.theirs[end] || mdscan.IsBlank(m.onto[end])) {
		end++
	}
	return !slices.ContainsFunc(adds, func(line string) bool {
		return !mdscan.IsBlank(line) &&
			!slices.ContainsFunc(m.added[line], func(i int) bool { return start <= i && i < end })
	})
}

// continues is true of a line of onto that is indented below the one above it.
func (m *merge) continues(line int) bool {
	indent := func(s string) int { return len(s) - len(strings.TrimLeft(s, " \t")) }
	return line > 0 && !mdscan.IsBlank(m.onto[line]) && !mdscan.IsBlank(m.onto[line-1]) &&
		indent(m.onto[line]) > indent(m.onto[line-1])
}

// gap returns where in onto to add lines that belong before a line of base:
// right below the line that was above them, and below what they nested in it.
func (m *merge) gap(line int) (at int, ok bool) {
	if line == 0 {
		return 0, true
	}
	edit := m.edits[line-1]
	if edit != nil {
		return edit.AfterEnd, edit != m.edits[line] || !m.rewrote(edit)
	}
	at = m.at[line-1] + 1
	for at < len(m.onto) && m.theirs[at] && strings.IndexAny(m.onto[at], " \t") == 0 {
		at++
	}
	return at, true
}

// keepStructure spares the headings and blank lines that their text now needs.
func (m *merge) keepStructure() {
	// holds[level] says whether text of theirs stands between here and the next heading of that level or above.
	var holds [mdscan.DeepestHeading + 1]bool
	for i, line := range slices.Backward(m.onto) {
		level := mdscan.HeadingLevel(line)
		if level > 0 && m.optional[i] && holds[level] {
			m.dropped[i] = false
		}
		if m.dropped[i] || mdscan.IsBlank(line) {
			continue
		}
		for l := range holds {
			holds[l] = (holds[l] || m.theirs[i]) && (level == 0 || l < level)
		}
	}
	needed := func(i int) bool { return m.theirs[i] || m.optional[i] }
	above := -1
	blank := -1
	for i, line := range m.onto {
		switch {
		case m.dropped[i]:
			if blank < 0 && mdscan.IsBlank(line) && m.optional[i] {
				blank = i
			}
		case mdscan.IsBlank(line):
			above = -1
			blank = -1
		default:
			if above >= 0 && blank >= 0 && (needed(above) || needed(i)) {
				m.dropped[blank] = false
			}
			above = i
			blank = -1
		}
	}
}

// result writes onto's own bytes for the lines that stay, and its line ends for the new ones.
func (m *merge) result(onto []byte) []byte {
	text, marked := strings.CutPrefix(string(onto), mdscan.ByteOrderMark)
	out := []byte{}
	eol := mdscan.UsualLineEnd(text)
	if marked {
		out = append(out, mdscan.ByteOrderMark...)
	}
	unended := text != "" && !strings.HasSuffix(text, "\n")
	if unended {
		text += eol
	}
	for i, line := range append(slices.Collect(strings.Lines(text)), "") {
		for _, added := range m.before[i] {
			out = append(append(out, added...), eol...)
		}
		if i < len(m.onto) && !m.dropped[i] {
			out = append(out, line...)
		}
	}
	if unended {
		out = bytes.TrimSuffix(bytes.TrimSuffix(out, []byte(eol)), []byte("\n"))
	}
	return out
}
