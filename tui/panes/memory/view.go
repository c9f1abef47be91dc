package memory

import (
	"cmp"
	"fmt"
	"strings"

	"familiar/memory"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/excerpts"
	"familiar/tui/keys"
	"familiar/tui/records"
	"familiar/tui/ui"
)

// A pane with fewer rows than budgetHeight leaves out the budget at its top.
const budgetHeight = 9

// noteKey is what the pager was last given.
type noteKey struct {
	row             noteRow
	file            *core.MemoryFile
	whole           bool
	edition, height int
}

func (p *pane) View(width, height int) []string {
	a := p.app
	if p.file == nil {
		return a.Box(ui.Frame{}, nil, width, height)
	}
	var top []string
	if height >= budgetHeight && (p.file.Content != nil || len(p.shelf.files) > 1) {
		top = append(top, p.budgetRow(width))
	}
	alerts := p.driftRows(width - 2)
	for _, warning := range p.file.Warnings {
		alerts = append(alerts, a.Warn.Render("! "+a.SafeLine(warning.Error())))
	}
	for _, row := range alerts[:min(len(alerts), max(height-len(top)-4, 0))] {
		top = append(top, " "+row)
	}
	for i, row := range top {
		top[i] = ui.FitBy(a.Cells, row, width)
	}
	p.top = len(top)
	p.whole = p.whole && p.split.Reading
	height -= p.top

	left := p.listFrame()
	listWidth, detailWidth := p.split.Widths(width)
	p.split.UnderList = nil
	if p.listing == byNotes || p.listing == byDuplicates {
		p.split.UnderList = p.shelf.box(listWidth, height)
	}
	p.filesTop = p.top + height - len(p.split.UnderList)
	if p.listed == 0 && !p.whole || p.listing == byFindings && p.showing != byFindings || p.file.Err != nil {
		left.Focused = true
		left.Note = ""
		return append(top, p.emptyBoxes(left, listWidth, detailWidth, height)...)
	}
	room := excerpts.RoomIn(listWidth, height)
	spare := height - len(p.split.UnderList) - 2 - 2*(len(p.split.List.Items)-p.listed)
	if p.showing == byNotes && p.listed*room.Height > spare {
		room.Height = 1 // the file beside it has every word
	}
	draw := func(row noteRow, _ int) []string { return p.drawRow(row, room) }
	p.split.List.Tall = func(row noteRow) int { return len(draw(row, 0)) }
	return append(top, p.split.View(a.Look, width, height, left, p.showNote(height), draw)...)
}

// listFrame names the list, and says how much it has or how much of that is selected.
func (p *pane) listFrame() ui.Frame {
	a := p.app
	title := records.FileName(a, p.file.Path)
	counted := "note"
	switch p.listing {
	case byDuplicates:
		title = "Duplicates"
	case bySections:
		title = "Sections"
		counted = "section"
	case byFindings:
		title = "Check"
		counted = "finding"
	}
	f := ui.Frame{Title: p.Caption(a.Look, title), Note: words.Count(p.listed, counted)}
	if picked := p.picked.in(p.file.Parsed); len(picked) > 0 {
		f.Note = a.Accent.Render(fmt.Sprintf("%d selected", len(picked)))
		f.Foot = p.cost(picked...)
	}
	return f
}

func (p *pane) unit() model.Unit { return cmp.Or(p.file.Budget.Unit, model.CodeUnits) }

// cost is how much of the budget some notes take. It is empty if the file has none.
func (p *pane) cost(kept ...notes.Note) string {
	if p.file.Allowance.Limit == 0 {
		return ""
	}
	size := 0
	for _, note := range kept {
		size += notes.Size(note.Text, p.unit())
	}
	return words.Count(size, strings.TrimSuffix(string(p.unit()), "s"))
}

