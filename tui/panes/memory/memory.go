package memory

import (
	"context"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/memory/recall"
	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/editor"
	"familiar/tui/excerpts"
	"familiar/tui/keys"
	"familiar/tui/promote"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// noteRow is a note of the open file, or the heading above some.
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

// pane is a kept file by section and note, for pruning.
type pane struct {
	app *core.App
	ui.Filter
	split ui.Split[noteRow]

	shelf shelf
	// file is the one whose notes are listed. It is nil until one has been read.
	file *core.MemoryFile
	// duplicates lists only the notes that say much the same.
	duplicates bool
	// whole shows the file from its top in place of the selected note.
	whole bool
	// wanted is the note to select as soon as it is listed.
	wanted core.ShowNote
	// from is the pane to go back to, if another led here.
	from keys.Scope
	// places remembers the selection of each file that has been left.
	places map[string]string
	listed int

	// drift is the waiting outside change of the file, if it has an id.
	drift model.Item
	// atRisk means that an outside change of some kept file has lost something.
	atRisk bool
	// These keep a key from retiring or restoring what has only just come under it.
	underCursor, underRestore core.CursorGuard

	// top and filesTop are the rows on which the boxes began in the last frame.
	top, filesTop int
	shown         noteKey
	excerpts      excerpts.Cache

	arranging core.Slot
}

// New returns the Memory pane.
func New(a *core.App) *pane {
	p := &pane{app: a, Filter: ui.NewFilter("words in a note"), shelf: shelf{app: a}, places: map[string]string{}}
	p.split.Share = 46
	p.split.List.ID = noteRow.id
	p.split.List.Inert = func(r noteRow) bool { return r.note == nil }
	return p
}

func (p *pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case core.Entered:
		p.from = 0
		return p.app.Memory.Read()
	case core.MemoryRead:
		return p.shelf.read(p.arrange)
	case core.SnapshotChanged:
		if p.noticeDrift() {
			return p.app.Memory.Read()
		}
	case core.ShowNote:
		p.from = msg.From
		return p.show(msg)
	}
	return nil
}

// show selects a note, in whichever file it is.
func (p *pane) show(note core.ShowNote) tea.Cmd {
	p.Clear()
	p.wanted = note
	p.duplicates = false
	return tea.Batch(p.open(note.File), p.arrange())
}

// open shows another file. A filter stays, so that it can be tried on one file after another.
func (p *pane) open(file string) tea.Cmd {
	p.shelf.asked = file
	if file == p.app.Memory.Layout.Main {
		p.shelf.asked = ""
	}
	p.split.Reading = false
	return p.shelf.read(p.arrange)
}

// noticeDrift finds the waiting outside change of the open file, and reports whether that is news.
func (p *pane) noticeDrift() bool {
	a := p.app
	was := p.drift
	p.drift = model.Item{}
	p.atRisk = false
	file := a.Snapshot.MemoryFile
	if p.file != nil && p.file.Path != a.Memory.Layout.Main {
		file = p.file.Path
	}
	for i := range a.Snapshot.Items {
		item := &a.Snapshot.Items[i]
		if !a.Connected() || item.Kind != model.KindDrift {
			continue
		}
		isOpen := slices.Contains(item.Files, file)
		if isOpen {
			p.drift = *item
		}
		p.atRisk = p.atRisk || len(item.Alerts) > 0 && (isOpen || slices.ContainsFunc(item.Files, a.Memory.Layout.Has))
	}
	p.underRestore.Refreshed(a, core.RevisionOf(p.drift), a.Front == keys.InMemory)
	return core.RevisionOf(p.drift) != core.RevisionOf(was)
}

// arrange lists the notes in the background, since finding duplicates in a large file takes a while.
func (p *pane) arrange() tea.Cmd {
	file := p.shelf.latest
	if file == nil {
		return nil
	}
	query := p.Query()
	duplicates := p.duplicates
	return core.LoadLatest(p.app, &p.arranging, func(context.Context) ([]noteRow, error) {
		return noteRows(file, query, duplicates), nil
	}, func(rows []noteRow, _ error) tea.Cmd {
		if query == p.Query() && duplicates == p.duplicates {
			p.list(file, rows)
		}
		return nil
	})
}

// list puts a file's rows on screen.
func (p *pane) list(file *core.MemoryFile, rows []noteRow) {
	l := &p.split.List
	was := p.file
	p.file = file
	p.underCursor.Moved(p.selectedID())
	sameFile := was != nil && was.Path == file.Path
	if was != nil && !sameFile {
		p.places[was.Path] = p.selectedID()
		l.Items = nil
		l.Top = 0
		p.noticeDrift()
	}
	l.Set(rows)
	if place := p.places[file.Path]; place != "" && !sameFile {
		l.SelectID(place)
	}
	p.listed = 0
	for _, row := range rows {
		if row.note != nil {
			p.listed++
		}
	}
	if p.wanted.File == file.Path && p.selectWanted() {
		p.wanted = core.ShowNote{}
	}
	p.underCursor.Refreshed(p.app, p.selectedID(), p.app.Front == keys.InMemory && sameFile && file != was)
}

