package tui

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/charmbracelet/x/ansi"

	"familiar/model/words"
)

func (d *diff) blocks(look *look) pagerBlocks {
	return pagerBlocks{n: len(d.rows), draw: func(i, width int) []string { return d.draw(look, d.rows[i], width) }}
}

// notice says what the diff does not show, for the foot of its frame.
func (d *diff) notice(look *look) string {
	if d == nil || !d.masked {
		return ""
	}
	return look.warn.on("secrets masked, " + look.keys.key(actReveal) + " reveals")
}

func (d *diff) draw(look *look, row diffRow, width int) []string {
	margin := len(strconv.Itoa(d.lastLine)) + 1
	if width < 30 {
		margin = 0
	}
	switch row.kind {
	case rowFile:
		return d.drawFile(look, row, width)
	case rowFold:
		return []string{spaces(margin) + look.faint.on("┄ "+words.Count(row.number, "unchanged line"))}
	case rowRemark:
		return []string{spaces(margin) + look.muted.on(`\ `+row.text)}
	case rowCaveat:
		return hang("", look.warn, row.text, width)
	}
	sign := " "
	line := look.muted
	word := look.muted
	switch row.kind {
	case rowRemoved:
		sign = "-"
		line = look.removed
		word = look.removedWord
	case rowAdded:
		sign = "+"
		line = look.added
		word = look.addedWord
	}
	var styled strings.Builder
	at := 0
	for _, s := range append(changedWords(row.text, row.partner), row.changed) {
		if s.to > s.from {
			styled.WriteString(line.on(row.text[at:s.from]) + word.on(row.text[s.from:s.to]))
			at = s.to
		}
	}
	styled.WriteString(line.on(row.text[at:]))

	room := width - margin - 2
	rows := wrap(styled.String(), room)
	for i, text := range rows {
		number := spaces(margin)
		if i == 0 && row.number > 0 && margin > 0 {
			number = look.faint.on(fmt.Sprintf("%*d ", margin-1, row.number))
		}
		// A line that goes on has a mark in place of its sign, so that it cannot pass for a new line.
		if (i > 0 || row.number == 0) && row.kind != rowSame {
			sign = "┆"
		}
		rows[i] = number + line.on(sign+" ") + text + line.on(spaces(room-cellsOf(text)))
	}
	return rows
}

func (d *diff) drawFile(look *look, row diffRow, width int) []string {
	totals := look.muted.on(row.partner)
	if row.added > 0 {
		totals = joined(" ", totals, look.good.on(fmt.Sprintf("+%d", row.added)))
	}
	if row.removed > 0 {
		totals = joined(" ", totals, look.bad.on(fmt.Sprintf("-%d", row.removed)))
	}
	rows := wrap(joined("  ", look.section.on(row.text), totals), width)
	last := &rows[len(rows)-1]
	if rest := width - cellsOf(*last) - 1; rest > 0 {
		*last += " " + look.border.on(strings.Repeat("─", rest))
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
		at = at + len(cluster)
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