// emptyBoxes says why no notes are listed, and keeps the list of files in its place.
func (p *pane) emptyBoxes(left ui.Frame, listWidth, detailWidth, height int) []string {
	a := p.app
	files := p.split.UnderList
	explained := func(f ui.Frame, width, height int) []string {
		return a.Box(f, p.instead(width-ui.BoxInset, height-2), width, height)
	}
	if files == nil || detailWidth == 0 {
		return append(explained(left, listWidth+detailWidth, height-len(files)), files...)
	}
	column := append(a.Box(left, nil, listWidth, height-len(files)), files...)
	return ui.Beside(column, explained(ui.Frame{}, detailWidth, height))
}

// budgetRow says how much of the open file the agent loads.
func (p *pane) budgetRow(width int) string {
	a := p.app
	b := p.file.Budget
	var parts []string
	if b.Limit > 0 {
		parts = append(parts, ui.Joined(" ", records.Gauge(a, b, min(width/6, 32)),
			records.LevelStyle(a, b).Render(fmt.Sprintf("%d%%", b.Percent())))+"  "+
			a.Text.Render(words.Thousands(b.Used))+a.Muted.Render(" of "+words.Thousands(b.Limit)+" "+string(b.Unit)))
	}
	if a.Memory.ReadOnly != nil {
		parts = append(parts, a.Warn.Render("read-only"))
	}
	switch {
	case b.FirstLost > 0:
		parts = append(parts, a.Bad.Render(fmt.Sprintf("✂ lines %d–%d are not loaded", b.FirstLost, b.LastLost)))
	case b.Limit > 0:
		parts = append(parts, a.Muted.Render(a.SafeLine(p.file.Allowance.Source)))
	default:
		kind := "No limit"
		if a.Memory.Layout.IsTopic(p.file.Path) {
			kind = "Topic file"
		}
		parts = append(parts, a.Second.Render(kind), a.Muted.Render(a.SafeLine(p.file.Allowance.Source)))
	}
	return " " + ui.Joined(a.Faint.Render(" · "), parts...)
}

// driftRows calls out a change that someone else made to the file.
func (p *pane) driftRows(width int) []string {
	a := p.app
	key := p.app.Keys.For
	if p.drift.ID == "" {
		return nil
	}
	hints := a.Hints([]ui.Hint{
		{Key: key(keys.RestoreMemory), Does: "restore the file"},
		{Key: key(keys.InProposals.Action()), Does: "see it, or keep it"},
	}, width)
	if len(p.drift.Alerts) == 0 {
		return []string{a.Warn.Render("! Changed outside, and not yet kept.  ") + hints}
	}
	const most = 2
	var rows []string
	for _, alert := range p.drift.Alerts[:min(len(p.drift.Alerts), most)] {
		rows = append(rows, a.Bad.Render("✗ "+ui.Sentence(a.PlainLine(alert))))
	}
	offer := "  " + hints
	if more := len(p.drift.Alerts) - most; more > 0 {
		offer += a.Muted.Render(fmt.Sprintf("  (%d more)", more))
	}
	return append(rows, offer)
}

