package tui

// gutter is the cells at the left of a list's rows that hold the cursor mark.
const gutter = 2

// list is a cursor over items, of which only the visible ones are drawn. The
// selection follows an item's id, so new items never move it.
type list[T any] struct {
	items []T
	id    func(T) string
	// inert, if set, marks items that the cursor passes over, such as headings.
	inert func(T) bool
	// tall, if set, gives an item's rows; otherwise each has one.
	tall func(T) int

	cursor, top int
	// shown holds the index of the item on each row of the last frame.
	shown []int
}

// set replaces the items. If the selected one is gone, the next that remains takes its place.
func (l *list[T]) set(items []T) {
	old := l.items
	was := l.cursor
	l.items = items
	switch {
	case was >= len(old):
		l.moveTo(0)
	case was < len(items) && l.id(items[was]) == l.id(old[was]):
	default:
		l.moveTo(l.successor(old, was))
		l.top = max(l.top+l.cursor-was, 0)
	}
}

// successor looks only a little way on, to stay linear when everything was replaced.
func (l *list[T]) successor(old []T, was int) int {
	for _, item := range old[was:min(was+3, len(old))] {
		if l.inert != nil && l.inert(item) {
			continue // headings may share an id
		}
		if i := l.index(l.id(item)); i >= 0 {
			return i
		}
	}
	return was
}

func (l *list[T]) index(id string) int {
	for i := range l.items {
		if l.id(l.items[i]) == id {
			return i
		}
	}
	return -1
}

func (l *list[T]) selectable(i int) bool {
	return i >= 0 && i < len(l.items) && (l.inert == nil || !l.inert(l.items[i]))
}

func (l *list[T]) selected() (item T, ok bool) {
	if !l.selectable(l.cursor) {
		return item, false
	}
	return l.items[l.cursor], true
}

// selectID moves to the item with this id, if there is one.
func (l *list[T]) selectID(id string) bool {
	i := l.index(id)
	if i >= 0 {
		l.moveTo(i)
	}
	return i >= 0
}

// moveTo selects the first item at or after i, else the last before it.
func (l *list[T]) moveTo(i int) { l.seek(i, 1) }

func (l *list[T]) move(by int) {
	if by < 0 {
		l.seek(l.cursor+by, -1)
	} else {
		l.seek(l.cursor+by, 1)
	}
}

func (l *list[T]) seek(from, step int) {
	l.cursor = max(min(from, len(l.items)-1), 0)
	for _, step := range [...]int{step, -step} {
		for i := l.cursor; i >= 0 && i < len(l.items); i += step {
			if l.selectable(i) {
				l.cursor = i
				return
			}
		}
	}
}

// act handles the keys that move a cursor, and reports whether this was one.
func (l *list[T]) act(act action) bool {
	page := 1
	if n := len(l.shown); n > 0 {
		page = max(l.shown[n-1]-l.shown[0], 1)
	}
	switch act {
	case actUp:
		l.move(-1)
	case actDown:
		l.move(1)
	case actPageUp:
		l.move(-page)
	case actPageDown:
		l.move(page)
	case actTop:
		l.moveTo(0)
	case actBottom:
		l.moveTo(len(l.items))
	default:
		return false
	}
	return true
}

// point follows the wheel, or selects what was drawn on a row.
func (l *list[T]) point(row, wheel int) {
	if wheel != 0 {
		l.move(wheel)
	} else if row >= 0 && row < len(l.shown) && l.selectable(l.shown[row]) {
		l.cursor = l.shown[row]
	}
}

func (l *list[T]) rowsOf(i int) int {
	if l.tall == nil {
		return 1
	}
	return l.tall(l.items[i])
}

// topFor returns the first item to show so that last is the last one that fits.
func (l *list[T]) topFor(last, height int) int {
	top := last
	for room := height - l.rowsOf(last); top > 0 && room >= l.rowsOf(top-1); top-- {
		room -= l.rowsOf(top - 1)
	}
	return top
}

// view draws the visible items. draw is given the width left of the gutter
// (all of it for an inert item) and returns the item's rows.
func (l *list[T]) view(look *look, width, height int, draw func(item T, width int) []string) []string {
	l.shown = l.shown[:0]
	if len(l.items) == 0 {
		return nil
	}
	// One item stays in sight on each side of the cursor, and the end leaves no gap.
	last := len(l.items) - 1
	if l.top = min(l.top, max(l.cursor-1, 0)); l.top+height > last {
		l.top = min(l.top, l.topFor(last, height))
	}
	l.top = min(max(l.top, l.topFor(min(l.cursor+1, last), height)), l.cursor)

	rows := make([]string, 0, max(height, 0))
	for i := l.top; i <= last && len(rows) < height; i++ {
		inert := !l.selectable(i)
		room := width
		if !inert {
			room -= gutter
		}
		drawn := draw(l.items[i], room)
		for y := range min(l.rowsOf(i), height-len(rows)) {
			row := ""
			if y < len(drawn) {
				row = drawn[y]
			}
			switch {
			case inert:
			case i == l.cursor && y < len(drawn):
				row = look.selected.under(look.accent.on("▌") + " " + fitBy(look.cells, row, room))
			default:
				row = spaces(gutter) + row
			}
			rows = append(rows, row)
			l.shown = append(l.shown, i)
		}
	}
	return rows
}

// extent is the part of the list that the last frame showed, for a frame's scroll bar.
func (l *list[T]) extent() (from, to float64) {
	if len(l.shown) == 0 {
		return 0, 1
	}
	n := float64(len(l.items))
	return float64(l.top) / n, float64(l.shown[len(l.shown)-1]+1) / n
}
