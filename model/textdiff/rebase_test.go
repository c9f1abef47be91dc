package textdiff_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"familiar/memory/memtest"
	"familiar/model/mdscan"
	"familiar/model/textdiff"
)

func TestRebase(t *testing.T) {
	const conflict = "conflict"
	for name, c := range map[string]struct{ base, changed, onto, want string }{
		"a neighbour came later":   {"## A\n- a\n- x\n", "## A\n- a\n", "## A\n- a\n- x\n- y\n", "## A\n- a\n- y\n"},
		"its section holds others": {"- a\n\n## N\n\n- x\n", "- a\n", "- a\n\n## N\n\n- x\n- y\n", "- a\n\n## N\n\n- y\n"},
		"its section is still own": {"- a\n\n## N\n\n- x\n", "- a\n", "- a\n\n## N\n\n- x\n\n## M\n- y\n", "- a\n\n## M\n- y\n"},
		"no final newline":         {"- a\n- x", "- a", "- a\n- x\n- y", "- a\n- y"},
		"saved again with CRLF":    {"- a\n- x\n", "- a\n", "\ufeff- a\r\n- x\r\n", "\ufeff- a\r\n"},
		"it was moved":             {"## A\n- x\n## B\n- b\n", "## A\n## B\n- b\n", "## A\n## B\n- b\n- x\n", "## A\n## B\n- b\n"},
		"it is gone already":       {"- a\n- x\n- b\n", "- a\n- b\n", "- a\n- b\n- c\n", "- a\n- b\n- c\n"},
		"it is back already":       {"- a\n", "- a\n- x\n", "- a\n- x\n- y\n", "- a\n- x\n- y\n"},
		"a retired one comes back": {"- a\n", "- a\n- x\n", "- a\n  - child\n\n## N\n", "- a\n  - child\n- x\n\n## N\n"},
		"edits side by side":       {"a=1\nb=1\n", "a=2\nb=1\n", "a=1\nb=2\n", "a=2\nb=2\n"},
		"it was reworded":          {"- a\n- likes green tea\n", "- a\n", "- a\n- likes black tea\n", conflict},
		"it was given a child":     {"- a\n- x\n", "- a\n", "- a\n- x\n  - child\n", conflict},
		"both changed a line":      {"a=1\n", "a=2\n", "a=3\n", conflict},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := textdiff.Rebase([]byte(c.base), []byte(c.changed), []byte(c.onto))
			if errors.Is(err, textdiff.ErrConflict) {
				got = []byte(conflict)
			}
			memtest.ExpectBytes(t, got, c.want)
		})
	}
}

func TestRebaseLosesNoLineThatTheChangeKept(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := slices.Collect(strings.Lines(memtest.Markdown(memtest.TidyLines(), "n").Draw(t, "base")))
		vary := func(tag string) []string {
			lines := slices.Clone(base)
			for round := range rapid.IntRange(1, 3).Draw(t, "edits") {
				from := rapid.IntRange(0, len(lines)).Draw(t, "from")
				to := min(from+rapid.IntRange(0, 2).Draw(t, "count"), len(lines))
				lines = slices.Replace(lines, from, to, slices.Collect(strings.Lines(memtest.Markdown(memtest.TidyLines(), fmt.Sprint(tag, round, "-")).Draw(t, tag)))...)
			}
			return lines
		}
		ours := vary("ours")
		theirs := vary("theirs")
		join := func(lines []string) []byte { return []byte(strings.Join(lines, "")) }
		merged, err := textdiff.Rebase(join(base), join(ours), join(theirs))
		for _, line := range slices.Concat(ours, theirs) {
			removed := slices.Contains(base, line) && (!slices.Contains(ours, line) || !slices.Contains(theirs, line))
			if err == nil && strings.ContainsFunc(line, mdscan.IsWordRune) && !removed && strings.Count("\n"+string(merged), "\n"+line) != 1 {
				t.Fatalf("%q is lost or doubled in %q", line, merged)
			}
		}
	})
}

func TestMain(m *testing.M) { memtest.Main(m) }
