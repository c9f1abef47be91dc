package memory

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/memory"
	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/memory/upkeep"
	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/forget"
	"familiar/tui/keys"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// checker checks one file. It holds the notes against the logs only once, so that each decision shows at once.
type checker struct {
	workspace, file string
	once            sync.Once
	stale           []upkeep.Finding
}

// findings returns what still needs attention. It is for commands only.
func (c *checker) findings(m upkeep.Memory, today time.Time) []upkeep.Finding {
	return append(m.Check(nil), c.outdated(m, today)...)
}

func (c *checker) outdated(m upkeep.Memory, today time.Time) (found []upkeep.Finding) {
	c.once.Do(func() { c.stale = m.Stale(recentEntries(c.workspace)) })
	for _, f := range c.stale {
		note, err := m.Doc.Note(f.Note.ID)
		confirmed := !slices.ContainsFunc(f.Confirmation(today), func(id string) bool {
			return m.Marks[id] != model.MarkSkipped
		})
		if err == nil && !confirmed {
			f.Note = note
			found = append(found, f)
		}
	}
	return found
}

// recentEntries passes over the logs that cannot be read, which the Logs pane reports.
func recentEntries(workspace string) (entries []memory.Entry) {
	days, _ := logs.List(workspace)
	for _, day := range upkeep.DaysToCheck(days) {
		read, _ := logs.ReadDay(workspace, day)
		for _, log := range read {
			entries = append(entries, log.Entries...)
		}
	}
	return entries
}

// findingRows lists the findings by kind, the most pressing first.
func findingRows(found []upkeep.Finding, query string) (rows []noteRow) {
	for _, group := range []struct {
		kind    upkeep.Kind
		heading string
	}{
		{upkeep.KindSecret, "Secrets"}, {upkeep.KindUnloaded, "Not loaded"},
		{upkeep.KindStale, "May be out of date"}, {upkeep.KindDuplicate, "Said twice"},
	} {
		start := len(rows)
		for i := range found {
			switch f := &found[i]; {
			case f.Kind != group.kind || !ui.Matches(f.Note.Text, query):
			case f.Kind == upkeep.KindUnloaded: // it is about many notes, so no key may take it for one
				rows = append(rows, noteRow{finding: f})
			default:
				rows = append(rows, noteRow{note: &f.Note, finding: f})
			}
		}
		if len(rows) > start {
			rows = slices.Insert(rows, start, noteRow{heading: group.heading})
		}
	}
	return rows
}

// replacement is the note that the best later line would make.
func (p *pane) replacement(f *upkeep.Finding) string {
	later := f.Sources[0]
	later.Text = later.Masked()
	return p.app.Masker.Mask(curate.Draft(later))
}

// whyNoAnswer says why a finding, which may be nil, cannot be replaced or confirmed.
func (p *pane) whyNoAnswer(act keys.Action, f *upkeep.Finding) string {
	key := p.app.Keys.For
	switch {
	case f == nil:
		return "This answers a note in the check, which " + key(keys.CheckMemory) + " opens"
	case act == keys.ConfirmNote && (f.Kind == upkeep.KindSecret || f.Kind == upkeep.KindUnloaded):
		return "This stays in the check until it is mended"
	case act == keys.ConfirmNote:
		return ""
	case f.Kind != upkeep.KindStale:
		return "No later line changes this note"
	case f.Note.Kind == memory.KindTable:
		return "A line of a log does not fit a table; " + key(keys.Reword) + " rewords it"
	}
	return ""
}

func (p *pane) replace(f *upkeep.Finding) tea.Cmd {
	a := p.app
	if !p.underCursor.Allows(a, keys.ReplaceNote) {
		return nil
	}
	p.underCursor.Expected = true
	file := p.file.Path
	params := wire.PromoteParams{
		Sources: memory.Citations(f.Sources[:1]), Text: p.replacement(f), File: file, Replace: f.Note.ID,
	}
	return core.Write(a, wire.Promote, params, func(receipt wire.Receipt, err error) tea.Cmd {
		p.underCursor.Expected = p.underCursor.Expected && err == nil
		a.Writes.Report(receipt, err)
		a.Writes.AfterUndo(receipt, func() tea.Cmd { return p.returnTo(file, f.Note.ID) })
		return tea.Batch(forget.OfferSecret(a, receipt), a.Memory.Read())
	})
}

