package tui

const (
	// Below narrowWidth only one of the list and the detail shows.
	narrowWidth = 80
	// Below roomyWidth the detail takes the whole screen while it is being read.
	roomyWidth = 110
	wheelRows  = 3
)

// split is the layout that the panes share: a list, and the detail of its selection.
type split[T any] struct {
	list   list[T]
	detail pager
	// reading means the keys that move go to the detail.
	reading bool
	// share is the list's part of the width in percent; zero means about a third.
	share int
	// underList is rows of the list's width that take the foot of its column.
	underList []string

	listWidth int
	narrow    bool
}

// widths divides a pane's width. A side that is hidden gets zero.
func (s *split[T]) widths(width int) (list, detail int) {
	switch s.narrow = width < narrowWidth; {
	case s.reading && width < roomyWidth:
		s.listWidth = 0
	case s.narrow:
		s.listWidth = width
	case s.share > 0:
		s.listWidth = width * s.share / 100
	default:
		s.listWidth = min(max(width*36/100, 32), 60)
	}
	return s.listWidth, width - s.listWidth
}

// act handles the keys that move, and reports whether this was one.
func (s *split[T]) act(act action) bool {
	switch act {
	case actOpen, actRight:
		_, s.reading = s.list.selected()
		return true
	case actBack, actLeft:
		was := s.reading
		s.reading = false
		return was
	}
	return (!s.reading && s.list.act(act)) || s.detail.act(act)
}

// point handles the mouse, for boxes that start on the pane's first row.
func (s *split[T]) point(at pointer) {
	inList := at.x < s.listWidth
	if inList {
		s.list.point(at.y-1, at.wheel)
	} else {
		s.detail.scroll(at.wheel * wheelRows)
	}
	if at.wheel == 0 && inList {
		s.reading = false
	}
}

// view draws both sides in their frames.
func (s *split[T]) view(look *look, width, height int, left, right frame, draw func(item T, width int) []string) []string {
	listWidth, detailWidth := s.widths(width)
	rows := make([]string, height)
	if listWidth > 0 {
		left.focused = !s.reading
		rows = append(s.list.boxed(look, left, listWidth, height-len(s.underList), draw), s.underList...)
	}
	if detailWidth > 0 {
		right.focused = s.reading
		rows = beside(rows, s.detail.boxed(look, right, detailWidth, height))
	}
	return rows
}

// boxed draws the list in a box with a scroll bar.
func (l *list[T]) boxed(look *look, f frame, width, height int, draw func(item T, width int) []string) []string {
	rows := l.view(look, width-boxInset, height-2, draw)
	f.from, f.to = l.extent()
	return look.box(f, rows, width, height)
}
