package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"familiar/tui/core"
	"familiar/tui/dialog"
	"familiar/tui/keys"
	"familiar/tui/records"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

const (
	minWidth  = 20
	minHeight = 5
	// Below shortHeight the header gives its row to the pane.
	shortHeight = 10
)

// chrome draws the screen around the pane in front: header, tabs, dialog, toast and footer.
type chrome struct {
	*core.App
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
		return ui.Clip("Too small", c.width)
	}
	top := c.bodyTop()
	rows := make([]string, 0, c.height)
	if top == 2 {
		rows = append(rows, ui.FitBy(c.Cells, c.header(), c.width))
	}
	rows = append(rows, ui.FitBy(c.Cells, c.tabRow(), c.width))
	rows = append(rows, c.tabs.Current().View(c.width, c.height-top-1)...)
	if d := c.Dialogs.Top(); d != nil {
		if p, ok := d.(dialog.Previewer); !ok || !p.Previews() {
			for i, row := range rows {
				rows[i] = c.Border.Render(ansi.Strip(row))
			}
		}
		box := d.View(c.width, len(rows))
		c.Overlay(rows, box, (len(rows)-len(box)+1)/2)
	}
	toast := c.Toast.Rows(c.width-ui.BoxInset, len(rows)-top, rows[len(rows)-1])
	c.Overlay(rows, toast, len(rows)-len(toast))
	return strings.Join(append(rows, ui.Fit(" "+c.footer(c.width-2), c.width)), "\n")
}

func (c *chrome) header() string {
	between := c.Faint.Render(" · ")
	name := " " + c.Accent.Render("✦") + " " + c.Title.Render(ui.Clip(c.Name(), 24))
	belongs := ""
	if person := c.Identity.Person; person != "" {
		belongs = between + c.Muted.Render("belongs to ") + c.Text.Render(ui.Clip(c.SafeLine(person), 24))
	}
	for states, dropped := c.states(), 0; ; dropped++ {
		right := strings.Join(states, between) + " "
		switch {
		case ui.Width(name+belongs+right) < c.width || (len(states) == 1 && belongs == ""):
			return ui.Spread(name+belongs, right, c.width)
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
	if c.Connected() {
		states = append(states, c.Muted.Render("enforcer "+string(c.Snapshot.Enforcer)))
	}
	if c.Demo {
		states = append(states, c.Second.Render("demo"))
	}
	switch c.Link.State {
	case core.Connecting:
		states = append(states, c.Muted.Render("connecting…"))
	case core.Disconnected:
		states = append(states, c.Bad.Render("✗ disconnected"))
	case core.Connected:
		if len(c.Snapshot.Callers) > 0 {
			last := slices.MaxFunc(c.Snapshot.Callers, func(a, b wire.LastCall) int { return a.At.Compare(b.At) })
			states = append(states, c.Muted.Render("agent ")+records.Confinement(c.App, last))
		}
		states = append(states, records.WardState(c.App))
		if stopped := records.StoppedAgents(c.App); stopped != "" {
			states = append(states, stopped)
		}
	}
	if c.Reveal {
		states = append(states, c.Warn.Render("secrets shown"))
	}
	return states
}

// brevity is how much of the row of tabs is left out so that it fits.
type brevity int

const (
	inFull brevity = iota
	countsOnly
	dotsOnly
	frontNameOnly
	digitsOnly
)

// tabRow is the fullest row that fits.
func (c *chrome) tabRow() string {
	var row string
	for short := inFull; short <= digitsOnly; short++ {
		row = ""
		c.tabEnds = c.tabEnds[:0]
		for _, t := range c.tabs.all {
			row += c.tabLabel(t, short)
			c.tabEnds = append(c.tabEnds, ui.Width(row))
		}
		if ui.Width(row) <= c.width {
			break
		}
	}
	return row
}

func (c *chrome) tabLabel(t tab, short brevity) string {
	key := c.Keys.For(t.scope.Action())
	front := t.scope == c.Front
	badge, loud := t.pane.Badge()
	badgeStyle := c.Muted
	gap := " "
	if loud {
		badgeStyle = c.Section
	}
	if short > inFull {
		badge, _, _ = strings.Cut(badge, " ")
		gap = ""
	}
	dot := ""
	if loud {
		dot = badgeStyle.Render("•")
	}
	switch {
	case front && short == dotsOnly:
		return " " + c.ActiveTab.Render("▸"+ui.Joined(" ", key, t.scope.Name())) + c.Selected.Under(dot)
	case short == dotsOnly:
		return " " + ui.Joined(" ", c.Faint.Render(key), c.Muted.Render(t.scope.Name())) + dot
	case front && short == digitsOnly:
		return c.ActiveTab.Render("▸" + t.scope.Name())
	case front:
		return gap + c.ActiveTab.Render("▸"+ui.Joined(" ", key, t.scope.Name())) +
			c.Selected.Under(" "+badgeStyle.Render(badge)+ui.Spaces(min(len(badge), 1)))
	case short <= countsOnly:
		return gap + " " + ui.Joined(" ", c.Faint.Render(key), c.Muted.Render(t.scope.Name()),
			badgeStyle.Render(badge)) + " "
	case short == digitsOnly:
		return " " + badgeStyle.Render(key)
	case loud:
		return " " + c.Muted.Render(key) + dot
	}
	return " " + c.Muted.Render(key) + " "
}

func (c *chrome) footer(width int) string {
	if d := c.Dialogs.Top(); d != nil {
		return c.Hints(append(d.Hints(), ui.Hint{Key: "esc", Does: "close"}), width)
	}
	if t, ok := c.tabs.Current().(core.TextInput); ok && t.Typing() {
		return c.Hints([]ui.Hint{
			{Key: "enter", Does: "done"}, {Key: "esc", Does: "clear"}, {Key: "↑↓", Does: "move"},
		}, width)
	}
	var left, right []ui.Hint
	for _, b := range c.Keys {
		if b.Scope&c.Front == 0 || len(b.Keys) == 0 {
			continue
		}
		word := c.tabs.FooterWord(b)
		switch h := (ui.Hint{Key: b.Keys[0], Does: word}); {
		case word == "" || c.tabs.WhyNot(b) != "" || b.Action == keys.Search && c.width < ui.NarrowWidth:
		case b.Action == keys.Search || b.Action == keys.Help || b.Action == keys.Quit:
			right = append(right, h)
		default:
			left = append(left, h)
		}
	}
	always := c.Hints(right, width/2)
	return ui.Spread(c.Hints(left, width-ui.Width(always)-2), always, width)
}
