// Package textdiff compares and merges text by lines.
//
// Start with [LineEdits], which finds the lines that differ; [Unified] prints them. [Rebase] carries
// a change over to another version of a file, which is how undo and merging work.
package textdiff

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"familiar/model"
)

const (
	// diffContext is how many unchanged lines surround each hunk.
	diffContext = 3
	// diffRounds bounds the search at some 20,000 moved or repeated lines; the rest is one replacement.
	diffRounds = 200
)

// LineEdit says that lines [BeforeStart, BeforeEnd) became lines [AfterStart, AfterEnd).
// Lines count from zero and are those of strings.Lines, so each includes its line end.
type LineEdit struct {
	BeforeStart, BeforeEnd int
	AfterStart, AfterEnd   int
}

// LineEdits returns the ranges of lines that differ, in order, with at least one equal line between any two.
func LineEdits(before, after string) []LineEdit {
	if before == after {
		return nil
	}
	a := splitLines(before)
	b := splitLines(after)
	// A line that only one side has can never match. Leaving those out is what keeps unrelated files cheap.
	sharedA, placesA := sharedLines(a, b)
	sharedB, placesB := sharedLines(b, a)

	var edits []LineEdit
	var nextA, nextB int
	match := func(atA, atB int) {
		if atA > nextA || atB > nextB {
			edits = append(edits, LineEdit{nextA, atA, nextB, atB})
		}
		nextA = atA + 1
		nextB = atB + 1
	}
	matchLines(sharedA, sharedB, 0, 0, diffRounds, func(i, j int) { match(placesA[i], placesB[j]) })
	match(len(a), len(b))
	return edits
}

func splitLines(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// sharedLines returns the lines that other has too, and where each was.
func sharedLines(lines, other []string) (shared []string, places []int) {
	inOther := make(map[string]struct{})
	for _, line := range other {
		inOther[line] = struct{}{}
	}
	for i, line := range lines {
		if _, ok := inOther[line]; ok {
			shared = append(shared, line)
			places = append(places, i)
		}
	}
	return shared, places
}

// matchLines reports the pairs of equal lines in order. The library stops after a hundred
// differences and calls the rest one replacement, so what it leaves is searched again.
func matchLines(a, b []string, offsetA, offsetB, rounds int, match func(i, j int)) {
	var i, j int
	matchUpTo := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			match(offsetA+i, offsetB+j)
		}
	}
	for _, d := range lcs.DiffLines(a, b) {
		matchUpTo(d.Start)
		restA := a[d.Start:d.End]
		restB := b[d.ReplStart:d.ReplEnd]
		if rounds > 0 && len(restA) > 0 && len(restB) > 0 && len(restA)+len(restB) < len(a)+len(b) {
			matchLines(restA, restB, offsetA+i, offsetB+j, rounds-1, match)
		}
		i = d.End
		j = d.ReplEnd
	}
	matchUpTo(len(a))
}

// Stat counts the lines that the change adds and removes. A binary file has none.
func Stat(c model.Change) (added, removed int) {
	if c.Remark() != "" {
		return 0, 0
	}
	for _, edit := range LineEdits(c.Texts()) {
		added += edit.AfterEnd - edit.AfterStart
		removed += edit.BeforeEnd - edit.BeforeStart
	}
	return added, removed
}

// Unified returns the change as a unified diff, or "" if nothing changes. The path and both
// contents pass whole through a filter that keeps the line ends, such as Safe. Lines are compared
// before the filter, so a changed secret still shows, and one that a hunk cuts is still masked.
func Unified(c model.Change, filter func(string) string) string {
	if c.Binary == nil && c.Altered == nil && bytes.Equal(c.Before, c.After) && (c.Before == nil) == (c.After == nil) {
		return ""
	}
	path := filter(strings.ReplaceAll(c.Path, "\n", `\n`))
	label := func(side string, content []byte) string {
		if content == nil {
			return "/dev/null"
		}
		return side + "/" + path
	}
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", label("a", c.Before), label("b", c.After))
	if remark := c.Remark(); remark != "" {
		fmt.Fprintf(&out, "\\ %s\n", remark)
	} else {
		writeHunks(c, &out, filter)
	}
	for _, caveat := range c.Caveats() {
		fmt.Fprintf(&out, "\\ %s\n", caveat)
	}
	return out.String()
}

func writeHunks(c model.Change, out *strings.Builder, filter func(string) string) {
	was, is := c.Texts()
	edits := LineEdits(was, is)
	before := filteredLines(was, filter)
	after := filteredLines(is, filter)
	for len(edits) > 0 {
		n := 1
		for n < len(edits) && edits[n].BeforeStart-edits[n-1].BeforeEnd <= 2*diffContext {
			n++
		}
		writeHunk(out, before, after, edits[:n])
		edits = edits[n:]
	}
}

// filteredLines keeps a last line that has no line end, even if the filter empties it.
func filteredLines(content string, filter func(string) string) []string {
	if len(content) == 0 || content[len(content)-1] == '\n' {
		return splitLines(filter(content))
	}
	return strings.SplitAfter(filter(content), "\n")
}

func writeHunk(out *strings.Builder, before, after []string, edits []LineEdit) {
	first := edits[0]
	last := edits[len(edits)-1]
	lead := min(diffContext, first.BeforeStart)
	trail := min(diffContext, len(before)-last.BeforeEnd)
	fmt.Fprintf(out, "@@ -%s +%s @@\n",
		hunkRange(first.BeforeStart-lead, last.BeforeEnd+trail), hunkRange(first.AfterStart-lead, last.AfterEnd+trail))
	at := first.BeforeStart - lead
	for _, edit := range edits {
		writeLines(out, ' ', before[at:edit.BeforeStart])
		writeLines(out, '-', before[edit.BeforeStart:edit.BeforeEnd])
		writeLines(out, '+', after[edit.AfterStart:edit.AfterEnd])
		at = edit.BeforeEnd
	}
	writeLines(out, ' ', before[at:at+trail])
}

func hunkRange(start, end int) string {
	if start == end {
		return fmt.Sprintf("%d,0", start)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}

func writeLines(out *strings.Builder, sign byte, lines []string) {
	for _, line := range lines {
		out.WriteByte(sign)
		out.WriteString(line)
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}
