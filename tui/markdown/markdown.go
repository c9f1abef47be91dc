package markdown

import (
	"slices"
	"sort"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/tui/keys"
	"familiar/tui/ui"
)

// Document is an untrusted document, cut into parts that are each quick to
// draw. Nothing is parsed until a pager looks at it.
type Document struct {
	text    string
	parts   []docPart
	secrets []redact.Span
	// hides is set once a part has been drawn without some of its source.
	hides bool
	// recurring holds the drawn parts with a secret that only another file gives away.
	recurring map[int]bool
	painter   painter

	// drawn holds some parts' rows at one width and edition, for a pager that is shown the document anew.
	drawn          map[drawnPart][]string
	width, edition int
}

type drawnPart struct {
	index int
	dim   bool
}

const maxDrawnParts = 512

// docPart is a range of the text: a top-level block or list item, or a piece of a very long one.
type docPart struct {
	start, end int
	// line is the number of its first line, from 1.
	line int
	kind partKind
}

type partKind uint8

const (
	partMarkdown partKind = iota
	// partCode continues a fence, and partPlain is a piece of one very long line.
	partCode
	partPlain
)

// New cuts a text into parts and finds its secrets. For a long text, call it in a command.
func New(text string) *Document {
	return &Document{text: text, parts: cutParts(text), secrets: redact.Masker{}.Find(text), recurring: map[int]bool{}}
}

// Blocks is the document for a pager. Source view and revealing keep the same blocks, and so the place.
func (m *Document) Blocks(look *ui.Look) ui.Blocks {
	return ui.Blocks{
		N: len(m.parts), Draw: func(i, width int) []string { return m.draw(look, drawnPart{index: i}, width) },
	}
}

// PartAt returns the part that holds a line.
func (m *Document) PartAt(line int) int {
	after := sort.Search(len(m.parts), func(i int) bool { return m.parts[i].line >= line })
	if after < len(m.parts) && m.parts[after].line == line {
		return after
	}
	return max(after-1, 0)
}

// Margin says how to draw the part on a range of lines: its one cell at the left, and whether it recedes.
type Margin func(first, last int) (mark string, dim bool)

// Marked is the document from a part on, with a margin.
func (m *Document) Marked(look *ui.Look, from int, of Margin) ui.Blocks {
	return ui.Blocks{N: len(m.parts) - from, Draw: func(i, width int) []string {
		part := m.parts[from+i]
		mark, dim := of(part.line,
			part.line+strings.Count(strings.TrimRight(m.text[part.start:part.end], "\r\n"), "\n"))
		rows := slices.Clone(m.draw(look, drawnPart{from + i, dim}, width-ui.Gutter))
		for y, row := range rows {
			if row != "" || y < len(rows)-1 {
				rows[y] = mark + " " + row
			}
		}
		return rows
	}}
}

// Around is Marked from up to lead bytes before a line, but never from above its heading.
func (m *Document) Around(look *ui.Look, headingLine, line, lead int, of Margin) ui.Blocks {
	at := m.PartAt(line)
	from := at
	for from > 0 && m.parts[from].line > headingLine && m.parts[at].start-m.parts[from-1].start <= lead {
		from--
	}
	return m.Marked(look, from, of)
}

// StartsPart reports whether a line is the first of a part, and so is easy to find in Marked.
func (m *Document) StartsPart(line int) bool {
	return len(m.parts) > 0 && m.parts[m.PartAt(line)].line == line
}

// Notice says what the reader is not being shown, and the key that shows it.
func (m *Document) Notice(look *ui.Look) string {
	var masked, hidden string
	if n := len(m.secrets) + len(m.recurring); n > 0 && !look.Reveal {
		masked = words.Count(n, "secret") + " masked, " + look.Keys.For(keys.Reveal) + " reveals"
	}
	if m.hides && !look.Source {
		hidden = "some source hidden, " + look.Keys.For(keys.Source) + " shows it"
	}
	return ui.Dotted(masked, hidden)
}

