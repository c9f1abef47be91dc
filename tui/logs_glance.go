package tui

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"familiar/memory"
)

// glanceBytes is more of a text than the widest row can show.
const glanceBytes = 600

// glance is the start of untrusted Markdown as one plain, safe line.
func (a *app) glance(text string) string {
	// Masking sees far more than is kept, so the cut cannot leave half a secret.
	return firstBytes(flattened(a.safe(firstBytes(text, maxPiece))), glanceBytes)
}

func flattened(text string) string { return oneLine(strings.ReplaceAll(text, "**", "")) }

func firstBytes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return text[:runeStart(text, n)]
}

func runeStart(text string, at int) int {
	for floor := max(at-utf8.UTFMax, 0); at > floor && !utf8.RuneStart(text[at]); {
		at--
	}
	return at
}

// excerpt is glance from just before the first match of a query, if that would lie beyond width.
func (a *app) excerpt(text, query string, width int) string {
	if query == "" {
		return a.glance(text)
	}
	const searched, lead = 16 * maxPiece, 16
	flat := flattened(a.safe(firstBytes(text, searched)))
	if hits := memory.Highlights(flat, query); len(hits) > 0 && hits[0].Start > lead && cellsOf(flat[:min(hits[0].End, glanceBytes)]) >= width {
		flat = "…" + flat[runeStart(flat, hits[0].Start-lead):]
	}
	return firstBytes(flat, glanceBytes)
}

// highlighted draws safe text with the words of a query marked.
func (a *app) highlighted(in ink, text, query string) string {
	if query == "" {
		return in.on(text)
	}
	var styled strings.Builder
	at := 0
	for _, hit := range memory.Highlights(text, query) {
		styled.WriteString(in.on(text[at:hit.Start]))
		styled.WriteString(a.match.on(text[hit.Start:hit.End]))
		at = hit.End
	}
	return styled.String() + in.on(text[at:])
}

// glances remembers the rows of a list, so that a frame masks and searches only those that came into sight.
type glances struct {
	rows    map[glanceKey]string
	query   string
	edition int
}

type glanceKey struct {
	id, ink string
	width   int
}

func (g *glances) row(a *app, id, text, query string, in ink, width int) string {
	const most = 1024
	if g.rows == nil || g.query != query || g.edition != a.edition || len(g.rows) >= most {
		*g = glances{map[glanceKey]string{}, query, a.edition}
	}
	key := glanceKey{id, in.start, width}
	row, ok := g.rows[key]
	if !ok {
		row = a.highlighted(in, fit(a.excerpt(text, query, width), width), query)
		g.rows[key] = row
	}
	return row
}

// thousands is 20000 as "20,000".
func thousands(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
