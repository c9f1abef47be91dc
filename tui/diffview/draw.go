package diffview

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/charmbracelet/x/ansi"

	"familiar/model/words"
	"familiar/tui/keys"
	"familiar/tui/ui"
)

// Blocks is the diff for a pager, a block for each row.
func (d *Diff) Blocks(look *ui.Look) ui.Blocks {
	return ui.Blocks{N: len(d.rows), Draw: func(i, width int) []string { return d.draw(look, d.rows[i], width) }}
}

// Notice says what the diff does not show, for the foot of its frame.
func (d *Diff) Notice(look *ui.Look) string {
	if d == nil || !d.masked {
		return ""
	}
	return look.Warn.Render("secrets masked, " + look.Keys.For(keys.Reveal) + " reveals")
}

func (d *Diff) draw(look *ui.Look, row diffRow, width int) []string {
	margin := len(strconv.Itoa(d.lastLine)) + 1
	if width < 30 {
		margin = 0
	}
	switch row.kind {
	case rowFile:
		return d.drawFile(look, row, width)
	case rowFold:
		return []string{ui.Spaces(margin) + look.Faint.Render("┄ "+words.Count(row.number, "unchanged line"))}
	case rowRemark:
		return []string{ui.Spaces(margin) + look.Muted.Render(`\ `+row.text)}
	case rowCaveat:
		return ui.Hang("", look.Warn, row.text, width)
	}
	sign := " "
	line := look.Muted
	word := look.Muted
	switch row.kind {
	case rowRemoved:
		sign = "-"
		line = look.Removed
		word = look.RemovedWord
	case rowAdded:
		sign = "+"
		line = look.Added
		word = look.AddedWord
	}
	var styled strings.Builder
	at := 0
	for _, s := range append(changedWords(row.text, row.partner), row.changed) {
		if s.to > s.from {
			styled.WriteString(line.Render(row.text[at:s.from]) + word.Render(row.text[s.from:s.to]))
			at = s.to
		}
	}
	styled.WriteString(line.Render(row.text[at:]))

	room := width - margin - 2
	rows := ui.Wrap(styled.String(), room)
	for i, text := range rows {
		number := ui.Spaces(margin)
		if i == 0 && row.number > 0 && margin > 0 {
			number = look.Faint.Render(fmt.Sprintf("%*d ", margin-1, row.number))
		}
		// A line that goes on has a mark in place of its sign, so that it cannot pass for a new line.
		if (i > 0 || row.number == 0) && row.kind != rowSame {
			sign = "┆"
		}
		rows[i] = number + line.Render(sign+" ") + text + line.Render(ui.Spaces(room-ui.Width(text)))
	}
	return rows
}

func (d *Diff) drawFile(look *ui.Look, row diffRow, width int) []string {
	totals := look.Muted.Render(row.partner)
	if row.added > 0 {
		totals = ui.Joined(" ", totals, look.Good.Render(fmt.Sprintf("+%d", row.added)))
	}
	if row.removed > 0 {
		totals = ui.Joined(" ", totals, look.Bad.Render(fmt.Sprintf("-%d", row.removed)))
	}
	rows := ui.Wrap(ui.Joined("  ", look.Section.Render(row.text), totals), width)
	last := &rows[len(rows)-1]
	if rest := width - ui.Width(*last) - 1; rest > 0 {
		*last += " " + look.Border.Render(strings.Repeat("─", rest))
	}
	return append([]string{""}, rows...)
}

// changedWords returns the parts of a line that its partner lacks, unless the two have little in common.
func changedWords(line, partner string) []span {
	if partner == "" {
		return nil
	}
	words := splitWords(line)
	starts := make([]int, len(words)+1)
	for i, word := range words {
		starts[i+1] = starts[i] + len(word)
	}
	var spans []span
	changed := 0
	for _, d := range lcs.DiffLines(words, splitWords(partner)) {
		s := span{starts[d.Start], starts[d.End]}
		changed += s.to - s.from
		if last := len(spans) - 1; last >= 0 && line[spans[last].to:s.from] == " " && s.to > s.from {
			spans[last].to = s.to
		} else if s.to > s.from {
			spans = append(spans, s)
		}
	}
	if shared := len(line) - changed; shared*5 < min(len(line), len(partner))*2 {
		return nil
	}
	return spans
}

// splitWords cuts text into runs of letters and digits, and single other characters.
// A wide character stands alone, since Chinese and Japanese have no spaces.
func splitWords(text string) []string {
	var words []string
	start := 0
	inWord := false
	for at := 0; at < len(text); {
		cluster, cells := ansi.FirstGraphemeCluster(text[at:], ansi.GraphemeWidth)
		r, _ := utf8.DecodeRuneInString(cluster)
		letter := cells == 1 && (unicode.IsLetter(r) || unicode.IsDigit(r))
		if at > 0 && (!letter || !inWord) {
			words = append(words, text[start:at])
			start = at
		}
		at += len(cluster)
		inWord = letter
	}
	return append(words, text[start:])
}

// sharedEnds returns how many bytes two lines share at their start and at their end, in whole characters.
func sharedEnds(a, b string) (prefix, suffix int) {
	shorter := min(len(a), len(b))
	for prefix < shorter && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix > 0 && prefix < len(a) && !utf8.RuneStart(a[prefix]) {
		prefix--
	}
	for suffix < shorter-prefix && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	for suffix > 0 && !utf8.RuneStart(a[len(a)-suffix]) {
		suffix--
	}
	return prefix, suffix
}
