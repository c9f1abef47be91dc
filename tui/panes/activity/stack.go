package activity

import "familiar/tui/ui"

// leastBox is the height of a box with two rows in it.
const leastBox = 4

// stack is a list above the detail of its selection. Both need the whole width: for a timeline, and for commands.
type stack[T any] struct {
	ui.Split[T]
	// listHeight and heads are the rows of the list's box in the last frame, and of its column heads.
	listHeight, heads int
}

// layout is one frame of a stack.
type layout[T any] struct {
	top, bottom   ui.Frame
	width, height int
	// listHeight is what the list's box takes if there is room for both.
	listHeight int
	heads      []string
	draw       func(item T, width int) []string
}

func (s *stack[T]) boxes(look *ui.Look, l layout[T]) []string {
	s.heads = len(l.heads)
	switch {
	case s.Reading:
		s.listHeight = 0
	case l.height < 3*leastBox:
		s.listHeight = l.height
	default:
		s.listHeight = l.listHeight
	}
	var rows []string
	if s.listHeight > 0 {
		items := s.List.View(look, l.width-ui.BoxInset, s.listHeight-2-s.heads, l.draw)
		l.top.Focused = true
		l.top.From, l.top.To = s.List.Extent()
		rows = look.Box(l.top, append(l.heads, items...), l.width, s.listHeight)
	}
	if rest := l.height - s.listHeight; rest > 0 {
		l.bottom.Focused = s.Reading
		rows = append(rows, s.Detail.Boxed(look, l.bottom, l.width, rest)...)
	}
	return rows
}

// point lets the split, which goes by columns, act on the box that the pointer is in.
func (s *stack[T]) point(at ui.Pointer) {
	s.ListWidth = 0
	if at.Y < s.listHeight {
		s.ListWidth = at.X + 1
	}
	at.Y -= s.heads
	s.Point(at)
}
