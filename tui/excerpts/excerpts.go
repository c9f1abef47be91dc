package excerpts

import (
	"slices"
	"strings"
	"unicode/utf8"

	"familiar/memory/recall"
	"familiar/tui/ui"
)

// MaxBytes is how far into a text a list looks for the match to show.
const MaxBytes = 4 * ui.MaxPiece

// excerpt is PlainLine from just before the first match of a query, if that would lie beyond width.
func excerpt(l *ui.Look, text, query string, width int) string {
	if query == "" {
		return l.PlainLine(text)
	}
	const lead = 16
	flat := ui.Flattened(l.Safe(ui.FirstBytes(text, MaxBytes)))
	hits := recall.Highlights(flat, query)
	if len(hits) > 0 && hits[0].Start > lead && ui.Width(flat[:min(hits[0].End, ui.PlainLineBytes)]) >= width {
		from := ui.RuneStart(flat, hits[0].Start-lead)
		flat = "…" + flat[from+strings.IndexByte(flat[from:hits[0].Start], ' ')+1:]
	}
	return ui.FirstBytes(flat, ui.PlainLineBytes)
}

// Highlighted draws safe text with the words of a query marked.
func Highlighted(l *ui.Look, in ui.Style, text, query string) string {
	if query == "" {
		return in.Render(text)
	}
	var styled strings.Builder
	at := 0
	for _, hit := range recall.Highlights(text, query) {
		styled.WriteString(in.Render(text[at:hit.Start]))
		styled.WriteString(l.Match.Render(text[hit.Start:hit.End]))
		at = hit.End
	}
	return styled.String() + in.Render(text[at:])
}

// Cache remembers the rows of a list, so that a frame masks, searches and wraps only those that came into sight.
type Cache struct {
	rows    map[Entry][]string
	query   string
	room    Room
	edition int
}

// Entry is how a text shows in a list: after a mark, in a style, with a tail at the right of its first row.
type Entry struct {
	ID, Mark, Tail string
	Style          ui.Style
}

// Rows returns an entry's rows, and asks for its text only if they have to be drawn.
func (c *Cache) Rows(look *ui.Look, entry Entry, query string, room Room, text func() string) []string {
	const most = 1024
	if c.rows == nil || c.query != query || c.room != room || c.edition != look.Edition || len(c.rows) >= most {
		*c = Cache{map[Entry][]string{}, query, room, look.Edition}
	}
	rows, ok := c.rows[entry]
	if !ok {
		rows = slices.Clip(entry.draw(look, text(), query, room))
		c.rows[entry] = rows
	}
	return rows
}

func (e Entry) draw(look *ui.Look, text, query string, room Room) []string {
	indent := ui.Width(e.Mark) + 1
	width := room.Width
	if width < 30 {
		e.Tail = ""
	} else if e.Tail != "" {
		width -= ui.Width(e.Tail) + 1
	}
	inner := max(width-indent, 1)
	shown := ui.FirstBytes(excerpt(look, text, query, inner*room.Height*3/4), utf8.UTFMax*inner*room.Height+1)
	rows := ui.WrapStyled(Highlighted(look, e.Style, shown, query), inner)
	if last := room.Height - 1; len(rows) > room.Height {
		// The last row runs on to the edge, and so ends in an ellipsis.
		rows = append(rows[:last], ui.Clip(rows[last]+rows[last+1]+ui.Spaces(inner), inner))
	}
	for i := 1; i < len(rows); i++ {
		rows[i] = ui.Spaces(indent) + rows[i]
	}
	rows[0] = ui.Joined(" ", ui.Fit(e.Mark+" "+rows[0], width), e.Tail)
	return rows
}

// Room is how a list of texts uses the space that it has.
type Room struct {
	// Width and height are the most that one text takes.
	Width, Height int
	// airy leaves a blank row above each heading.
	airy bool
}

// RoomIn gives each text more rows on a taller screen.
func RoomIn(listWidth, height int) Room {
	room := Room{Width: listWidth - ui.BoxInset - ui.Gutter, Height: 1, airy: height >= 24}
	if height >= 12 {
		room.Height = 2
	}
	if height >= 28 {
		room.Height = height / 9
	}
	return room
}

// Heading is a heading's row, with a blank one above it if there is room.
func (r Room) Heading(row string, first bool) []string {
	if r.airy && !first {
		return []string{"", row}
	}
	return []string{row}
}

// LeadFor is how many bytes may show above a selection, with that still in the upper half of a box.
func LeadFor(height int) int { return height * height / 3 }
