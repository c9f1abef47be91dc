package enforcer

import (
	"slices"
	"strings"

	"familiar/model/textdiff"
)

// mergeEdits joins two edits of one file. The later wins the lines that both change.
func mergeEdits(base, earlier, later []byte) []byte {
	if merged, conflict := textdiff.Rebase(base, later, earlier); conflict == nil {
		return merged
	}
	if earlier == nil {
		return later
	}
	was := strings.SplitAfter(string(base), "\n")
	is := strings.SplitAfter(string(earlier), "\n")
	contested := make([]bool, len(was))
	for _, edit := range textdiff.LineEdits(string(base), string(later)) {
		for line := edit.BeforeStart; line < edit.BeforeEnd; line++ {
			contested[line] = true
		}
	}
	var kept []string
	at := 0
	for _, edit := range lineByLine(textdiff.LineEdits(string(base), string(earlier))) {
		if !slices.Contains(contested[edit.BeforeStart:edit.BeforeEnd], true) {
			kept = append(append(kept, was[at:edit.BeforeStart]...), is[edit.AfterStart:edit.AfterEnd]...)
			at = edit.BeforeEnd
		}
	}
	if merged, conflict := textdiff.Rebase(base, later, []byte(strings.Join(append(kept, was[at:]...), ""))); conflict == nil {
		return merged
	}
	return later
}

// lineByLine splits the edits that replace as many lines as they take out.
func lineByLine(edits []textdiff.LineEdit) []textdiff.LineEdit {
	var split []textdiff.LineEdit
	for _, e := range edits {
		for e.BeforeEnd-e.BeforeStart > 1 && e.BeforeEnd-e.BeforeStart == e.AfterEnd-e.AfterStart {
			split = append(split, textdiff.LineEdit{BeforeStart: e.BeforeStart, BeforeEnd: e.BeforeStart + 1, AfterStart: e.AfterStart, AfterEnd: e.AfterStart + 1})
			e.BeforeStart = e.BeforeStart + 1
			e.AfterStart = e.AfterStart + 1
		}
		split = append(split, e)
	}
	return split
}

// carry makes a change in another version of the file.
func carry(change step, onto []byte) ([]byte, error) {
	switch {
	case !(step{change.before, onto}).changed():
		return change.after, nil
	case !(step{change.after, onto}).changed():
		return onto, nil
	case onto == nil || change.before == nil:
		return nil, textdiff.ErrConflict
	}
	carried, err := textdiff.Rebase(change.before, change.after, onto)
	return append([]byte{}, carried...), err
}