func (p *pane) instead(width, height int) []string {
	a := p.app
	key := p.app.Keys.For
	switch {
	case p.file.Err != nil:
		return a.EmptyState(a.SafeLine(p.file.Path)+" cannot be read",
			a.Safe(p.file.Err.Error())+"\n\nNothing is written to it until it can be.", width, height)
	case p.listing == byFindings && p.showing != byFindings:
		return a.EmptyState("Holding each note against the logs…", "", width, height)
	case p.arranging.Busy && p.listing != byFindings:
		return []string{}
	case p.Query() != "":
		return a.EmptyState("No note matches",
			fmt.Sprintf("`%s` searches every file, and the logs as well.", key(keys.Search)), width, height)
	case p.listing == byFindings:
		return a.EmptyState("Nothing needs attention", fmt.Sprintf("The check found no outdated note, no duplicate "+
			"and no secret, and nothing is cut off. `%s` goes back.", key(keys.Back)), width, height)
	case p.listing == bySections:
		return a.EmptyState("No sections",
			fmt.Sprintf("This file has no headings. `%s` goes back.", key(keys.Back)), width, height)
	case p.listing == byDuplicates:
		return a.EmptyState("No duplicates",
			fmt.Sprintf("No two notes say the same. `%s` goes back.", key(keys.Back)), width, height)
	case a.Memory.ReadOnly != nil:
		return a.EmptyState("No notes in this file", a.Memory.WhyReadOnly(), width, height)
	case p.file.Path != a.Memory.Layout.Main:
		return a.EmptyState("No notes in this file",
			fmt.Sprintf("`%s` writes it yourself. To promote or move a note here, choose this file in the dialog.",
				key(keys.Edit)), width, height)
	}
	return a.EmptyState("Nothing remembered yet",
		fmt.Sprintf("What you keep here is given to the familiar at the start of every session. "+
			"Go to Logs with `%s` and promote an entry with `%s`, or write the file "+
			"yourself with `%s`.", key(keys.InLogs.Action()), key(keys.Promote), key(keys.Edit)), width, height)
}

func (p *pane) drawRow(row noteRow, room excerpts.Room) []string {
	a := p.app
	note := row.note
	switch first := row == p.split.List.Items[0]; {
	case row.isSection():
		return []string{p.drawSection(row.section, room.Width)}
	case row.section != nil:
		return room.Heading(p.withFacts(a.PlainLine(row.heading), a.Section, row.section, room.Width+ui.Gutter), first)
	case row.finding != nil && note == nil:
		lost := words.Count(len(row.finding.Sources), "note") + fmt.Sprintf(", from line %d", row.finding.Note.Line)
		return []string{a.Bad.Render("✂ ") + a.Text.Render(lost)}
	case note == nil:
		return room.Heading(a.Section.Render(ui.Clip(a.PlainLine(row.heading), room.Width+ui.Gutter)), first)
	}
	mark := a.Faint.Render("·")
	text := a.Text
	tail := ""
	origin, promoted := p.app.Memory.Origins[note.ID]
	switch {
	case p.file.HoldsSecret(a.Masker, *note):
		mark = a.Bad.Render("!")
		tail = a.Bad.Render("secret")
	case p.file.Budget.Outside(note.Line, note.EndLine):
		mark = a.Bad.Render("✂")
		text = a.Muted
		tail = a.Bad.Render("not loaded")
	case note.Machine:
		mark = a.Warn.Render("◇")
		text = a.Muted
		tail = a.Warn.Render("machine")
	case promoted:
		mark = a.Second.Render("✦")
		tail = a.Muted.Render(strings.TrimSuffix(a.Ago(origin.At), " ago"))
	}
	if p.picked[note.ID] || p.picked[row.table] {
		mark = a.Accent.Render("●")
	}
	if row.table != "" {
		mark = "  " + mark
	}
	if row.finding != nil {
		tail = "" // the heading says it
	}
	entry := excerpts.Entry{ID: note.ID, Mark: mark, Tail: tail, Style: text}
	return p.excerpts.Rows(a.Look, entry, excerpts.Query{Text: p.Query(), Exact: true}, room, func() string {
		if len(note.Rows) > 0 && note.Kind == memory.KindTable {
			return "Table of " + words.Count(len(note.Rows), "row")
		}
		return a.EntryText(note.Section, ui.FirstBytes(note.Text, excerpts.MaxBytes))
	})
}

