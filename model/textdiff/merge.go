package textdiff

import (
	"slices"
	"strings"
)

// MergeEdits joins two edits of one file. The later wins the lines that both change.
func MergeEdits(base, earlier, later []byte) []byte {
	if merged, conflict := Rebase(base, later, earlier); conflict == nil {
		return merged
	}
	if earlier == nil {
		return later
	}
	was := strings.SplitAfter(string(base), "\n")
	is := strings.SplitAfter(string(earlier), "\n")
	contested := make([]bool, len(was))
	for _, edit := range LineEdits(string(base), string(later)) {
		for line := edit.BeforeStart; line < edit.BeforeEnd; line++ {
			contested[line] = true
		}
	}
	var kept []string
	at := 0
	for _, edit := range lineByLine(LineEdits(string(base), string(earlier))) {
		if !slices.Contains(contested[edit.BeforeStart:edit.BeforeEnd], true) {
			kept = append(append(kept, was[at:edit.BeforeStart]...), is[edit.AfterStart:edit.AfterEnd]...)
			at = edit.BeforeEnd
		}
	}
	uncontested := strings.Join(append(kept, was[at:]...), "")
	if merged, conflict := Rebase(base, later, []byte(uncontested)); conflict == nil {
		return merged
	}
	return later
}

// lineByLine splits the edits that replace as many lines as they take out.
func lineByLine(edits []LineEdit) []LineEdit {
	var split []LineEdit
	for _, e := range edits {
		for e.BeforeEnd-e.BeforeStart > 1 && e.BeforeEnd-e.BeforeStart == e.AfterEnd-e.AfterStart {
			split = append(split, LineEdit{
				BeforeStart: e.BeforeStart, BeforeEnd: e.BeforeStart + 1,
				AfterStart: e.AfterStart, AfterEnd: e.AfterStart + 1,
			})
			e.BeforeStart++
			e.AfterStart++
		}
		split = append(split, e)
	}
	return split
}

// Carry makes the change from before to after in another version of the file. Nil means no file.
func Carry(before, after, onto []byte) ([]byte, error) {
	switch {
	case SameFile(before, onto):
		return after, nil
	case SameFile(after, onto):
		return onto, nil
	case onto == nil || before == nil:
		return nil, ErrConflict
	}
	carried, err := Rebase(before, after, onto)
	return append([]byte{}, carried...), err
}
