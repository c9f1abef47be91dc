package memory

import (
	"context"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/editor"
	"familiar/tui/excerpts"
	"familiar/tui/keys"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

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

// pane is the memory file by section and note, for pruning.
type pane struct {
	app *core.App
	ui.Filter
	split ui.Split[noteRow]

	// file is nil until it has been read.
	file *core.MemoryFile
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
	underCursor, underRestore core.CursorGuard
	arranged                  *core.MemoryFile

	top      int
	shown    noteKey
	excerpts excerpts.Cache

	arranging core.Slot
}

// New returns the Memory pane.
func New(a *core.App) *pane {
	p := &pane{app: a, Filter: ui.NewFilter("words in a note")}
	p.split.Share = 46
	p.split.List.ID = noteRow.id
	p.split.List.Inert = func(r noteRow) bool { return r.note == nil }
	return p
}

func (p *pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case core.Entered:
		return p.app.Memory.Read()
	case core.MemoryRead:
		if p.file != p.app.Memory.File {
			p.file = p.app.Memory.File
			return p.arrange()
		}
	case core.SnapshotChanged:
		if p.noticeDrift() {
			return p.app.Memory.Read()
		}
	case core.ShowNote:
		p.Clear()
		p.wanted = msg.ID
		p.duplicates = false
		p.split.Reading = false
		return p.arrange()
	}
	return nil
}

// noticeDrift finds the waiting outside change of the memory file, and reports whether that is news.
func (p *pane) noticeDrift() bool {
	a := p.app
	was := p.drift
	p.drift = model.Item{}
	for i := range a.Snapshot.Items {
		if item := &a.Snapshot.Items[i]; a.Connected() && item.Kind == model.KindDrift &&
			slices.Contains(item.Files, a.Snapshot.MemoryFile) {
			p.drift = *item
		}
	}
	p.underRestore.Refreshed(a, core.RevisionOf(p.drift), a.Front == keys.InMemory)
	return core.RevisionOf(p.drift) != core.RevisionOf(was)
}

// arrange lists the notes in the background, since finding duplicates in a large file takes a while.
func (p *pane) arrange() tea.Cmd {
	if p.file == nil {
		return nil
	}
	file := p.file
	query := p.Query()
	duplicates := p.duplicates
	return core.LoadLatest(p.app, &p.arranging, func(context.Context) ([]noteRow, error) {
		return noteRows(file, query, duplicates), nil
	}, func(rows []noteRow, _ error) tea.Cmd {
		if query != p.Query() || duplicates != p.duplicates {
			return nil
		}
		p.underCursor.Moved(p.selectedID())
		p.split.List.Set(rows)
		p.listed = 0
		for _, row := range rows {
			if row.note != nil {
				p.listed++
			}
		}
		if p.wanted != "" && p.split.List.SelectID(p.wanted) {
			p.wanted = ""
		}
		p.underCursor.Refreshed(p.app, p.selectedID(),
			p.app.Front == keys.InMemory && p.arranged != nil && file != p.arranged)
		p.arranged = file
		return nil
	})
}

