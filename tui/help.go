package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// help lists the keys of the pane in front, and says why any is disabled.
type help struct {
	root  *root
	pager pager
}

func (r *root) openHelp() {
	h := &help{root: r}
	h.pager.show("", page{{n: 1, draw: func(_, width int) []string { return h.rows(width) }}})
	r.dialogs.open(h)
}

func (h *help) rows(width int) []string {
	r := h.root
	const columnGap, leastColumn = 4, 44
	own := func(b binding) bool { return !b.global() && !b.is(moves) }
	moving := func(b binding) bool { return b.is(moves) }
	general := func(b binding) bool { return b.global() && !b.is(moves) }
	name := r.front.name()
	if width < 2*leastColumn+columnGap {
		return slices.Concat(h.group(name, own, width), []string{""}, h.group("Anywhere", general, width), []string{""}, h.group("Moving", moving, width))
	}
	column := (width - columnGap) / 2
	left := slices.Concat(h.group(name, own, column), []string{""}, h.group("Anywhere", general, column))
	right := h.group("Moving", moving, column)
	rows := make([]string, max(len(left), len(right)))
	copy(rows, left)
	for i, row := range right {
		rows[i] = fit(rows[i], column+columnGap) + row
	}
	return rows
}

func (h *help) group(name string, belongs func(binding) bool, width int) []string {
	r := h.root
	bindings := slices.DeleteFunc(slices.Clone(r.keys), func(b binding) bool { return b.scope&r.front == 0 || !belongs(b) })
	keyWidth := 6
	for _, b := range bindings {
		keyWidth = max(keyWidth, min(cellsOf(strings.Join(b.keys, " ")), width/3))
	}
	rows := []string{r.heading(name, width)}
	for _, b := range bindings {
		keys := fit(strings.Join(b.keys, " "), keyWidth) + "  "
		why := r.tabs.whyNot(b)
		if why == "" || b.is(moves) {
			rows = append(rows, hang(r.key.on(keys), r.text, b.help, width)...)
			continue
		}
		rows = append(rows, hang(r.muted.on(keys), r.muted, b.help, width)...)
		rows = append(rows, hang(spaces(cellsOf(keys))+r.faint.on("└ "), r.faint, r.safeLine(why), width)...)
	}
	return rows
}

func (h *help) input(msg tea.Msg) tea.Cmd {
	if at, ok := msg.(pointer); ok {
		h.pager.scroll(at.wheel * wheelRows)
	}
	b, _ := h.root.keys.lookup(h.root.front, keyOf(msg))
	switch b.action {
	case actHelp, actQuit, actOpen:
		h.root.dialogs.close(h)
	case actPalette:
		h.root.dialogs.close(h)
		h.root.openPalette()
	default:
		h.pager.act(b.action)
	}
	return nil
}

func (h *help) view(width, height int) []string {
	if width >= 100 {
		width = min(width-boxInset, 128)
	} else {
		width = dialogWidth(width)
	}
	shown := h.pager.view(h.root.look, width-boxInset, height-2)
	return h.pager.boxed(h.root.look, frame{title: "Keys", focused: true}, width, len(shown)+2)
}

func (h *help) hints() []hint {
	keys := h.root.keys
	return []hint{{keys.key(actDown) + "/" + keys.key(actUp), "scroll"}, {keys.key(actPalette), "commands"}}
}

func (h *help) unsaved() bool { return false }

// openPalette offers the pane's commands by name. Those that decide or select come last,
// so that a stray enter, or a habit such as :w, cannot reach one.
func (r *root) openPalette() {
	m := &menu{title: "Commands"}
	opened := r.pressed
	for _, deciding := range []bool{false, true} {
		for _, b := range r.keys {
			if b.scope&r.front != 0 && !b.is(moves) && b.action != actPalette && (b.is(guarded) || b.selects()) == deciding {
				m.options = append(m.options, option{
					label: b.help, aside: strings.Join(b.keys, " "), also: string(b.action),
					disabled: r.safeLine(r.tabs.whyNot(b)), run: func() tea.Cmd {
						r.pressed = opened // the person chose by what was on screen then
						return r.perform(b)
					},
				})
			}
		}
	}
	if i := slices.IndexFunc(m.options, func(o option) bool { return o.disabled == "" }); i >= 0 {
		m.current = m.options[i].label
	}
	r.dialogs.choose(m)
}

func (h *help) onlyShows() {}
