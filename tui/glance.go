package tui

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"familiar/memory/recall"
	"familiar/model/words"
)

// glanceBytes is more of a text than a list ever shows.
const glanceBytes = 900

// excerptBytes is how far into a text a list looks for the match to show.
const excerptBytes = 4 * maxPiece

// glance is the start of untrusted Markdown as one plain, safe line.
func (v veil) glance(text string) string {
	// Masking sees far more than is kept, so the cut cannot leave half a secret.
	return firstBytes(flattened(v.safe(firstBytes(text, maxPiece))), glanceBytes)
}

// flattened runs the lines of Markdown together, without the marks that would only be noise on one row.
func flattened(text string) string {
	var flat strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "> ")
		if strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") {
			if line = line[len("- "):]; flat.Len() > 0 && !strings.HasSuffix(flat.String(), ": ") {
				flat.WriteString("· ")
			}
		}
		if strings.Trim(line, "|-: ") != "" {
			flat.WriteString(unbolded(line) + " ")
		}
	}
	return cmp.Or(words.OneLine(flat.String()), words.OneLine(text))
}

func unbolded(text string) string { return strings.ReplaceAll(text, "**", "") }

// excerpt is glance from just before the first match of a query, if that would lie beyond width.
func (l *look) excerpt(text, query string, width int) string {
	if query == "" {
		return l.glance(text)
	}
	const lead = 16
	flat := flattened(l.safe(firstBytes(text, excerptBytes)))
	if hits := recall.Highlights(flat, query); len(hits) > 0 && hits[0].Start > lead && cellsOf(flat[:min(hits[0].End, glanceBytes)]) >= width {
		from := runeStart(flat, hits[0].Start-lead)
		flat = "…" + flat[from+strings.IndexByte(flat[from:hits[0].Start], ' ')+1:]
	}
	return firstBytes(flat, glanceBytes)
}

// highlighted draws safe text with the words of a query marked.
func (l *look) highlighted(in ink, text, query string) string {
	if query == "" {
		return in.on(text)
	}
	var styled strings.Builder
	at := 0
	for _, hit := range recall.Highlights(text, query) {
		styled.WriteString(in.on(text[at:hit.Start]))
		styled.WriteString(l.match.on(text[hit.Start:hit.End]))
		at = hit.End
	}
	return styled.String() + in.on(text[at:])
}

// glances remembers the rows of a list, so that a frame masks, searches and wraps only those that came into sight.
type glances struct {
	rows    map[listEntry][]string
	query   string
	room    listRoom
	edition int
}

// listEntry is how a text shows in a list: after a mark, in an ink, with a tail at the right of its first row.
type listEntry struct {
	id, mark, tail string
	in             ink
}

func (g *glances) of(look *look, entry listEntry, query string, room listRoom, text func() string) []string {
	const most = 1024
	if g.rows == nil || g.query != query || g.room != room || g.edition != look.edition || len(g.rows) >= most {
		*g = glances{map[listEntry][]string{}, query, room, look.edition}
	}
	rows, ok := g.rows[entry]
	if !ok {
		rows = slices.Clip(entry.draw(look, text(), query, room))
		g.rows[entry] = rows
	}
	return rows
}

func (e listEntry) draw(look *look, text, query string, room listRoom) []string {
	indent := cellsOf(e.mark) + 1
	width := room.width
	if width < 30 {
		e.tail = ""
	} else if e.tail != "" {
		width -= cellsOf(e.tail) + 1
	}
	inner := max(width-indent, 1)
	shown := firstBytes(look.excerpt(text, query, inner*room.height*3/4), utf8.UTFMax*inner*room.height+1)
	rows := wrapStyled(look.highlighted(e.in, shown, query), inner)
	if last := room.height - 1; len(rows) > room.height {
		// The last row runs on to the edge, and so ends in an ellipsis.
		rows = append(rows[:last], clip(rows[last]+rows[last+1]+spaces(inner), inner))
	}
	for i := 1; i < len(rows); i++ {
		rows[i] = spaces(indent) + rows[i]
	}
	rows[0] = joined(" ", fit(e.mark+" "+rows[0], width), e.tail)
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
		room.height = height / 9
	}
	return room
}

func (r listRoom) heading(row string, first bool) []string {
	if r.airy && !first {
		return []string{"", row}
	}
	return []string{row}
}
