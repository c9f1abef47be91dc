package tui

import (
	"context"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/ward/wire"
)

// showNote asks the Memory pane to select a note.
type showNote struct{ id string }

// noteRow is a note of the memory file, or the heading above some.
type noteRow struct {
	note    *notes.Note
	heading string
	// line is that of the note's section.
	line int
}

func (r noteRow) id() string {
	if r.note == nil {
		return ""
	}
	return r.note.ID
}

// memoryPane is the memory file by section and note, for pruning.
type memoryPane struct {
	app *app
	filter
	split split[noteRow]

	// file is nil until it has been read.
	file *memoryFile
	// duplicates lists only the notes that say much the same.
	duplicates bool
	// whole shows the file from its top in place of the selected note.
	whole bool
	// wanted is the note to select as soon as it is listed.
	wanted string
	listed int

	// drift is the waiting outside change of the file, if it has an id.
	drift model.Item
	// These keep a key from retiring or restoring what has only just come under it.
	underCursor, underRestore settler
	arranged                  *memoryFile

	top     int
	shown   noteKey
	glances glances

	arranging slot
}

func newMemoryPane(a *app) *memoryPane {
	p := &memoryPane{app: a, filter: newFilter("words in a note")}
	p.split.share = 46
	p.split.list.id = noteRow.id
	p.split.list.inert = func(r noteRow) bool { return r.note == nil }
	return p
}

func (p *memoryPane) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case entered:
		return p.app.memory.read()
	case memoryRead:
		if p.file != p.app.memory.file {
			p.file = p.app.memory.file
			return p.arrange()
		}
	case snapshotChanged:
		if p.noticeDrift() {
			return p.app.memory.read()
		}
	case showNote:
		p.clear()
		p.wanted = msg.id
		p.duplicates = false
		p.split.reading = false
		return p.arrange()
	}
	return nil
}

// noticeDrift finds the waiting outside change of the memory file, and reports whether that is news.
func (p *memoryPane) noticeDrift() bool {
	a := p.app
	was := p.drift
	p.drift = model.Item{}
	for i := range a.snapshot.Items {
		if item := &a.snapshot.Items[i]; a.connected() && item.Kind == model.KindDrift && slices.Contains(item.Files, a.snapshot.MemoryFile) {
			p.drift = *item
		}
	}
	p.underRestore.refreshed(a, revisionOf(p.drift), a.front == inMemory)
	return revisionOf(p.drift) != revisionOf(was)
}

// arrange lists the notes in the background, since finding duplicates in a large file takes a while.
func (p *memoryPane) arrange() tea.Cmd {
	if p.file == nil {
		return nil
	}
	file := p.file
	query := p.query()
	duplicates := p.duplicates
	return reload(p.app, &p.arranging, func(context.Context) ([]noteRow, error) {
		return noteRows(file, query, duplicates), nil
	}, func(rows []noteRow, _ error) tea.Cmd {
		if query != p.query() || duplicates != p.duplicates {
			return nil
		}
		p.underCursor.moved(p.selectedID())
		p.split.list.set(rows)
		p.listed = 0
		for _, row := range rows {
			if row.note != nil {
				p.listed++
			}
		}
		if p.wanted != "" && p.split.list.selectID(p.wanted) {
			p.wanted = ""
		}
		p.underCursor.refreshed(p.app, p.selectedID(), p.app.front == inMemory && p.arranged != nil && file != p.arranged)
		p.arranged = file
		return nil
	})
}

// noteRows lists the notes that match a query, by section or in groups of duplicates.
func noteRows(f *memoryFile, query string, duplicates bool) []noteRow {
	var matching map[string]bool
	if query != "" {
		matching = map[string]bool{}
		for _, found := range f.index().Search(query) {
			matching[found.ID] = true
		}
	}
	var rows []noteRow
	if duplicates {
		for _, group := range f.duplicates() {
			if query == "" || slices.ContainsFunc(group, func(n notes.Note) bool { return matching[n.ID] }) {
				rows = append(rows, noteRow{heading: fmt.Sprintf("%d notes alike", len(group)), line: group[0].Line})
				for i := range group {
					rows = append(rows, noteRow{note: &group[i]})
				}
			}
		}
		return rows
	}
	sections := f.doc.Sections
	section := notes.Section{}
	listed := 0
	for i := range f.doc.Notes {
		note := &f.doc.Notes[i]
		for ; len(sections) > 0 && sections[0].Line < note.Line; sections = sections[1:] {
			section = sections[0]
		}
		if query != "" && !matching[note.ID] {
			continue
		}
		if section.Line != listed {
			rows = append(rows, noteRow{heading: section.Name, line: section.Line})
			listed = section.Line
		}
		rows = append(rows, noteRow{note: note, line: section.Line})
	}
	return rows
}

