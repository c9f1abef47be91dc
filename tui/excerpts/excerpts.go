package excerpts

import (
	"slices"
	"strings"
	"unicode/utf8"

	"familiar/memory/recall"
	"familiar/model/redact"
	"familiar/tui/ui"
)

// MaxBytes is how far into a text a list looks for the match to show.
const MaxBytes = 4 * ui.MaxPiece

// Query is the words to mark: as they are typed if Exact, and else in any of their forms.
type Query struct {
	Text  string
	Exact bool
}

// Recall is the query as a search takes it.
func (q Query) Recall() recall.Query { return recall.Query{Text: q.Text, Exact: q.Exact, Typing: true} }

// excerpt is PlainLine from just before the stretch of width cells that has the most of a query's words.
func excerpt(l *ui.Look, text string, query Query, width int) string {
	if query.Text == "" {
		return l.PlainLine(text)
	}
	const lead, mostHits = 16, 32
	flat := ui.Flattened(l.Safe(ui.FirstBytes(text, MaxBytes)))
	hits := query.Recall().Highlights(flat)
	hits = hits[:min(len(hits), mostHits)]
	start := 0
	most := wordsWithin(flat, hits, 0, width)
	for i, hit := range hits {
		if hit.Start <= lead {
			continue
		}
		from := ui.RuneStart(flat, hit.Start-lead)
		from += strings.IndexByte(flat[from:hit.Start], ' ') + 1
		if found := wordsWithin(flat, hits[i:], from, width); found > most {
			start = from
			most = found
		}
	}
	// Near the end of the text, the room that is left goes to the words before.
	for start > 0 {
		earlier := strings.LastIndexByte(flat[:start-1], ' ') + 1
		if len(flat)-earlier > ui.PlainLineBytes || ui.Width(flat[earlier:]) > width {
			break
		}
		start = earlier
	}
	if start > 0 {
		flat = "…" + flat[start:]
	}
	return ui.FirstBytes(flat, ui.PlainLineBytes)
}

// wordsWithin counts the different words among the hits that end within width cells of an offset.
func wordsWithin(text string, hits []redact.Span, from, width int) int {
	seen := map[string]bool{}
	for _, hit := range hits {
		if width -= ui.Width(ui.FirstBytes(text[from:hit.End], ui.PlainLineBytes)); width <= 0 {
			break
		}
		seen[strings.ToLower(text[hit.Start:hit.End])] = true
		from = hit.End
	}
	return len(seen)
}

// Highlighted draws safe text with the words of a query marked.
func Highlighted(l *ui.Look, in ui.Style, text string, query Query) string {
	if query.Text == "" {
		return in.Render(text)
	}
	var styled strings.Builder
	at := 0
	for _, hit := range query.Recall().Highlights(text) {
		styled.WriteString(in.Render(text[at:hit.Start]))
		styled.WriteString(l.Match.Render(text[hit.Start:hit.End]))
		at = hit.End
	}
	return styled.String() + in.Render(text[at:])
}

// Cache remembers the rows of a list, so that a frame masks, searches and wraps only those that came into sight.
type Cache struct {
	rows    map[Entry][]string
	query   Query
	room    Room
	edition int
}

// Entry is how a text shows in a list: after a mark, in a style, with a tail at the right of its first row.
type Entry struct {
	ID, Mark, Tail string
	Style          ui.Style
}

// Rows returns an entry's rows, and asks for its text only if they have to be drawn.
func (c *Cache) Rows(look *ui.Look, entry Entry, query Query, room Room, text func() string) []string {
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

func (e Entry) draw(look *ui.Look, text string, query Query, room Room) []string {
	indent := ui.Width(e.Mark) + 1
	width := room.Width
	if width < 30 {
		e.Tail = ""
	} else if e.Tail != "" {
		width -= ui.Width(e.Tail) + 1
	}
	inner := max(width-indent, 1)
	shown := ui.FirstBytes(excerpt(look, text, query, inner*room.Height-min(inner/4, 10)*room.Height),
		utf8.UTFMax*inner*room.Height+1)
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

// Gap is how many blank rows part two texts that each have a heading.
func (r Room) Gap() int {
	if r.airy {
		return 1
	}
	return 0
}

// LeadFor is how many bytes may show above a selection, with that still in the upper half of a box.
func LeadFor(height int) int { return height * height / 3 }
