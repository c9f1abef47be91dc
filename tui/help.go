package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/tui/dialog"
	"familiar/tui/keys"
	"familiar/tui/ui"
)

// help lists the keys of the pane in front, and says why any is disabled.
type help struct {
	root  *Model
	pager ui.Pager
}

func (r *Model) openHelp() {
	h := &help{root: r}
	h.pager.Show("", ui.Page{{N: 1, Draw: func(_, width int) []string { return h.rows(width) }}})
	r.Dialogs.Open(h)
}

func (h *help) rows(width int) []string {
	r := h.root
	const columnGap, leastColumn = 4, 44
	own := func(b keys.Binding) bool { return !b.Global() && !b.Is(keys.Moves) }
	moving := func(b keys.Binding) bool { return b.Is(keys.Moves) }
	general := func(b keys.Binding) bool { return b.Global() && !b.Is(keys.Moves) }
	name := r.Front.Name()
	if width < 2*leastColumn+columnGap {
		return slices.Concat(h.group(name, own, width), []string{""}, h.group("Anywhere", general, width),
			[]string{""}, h.group("Moving", moving, width))
	}
	column := (width - columnGap) / 2
	left := h.group(name, own, column)
	right := h.group("Anywhere", general, column)
	shorter := &left
	if len(right) < len(left) {
		shorter = &right
	}
	*shorter = slices.Concat(*shorter, []string{""}, h.group("Moving", moving, column))
	rows := make([]string, max(len(left), len(right)))
	copy(rows, left)
	for i, row := range right {
		rows[i] = ui.Fit(rows[i], column+columnGap) + row
	}
	return rows
}

func (h *help) group(name string, belongs func(keys.Binding) bool, width int) []string {
	r := h.root
	bindings := slices.DeleteFunc(slices.Clone(r.Keys), func(b keys.Binding) bool {
		return b.Scope&r.Front == 0 || !belongs(b)
	})
	keyWidth := 6
	for _, b := range bindings {
		keyWidth = max(keyWidth, min(ui.Width(strings.Join(b.Keys, " ")), width/3))
	}
	rows := []string{r.Heading(name, width)}
	for _, b := range bindings {
		names := ui.Fit(strings.Join(b.Keys, " "), keyWidth) + "  "
		why := r.tabs.WhyNot(b)
		if why == "" || b.Is(keys.Moves) {
			rows = append(rows, ui.Hang(r.Key.Render(names), r.Text, b.Help, width)...)
			continue
		}
		rows = append(rows, ui.Hang(r.Muted.Render(names), r.Muted, b.Help, width)...)
		rows = append(rows, ui.Hang(ui.Spaces(ui.Width(names))+r.Faint.Render("└ "), r.Faint,
			r.SafeLine(why), width)...)
	}
	return rows
}

func (h *help) Input(msg tea.Msg) tea.Cmd {
	if at, ok := msg.(ui.Pointer); ok {
		h.pager.Scroll(at.Wheel * ui.WheelRows)
	}
	b, _ := h.root.Keys.Lookup(h.root.Front, ui.KeyOf(msg))
	switch b.Action {
	case keys.Help, keys.Quit, keys.Open:
		h.root.Dialogs.Close(h)
	case keys.Palette:
		h.root.Dialogs.Close(h)
		h.root.openPalette()
	default:
		h.pager.Act(b.Action)
	}
	return nil
}

func (h *help) View(width, height int) []string {
	if width >= 100 {
		width = min(width-ui.BoxInset, 128)
	} else {
		width = dialog.Width(width)
	}
	shown := h.pager.View(h.root.Look, width-ui.BoxInset, height-2)
	return h.pager.Boxed(h.root.Look, ui.Frame{Title: "Keys", Focused: true}, width, len(shown)+2)
}

func (h *help) Hints() []ui.Hint {
	table := h.root.Keys
	return []ui.Hint{
		{Key: table.For(keys.Down) + "/" + table.For(keys.Up), Does: "scroll"},
		{Key: table.For(keys.Palette), Does: "commands"},
	}
}

func (h *help) Unsaved() bool { return false }

// openPalette offers the pane's commands by name. Those that decide or select come last,
// so that a stray enter, or a habit such as :w, cannot reach one.
func (r *Model) openPalette() {
	m := &dialog.Menu{Title: "Commands"}
	opened := r.Pressed
	for _, deciding := range []bool{false, true} {
		for _, b := range r.Keys {
			if b.Scope&r.Front != 0 && !b.Is(keys.Moves) && b.Action != keys.Palette &&
				(b.Is(keys.Guarded) || b.Selects()) == deciding {
				m.Options = append(m.Options, dialog.Option{
					Label: b.Help, Aside: strings.Join(b.Keys, " "), Also: string(b.Action),
					Disabled: r.SafeLine(r.tabs.WhyNot(b)), Run: func() tea.Cmd {
						r.Pressed = opened // the person chose by what was on screen then
						return r.perform(b)
					},
				})
			}
		}
	}
	if i := slices.IndexFunc(m.Options, func(o dialog.Option) bool { return o.Disabled == "" }); i >= 0 {
		m.Current = m.Options[i].Label
	}
	r.Dialogs.Choose(m)
}

func (h *help) OnlyShows() {}
