package diffview

import (
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/textdiff"
	"familiar/tui/keys"
	"familiar/tui/ui"
)

const (
	diffContext = 2
	// maxPaired bounds the search for which removed line an added line rewrites.
	maxPaired = 16
)

type rowKind uint8

const (
	rowFile rowKind = iota
	rowFold
	rowRemark
	rowCaveat
	rowSame
	rowRemoved
	rowAdded
)

// diffRow is a line of a diff, or a piece of a very long one. Its text is safe.
type diffRow struct {
	kind rowKind
	text string
	// number is the line's number, zero for a later piece, and the count of lines for a fold.
	number int
	// partner is the line that this one rewrites or is rewritten as.
	partner string
	// changed is the part of a piece that differs, for lines too long to compare word by word.
	changed span
	// added and removed are a file's totals.
	added, removed int
}

type span struct{ from, to int }

// Diff is changes laid out as rows. Building it takes time in proportion to
// the files, so it is done in a command; drawing takes only what is visible.
type Diff struct {
	rows []diffRow
	// hunks and files are the rows that the jump keys stop at.
	hunks, files []int
	// ChangesEnd is the row after the last that is not mere context.
	ChangesEnd int
	lastLine   int
	masked     bool
}

// Options is what a diff must be built again for.
type Options struct {
	ui.Masking
	Unfolded bool
}

// New compares each change's two versions. Call it in a command, as it reads whole files.
func New(changes []model.Change, style Options) *Diff {
	d := &Diff{}
	for _, change := range changes {
		d.addFile(change, style)
	}
	return d
}

// side is one version of a file. Lines are compared raw and shown filtered, so a changed secret is still a change.
type side struct{ raw, shown []string }

func (d *Diff) side(text string, v ui.Masking) side {
	shown := v.Mask(text)
	d.masked = d.masked || shown != text
	s := side{slices.Collect(strings.Lines(text)), strings.Split(redact.Visible(shown), "\n")}
	d.lastLine = max(d.lastLine, len(s.raw))
	return s
}

func (d *Diff) addFile(change model.Change, style Options) {
	head := diffRow{kind: rowFile, text: style.Masker.SafeLine(model.FromHome(change.Path))}
	switch {
	case change.Before == nil:
		head.partner = "new file"
	case change.After == nil:
		head.partner = "deleted"
	}
	var was, is string
	remarks := change.Caveats()
	if remark := change.Remark(); remark != "" {
		remarks = slices.Insert(remarks, 0, remark)
	} else {
		was, is = change.Texts()
	}
	before := d.side(was, style.Masking)
	after := d.side(is, style.Masking)
	edits := textdiff.LineEdits(was, is)
	for _, edit := range edits {
		head.removed += edit.BeforeEnd - edit.BeforeStart
		head.added += edit.AfterEnd - edit.AfterStart
	}
	d.files = append(d.files, len(d.rows))
	d.rows = append(d.rows, head)
	for _, remark := range remarks {
		d.rows = append(d.rows, diffRow{kind: rowCaveat, text: remark})
	}

	at := 0
	for i, edit := range edits {
		d.addSame(after, at, edit.AfterStart, i > 0, true, style.Unfolded)
		d.hunks = append(d.hunks, len(d.rows))
		d.addEdit(before, after, edit)
		at = edit.AfterEnd
	}
	d.ChangesEnd = len(d.rows)
	d.addSame(after, at, len(after.raw), true, false, style.Unfolded)
}

// addSame adds unchanged lines, folding all but those next to a change above or below.
func (d *Diff) addSame(s side, from, to int, above, below, unfolded bool) {
	foldFrom := from
	foldTo := to
	if above {
		foldFrom += diffContext
	}
	if below {
		foldTo -= diffContext
	}
	for i := from; i < to; i++ {
		if i == foldFrom && foldTo-foldFrom > 1 && !unfolded {
			d.rows = append(d.rows, diffRow{kind: rowFold, number: foldTo - foldFrom})
			i = foldTo - 1
			continue
		}
		d.addLine(rowSame, i, s.shown[i], "")
	}
}