// showNote gives the pager the facts of the selected note, above the file from there on, and returns the frame for it.
func (p *pane) showNote(height int) ui.Frame {
	a := p.app
	file := p.file
	row := p.row()
	note := row.note
	f := ui.Frame{Title: a.SafeLine(file.Path), Foot: file.Markdown.Notice(a.Look)}
	if note != nil && !p.whole {
		f.Title += fmt.Sprintf(":%d", note.Line)
	}
	key := noteKey{row, file, p.whole, a.Edition, height}
	if key == p.shown {
		return f
	}
	p.shown = key
	mark := func(first, last int) (string, bool) {
		switch {
		case note != nil && first <= note.EndLine && last >= note.Line:
			return a.Accent.Render("┃"), false
		case file.Budget.Outside(first, last):
			return a.Bad.Render("✂"), true
		}
		return " ", false
	}
	switch {
	case p.whole:
	case row.finding != nil:
		p.split.Detail.Show(row.id(), ui.Page{
			ui.Live(func(width int) []string { return p.findingPage(row.finding, width) }),
		})
		return f
	case row.isSection():
		p.split.Detail.Show(row.id(), ui.Page{
			ui.Live(func(width int) []string { return append(p.sectionFacts(row.section, width), "") }),
			file.Markdown.Around(a.Look, row.line, row.line, 0, mark),
		})
		return f
	}
	if p.whole || note == nil {
		p.split.Detail.Show(file.Path, ui.Page{file.Markdown.Marked(a.Look, 0, mark)})
		return f
	}
	p.split.Detail.Show(note.ID, ui.Page{
		ui.Live(func(width int) []string {
			return append(p.noteFacts(note, width), "", a.Heading("In the file", width))
		}),
		file.Markdown.Around(a.Look, row.line, note.Line, excerpts.LeadFor(height), mark),
	})
	return f
}

// noteFacts says where a note came from, how old it is, and what is wrong with it.
func (p *pane) noteFacts(note *notes.Note, width int) []string {
	a := p.app
	key := p.app.Keys.For
	var rows []string
	tell := func(mark, text string) {
		for _, row := range a.Prose(text, width-ui.Gutter) {
			rows = append(rows, mark+" "+row)
			mark = " "
		}
	}
	cost := p.cost(*note)
	source, cited := p.originOf(note)
	origin, promoted := p.app.Memory.Origins[note.ID]
	switch {
	case promoted && cited:
		from := "the log of " + a.ShortDay(source.Day)
		if len(origin.Sources) > 1 {
			from = words.Count(len(origin.Sources), "entry")
		}
		tell(a.Second.Render("✦"), ui.Dotted("Promoted "+a.Ago(origin.At)+" from "+from, cost))
		if said := a.PlainLine(source.Text); !strings.Contains(a.PlainLine(note.Text), said) {
			rows = append(rows, ui.Hang("  ", a.Muted, "“"+ui.Clip(said, 2*width)+"”", width)...)
		}
	case note.Machine:
		from := ""
		if cited {
			from = " from the log of " + a.ShortDay(source.Day)
		}
		tell(a.Warn.Render("◇"),
			fmt.Sprintf("Promoted by OpenClaw%s, which may evict it. `%s` makes it yours; `%s` clears all %d.",
				from, key(keys.Reword), key(keys.ClearMachine), p.file.Machine))
	case promoted:
		tell(a.Second.Render("✦"), ui.Dotted("Added "+a.Ago(origin.At), cost))
	case p.app.Memory.Origins == nil:
		tell(a.Faint.Render("·"), ui.Dotted("Its source shows once the enforcer is connected", cost))
	default:
		tell(a.Faint.Render("·"), ui.Dotted("Written directly", cost))
	}
	if p.file.HoldsSecret(a.Masker, *note) {
		tell(a.Bad.Render("!"),
			fmt.Sprintf("It holds a secret, which goes to the model on every call. `%s` redacts it; "+
				"`%s` retires it.", key(keys.Reword), key(keys.Retire)))
	}
	if p.file.Budget.Outside(note.Line, note.EndLine) {
		tell(a.Bad.Render("✂"),
			"It falls outside the budget, so the agent does not get it. "+p.wayToFit()+".")
	}
	return rows
}
