package promote

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"familiar/model/redact"
	"familiar/model/words"
	"familiar/tui/dialog"
	"familiar/tui/records"
	"familiar/tui/ui"
)

func (d *promotion) View(width, height int) []string {
	a := d.app
	width = min(width, max(dialog.Width(width), min(width*2/3, 100)))
	inner := width - ui.BoxInset
	room := height - 2

	advice := d.advice(inner)
	where := d.whereRows(inner)
	below := slices.Concat(where, advice)
	typed := len(ui.WrapStyled(ui.FirstBytes(d.text(), MaxTyped), inner-ui.Gutter-1)) + 1
	rows := d.field(inner, max(min(max(typed, 3), 10, room-len(below)-6), 1))
	if room < len(rows)+len(below)+1 { // what stands in the way matters more than the section
		return a.Dialogs.Box(d.title(), slices.Concat(rows, advice, where), width, height)
	}
	rows = slices.Concat(rows, []string{""}, below)
	cost := d.outcome.costRows(a, inner)
	if spare := room - len(rows) - len(cost) - 3; spare > 0 && len(d.outcome.lines) > 0 {
		rows = slices.Concat(rows, []string{"", a.Heading("Preview", inner)},
			d.outcome.Diff(a, inner, min(spare, 12), nil), []string{""})
	}
	return a.Dialogs.Box(d.title(), append(rows, cost...), width, height)
}

func (d *promotion) title() string {
	to := records.FileName(d.app, d.path)
	if len(d.entries) > 1 {
		return fmt.Sprintf("Merge %s into %s", words.Count(len(d.entries), "entry"), to)
	}
	return fmt.Sprintf("Promote to %s, from %s", to, d.app.ShortDay(d.entries[0].Day))
}

func (d *promotion) field(width, height int) []string {
	if d.long == "" {
		return d.area.View(d.app.Look, width, height)
	}
	rows := ui.Hang(d.app.Faint.Render("│ "), d.app.Muted, ui.FirstBytes(d.long, MaxTyped), width)
	return rows[:min(len(rows), height)]
}

// whereRows names the file and the section, each with the key that changes it.
func (d *promotion) whereRows(width int) []string {
	a := d.app
	o := d.outcome
	row := func(label, name string, isNew bool, key string) string {
		name = a.Section.Render(name)
		if isNew {
			name += a.Muted.Render(" (new)")
		}
		return ui.Spread(a.Muted.Render(label)+name, a.Hints([]ui.Hint{{Key: key, Does: "change"}}, width), width)
	}
	return []string{
		row("File     ", a.SafeLine(d.path), o.file != nil && o.file.Content == nil && o.file.Err == nil, keyFile),
		row("Section  ", cmp.Or(a.PlainLine(cmp.Or(o.Section, d.section)), "none"), o.NewSection, keySection),
	}
}

// advice is what the person should know before promoting, each with the key that deals with it.
func (d *promotion) advice(width int) []string {
	a := d.app
	o := d.outcome
	var rows []string
	tell := func(mark, text string, offer ...ui.Hint) {
		said := ui.Hang(mark+" ", a.Text, text, width)
		if len(offer) > 0 {
			keys := a.Hints(offer, width-ui.Gutter)
			last := &said[len(said)-1]
			if ui.Width(*last+keys)+2 <= width {
				*last = ui.Spread(*last, keys, width)
			} else {
				said = append(said, ui.Spread("", keys, width))
			}
		}
		rows = append(rows, said...)
	}
	warning := a.Warn.Render("!")
	already := o.AlreadyThere
	if err := cmp.Or(d.refusal, o.err); already && d.refusal == nil {
		tell(a.Good.Render("✓"), "Memory already says this, so nothing will be added.")
	} else if err != nil {
		tell(a.Bad.Render("✗"), ui.Sentence(a.Safe(err.Error())))
	}
	if d.unaccepted() {
		tell(a.Bad.Render("!"), "A secret was taken out: memory goes to the model on every call. Delete "+
			redact.Redacted+" or accept it.", ui.Hint{Key: "enter", Does: "accept"})
	} else if d.accepted && strings.Contains(d.text(), redact.Redacted) {
		tell(a.Good.Render("✓"), "Redaction accepted.", ui.Hint{Key: "enter", Does: "promote"})
	}
	if d.long != "" {
		tell(warning, "Too long to reword here, and costly to keep.", ui.Hint{Key: keyEditor, Does: "shorten it"})
	}
	switch {
	case d.replace != "":
		tell(a.Good.Render("≈"), "Takes the place of a note.", ui.Hint{Key: keyReplace, Does: "keep both"})
	case o.Similar != nil && !already:
		tell(a.Warn.Render("≈"), "Memory has “"+ui.Clip(a.PlainLine(o.Similar.Masked()), 2*width-40)+"”",
			ui.Hint{Key: keyReplace, Does: "replace it"})
	case o.nearest != nil && !already:
		tell(a.Muted.Render("≈"), "Nearest: “"+ui.Clip(a.PlainLine(o.nearest.Masked()), width-34)+"”",
			ui.Hint{Key: keyReplace, Does: "replace…"})
	}
	for _, other := range o.Also {
		tell(a.Muted.Render("+"), "It also writes "+a.SafeLine(other.Path)+".")
	}
	if len(o.Dates) > 0 {
		offer := "write " + o.Dates[0].Date
		if len(o.Dates) > 1 {
			offer = "write all " + words.Count(len(o.Dates), "date")
		}
		tell(warning, "“"+o.Dates[0].Word+"” will mislead later.", ui.Hint{Key: keyDates, Does: offer})
	}
	if o.Unloaded() {
		tell(warning, "It lands where the agent does not load. Make room in Memory.")
	}
	return rows
}
