package tui

import (
	"fmt"
	"strings"

	"familiar/memory/notes"
	"familiar/model/words"
)

// A pane with fewer rows than budgetHeight leaves out the budget at its top.
const budgetHeight = 9

// noteKey is what the pager was last given.
type noteKey struct {
	note            *notes.Note
	file            *memoryFile
	whole           bool
	edition, height int
}

func (p *memoryPane) view(width, height int) []string {
	a := p.app
	if p.file == nil {
		return a.box(frame{}, nil, width, height)
	}
	var top []string
	if height >= budgetHeight && p.file.content != nil {
		top = append(top, p.budgetRow(width))
	}
	alerts := p.driftRows(width - 2)
	for _, warning := range p.file.warnings {
		alerts = append(alerts, a.warn.on("! "+a.safeLine(warning.Error())))
	}
	for _, row := range alerts[:min(len(alerts), max(height-len(top)-4, 0))] {
		top = append(top, " "+row)
	}
	for i, row := range top {
		top[i] = fitBy(a.cells, row, width)
	}
	p.top = len(top)
	p.whole = p.whole && p.split.reading
	height -= p.top

	left := frame{title: p.caption(a.look, a.safeLine(p.file.path)), note: words.Count(p.listed, "note")}
	if p.duplicates {
		left.title = p.caption(a.look, "Duplicates")
	}
	if rows := p.instead(width-boxInset, height-2); rows != nil {
		left.focused = true
		left.note = ""
		return append(top, a.box(left, rows, width, height)...)
	}
	listWidth, _ := p.split.widths(width)
	room := roomIn(listWidth, height)
	if !p.duplicates {
		room.height = 1 // the file beside it has every word
	}
	draw := func(row noteRow, _ int) []string { return p.drawRow(row, room) }
	p.split.list.tall = func(row noteRow) int { return len(draw(row, 0)) }
	return append(top, p.split.view(a.look, width, height, left, p.showNote(height), draw)...)
}

func (a *app) gauge(b notes.Budget, width int) string {
	share := float64(b.Percent()) / 100
	return a.theme.Gauge(share, width, a.theme.Level(share))
}

func (a *app) levelInk(b notes.Budget) ink { return inkOf(a.theme.Level(float64(b.Percent()) / 100)) }

func (p *memoryPane) budgetRow(width int) string {
	a := p.app
	b := p.file.budget
	about := a.muted.on(a.safeLine(p.file.allowance.Source))
	if b.FirstLost > 0 {
		about = a.bad.on(fmt.Sprintf("✂ lines %d–%d are not loaded", b.FirstLost, b.LastLost))
	}
	row := " " + joined(" ", a.gauge(b, min(width/5, 32)), a.levelInk(b).on(fmt.Sprintf("%d%%", b.Percent()))) +
		"  " + a.text.on(words.Thousands(b.Used)) + a.muted.on(" of "+words.Thousands(b.Limit)+" units")
	return joined(a.faint.on(" · "), row, about)
}

// driftRows calls out a change that someone else made to the file.
func (p *memoryPane) driftRows(width int) []string {
	a := p.app
	key := p.app.keys.key
	if p.drift.ID == "" {
		return nil
	}
	keys := a.hints([]hint{{key(actRestoreMemory), "restore the file"}, {key(inProposals.action()), "see it, or keep it"}}, width)
	if len(p.drift.Alerts) == 0 {
		return []string{a.warn.on("! Changed outside, and not yet kept.  ") + keys}
	}
	const most = 2
	var rows []string
	for _, alert := range p.drift.Alerts[:min(len(p.drift.Alerts), most)] {
		rows = append(rows, a.bad.on("✗ "+sentence(a.glance(alert))))
	}
	offer := "  " + keys
	if more := len(p.drift.Alerts) - most; more > 0 {
		offer += a.muted.on(fmt.Sprintf("  (%d more)", more))
	}
	return append(rows, offer)
}

func (p *memoryPane) instead(width, height int) []string {
	a := p.app
	key := p.app.keys.key
	switch {
	case p.file.err != nil:
		return a.calm(a.safeLine(p.file.path)+" cannot be read", a.safe(p.file.err.Error())+"\n\nNothing is written to it until it can be.", width, height)
	case p.listed > 0 || p.whole:
		return nil
	case p.arranging.busy:
		return []string{}
	case p.query() != "":
		return a.calm("No note matches", fmt.Sprintf("`%s` in Logs searches the logs as well.", key(actFilter)), width, height)
	case p.duplicates:
		return a.calm("No duplicates", fmt.Sprintf("No two notes say the same. `%s` goes back.", key(actBack)), width, height)
	}
	return a.calm("Nothing remembered yet", fmt.Sprintf("What you keep here is given to the familiar at the start of every session. "+
		"Go to Logs with `%s` and promote an entry with `%s`, or write the file yourself with `%s`.", key(inLogs.action()), key(actPromote), key(actEdit)), width, height)
}

