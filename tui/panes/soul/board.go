package soul

import (
	"slices"

	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/ui"
)

// board draws the news in a box.
type board struct {
	news
	// keyOfRow is the key that each row of the last frame stands for, for clicks.
	keyOfRow []keys.Action
	// looked is false until the digest and the rest have first been read.
	looked bool
}

// density is how much room the lines get.
type density struct {
	details int
	// gaps is a blank row between lines, and margins one above and below them all.
	gaps, margins bool
}

// view returns a box of from least to most rows, with as much detail as fits.
func (b *board) view(width, least, most int) []string {
	lines := b.lines()
	b.looked = b.looked || b.Connected() && b.Idle()
	var rows []string
	for _, d := range []density{
		{mostDetails, true, true}, {3, true, true}, {2, true, true}, {2, true, false}, {1, true, true},
		{1, true, false}, {1, false, false}, {0, true, false}, {},
	} {
		if rows = b.rows(lines, d, width-ui.BoxInset); len(rows)+2 <= most {
			break
		}
	}
	f := ui.Frame{Title: "Since your last visit"}
	if b.Visit.First {
		f.Title = "In the last day"
	} else if !b.Visit.Since.IsZero() {
		f.Note = b.Ago(b.Visit.Since)
	}
	if len(rows)+2 > most {
		f.Foot = "and more"
	}
	f.Focused = needsPerson(lines)
	return b.Box(f, rows, width, min(max(len(rows)+2, least), most))
}

func needsPerson(lines []line) bool {
	return slices.ContainsFunc(lines, func(l line) bool { return !l.calm })
}

func (b *board) rows(lines []line, d density, width int) (rows []string) {
	b.keyOfRow = b.keyOfRow[:0]
	add := func(key keys.Action, more ...string) {
		rows = append(rows, more...)
		b.keyOfRow = append(b.keyOfRow, slices.Repeat([]keys.Action{key}, len(more))...)
	}
	if d.margins {
		add("", "")
	}
	calm := !needsPerson(lines)
	if calm {
		add("", b.calmRows(width)...)
	}
	keyWidth := 0
	for _, l := range lines {
		keyWidth = max(keyWidth, ui.Width(b.Keys.For(l.key)))
	}
	for i, l := range lines {
		if d.gaps && (i > 0 || calm) {
			add("", "")
		}
		keyCap := b.Selected.Under(" " + b.Key.Render(ui.Fit(b.Keys.For(l.key), keyWidth)) + " ")
		add(l.key, spread(keyCap+" "+l.text, l.aside, width))
		shown := d.details
		if l.urgent {
			shown = max(shown, 1)
		} else if calm {
			shown = min(shown, 2)
		}
		for _, below := range l.details[:min(len(l.details), shown)] {
			add(l.key, spread(ui.Spaces(keyWidth+5)+below.text, below.aside, width))
		}
	}
	if d.margins {
		add("", "")
	}
	return rows
}

// spread leaves out the aside where it would take too much of the text's room.
func spread(text, aside string, width int) string {
	const leastText = 30
	if aside == "" || width-ui.Width(aside)-2 < min(ui.Width(text), leastText) {
		return ui.Clip(text, width)
	}
	return ui.Spread(ui.Clip(text, width-ui.Width(aside)-2), aside, width)
}

// calmRows says that all is well, as far as that is known.
func (b *board) calmRows(width int) []string {
	switch {
	case !b.Connected():
		return linkRows(b.App, width)
	case !b.looked:
		return []string{"    " + b.Muted.Render("Nothing to decide.")}
	}
	return []string{ui.Clip(" "+b.Good.Render("✓")+"  "+b.Text.Render("All is quiet. Nothing needs you."), width)}
}

// linkRows says why nothing is known while the enforcer is not connected.
func linkRows(a *core.App, width int) []string {
	if a.Link.State == core.Connecting {
		return []string{a.Muted.Render("Connecting…")}
	}
	return slices.Concat([]string{a.Bad.Render("✗ Unknown: disconnected")},
		ui.Hang("", a.Muted, ui.Sentence(a.Safe(a.Link.Reason.Error())), width))
}
