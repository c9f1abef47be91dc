package promote

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/tui/dialog"
	"familiar/tui/records"
	"familiar/tui/ui"
)

// previewLine is a line of the memory file as it would be, with '+' if it is new and '-' if it goes.
type previewLine struct {
	sign byte
	text string
}

// previewOf returns the new lines with the last two before them. Those are masked while the whole file is at hand.
func previewOf(masker redact.Masker, edited notes.Edited, replaced string) []previewLine {
	const before, most = 2, 12
	lines := strings.Split(masker.Safe(model.UnixLines(model.Text(edited.Content))), "\n")
	added := strings.Split(strings.TrimSpace(model.UnixLines(string(edited.Added))), "\n")
	first := edited.Line - 1
	if strings.HasPrefix(added[0], "#") { // a new section, whose heading comes before the note
		for first > 0 && strings.TrimSpace(lines[first]) != strings.TrimSpace(added[0]) &&
			edited.Line-first < len(added) {
			first--
		}
	}
	first = min(max(first, 0), len(lines))
	var preview []previewLine
	for i := first - 1; i >= 0 && len(preview) < before; i-- {
		if strings.TrimSpace(lines[i]) != "" {
			preview = slices.Insert(preview, 0, previewLine{' ', lines[i]})
		}
	}
	if replaced != "" {
		preview = append(preview, previewLine{'-', "- " + words.OneLine(masker.Safe(replaced))})
	}
	for _, line := range lines[first:min(first+min(len(added), most), len(lines))] {
		preview = append(preview, previewLine{'+', line})
	}
	return preview
}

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
	cost := d.costRows(inner)
	if spare := room - len(rows) - len(cost) - 3; spare > 0 && len(d.outcome.preview) > 0 {
		rows = slices.Concat(rows, []string{"", a.Heading("Preview", inner)},
			d.previewRows(inner, min(spare, 12)), []string{""})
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
		tell(a.Good.Render("≈"), "Takes the place of the note like it.", ui.Hint{Key: keyReplace, Does: "keep both"})
	case o.Similar != nil && !already:
		tell(a.Warn.Render("≈"), "Memory has “"+ui.Clip(a.PlainLine(o.Similar.Masked()), 2*width-40)+"”",
			ui.Hint{Key: keyReplace, Does: "replace it"})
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
	if o.err == nil && o.after.Outside(o.Line, o.Line) {
		tell(warning, "It lands where the agent does not load. Make room in Memory.")
	}
	return rows
}

// previewRows gives up the lines before the change first.
func (d *promotion) previewRows(width, height int) []string {
	a := d.app
	var context, changed []string
	for _, line := range d.outcome.preview {
		text := ui.FirstBytes(line.text, ui.PlainLineBytes)
		switch line.sign {
		case '+':
			changed = append(changed, ui.Hang(a.Good.Render("+ "), a.Good, text, width)...)
		case '-':
			changed = append(changed, a.Bad.Render(ui.Clip("- "+words.OneLine(text), width)))
		default:
			context = append(context, a.Muted.Render(ui.Clip("  "+words.OneLine(text), width)))
		}
	}
	changed = changed[:min(len(changed), height)]
	return append(context[max(len(context)+len(changed)-height, 0):], changed...)
}

func (d *promotion) costRows(width int) []string {
	a := d.app
	o := d.outcome
	if o.after.Limit == 0 {
		return nil
	}
	cost := words.Thousands(o.after.Used - o.before.Used)
	if !strings.HasPrefix(cost, "-") {
		cost = "+" + cost
	}
	caption := a.Strong.Render(cost) + a.Muted.Render(fmt.Sprintf(" %s · %d%% → ", o.after.Unit, o.before.Percent())) +
		records.LevelStyle(a, o.after).Render(fmt.Sprintf("%d%%", o.after.Percent())) +
		a.Muted.Render(" of "+words.Thousands(o.after.Limit))
	return []string{ui.Joined("  ", records.Gauge(a, o.after, width-ui.Width(caption)-2), caption)}
}
