package tui

import "strings"

// page is a document as runs of blocks. A block is drawn only when it is
// looked at, so a page of any length opens at once.
type page []pagerBlocks

// pagerBlocks is a run of n blocks, each drawn as any number of rows.
type pagerBlocks struct {
	n    int
	draw func(i, width int) []string
	// live blocks are drawn again for each frame, because they show an age or other state.
	live bool
}

// block is one small block that is drawn for each frame.
func block(draw func(width int) []string) pagerBlocks {
	return pagerBlocks{n: 1, live: true, draw: func(_, width int) []string { return draw(width) }}
}

// fixed is rows that do not depend on the width.
func fixed(rows ...string) pagerBlocks { return block(func(int) []string { return rows }) }

// plain is text that is already safe, wrapped, a block for each line.
// The ink is one of the app's own, such as &look.text, so that it follows the theme.
func plain(in *ink, text string) pagerBlocks {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, pieces(strings.TrimSuffix(line, "\n"))...)
	}
	return pagerBlocks{n: len(lines), draw: func(i, width int) []string { return hang("", *in, lines[i], width) }}
}

// maxPiece bounds the text in a block, and so the work that one key can cause.
const maxPiece = 4096

// pieces cuts a very long line into parts that are quick to wrap.
func pieces(line string) []string {
	var parts []string
	for len(line) > maxPiece {
		cut := runeStart(line, maxPiece)
		parts = append(parts, line[:cut])
		line = line[cut:]
	}
	return append(parts, line)
}

func (p page) size() int {
	n := 0
	for _, run := range p {
		n += run.n
	}
	return n
}

// place is a row of a block. It survives a change of width.
type place struct{ block, row int }

// pager scrolls a page.
type pager struct {
	id   string
	page page
	size int
	top  place

	width, height, edition int
	drawn                  map[int][]string
	// next is the first place below the last frame.
	next place
	// reached is the furthest that next has been, in blocks.
	reached int
}

const maxDrawnBlocks = 2048

// show sets the page. The place is kept if id is that of the page before.
func (p *pager) show(id string, content page) {
	if id != p.id {
		p.top = place{}
		p.reached = 0
	}
	p.id = id
	p.page = content
	p.size = content.size()
	p.drawn = nil
}

func (p *pager) rows(index int) []string {
	if rows, ok := p.drawn[index]; ok {
		return rows
	}
	i := index
	for _, run := range p.page {
		if i >= run.n {
			i -= run.n
			continue
		}
		rows := run.draw(i, max(p.width, 1))
		if !run.live {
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
func (p *pager) step(at place, by int) place {
	at.row += by
	for at.row < 0 && at.block > 0 {
		at.block--
		at.row += len(p.rows(at.block))
	}
	for at.block < p.size {
		n := len(p.rows(at.block))
		if at.row < n {
			return place{at.block, max(at.row, 0)}
		}
		at = place{at.block + 1, at.row - n}
	}
	return place{block: p.size}
}

func (p *pager) scroll(by int) { p.top = p.step(p.top, by) }

// goTo puts a block at the top, or as near as the end of the page allows.
func (p *pager) goTo(block int) { p.top = place{block: min(max(block, 0), p.size)} }

// act handles the keys that scroll, and reports whether this was one.
func (p *pager) act(act action) bool {
	switch act {
	case actUp, actScrollUp:
		p.scroll(-1)
	case actDown, actScrollDown:
		p.scroll(1)
	case actHalfUp:
		p.scroll(-max(p.height/2, 1))
	case actHalfDown:
		p.scroll(max(p.height/2, 1))
	case actPageUp:
		p.scroll(-max(p.height-1, 1))
	case actPageDown:
		p.scroll(max(p.height-1, 1))
	case actTop:
		p.goTo(0)
	case actBottom:
		p.goTo(p.size)
	default:
		return false
	}
	return true
}

// view returns at most height rows.
func (p *pager) view(look *look, width, height int) []string {
	if width != p.width || look.edition != p.edition {
		p.width = width
		p.edition = look.edition
		p.drawn = nil
		p.top.row = min(p.top.row, max(len(p.rows(p.top.block))-1, 0))
	}
	p.height = height
	rows := p.fill()
	if len(rows) < height && p.top != (place{}) {
		p.top = p.step(place{block: p.size}, -height)
		rows = p.fill()
	}
	p.reached = max(p.reached, p.next.block)
	return rows
}

func (p *pager) fill() []string {
	rows := make([]string, 0, max(p.height, 0))
	// At the very top the place stays zero, in case an empty first block gains rows.
	if p.top = p.step(p.top, 0); p.top == p.step(place{}, 0) {
		p.top = place{}
	}
	for p.next = p.top; p.next.block < p.size; p.next = (place{block: p.next.block + 1}) {
		rest := p.rows(p.next.block)[p.next.row:]
		if room := max(p.height-len(rows), 0); len(rest) > room {
			p.next.row += room
			return append(rows, rest[:room]...)
		}
		rows = append(rows, rest...)
	}
	return rows
}

// atEnd reports whether the last frame reached the end of the page.
func (p *pager) atEnd() bool { return p.next.block >= p.size }

// extent is the part of the page that the last frame showed, for a frame's scroll bar.
func (p *pager) extent() (from, to float64) {
	if p.size == 0 {
		return 0, 1
	}
	fraction := func(at place) float64 {
		return (float64(at.block) + float64(at.row)/float64(max(len(p.rows(at.block)), 1))) / float64(p.size)
	}
	return fraction(p.top), fraction(p.next)
}

// boxed draws the page in a box with a scroll bar.
func (p *pager) boxed(look *look, f frame, width, height int) []string {
	rows := p.view(look, width-boxInset, height-2)
	f.from, f.to = p.extent()
	if !p.atEnd() {
		f.foot = dotted(f.foot, "more ↓")
	}
	return look.box(f, rows, width, height)
}