func (m *Document) draw(look *ui.Look, part drawnPart, width int) []string {
	if m.drawn == nil || width != m.width || look.Edition != m.edition || len(m.drawn) >= maxDrawnParts {
		m.drawn = map[drawnPart][]string{}
		m.width = width
		m.edition = look.Edition
		m.painter = painter{look: look}
	}
	rows, ok := m.drawn[part]
	if !ok {
		rows = m.render(look, part, max(width, 1))
		for i := 0; part.dim && i < len(rows); i++ {
			rows[i] = look.Muted.Render(ansi.Strip(rows[i]))
		}
		m.drawn[part] = rows
	}
	return rows
}

func (m *Document) render(look *ui.Look, drawn drawnPart, width int) []string {
	i := drawn.index
	part := m.parts[drawn.index]
	text := strings.ReplaceAll(m.shown(i, look.Masking), "\t", ui.TabStop)
	switch {
	case look.Source || part.kind == partPlain:
		return ui.WrapStyled(look.Text.Render(strings.TrimSuffix(text, "\n")), width)
	case part.kind == partCode:
		return codeRows(look, strings.TrimSuffix(text, "\n"), width)
	}
	rows, hides := m.painter.paint(text, width, drawn.dim)
	m.hides = m.hides || hides
	// Even a part that is all blank takes a row, or filling one screen could mean drawing thousands.
	if i+1 < len(m.parts) && (endsInBlankLine(text) || m.text[part.end] == '#') && (len(rows) > 0 || i > 0) {
		rows = append(rows, "")
	}
	return rows
}

// shown is a part made safe. Its secrets were found in the whole text, so a cut cannot expose half of one.
func (m *Document) shown(i int, v ui.Masking) string {
	part := m.parts[i]
	if v.Reveal {
		return redact.Visible(m.text[part.start:part.end])
	}
	var text strings.Builder
	at := part.start
	first := sort.Search(len(m.secrets), func(i int) bool { return m.secrets[i].End > part.start })
	for _, secret := range m.secrets[first:] {
		if secret.Start >= part.end {
			break
		}
		text.WriteString(m.text[at:max(secret.Start, at)])
		text.WriteString(redact.Redacted)
		at = min(secret.End, part.end)
	}
	text.WriteString(m.text[at:part.end])
	shown := v.Mask(text.String())
	delete(m.recurring, i)
	if shown != text.String() {
		m.recurring[i] = true
	}
	return redact.Visible(shown)
}

func endsInBlankLine(text string) bool {
	return strings.HasSuffix(strings.TrimRight(strings.TrimSuffix(text, "\n"), " "), "\n")
}

// cutParts cuts where a top-level block or list item starts, and wherever a part would pass MaxPiece.
func cutParts(text string) []docPart {
	parts := make([]docPart, 0, strings.Count(text, "\n")/2+1)
	current := docPart{line: 1}
	number := 1
	cut := func(next partKind) {
		if current.end > current.start {
			parts = append(parts, current)
		}
		current = docPart{current.end, current.end, number, next}
	}
	var fence mdscan.Fence
	afterBlank := false
	afterAlone := false
	for line := range strings.Lines(text) {
		kind := partMarkdown
		if fence.Open() {
			kind = partCode
		}
		standsAlone := !fence.Open() && mdscan.HeadingLevel(mdscan.TrimEnd(line)) > 0
		standsAlone = standsAlone || !fence.Open() && mdscan.TrimEnd(line) == model.EntrySeparator
		if current.end-current.start+len(line) > ui.MaxPiece || standsAlone ||
			!fence.Open() && startsBlock(line, afterBlank || afterAlone) {
			cut(kind)
		}
		afterAlone = standsAlone
		if len(line) > ui.MaxPiece {
			for _, piece := range ui.Pieces(line) {
				current.end += len(piece)
				current.kind = partPlain
				cut(kind)
			}
		} else {
			current.end += len(line)
		}
		number++
		if current.start == current.end {
			current.line = number
		}
		afterBlank = strings.TrimSpace(line) == ""
		fence.Read(line)
		if !fence.Open() && current.kind == partCode {
			cut(partMarkdown)
		}
	}
	cut(partMarkdown)
	return parts
}

func startsBlock(line string, afterBreak bool) bool {
	if strings.IndexByte(" \t\r\n", line[0]) >= 0 {
		return false
	}
	return afterBreak || mdscan.ListMarker(line) != ""
}
