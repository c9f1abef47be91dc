package ui

import "familiar/tui/keys"

// Gutter is the cells at the left of a list's rows that hold the cursor mark.
const Gutter = 2

// List is a cursor over items, of which only the visible ones are drawn. The
// selection follows an item's id, so new items never move it.
type List[T any] struct {
	Items []T
	ID    func(T) string
	// Inert, if set, marks items that the cursor passes over, such as headings.
	Inert func(T) bool
	// Tall, if set, gives an item's rows; otherwise each has one.
	Tall func(T) int

	Cursor, Top int
	// shown holds the index of the item on each row of the last frame.
	shown []int
}

// Set replaces the items. If the selected one is gone, the next that remains takes its place.
func (l *List[T]) Set(items []T) {
	old := l.Items
	was := l.Cursor
	l.Items = items
	switch {
	case was >= len(old):
		l.MoveTo(0)
	case was < len(items) && l.ID(items[was]) == l.ID(old[was]):
	default:
		l.MoveTo(l.successor(old, was))
		l.Top = max(l.Top+l.Cursor-was, 0)
	}
}

// successor looks only a little way on, to stay linear when everything was replaced.
func (l *List[T]) successor(old []T, was int) int {
	for _, item := range old[was:min(was+3, len(old))] {
		if l.Inert != nil && l.Inert(item) {
			continue // headings may share an id
		}
		if i := l.Index(l.ID(item)); i >= 0 {
			return i
		}
	}
	return was
}

// Index returns the place of the item with this id, or -1.
func (l *List[T]) Index(id string) int {
	for i := range l.Items {
		if l.ID(l.Items[i]) == id {
			return i
		}
	}
	return -1
}

// Selectable reports whether the cursor can rest at an index.
func (l *List[T]) Selectable(i int) bool {
	return i >= 0 && i < len(l.Items) && (l.Inert == nil || !l.Inert(l.Items[i]))
}

// Selected returns the item under the cursor, if there is one.
func (l *List[T]) Selected() (item T, ok bool) {
	if !l.Selectable(l.Cursor) {
		return item, false
	}
	return l.Items[l.Cursor], true
}

// SelectID moves to the item with this id, if there is one.
func (l *List[T]) SelectID(id string) bool {
	i := l.Index(id)
	if i >= 0 {
		l.MoveTo(i)
	}
	return i >= 0
}

// MoveTo selects the first item at or after i, else the last before it.
func (l *List[T]) MoveTo(i int) { l.seek(i, 1) }

// Move moves the cursor down, or up if by is negative.
func (l *List[T]) Move(by int) {
	if by < 0 {
		l.seek(l.Cursor+by, -1)
	} else {
		l.seek(l.Cursor+by, 1)
	}
}

func (l *List[T]) seek(from, step int) {
	l.Cursor = max(min(from, len(l.Items)-1), 0)
	for _, step := range [...]int{step, -step} {
		for i := l.Cursor; i >= 0 && i < len(l.Items); i += step {
			if l.Selectable(i) {
				l.Cursor = i
				return
			}
		}
	}
}

// Act handles the keys that move a cursor, and reports whether this was one.
func (l *List[T]) Act(act keys.Action) bool {
	page := 1
	if n := len(l.shown); n > 0 {
		page = max(l.shown[n-1]-l.shown[0], 1)
	}
	switch act {
	case keys.Up:
		l.Move(-1)
	case keys.Down:
		l.Move(1)
	case keys.PageUp:
		l.Move(-page)
	case keys.PageDown:
		l.Move(page)
	case keys.Top:
		l.MoveTo(0)
	case keys.Bottom:
		l.MoveTo(len(l.Items))
	default:
		return false
	}
	return true
}

// point follows the wheel, or selects what was drawn on a row.
func (l *List[T]) point(row, wheel int) {
	if wheel != 0 {
		l.Move(wheel)
	} else if row >= 0 && row < len(l.shown) && l.Selectable(l.shown[row]) {
		l.Cursor = l.shown[row]
	}
}

func (l *List[T]) rowsOf(i int) int {
	if l.Tall == nil {
		return 1
	}
	return l.Tall(l.Items[i])
}

// topFor returns the first item to show so that last is the last one that fits.
func (l *List[T]) topFor(last, height int) int {
	top := last
	for room := height - l.rowsOf(last); top > 0 && room >= l.rowsOf(top-1); top-- {
		room -= l.rowsOf(top - 1)
	}
	return top
}

// View draws the visible items. draw is given the width left of the gutter
// (all of it for an inert item) and returns the item's rows.
func (l *List[T]) View(look *Look, width, height int, draw func(item T, width int) []string) []string {
	l.shown = l.shown[:0]
	if len(l.Items) == 0 {
		return nil
	}
	// One item stays in sight on each side of the cursor, and the end leaves no gap.
	last := len(l.Items) - 1
	l.Top = min(l.Top, max(l.Cursor-1, 0))
	if l.Top+height > last {
		l.Top = min(l.Top, l.topFor(last, height))
	}
	l.Top = min(max(l.Top, l.topFor(min(l.Cursor+1, last), height)), l.Cursor)

	rows := make([]string, 0, max(height, 0))
	for i := l.Top; i <= last && len(rows) < height; i++ {
		inert := !l.Selectable(i)
		room := width
		if !inert {
			room -= Gutter
		}
		drawn := draw(l.Items[i], room)
		for y := range min(l.rowsOf(i), height-len(rows)) {
			row := ""
			if y < len(drawn) {
				row = drawn[y]
			}
			switch {
			case inert:
			case i == l.Cursor && y < len(drawn):
				row = look.Selected.Under(look.Accent.Render("▌") + " " + FitBy(look.Cells, row, room))
			default:
				row = Spaces(Gutter) + row
			}
			rows = append(rows, row)
			l.shown = append(l.shown, i)
		}
	}
	return rows
}

// Extent is the part of the list that the last frame showed, for a frame's scroll bar.
func (l *List[T]) Extent() (from, to float64) {
	if len(l.shown) == 0 {
		return 0, 1
	}
	n := float64(len(l.Items))
	return float64(l.Top) / n, float64(l.shown[len(l.shown)-1]+1) / n
}
