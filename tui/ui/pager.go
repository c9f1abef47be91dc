package ui

import (
	"strings"

	"familiar/tui/keys"
)

// Page is a document as runs of blocks. A block is drawn only when it is
// looked at, so a page of any length opens at once.
type Page []Blocks

// Blocks is a run of n blocks, each drawn as any number of rows.
type Blocks struct {
	N    int
	Draw func(i, width int) []string
	// Live blocks are drawn again for each frame, because they show an age or other state.
	Live bool
}

// Live is one small block that is drawn for each frame.
func Live(draw func(width int) []string) Blocks {
	return Blocks{N: 1, Live: true, Draw: func(_, width int) []string { return draw(width) }}
}

// Fixed is rows that do not depend on the width.
func Fixed(rows ...string) Blocks { return Live(func(int) []string { return rows }) }

// Plain is text that is already safe, wrapped, a block for each line.
// The style is one of the app's own, such as &look.text, so that it follows the theme.
func Plain(in *Style, text string) Blocks {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, Pieces(strings.TrimSuffix(line, "\n"))...)
	}
	return Blocks{N: len(lines), Draw: func(i, width int) []string { return Hang("", *in, lines[i], width) }}
}

// MaxPiece bounds the text in a block, and so the work that one key can cause.
const MaxPiece = 4096

// Pieces cuts a very long line into parts that are quick to wrap.
func Pieces(line string) []string {
	var parts []string
	for len(line) > MaxPiece {
		cut := RuneStart(line, MaxPiece)
		parts = append(parts, line[:cut])
		line = line[cut:]
	}
	return append(parts, line)
}

// Size is the number of blocks.
func (p Page) Size() int {
	n := 0
	for _, run := range p {
		n += run.N
	}
	return n
}

// place is a row of a block. It survives a change of width.
type place struct{ Block, row int }

// Pager scrolls a page.
type Pager struct {
	id   string
	page Page
	size int
	Top  place

	width, Height, edition int
	drawn                  map[int][]string
	// next is the first place below the last frame.
	next place
	// Reached is the furthest that next has been, in blocks.
	Reached int
}

const maxDrawnBlocks = 2048

// Show sets the page. The place is kept if id is that of the page before.
func (p *Pager) Show(id string, content Page) {
	if id != p.id {
		p.Top = place{}
		p.Reached = 0
	}
	p.id = id
	p.page = content
	p.size = content.Size()
	p.drawn = nil
}

func (p *Pager) rows(index int) []string {
	if rows, ok := p.drawn[index]; ok {
		return rows
	}
	i := index
	for _, run := range p.page {
		if i >= run.N {
			i -= run.N
			continue
		}
		rows := run.Draw(i, max(p.width, 1))
		if !run.Live {
			if p.drawn == nil || len(p.drawn) >= maxDrawnBlocks {
				p.drawn = map[int][]string{}
			}
			p.drawn[index] = rows
		}
		return rows
	}
	return nil
}

// step returns the place by rows on from at, stopping at either end of the page.
func (p *Pager) step(at place, by int) place {
	at.row += by
	for at.row < 0 && at.Block > 0 {
		at.Block--
		at.row += len(p.rows(at.Block))
	}
	for at.Block < p.size {
		n := len(p.rows(at.Block))
		if at.row < n {
			return place{at.Block, max(at.row, 0)}
		}
		at = place{at.Block + 1, at.row - n}
	}
	return place{Block: p.size}
}

// Scroll moves down by some rows, or up if by is negative.
func (p *Pager) Scroll(by int) { p.Top = p.step(p.Top, by) }

// GoTo puts a block at the top, or as near as the end of the page allows.
func (p *Pager) GoTo(block int) { p.Top = place{Block: min(max(block, 0), p.size)} }

// Act handles the keys that scroll, and reports whether this was one.
func (p *Pager) Act(act keys.Action) bool {
	switch act {
	case keys.Up, keys.ScrollUp:
		p.Scroll(-1)
	case keys.Down, keys.ScrollDown:
		p.Scroll(1)
	case keys.HalfUp:
		p.Scroll(-max(p.Height/2, 1))
	case keys.HalfDown:
		p.Scroll(max(p.Height/2, 1))
	case keys.PageUp:
		p.Scroll(-max(p.Height-1, 1))
	case keys.PageDown:
		p.Scroll(max(p.Height-1, 1))
	case keys.Top:
		p.GoTo(0)
	case keys.Bottom:
		p.GoTo(p.size)
	default:
		return false
	}
	return true
}

// View returns at most height rows.
func (p *Pager) View(look *Look, width, height int) []string {
	if width != p.width || look.Edition != p.edition {
		p.width = width
		p.edition = look.Edition
		p.drawn = nil
		p.Top.row = min(p.Top.row, max(len(p.rows(p.Top.Block))-1, 0))
	}
	p.Height = height
	rows := p.fill()
	if len(rows) < height && p.Top != (place{}) {
		p.Top = p.step(place{Block: p.size}, -height)
		rows = p.fill()
	}
	p.Reached = max(p.Reached, p.next.Block)
	return rows
}

func (p *Pager) fill() []string {
	rows := make([]string, 0, max(p.Height, 0))
	// At the very top the place stays zero, in case an empty first block gains rows.
	p.Top = p.step(p.Top, 0)
	if p.Top == p.step(place{}, 0) {
		p.Top = place{}
	}
	for p.next = p.Top; p.next.Block < p.size; p.next = (place{Block: p.next.Block + 1}) {
		rest := p.rows(p.next.Block)[p.next.row:]
		if room := max(p.Height-len(rows), 0); len(rest) > room {
			p.next.row += room
			return append(rows, rest[:room]...)
		}
		rows = append(rows, rest...)
	}
	return rows
}

// AtEnd reports whether the last frame reached the end of the page.
func (p *Pager) AtEnd() bool { return p.next.Block >= p.size }

// extent is the part of the page that the last frame showed, for a frame's scroll bar.
func (p *Pager) extent() (from, to float64) {
	if p.size == 0 {
		return 0, 1
	}
	fraction := func(at place) float64 {
		return (float64(at.Block) + float64(at.row)/float64(max(len(p.rows(at.Block)), 1))) / float64(p.size)
	}
	return fraction(p.Top), fraction(p.next)
}

// Boxed draws the page in a box with a scroll bar.
func (p *Pager) Boxed(look *Look, f Frame, width, height int) []string {
	rows := p.View(look, width-BoxInset, height-2)
	f.From, f.To = p.extent()
	if !p.AtEnd() {
		f.Foot = Dotted(f.Foot, "more ↓")
	}
	return look.Box(f, rows, width, height)
}
