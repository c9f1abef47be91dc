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

// chrome draws the screen around the pane in front: header, tabs, dialog, toast and footer.
type chrome struct {
	*app
	tabs          *tabSet
	width, height int
	// tabEnds holds the column at which each tab ends, for clicks.
	tabEnds []int
}

// bodyTop is the screen's row on which the pane starts.
func (c *chrome) bodyTop() int {
	if c.height < shortHeight {
		return 1
	}
	return 2
}

func (c *chrome) draw() string {
	if c.width < minWidth || c.height < minHeight {
		return clip("Too small", c.width)
	}
	top := c.bodyTop()
	rows := make([]string, 0, c.height)
	if top == 2 {
		rows = append(rows, fitBy(c.cells, c.header(), c.width))
	}
	rows = append(rows, fitBy(c.cells, c.tabRow(), c.width))
	rows = append(rows, c.tabs.current().view(c.width, c.height-top-1)...)
	if d := c.dialogs.topDialog(); d != nil {
		if p, ok := d.(previewer); !ok || !p.previews() {
			for i, row := range rows {
				rows[i] = c.border.on(ansi.Strip(row))
			}
		}
		box := d.view(c.width, len(rows))
		c.overlay(rows, box, (len(rows)-len(box)+1)/2)
	}
	toast := c.toast.toastRows(c.width-boxInset, len(rows)-top)
	c.overlay(rows, toast, len(rows)-len(toast))
	return strings.Join(append(rows, fit(" "+c.footer(c.width-2), c.width)), "\n")
}

// overlay draws a box of equal rows over the middle columns of the screen, from row y.
func (l *look) overlay(screen, box []string, y int) {
	for i, row := range box {
		under := screen[y+i]
		full := measure(l.cells, under)
		width := measure(l.cells, row)
		left := max(full-width, 0) / 2
		right := full - left - width
		after := lastCells(l.cells, under, full, right)
		before := shorten(under, left, "", func(text string) int { return measure(l.cells, text) })
		screen[y+i] = fitBy(l.cells, before+ansi.ResetStyle, left) + row + spaces(right-measure(l.cells, after)) + after
	}
}

func (a *app) name() string {
	return redact.SafeLine(firstBytes(cmp.Or(a.identity.Name, filepath.Base(a.paths.Workspace)), maxPiece))
}

func (c *chrome) header() string {
	between := c.faint.on(" · ")
	name := " " + c.accent.on("✦") + " " + c.title.on(clip(c.name(), 24))
	belongs := ""
	if person := c.identity.Person; person != "" {
		belongs = between + c.muted.on("belongs to ") + c.text.on(clip(c.safeLine(person), 24))
	}
	for states, dropped := c.states(), 0; ; dropped++ {
		right := strings.Join(states, between) + " "
		switch {
		case cellsOf(name+belongs+right) < c.width || (len(states) == 1 && belongs == ""):
			return spread(name+belongs, right, c.width)
		case belongs != "" && (dropped > 0 || len(states) == 1):
			belongs = ""
		default:
			states = states[1:]
		}
	}
}

// states are the header's notes, the least important first, since a narrow screen drops those.
func (c *chrome) states() []string {
	var states []string
	if c.connected() {
		states = append(states, c.muted.on("enforcer "+string(c.snapshot.Enforcer)))
	}
	if c.demo {
		states = append(states, c.second.on("demo"))
	}
	switch c.link.state {
	case connecting:
		states = append(states, c.muted.on("connecting…"))
	case disconnected:
		states = append(states, c.bad.on("✗ disconnected"))
	case connected:
		if len(c.snapshot.Callers) > 0 {
			last := slices.MaxFunc(c.snapshot.Callers, func(a, b wire.LastCall) int { return a.At.Compare(b.At) })
			states = append(states, c.muted.on("agent ")+c.confinement(last))
		}
		states = append(states, c.wardState())
	}
	if c.reveal {
		states = append(states, c.warn.on("secrets shown"))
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
func (c *chrome) tabRow() string {
	var row string
	for brevity := range 4 {
		row = ""
		c.tabEnds = c.tabEnds[:0]
		for _, t := range c.tabs.all {
			row += c.tabLabel(t, brevity)
			c.tabEnds = append(c.tabEnds, cellsOf(row))
		}
		if cellsOf(row) <= c.width {
			break
		}
	}
	return row
}

func (c *chrome) tabLabel(t tab, brevity int) string {
	key := c.keys.key(t.scope.action())
	front := t.scope == c.front
	badge, loud := t.pane.badge()
	badgeInk := c.muted
	gap := " "
	if loud {
		badgeInk = c.section
	}
	if brevity > 0 {
		badge, _, _ = strings.Cut(badge, " ")
		gap = ""
	}
	switch {
	case front && brevity == 3:
		return c.activeTab.on("▸" + t.scope.name())
	case front:
		return gap + c.activeTab.on("▸"+joined(" ", key, t.scope.name())) + c.selected.under(" "+badgeInk.on(badge)+spaces(min(len(badge), 1)))
	case brevity < 2:
		return gap + " " + joined(" ", c.faint.on(key), c.muted.on(t.scope.name()), badgeInk.on(badge)) + " "
	case brevity == 3:
		return " " + badgeInk.on(key)
	case loud:
		return " " + c.muted.on(key) + badgeInk.on("•")
	}
	return " " + c.muted.on(key) + " "
}

func (c *chrome) footer(width int) string {
	if d := c.dialogs.topDialog(); d != nil {
		return c.hints(append(d.hints(), hint{"esc", "close"}), width)
	}
	if t, ok := c.tabs.current().(typist); ok && t.typing() {
		return c.hints([]hint{{"enter", "keep"}, {"esc", "clear"}, {"↑↓", "move"}}, width)
	}
	var left, right []hint
	for _, b := range c.keys {
		if b.scope&c.front == 0 || len(b.keys) == 0 {
			continue
		}
		word := c.tabs.footerWord(b)
		switch h := (hint{b.keys[0], word}); {
		case word == "" || c.tabs.whyNot(b) != "":
		case b.action == actHelp || b.action == actQuit:
			right = append(right, h)
		default:
			left = append(left, h)
		}
	}
	always := c.hints(right, width/2)
	return spread(c.hints(left, width-cellsOf(always)-2), always, width)
}
