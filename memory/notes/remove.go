package notes

import (
	"slices"
	"sort"
	"strings"

	"familiar/memory/blocks"
	"familiar/model/mdscan"
)

// remove takes out notes with their markers, and any machine section that this
// leaves empty. With sweep, stray markers and sections that were empty already go too.
func (e editor) remove(notes []Note, sweep bool) Edited {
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
	for _, s := range slices.Backward(e.Sections) {
		if s.Machine {
			e.dropIfEmptied(s, gone, sweep)
		}
	}

	var kept, removed strings.Builder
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
		kept.WriteString(e.raw[at:start])
		removed.WriteString(e.raw[start:end])
		if e.wouldJoin(first-1, last+1) {
			kept.WriteString(e.eol)
		}
		at = end
		first = last
	}
	edited := Edited{Content: e.content(kept.String() + e.raw[at:]), Removed: []byte(removed.String())}
	if len(notes) > 0 {
		edited.Section = notes[0].Section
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
		if !gone[end] && b.Kind != blocks.Rule && !isProjectTag {
			return
		}
		touched = touched || gone[end]
	}
	for i := s.block; touched && i < end; i++ {
		gone[i] = gone[i] || e.blocks[i].Kind != blocks.Rule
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