func (p *memoryPane) drawRow(row noteRow, room listRoom) []string {
	a := p.app
	note := row.note
	if note == nil {
		return room.heading(a.section.on(clip(a.glance(row.heading), room.width+gutter)), row == p.split.list.items[0])
	}
	mark := a.faint.on("·")
	text := a.text
	tail := ""
	origin, promoted := p.app.memory.origins[note.ID]
	switch {
	case a.memory.holdsSecret(*note):
		mark = a.bad.on("!")
		tail = a.bad.on("secret")
	case p.file.budget.Outside(note.Line, note.EndLine):
		mark = a.bad.on("✂")
		text = a.muted
		tail = a.bad.on("not loaded")
	case note.Machine:
		mark = a.warn.on("◇")
		text = a.muted
		tail = a.warn.on("machine")
	case promoted:
		mark = a.second.on("✦")
		tail = a.muted.on(strings.TrimSuffix(a.ago(origin.At), " ago"))
	}
	return p.glances.of(a.look, listEntry{note.ID, mark, tail, text}, p.query(), room, func() string {
		return a.entryText(note.Section, firstBytes(note.Text, excerptBytes))
	})
}

// showNote gives the pager the facts of the selected note, above the file from there on, and returns the frame for it.
func (p *memoryPane) showNote(height int) frame {
	a := p.app
	file := p.file
	row, _ := p.split.list.selected()
	note := row.note
	f := frame{title: a.safeLine(file.path), foot: file.document.notice(a.look)}
	if note != nil && !p.whole {
		f.title += fmt.Sprintf(":%d", note.Line)
	}
	key := noteKey{note, file, p.whole, a.edition, height}
	if key == p.shown {
		return f
	}
	p.shown = key
	mark := func(first, last int) (string, bool) {
		switch {
		case note != nil && first <= note.EndLine && last >= note.Line:
			return a.accent.on("┃"), false
		case file.budget.Outside(first, last):
			return a.bad.on("✂"), true
		}
		return " ", false
	}
	if p.whole || note == nil {
		p.split.detail.show("whole", page{file.document.marked(a.look, 0, mark)})
		return f
	}
	p.split.detail.show(note.ID, page{
		block(func(width int) []string { return append(p.noteFacts(note, width), "", a.heading("In the file", width)) }),
		file.document.around(a.look, row.line, note.Line, leadFor(height), mark),
	})
	return f
}

// noteFacts says where a note came from, how old it is, and what is wrong with it.
func (p *memoryPane) noteFacts(note *notes.Note, width int) []string {
	a := p.app
	key := p.app.keys.key
	var rows []string
	tell := func(mark, text string) {
		for _, row := range a.prose(text, width-gutter) {
			rows = append(rows, mark+" "+row)
			mark = " "
		}
	}
	cost := words.Count(notes.Units(note.Text), "unit")
	source, cited := p.sourceOf(note)
	origin, promoted := p.app.memory.origins[note.ID]
	switch {
	case promoted && cited:
		from := "the log of " + a.shortDay(source.Day)
		if len(origin.Sources) > 1 {
			from = words.Count(len(origin.Sources), "entry")
		}
		tell(a.second.on("✦"), dotted("Promoted "+a.ago(origin.At)+" from "+from, cost))
		if said := a.glance(source.Text); !strings.Contains(a.glance(note.Text), said) {
			rows = append(rows, hang("  ", a.muted, "“"+clip(said, 2*width)+"”", width)...)
		}
	case note.Machine:
		from := ""
		if cited {
			from = " from the log of " + a.shortDay(source.Day)
		}
		tell(a.warn.on("◇"), fmt.Sprintf("Promoted by OpenClaw%s, which may evict it. `%s` makes it yours; `%s` clears all %d.", from, key(actReword), key(actClearMachine), p.file.machine))
	case promoted:
		tell(a.second.on("✦"), dotted("Added "+a.ago(origin.At), cost))
	case p.app.memory.origins == nil:
		tell(a.faint.on("·"), dotted("Its source shows once the enforcer is connected", cost))
	default:
		tell(a.faint.on("·"), dotted("Written directly", cost))
	}
	if a.memory.holdsSecret(*note) {
		tell(a.bad.on("!"), fmt.Sprintf("It holds a secret, which goes to the model on every call. `%s` redacts it; `%s` retires it.", key(actReword), key(actRetire)))
	}
	if p.file.budget.Outside(note.Line, note.EndLine) {
		tell(a.bad.on("✂"), "It falls outside the budget, so the agent does not get it. Retire other notes, or move this one.")
	}
	return rows
}
