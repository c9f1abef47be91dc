package tui

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"familiar/model/redact"
	"familiar/ward/wire"
)

const (
	minWidth, minHeight = 20, 5
	// Below shortHeight the header gives its row to the pane.
	shortHeight = 10
)

func (r *root) bodyTop() int {
	if r.height < shortHeight {
		return 1
	}
	return 2
}

func (r *root) draw() string {
	if r.width < minWidth || r.height < minHeight {
		return clip("Too small", r.width)
	}
	top := r.bodyTop()
	rows := make([]string, 0, r.height)
	if top == 2 {
		rows = append(rows, fitBy(r.cells, r.header(), r.width))
	}
	rows = append(rows, fitBy(r.cells, r.tabRow(), r.width))
	rows = append(rows, r.current().view(r.width, r.height-top-1)...)
	if d := r.topDialog(); d != nil {
		if m, ok := d.(*menu); !ok || m.undo == nil { // a menu that previews needs the screen as it is
			for i, row := range rows {
				rows[i] = r.border.on(ansi.Strip(row))
			}
		}
		box := d.view(r.width, len(rows))
		r.overlay(rows, box, (len(rows)-len(box)+1)/2)
	}
	toast := r.toastRows(r.width-boxInset, len(rows)-top)
	r.overlay(rows, toast, len(rows)-len(toast))
	return strings.Join(append(rows, fit(" "+r.footer(r.width-2), r.width)), "\n")
}

// overlay draws a box of equal rows over the middle columns of the screen, from row y.
func (a *app) overlay(screen, box []string, y int) {
	for i, row := range box {
		under := screen[y+i]
		full := measure(a.cells, under)
		width := measure(a.cells, row)
		left := max(full-width, 0) / 2
		right := full - left - width
		after := lastCells(a.cells, under, full, right)
		before := shorten(under, left, "", func(text string) int { return measure(a.cells, text) })
		screen[y+i] = fitBy(a.cells, before+ansi.ResetStyle, left) + row + spaces(right-measure(a.cells, after)) + after
	}
}

func (a *app) name() string {
	return redact.SafeLine(firstBytes(cmp.Or(a.identity.Name, filepath.Base(a.paths.Workspace)), maxPiece))
}

func (r *root) header() string {
	between := r.faint.on(" · ")
	name := " " + r.accent.on("✦") + " " + r.title.on(clip(r.name(), 24))
	belongs := ""
	if person := r.identity.Person; person != "" {
		belongs = between + r.muted.on("belongs to ") + r.text.on(clip(r.safeLine(person), 24))
	}
	for states, dropped := r.states(), 0; ; dropped++ {
		right := strings.Join(states, between) + " "
		switch {
		case cellsOf(name+belongs+right) < r.width || (len(states) == 1 && belongs == ""):
			return spread(name+belongs, right, r.width)
		case belongs != "" && (dropped > 0 || len(states) == 1):
			belongs = ""
		default:
			states = states[1:]
		}
	}
}

// states are the header's notes, the least important first, since a narrow screen drops those.
func (r *root) states() []string {
	var states []string
	if r.connected() {
		states = append(states, r.muted.on("enforcer "+string(r.snapshot.Enforcer)))
	}
	if r.demo {
		states = append(states, r.second.on("demo"))
	}
	switch r.link.state {
	case connecting:
		states = append(states, r.muted.on("connecting…"))
	case disconnected:
		states = append(states, r.bad.on("✗ disconnected"))
	case connected:
		if len(r.snapshot.Callers) > 0 {
			last := slices.MaxFunc(r.snapshot.Callers, func(a, b wire.LastCall) int { return a.At.Compare(b.At) })
			states = append(states, r.muted.on("agent ")+r.confinement(last))
		}
		states = append(states, r.wardState())
	}
	if r.reveal {
		states = append(states, r.warn.on("secrets shown"))
	}
	return states
}

func (a *app) confinement(c wire.LastCall) string {
	if c.Confined {
		return a.good.on("confined")
	}
	return a.warn.on("unconfined")
}

func (a *app) wardState() string {
	switch a.snapshot.Ward {
	case wire.WardSealed:
		return a.good.on("ward sealed")
	case wire.WardDrifted:
		return a.warn.on("ward drifted")
	case wire.WardBroken:
		return a.bad.on("ward broken")
	}
	return a.muted.on("no ward")
}

// tabRow tries the full row, then one without the badges' words, then names for the front tab only.
func (r *root) tabRow() string {
	var row string
	for brevity := range 4 {
		row = ""
		r.tabEnds = r.tabEnds[:0]
		for _, t := range r.tabs {
			row += r.tabLabel(t, brevity)
			r.tabEnds = append(r.tabEnds, cellsOf(row))
		}
		if cellsOf(row) <= r.width {
			break
		}
	}
	return row
}

func (r *root) tabLabel(t tab, brevity int) string {
	key := r.keys.key(t.action)
	front := t.scope == r.front
	badge, loud := t.pane.badge()
	badgeInk := r.muted
	gap := " "
	if loud {
		badgeInk = r.section
	}
	if brevity > 0 {
		badge, _, _ = strings.Cut(badge, " ")
		gap = ""
	}
	switch {
	case front && brevity == 3:
		return r.activeTab.on("▸" + t.name)
	case front:
		return gap + r.activeTab.on("▸"+joined(" ", key, t.name)) + r.selected.under(" "+badgeInk.on(badge)+spaces(min(len(badge), 1)))
	case brevity < 2:
		return gap + " " + joined(" ", r.faint.on(key), r.muted.on(t.name), badgeInk.on(badge)) + " "
	case brevity == 3:
		return " " + badgeInk.on(key)
	case loud:
		return " " + r.muted.on(key) + badgeInk.on("•")
	}
	return " " + r.muted.on(key) + " "
}

func (r *root) footerWord(b binding) string {
	if l, ok := r.current().(labeller); ok {
		return l.label(b.action, b.footer)
	}
	return b.footer
}

func (r *root) footer(width int) string {
	if d := r.topDialog(); d != nil {
		return r.hints(append(d.hints(), hint{"esc", "close"}), width)
	}
	if t, ok := r.current().(typist); ok && t.typing() {
		return r.hints([]hint{{"enter", "keep"}, {"esc", "clear"}, {"↑↓", "move"}}, width)
	}
	var left, right []hint
	for _, b := range r.keys {
		if b.scope&r.front == 0 || len(b.keys) == 0 {
			continue
		}
		word := r.footerWord(b)
		switch h := (hint{b.keys[0], word}); {
		case word == "" || r.disabled(b) != "":
		case b.action == actHelp || b.action == actQuit:
			right = append(right, h)
		default:
			left = append(left, h)
		}
	}
	always := r.hints(right, width/2)
	return spread(r.hints(left, width-cellsOf(always)-2), always, width)
}
