package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"familiar/memory"
)

// glanceBytes is more of a text than a list ever shows.
const glanceBytes = 900

// glance is the start of untrusted Markdown as one plain, safe line.
func (a *app) glance(text string) string {
	// Masking sees far more than is kept, so the cut cannot leave half a secret.
	return firstBytes(flattened(a.safe(firstBytes(text, maxPiece))), glanceBytes)
}

// flattened runs the lines of Markdown together, without the marks that would only be noise on one row.
func flattened(text string) string {
	var flat strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); flat.Len() > 0 && (strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ")) {
			line = "·" + line[1:]
		}
		if strings.Trim(line, "|-: ") != "" {
			flat.WriteString(strings.ReplaceAll(line, "**", "") + " ")
		}
	}
	return cmp.Or(oneLine(flat.String()), oneLine(text))
}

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
		from := runeStart(flat, hits[0].Start-lead)
		flat = "…" + flat[from+strings.IndexByte(flat[from:hits[0].Start], ' ')+1:]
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
	rows    map[glanceKey][]string
	query   string
	edition int
}

type glanceKey struct {
	id, ink       string
	width, height int
}

// of returns a text as at most height rows, with the words of a query marked.
func (g *glances) of(a *app, id, text, query string, in ink, width, height int) []string {
	const most = 1024
	if g.rows == nil || g.query != query || g.edition != a.edition || len(g.rows) >= most {
		*g = glances{map[glanceKey][]string{}, query, a.edition}
	}
	key := glanceKey{id, in.start, width, height}
	rows, ok := g.rows[key]
	if !ok {
		styled := a.highlighted(in, a.excerpt(text, query, width*height*3/4), query)
		if rows = wrapStyled(styled, width); len(rows) > height {
			// The last row runs on to the edge, and so ends in an ellipsis.
			rows[height-1] = clip(rows[height-1]+rows[height]+spaces(width), width)
			rows = rows[:height]
		}
		g.rows[key] = rows
	}
	return rows
}

// clipPath shortens a path of headings from its start, since the last says most.
func clipPath(headings string, width int) string {
	for rest := headings; cellsOf(headings) > width; headings = "… › " + rest {
		var nested bool
		if _, rest, nested = strings.Cut(rest, " › "); !nested {
			break
		}
	}
	return clip(headings, width)
}

// listRoom is how a list of texts uses the space that it has.
type listRoom struct {
	// width and height are the most that one text takes.
	width, height int
	// airy leaves a blank row above each heading.
	airy bool
}

func roomIn(listWidth, height int) listRoom {
	room := listRoom{width: listWidth - boxInset - gutter, height: 1, airy: height >= 24}
	if height >= 12 {
		room.height = 2
	}
	if height >= 28 {
		room.height = 3
	}
	return room
}

// entry lays out a mark, a text's rows and a tail at the right of the first.
func (r listRoom) entry(mark, tail string, text func(width int) []string) []string {
	if r.width < 30 {
		tail = ""
	}
	indent, width := cellsOf(mark)+1, r.width
	if tail != "" {
		width -= cellsOf(tail) + 1
	}
	rows := slices.Clone(text(max(width-indent, 1)))
	for i, row := range rows {
		rows[i] = spaces(indent) + row
		if i == 0 {
			rows[i] = joined(" ", fit(mark+" "+row, width), tail)
		}
	}
	return rows
}

func (r listRoom) heading(row string, first bool) []string {
	if r.airy && !first {
		return []string{"", row}
	}
	return []string{row}
}

// thousands is 20000 as "20,000".
func thousands(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
