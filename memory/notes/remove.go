package notes

import (
	"slices"
	"sort"
	"strings"

	"familiar/memory/blocks"
	"familiar/model/mdscan"
)

// tidying is what goes with the notes that are removed.
type tidying int

const (
	// machineHeadings is each machine section that is left empty.
	machineHeadings tidying = iota
	// emptiedHeadings is any section that is left empty, but for the file's title.
	emptiedHeadings
	// allMachineMarks is every marker, and also the machine sections that were empty already.
	allMachineMarks
)

// remove takes out notes with their markers.
func (e editor) remove(named []Note, tidy tidying) Edited {
	sweep := tidy == allMachineMarks
	notes, rows := e.splitRows(named)
	gone := make([]bool, len(e.blocks))
	for _, n := range notes {
		i := sort.Search(len(e.blocks), func(i int) bool { return e.blocks[i].Start >= n.markers })
		for ; i < len(e.blocks) && e.blocks[i].Start < n.end; i++ {
			gone[i] = true
		}
	}
	for i, b := range e.blocks {
		if sweep && b.Kind == blocks.Comment && strings.HasPrefix(e.Text[b.Start:], promotionMarker) {
			gone[i] = true
		}
	}
	for i, s := range slices.Backward(e.Sections) {
		if s.Machine || tidy == emptiedHeadings && (i > 0 || s.Level > 1) {
			e.dropIfEmptied(s, gone, sweep)
		}
	}

	var kept, removed strings.Builder
	keep := func(from, to int) {
		text, lines := e.withoutRows(from, to, rows)
		kept.WriteString(text)
		removed.WriteString(lines)
	}
	at := 0
	for first := 0; first < len(gone); first++ {
		if !gone[first] {
			continue
		}
		last := first
		for last+1 < len(gone) && gone[last+1] {
			last++
		}
		start, end := e.cut(first, last)
		keep(at, start)
		removed.WriteString(e.raw[start:end])
		if e.wouldJoin(first-1, last+1) {
			kept.WriteString(e.eol)
		}
		at = end
		first = last
	}
	keep(at, len(e.raw))
	edited := Edited{Content: e.content(kept.String()), Removed: []byte(removed.String())}
	if len(named) > 0 {
		edited.Section = named[0].Section
	}
	return edited
}

func (e editor) dropIfEmptied(s Section, gone []bool, sweep bool) {
	end := s.block + 1
	touched := sweep
	footer := e.footer()
	for ; end < footer && (!e.blocks[end].IsHeading() || e.blocks[end].Level > s.Level); end++ {
		b := e.blocks[end]
		isProjectTag := b.Kind == blocks.Comment && strings.HasPrefix(e.Text[b.Start:], "<!-- project:")
		isBareName := b.IsHeading() && len(b.Title) < leastStatement
		if !gone[end] && b.Kind != blocks.Rule && !isProjectTag && !isBareName {
			return
		}
		touched = touched || gone[end]
	}
	// Of two rules around the section, one is enough.
	followsRule := !s.Machine && s.block > 0 && e.blocks[s.block-1].Kind == blocks.Rule
	for i := s.block; touched && i < end; i++ {
		gone[i] = gone[i] || e.blocks[i].Kind != blocks.Rule || followsRule
	}
}

// wouldJoin reports whether, with what is between two blocks cut out, the lower would read as the tail of the upper.
func (e editor) wouldJoin(upper, lower int) bool {
	if upper < 0 || lower >= len(e.blocks) || !blocks.Adjacent(e.Text, e.blocks[upper], e.blocks[upper+1]) {
		return false
	}
	above := e.blocks[upper]
	below := e.blocks[lower]
	if above.IsHeading() || above.Kind == below.Kind && above.IsItem() {
		return false
	}
	joined := e.Text[above.Start:e.blocks[upper+1].Start] +
		e.Text[mdscan.LineEnd(e.Text, e.blocks[lower-1].End):below.End]
	return len(blocks.Parse(joined, false)) < 2
}

// cut returns the range that removes a run of blocks and leaves one gap where there were two.
func (e editor) cut(first, last int) (start, end int) {
	start = e.blocks[first].Start
	end = mdscan.LineEnd(e.Text, e.blocks[last].End)
	blankAbove := first == 0 || !blocks.Adjacent(e.Text, e.blocks[first-1], e.blocks[first])
	if last+1 < len(e.blocks) {
		if blankAbove {
			end = e.blocks[last+1].Start
		}
		return start, end
	}
	if first > 0 {
		start = mdscan.LineEnd(e.Text, e.blocks[first-1].End)
		if !strings.HasSuffix(e.Text[:end], "\n") { // keep the file without a final newline
			start = len(strings.TrimSuffix(e.Text[:start-1], "\r"))
		}
	}
	return start, end
}