func (d *Diff) addEdit(before, after side, e textdiff.LineEdit) {
	removed := slices.Clone(before.shown[e.BeforeStart:e.BeforeEnd])
	added := slices.Clone(after.shown[e.AfterStart:e.AfterEnd])
	// A change of line end would otherwise show as two equal lines.
	if len(removed) > 0 && len(added) > 0 && isCRLF(before.raw[e.BeforeStart]) != isCRLF(after.raw[e.AfterStart]) {
		showReturns(removed, before.raw[e.BeforeStart:])
		showReturns(added, after.raw[e.AfterStart:])
	}
	becomes, was := pairLines(removed, added)
	d.addChanged(rowRemoved, before, e.BeforeStart, removed, becomes)
	d.addChanged(rowAdded, after, e.AfterStart, added, was)
}

func isCRLF(line string) bool { return strings.HasSuffix(line, "\r\n") }

func showReturns(shown, raw []string) {
	for i := range shown {
		if isCRLF(raw[i]) {
			shown[i] += "␍"
		}
	}
}

func (d *Diff) addChanged(kind rowKind, s side, start int, lines, partners []string) {
	for i, line := range lines {
		d.addLine(kind, start+i, line, partners[i])
		if !strings.HasSuffix(s.raw[start+i], "\n") {
			d.rows = append(d.rows, diffRow{kind: rowRemark, text: "no newline at the end"})
		}
	}
}

func (d *Diff) addLine(kind rowKind, index int, line, partner string) {
	if len(line) <= ui.MaxPiece && len(partner) <= ui.MaxPiece {
		d.rows = append(d.rows, diffRow{kind: kind, text: line, number: index + 1, partner: partner})
		return
	}
	var changed span
	if prefix, suffix := sharedEnds(line, partner); prefix+suffix > 0 {
		changed = span{prefix, len(line) - suffix}
	}
	number := index + 1
	for _, piece := range ui.Pieces(line) {
		within := span{min(max(changed.from, 0), len(piece)), min(max(changed.to, 0), len(piece))}
		d.rows = append(d.rows, diffRow{kind: kind, text: piece, number: number, changed: within})
		number = 0
		changed = span{changed.from - len(piece), changed.to - len(piece)}
	}
}

// pairLines gives each line the one on the other side that it most resembles, keeping their order.
func pairLines(removed, added []string) (becomes, was []string) {
	if len(removed) == len(added) {
		return added, removed
	}
	becomes = make([]string, len(removed))
	was = make([]string, len(added))
	next := 0
	for i, line := range removed {
		best := -1
		most := len(line) / 3
		for j := next; j < min(next+maxPaired, len(added)); j++ {
			if shared := resemblance(line, added[j], len(removed) <= maxPaired); shared > most {
				best = j
				most = shared
			}
		}
		if best >= 0 {
			becomes[i] = added[best]
			was[best] = line
			next = best + 1
		}
	}
	return becomes, was
}

// resemblance is roughly how many bytes two lines share. Looking for each word is kept for small edits.
func resemblance(line, other string, byWord bool) int {
	prefix, suffix := sharedEnds(line, other)
	words := 0
	if byWord && len(line)+len(other) < 1024 {
		for word := range strings.FieldsSeq(line) {
			if strings.Contains(other, word) {
				words += len(word)
			}
		}
	}
	return max(prefix+suffix, words)
}

// Act moves a pager whose page has the diff from block offset on, and reports whether this was a jump key.
func (d *Diff) Act(toast *ui.Toast, act keys.Action, p *ui.Pager, offset int) bool {
	stops := d.hunks
	lead := diffContext
	what := "change"
	if act == keys.NextFile || act == keys.PrevFile {
		stops = d.files
		lead = 0
		what = "file"
	}
	// The first stop whose place is below the top of the screen.
	i, _ := slices.BinarySearch(stops, p.Top.Block-offset+lead+1)
	switch act {
	case keys.NextHunk, keys.NextFile:
		if i == len(stops) || p.AtEnd() {
			toast.Notice("No further " + what + " below")
		} else {
			p.GoTo(offset + stops[i] - lead)
		}
	case keys.PrevHunk, keys.PrevFile:
		i, _ = slices.BinarySearch(stops, p.Top.Block-offset+lead)
		if i == 0 {
			p.GoTo(0)
		} else {
			p.GoTo(offset + stops[i-1] - lead)
		}
	default:
		return false
	}
	return true
}

// Lacks says why a key of the diff view does nothing here.
func (d *Diff) Lacks(act keys.Action) string {
	switch act {
	case keys.NextHunk, keys.PrevHunk, keys.NextFile, keys.PrevFile, keys.Unfold:
		if d == nil || len(d.rows) == 0 {
			return "There is no diff here"
		}
	}
	return ""
}