func (p *pane) confirm(f *upkeep.Finding) tea.Cmd {
	a := p.app
	if !p.underCursor.Allows(a, keys.ConfirmNote) {
		return nil
	}
	p.underCursor.Expected = true
	file := p.file.Path
	ids := f.Confirmation(a.Now())
	step := core.UndoStep{
		Redo: core.Request(a, wire.SetMarks, wire.MarkParams{IDs: ids, Mark: model.MarkSkipped}),
		Then: func() tea.Cmd {
			a.Toast.Done("The note is back in the check")
			p.checker = nil
			return p.returnTo(file, f.Note.ID)
		},
		Work: core.Request(a, wire.SetMarks, wire.MarkParams{IDs: ids, Mark: model.MarkNew}),
	}
	// It goes at once, without waiting for the enforcer to say that the marks have changed.
	p.split.List.Set(withoutFinding(p.split.List.Items, f))
	p.count()
	p.underCursor.Refreshed(a, p.selectedID(), true)
	return a.Writes.Assume("Confirmed: only newer lines will flag this note again", step, func(err error) {
		a.Toast.Fail(err)
	})
}

// withoutFinding also drops a heading that is left with nothing below it.
func withoutFinding(rows []noteRow, f *upkeep.Finding) []noteRow {
	var rest []upkeep.Finding
	for _, row := range rows {
		if row.finding != nil && row.finding != f {
			rest = append(rest, *row.finding)
		}
	}
	return findingRows(rest, "")
}

// findingPage sets a note beside what speaks against it, and says what each key would do.
func (p *pane) findingPage(f *upkeep.Finding, width int) []string {
	const mostSources = 12
	a := p.app
	quote := func(mark string, in ui.Style, heading, text string) []string {
		return ui.Hang(mark+" ", in, ui.Clip(a.PlainLine(a.EntryText(heading, text)), 6*width), width)
	}
	rows := ui.Hang("", a.Warn, ui.Sentence(a.SafeLine(f.Reason)), width)
	rows = append(rows, a.Prose(p.advice(f), width)...)
	if f.Kind != upkeep.KindUnloaded {
		rows = append(rows, "", a.Heading(ui.Clip(ui.Dotted("The note", a.PlainLine(f.Note.Section)), width-2), width))
		rows = append(rows, quote(a.Accent.Render("┃"), a.Text, f.Note.Section, f.Note.Text)...)
	}
	sources := f.Sources
	if p.whyNoAnswer(keys.ReplaceNote, f) == "" {
		rows = append(rows, "", a.Heading(ui.Clip("From "+placeOf(a, sources[0]), width-2), width))
		rows = append(rows, ui.Hang(a.Good.Render("+ "), a.Text, a.SafeLine(p.replacement(f)), width)...)
		sources = sources[1:]
	}
	for _, source := range sources[:min(len(sources), mostSources)] {
		rows = append(rows, "", a.Heading(ui.Clip(ui.Sentence(placeOf(a, source)), width-2), width))
		rows = append(rows, quote(a.Faint.Render("·"), a.Muted, source.Heading, source.Text)...)
	}
	if more := len(sources) - mostSources; more > 0 {
		rows = append(rows, "", a.Muted.Render("And "+words.Count(more, "other note")))
	}
	return rows
}

func placeOf(a *core.App, source memory.Entry) string {
	if day, isLog := logs.DayOf(source.File); isLog {
		return "the log of " + a.ShortDay(day)
	}
	return ui.Dotted(fmt.Sprintf("line %d", source.Line), a.PlainLine(source.Heading))
}

func (p *pane) wayToFit() string {
	if p.Disabled(keys.FitMemory) == "" {
		return "`" + p.app.Keys.For(keys.FitMemory) + "` proposes what to archive so that all fits"
	}
	return "`" + p.app.Keys.For(keys.Sections) + "` shows which sections take the room"
}

func (p *pane) advice(f *upkeep.Finding) string {
	offer := func(act keys.Action, does string) string { return "`" + p.app.Keys.For(act) + "` " + does }
	retire := offer(keys.Retire, "retires it")
	stillTrue := offer(keys.ConfirmNote, "says it is still true")
	var offers []string
	switch {
	case f.Kind == upkeep.KindUnloaded:
		offers = []string{p.wayToFit()}
	case f.Kind == upkeep.KindSecret:
		offers = []string{offer(keys.Reword, "redacts it"), retire}
	case f.Kind == upkeep.KindDuplicate:
		offers = []string{offer(keys.Retire, "retires this one"), offer(keys.ConfirmNote, "keeps both")}
	case f.Ended || p.whyNoAnswer(keys.ReplaceNote, f) != "":
		offers = []string{retire, offer(keys.Reword, "rewords it"), stillTrue}
	default:
		offers = []string{offer(keys.ReplaceNote, "replaces it with the + text"), retire, stillTrue}
	}
	return strings.Join(offers, "; ") + "."
}
