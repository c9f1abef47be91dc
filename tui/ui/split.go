package ui

import "familiar/tui/keys"

const (
	// Below NarrowWidth only one of the list and the detail shows.
	NarrowWidth = 80
	// Below roomyWidth the detail takes the whole screen while it is being read.
	roomyWidth = 110
	WheelRows  = 3
)

// Split is the layout that the panes share: a list, and the detail of its selection.
type Split[T any] struct {
	List   List[T]
	Detail Pager
	// Reading means the keys that move go to the detail.
	Reading bool
	// Share is the list's part of the width in percent; zero means about a third.
	Share int
	// UnderList is rows of the list's width that take the foot of its column.
	UnderList []string

	ListWidth int
	Narrow    bool
}

// Widths divides a pane's width. A side that is hidden gets zero.
func (s *Split[T]) Widths(width int) (list, detail int) {
	s.Narrow = width < NarrowWidth
	switch {
	case s.Reading && width < roomyWidth:
		s.ListWidth = 0
	case s.Narrow:
		s.ListWidth = width
	case s.Share > 0:
		s.ListWidth = width * s.Share / 100
	default:
		s.ListWidth = min(max(width*36/100, 32), 60)
	}
	return s.ListWidth, width - s.ListWidth
}

// Act handles the keys that move, and reports whether this was one.
func (s *Split[T]) Act(act keys.Action) bool {
	switch act {
	case keys.Open, keys.Right:
		_, s.Reading = s.List.Selected()
		return true
	case keys.Back, keys.Left:
		was := s.Reading
		s.Reading = false
		return was
	}
	return (!s.Reading && s.List.Act(act)) || s.Detail.Act(act)
}

// Point handles the mouse, for boxes that start on the pane's first row.
func (s *Split[T]) Point(at Pointer) {
	inList := at.X < s.ListWidth
	if inList {
		s.List.point(at.Y-1, at.Wheel)
	} else {
		s.Detail.Scroll(at.Wheel * WheelRows)
	}
	if at.Wheel == 0 && inList {
		s.Reading = false
	}
}

// View draws both sides in their frames.
func (s *Split[T]) View(look *Look, width, height int, left, right Frame,
	draw func(item T, width int) []string) []string {
	listWidth, detailWidth := s.Widths(width)
	rows := make([]string, height)
	if listWidth > 0 {
		left.Focused = !s.Reading
		rows = append(s.List.Boxed(look, left, listWidth, height-len(s.UnderList), draw), s.UnderList...)
	}
	if detailWidth > 0 {
		right.Focused = s.Reading
		rows = Beside(rows, s.Detail.Boxed(look, right, detailWidth, height))
	}
	return rows
}

// Boxed draws the list in a box with a scroll bar.
func (l *List[T]) Boxed(look *Look, f Frame, width, height int, draw func(item T, width int) []string) []string {
	rows := l.View(look, width-BoxInset, height-2, draw)
	f.From, f.To = l.Extent()
	return look.Box(f, rows, width, height)
}

// Pointer is a click or a turn of the wheel, relative to the pane's top left cell.
type Pointer struct {
	X, Y int
	// Wheel is -1 for up, 1 for down and 0 for a click.
	Wheel int
}
