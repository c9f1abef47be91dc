package textdiff

import (
	"errors"
	"strings"
)

// Undo takes a change out of a later version. What the change removed and has since come back,
// wherever in the file, is not added a second time.
func Undo(before, after, now []byte) ([]byte, error) {
	was := countLines(before)
	left := countLines(after)
	is := countLines(now)
	isBack := func(passage []string) bool {
		back := false
		for _, line := range passage {
			if text := strings.TrimSpace(line); text != "" {
				if is[text] < was[text] || left[text] >= was[text] {
					return false
				}
				back = true
			}
		}
		return back
	}
	earlier := before
	if before != nil && after != nil {
		earlier = withoutRemoved(before, after, isBack)
	}
	undone, err := Carry(after, earlier, now)
	for text, times := range countLines(undone) {
		if err == nil && isListItem(text) && times > max(was[text], is[text]) && left[text] >= was[text] {
			return nil, errors.New("what it moved has been moved again since")
		}
	}
	return undone, err
}

// withoutRemoved returns the version before a change, less some of the passages that the change
// took out. A passage is a list item, or else a whole run of lines.
func withoutRemoved(before, after []byte, leaveOut func(passage []string) bool) []byte {
	lines := strings.SplitAfter(string(before), "\n")
	for _, edit := range LineEdits(string(before), string(after)) {
		start := edit.BeforeStart
		for end := start + 1; end <= edit.BeforeEnd; end++ {
			if end < edit.BeforeEnd && !isListItem(lines[end]) {
				continue
			}
			if leaveOut(lines[start:end]) {
				clear(lines[start:end])
			}
			start = end
		}
	}
	return append([]byte{}, strings.Join(lines, "")...)
}

func isListItem(line string) bool {
	marker, _, found := strings.Cut(line, " ")
	number := strings.TrimRight(marker, ".)")
	return found && (marker == "-" || marker == "*" || marker == "+" ||
		number != marker && number != "" && strings.Trim(number, "0123456789") == "")
}

func countLines(text []byte) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(string(text)) {
		counts[strings.TrimSpace(line)]++
	}
	return counts
}