// selectWanted goes by the line for what a search finds that is no note, such as a lone heading.
func (p *pane) selectWanted() bool {
	l := &p.split.List
	if p.wanted.ID != "" && l.SelectID(p.wanted.ID) {
		return true
	}
	if p.wanted.Line == 0 {
		return false
	}
	at := slices.IndexFunc(l.Items, func(r noteRow) bool { return r.note != nil && r.note.EndLine >= p.wanted.Line })
	if at < 0 {
		at = len(l.Items)
	}
	l.MoveTo(at)
	return true
}

// noteRows lists the notes that match a query, by section or in groups of duplicates.
func noteRows(f *core.MemoryFile, query string, duplicates bool) []noteRow {
	var matching map[string]bool
	if query != "" {
		matching = map[string]bool{}
		for _, found := range recall.Filter(f.Entries(), query) {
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

func (p *pane) Loading() bool {
	return p.app.Memory.IsReading() || p.shelf.reading.Busy || p.arranging.Busy
}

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
	p.wanted = core.ShowNote{}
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
		if file, named := p.shelf.namedBy(note); named {
			p.Clear()
			return p.open(file)
		}
		source, _ := p.sourceOf(note)
		return core.GoTo(keys.InLogs, core.ShowSource{Source: source})
	case keys.NextKept:
		return p.open(p.shelf.neighbour(1))
	case keys.PrevKept:
		return p.open(p.shelf.neighbour(-1))
	case keys.FindKept:
		promote.ChooseFile(a, "Open which file?", p.file.Path, p.open)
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
		return editor.File(a, p.file.Path, line, p.template())
	case keys.Copy:
		return a.CopyText("the note", a.EntryText(note.Section, note.Text))
	case keys.Filter:
		p.Active = true
		p.split.Reading = false
	default:
		if !p.split.Act(act) && act == keys.Back {
			return p.back()
		}
	}
	return nil
}

// back undoes the last step that narrowed the list or led here.
func (p *pane) back() tea.Cmd {
	switch {
	case p.Clear():
	case p.duplicates:
		p.duplicates = false
	case p.from != 0:
		return core.GoTo(p.from, nil)
	default:
		return p.open("")
	}
	return p.arrange()
}

// template is what a file that does not exist yet starts as in the editor.
func (p *pane) template() string {
	if layout := p.app.Memory.Layout; p.file.Path == layout.Main && layout.Runtime != model.Hermes {
		return "# Memory\n"
	}
	return ""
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
	changes := []keys.Action{keys.Reword, keys.Move, keys.Retire, keys.Edit, keys.ClearMachine, keys.Budget}
	if p.app.Memory.ReadOnly != nil && slices.Contains(changes, act) {
		return p.app.Memory.WhyReadOnly()
	}
	switch act {
	case keys.Reword, keys.Move, keys.Retire, keys.Copy, keys.Open, keys.ToSource:
		if note == nil {
			return "No note is selected"
		}
		if _, known := p.sourceOf(note); act == keys.ToSource && !known && !p.namesFile(note) {
			return "This note was not promoted from a log, and names no topic file"
		}
	case keys.Edit, keys.Budget, keys.FindKept:
		if p.file == nil {
			return "The memory file is still being read"
		}
		if act == keys.Budget && p.file.Path != p.app.Memory.Layout.Main {
			return "The budget is set for " + p.app.SafeLine(p.app.Memory.Layout.Main)
		}
	case keys.NextKept, keys.PrevKept:
		if len(p.shelf.files) < 2 {
			return "There are no topic files yet; " + p.app.Keys.For(keys.FindKept) + " starts one"
		}
	case keys.Duplicates, keys.WholeFile, keys.Filter:
		if p.file == nil || len(p.file.Content) == 0 {
			return "The file is empty"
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

func (p *pane) namesFile(note *notes.Note) bool {
	_, named := p.shelf.namedBy(note)
	return named
}

func (p *pane) Label(act keys.Action, usual string) string {
	switch {
	case act == keys.Back && (p.split.Reading || p.duplicates || p.Query() != "" || p.from != 0 || p.shelf.asked != ""):
		return "back"
	case act == keys.ToSource && p.note() != nil && p.namesFile(p.note()):
		return "open file"
	case act == keys.FindKept && p.split.UnderList != nil:
		return ""
	case act == keys.Open && p.split.Reading, act == keys.Duplicates && p.duplicates:
		return ""
	}
	return usual
}

func (p *pane) Point(at ui.Pointer) tea.Cmd {
	if row := at.Y - p.filesTop - 1; p.split.UnderList != nil && at.X < p.split.ListWidth && row >= -1 {
		if at.Wheel != 0 {
			return p.open(p.shelf.neighbour(at.Wheel))
		}
		if i := p.shelf.top + row; row >= 0 && row < len(p.split.UnderList)-2 && i < len(p.shelf.files) {
			return p.open(p.shelf.files[i])
		}
		return nil
	}
	at.Y -= p.top
	if at.Y >= 0 {
		p.split.Point(at)
	}
	return nil
}

// Badge is about the memory file, whichever is open.
func (p *pane) Badge() (string, bool) {
	main := p.app.Memory.File
	switch {
	case p.atRisk:
		return "! at risk", true
	case main == nil || main.Content == nil || main.Budget.Limit == 0:
		return "", false
	}
	return fmt.Sprintf("%d%%", main.Budget.Percent()), main.Budget.Percent() > 100
}