func (p *memoryPane) lagging() bool { return p.app.memory.isReading() || p.arranging.busy }

func (p *memoryPane) note() *notes.Note {
	row, _ := p.split.list.selected()
	return row.note
}

func (p *memoryPane) selectedID() string {
	row, _ := p.split.list.selected()
	return row.id()
}

func (p *memoryPane) act(act action) tea.Cmd {
	a := p.app
	note := p.note()
	p.wanted = ""
	p.underCursor.moved(p.selectedID())
	switch act {
	case actReword:
		return p.reword(*note)
	case actMove:
		p.move(*note)
	case actRetire:
		return p.retire(*note)
	case actClearMachine:
		return p.prune(wire.PruneParams{Op: wire.PruneMachine}, nil)
	case actRestoreMemory:
		return p.restore()
	case actBudget:
		p.askBudget()
	case actToSource:
		source, _ := p.sourceOf(note)
		return goTo(inLogs, showSource{source})
	case actDuplicates:
		p.duplicates = !p.duplicates
		p.split.reading = false
		return p.arrange()
	case actWholeFile:
		p.whole = !p.whole
		p.split.reading = p.whole
	case actEdit:
		line := 0
		if note != nil {
			line = note.Line
		}
		return a.editFile(p.file.path, line, "# Memory\n")
	case actCopy:
		return a.copyText("the note", a.entryText(note.Section, note.Text))
	case actFilter:
		p.active = true
		p.split.reading = false
	default:
		if !p.split.act(act) && act == actBack {
			if !p.clear() {
				p.duplicates = false
			}
			return p.arrange()
		}
	}
	return nil
}

func (p *memoryPane) typed(msg tea.Msg) tea.Cmd {
	if p.take(msg, p.split.list.act) {
		return p.arrange()
	}
	return nil
}

// sourceOf returns the log entry that a note came from, by the ledger or by a machine's citation.
func (p *memoryPane) sourceOf(note *notes.Note) (model.Source, bool) {
	if sources := p.app.memory.origins[note.ID].Sources; len(sources) > 0 {
		return sources[0], true
	}
	if note.Cites == nil {
		return model.Source{}, false
	}
	label, isLog := logs.DayOf(note.Cites.File)
	return model.Source{Day: label, File: note.Cites.File, Line: note.Cites.Line}, isLog
}

func (p *memoryPane) disabled(act action) string {
	note := p.note()
	switch act {
	case actReword, actMove, actRetire, actCopy, actOpen, actToSource:
		if note == nil {
			return "No note is selected"
		}
		if _, known := p.sourceOf(note); act == actToSource && !known {
			return "This note was not promoted from a log"
		}
	case actEdit, actBudget:
		if p.file == nil {
			return "The memory file is still being read"
		}
	case actDuplicates, actWholeFile, actFilter:
		if p.file == nil || len(p.file.content) == 0 {
			return "The memory is empty"
		}
	case actClearMachine:
		if p.file == nil || p.file.machine == 0 {
			return "There are no machine promotions"
		}
	case actRestoreMemory:
		if p.drift.ID == "" {
			return "No outside change is waiting; History restores any older version"
		}
	}
	return ""
}

func (p *memoryPane) label(act action, usual string) string {
	switch {
	case act == actBack && (p.split.reading || p.duplicates || p.query() != ""):
		return "back"
	case act == actOpen && p.split.reading, act == actDuplicates && p.duplicates:
		return ""
	}
	return usual
}

func (p *memoryPane) point(at pointer) tea.Cmd {
	if at.y -= p.top; at.y >= 0 {
		p.split.point(at)
	}
	return nil
}

func (p *memoryPane) badge() (string, bool) {
	switch {
	case len(p.drift.Alerts) > 0:
		return "! at risk", true
	case p.file == nil || p.file.content == nil:
		return "", false
	}
	return fmt.Sprintf("%d%%", p.file.budget.Percent()), p.file.budget.FirstLost > 0
}