// noteRows lists the notes that match a query, by section or in groups of duplicates.
func noteRows(f *core.MemoryFile, query string, duplicates bool) []noteRow {
	var matching map[string]bool
	if query != "" {
		matching = map[string]bool{}
		for _, found := range f.Index().Search(query) {
			matching[found.ID] = true
		}
	}
	var rows []noteRow
	if duplicates {
		for _, group := range f.Duplicates() {
			if query == "" || slices.ContainsFunc(group, func(n notes.Note) bool { return matching[n.ID] }) {
				rows = append(rows, noteRow{heading: fmt.Sprintf("%d notes alike", len(group)), line: group[0].Line})
				for i := range group {
					rows = append(rows, noteRow{note: &group[i]})
				}
			}
		}
		return rows
	}
	sections := f.Parsed.Sections
	section := notes.Section{}
	listed := 0
	for i := range f.Parsed.Notes {
		note := &f.Parsed.Notes[i]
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

func (p *pane) Loading() bool { return p.app.Memory.IsReading() || p.arranging.Busy }

func (p *pane) note() *notes.Note {
	row, _ := p.split.List.Selected()
	return row.note
}

func (p *pane) selectedID() string {
	row, _ := p.split.List.Selected()
	return row.id()
}

func (p *pane) Act(act keys.Action) tea.Cmd {
	a := p.app
	note := p.note()
	p.wanted = ""
	p.underCursor.Moved(p.selectedID())
	switch act {
	case keys.Reword:
		return p.reword(*note)
	case keys.Move:
		p.move(*note)
	case keys.Retire:
		return p.retire(*note)
	case keys.ClearMachine:
		return p.prune(wire.PruneParams{Op: wire.PruneMachine}, nil)
	case keys.RestoreMemory:
		return p.restore()
	case keys.Budget:
		p.askBudget()
	case keys.ToSource:
		source, _ := p.sourceOf(note)
		return core.GoTo(keys.InLogs, core.ShowSource{Source: source})
	case keys.Duplicates:
		p.duplicates = !p.duplicates
		p.split.Reading = false
		return p.arrange()
	case keys.WholeFile:
		p.whole = !p.whole
		p.split.Reading = p.whole
	case keys.Edit:
		line := 0
		if note != nil {
			line = note.Line
		}
		return editor.File(a, p.file.Path, line, "# Memory\n")
	case keys.Copy:
		return a.CopyText("the note", a.EntryText(note.Section, note.Text))
	case keys.Filter:
		p.Active = true
		p.split.Reading = false
	default:
		if !p.split.Act(act) && act == keys.Back {
			if !p.Clear() {
				p.duplicates = false
			}
			return p.arrange()
		}
	}
	return nil
}

func (p *pane) Typed(msg tea.Msg) tea.Cmd {
	if p.Take(msg, p.split.List.Act) {
		return p.arrange()
	}
	return nil
}

// sourceOf returns the log entry that a note came from, by the ledger or by a machine's citation.
func (p *pane) sourceOf(note *notes.Note) (model.Citation, bool) {
	if sources := p.app.Memory.Origins[note.ID].Sources; len(sources) > 0 {
		return sources[0], true
	}
	if note.Cites == nil {
		return model.Citation{}, false
	}
	label, isLog := logs.DayOf(note.Cites.File)
	return model.Citation{Day: label, File: note.Cites.File, Line: note.Cites.Line}, isLog
}

func (p *pane) Disabled(act keys.Action) string {
	note := p.note()
	switch act {
	case keys.Reword, keys.Move, keys.Retire, keys.Copy, keys.Open, keys.ToSource:
		if note == nil {
			return "No note is selected"
		}
		if _, known := p.sourceOf(note); act == keys.ToSource && !known {
			return "This note was not promoted from a log"
		}
	case keys.Edit, keys.Budget:
		if p.file == nil {
			return "The memory file is still being read"
		}
	case keys.Duplicates, keys.WholeFile, keys.Filter:
		if p.file == nil || len(p.file.Content) == 0 {
			return "The memory is empty"
		}
	case keys.ClearMachine:
		if p.file == nil || p.file.Machine == 0 {
			return "There are no machine promotions"
		}
	case keys.RestoreMemory:
		if p.drift.ID == "" {
			return "No outside change is waiting; History restores any older version"
		}
	}
	return ""
}

func (p *pane) Label(act keys.Action, usual string) string {
	switch {
	case act == keys.Back && (p.split.Reading || p.duplicates || p.Query() != ""):
		return "back"
	case act == keys.Open && p.split.Reading, act == keys.Duplicates && p.duplicates:
		return ""
	}
	return usual
}

func (p *pane) Point(at ui.Pointer) tea.Cmd {
	at.Y -= p.top
	if at.Y >= 0 {
		p.split.Point(at)
	}
	return nil
}

func (p *pane) Badge() (string, bool) {
	switch {
	case len(p.drift.Alerts) > 0:
		return "! at risk", true
	case p.file == nil || p.file.Content == nil:
		return "", false
	}
	return fmt.Sprintf("%d%%", p.file.Budget.Percent()), p.file.Budget.FirstLost > 0
}
