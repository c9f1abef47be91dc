package memory

import (
	"context"
	"fmt"
	"slices"
	"sync"

	tea "charm.land/bubbletea/v2"

	"familiar/memory"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/memory/upkeep"
	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/editor"
	"familiar/tui/excerpts"
	"familiar/tui/keys"
	"familiar/tui/promote"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// pane is a kept file by section and note, for pruning.
type pane struct {
	app *core.App
	ui.Filter
	split ui.Split[noteRow]

	shelf shelf
	// file is the one whose notes are listed. It is nil until one has been read.
	file *core.MemoryFile
	// listing is what is asked for, and showing what the list has until that has been made.
	listing, showing listing
	// checker is nil until the check is opened.
	checker *checker
	picked  selection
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

	// sections are those of the file weighed, as dated by that many origins. A filter does not weigh them again.
	sections func() []upkeep.Section
	weighed  *core.MemoryFile
	dated    int

	arranging, suggesting core.Slot
}

// New returns the Memory pane.
func New(a *core.App) *pane {
	p := &pane{app: a, Filter: ui.NewFilter("words in a note"), shelf: shelf{app: a}, places: map[string]string{}}
	a.Listen((&lookout{app: a}).follow)
	p.picked = selection{}
	p.split.Share = 46
	p.split.List.ID = noteRow.id
	p.split.List.Inert = noteRow.isHeading
	return p
}

func (p *pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case core.Entered:
		p.from = 0
		return p.app.Memory.Read()
	case core.MemoryRead:
		if p.listing == byFindings || p.dated != len(p.app.Memory.Origins) {
			return tea.Batch(p.shelf.read(p.arrange), p.arrange())
		}
		return p.shelf.read(p.arrange)
	case core.FilesChanged:
		if msg.All || slices.ContainsFunc(msg.Paths, isLog) {
			p.checker = nil
		}
	case core.SnapshotChanged:
		if p.noticeDrift() {
			return p.app.Memory.Read()
		}
	case core.ShowNote:
		p.from = msg.From
		return p.show(msg)
	case core.ShowCheck:
		p.Clear()
		p.listing = byNotes
		return tea.Batch(p.open(p.app.Memory.Layout.Main), p.switchTo(byFindings))
	}
	return nil
}

func isLog(file string) bool {
	_, ok := logs.DayOf(file)
	return ok
}

// show selects a note, in whichever file it is.
func (p *pane) show(note core.ShowNote) tea.Cmd {
	p.Clear()
	p.wanted = note
	p.listing = byNotes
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

// arrange makes the list in the background, since the check, or finding duplicates, takes a while.
func (p *pane) arrange() tea.Cmd {
	a := p.app
	file := p.shelf.latest
	if file == nil {
		return nil
	}
	query := p.Query()
	asked := p.listing
	if p.checker == nil || p.checker.file != file.Path {
		p.checker = &checker{workspace: a.Paths.Workspace, file: file.Path}
	}
	check := p.checker
	today := a.Now()
	askReview := core.Request(a, wire.Review, wire.None{})
	m := upkeep.Memory{Doc: file.Parsed, Budget: file.Budget, Masker: a.Masker, Origins: a.Memory.Origins}
	if p.weighed != file || p.dated != len(m.Origins) {
		p.sections = sync.OnceValue(m.Sections)
		p.weighed = file
		p.dated = len(m.Origins)
	}
	sections := p.sections
	return core.LoadLatest(a, &p.arranging, func(ctx context.Context) ([]noteRow, error) {
		switch asked {
		case byDuplicates:
			return duplicateRows(file, query), nil
		case bySections:
			return sectionRows(sections(), query), nil
		case byFindings:
			review, _ := askReview(ctx) // without the enforcer, confirmed notes are listed too
			m.Marks = review.Marks
			return findingRows(check.findings(m, today), query), nil
		}
		return noteRows(file, sections(), query), nil
	}, func(rows []noteRow, _ error) tea.Cmd {
		if query == p.Query() && asked == p.listing {
			p.list(file, rows)
		}
		return nil
	})
}

// switchTo lists the file in another way or, if it is listed in that way, by notes again.
func (p *pane) switchTo(asked listing) tea.Cmd {
	if p.listing == asked {
		asked = byNotes
	}
	switch row := p.row(); {
	case asked != byNotes:
	case row.isSection():
		p.wanted = core.ShowNote{File: p.file.Path, Line: row.line}
	case row.finding != nil:
		p.wanted = core.ShowNote{File: p.file.Path, ID: row.finding.Note.ID}
	}
	if asked == byFindings {
		clear(p.picked) // there, a key answers the finding that is shown
	}
	p.listing = asked
	p.checker = nil
	p.split.Reading = false
	return p.arrange()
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
	if p.showing != p.listing && (p.listing == bySections || p.listing == byFindings) {
		l.Items = nil
		l.Top = 0
	}
	p.showing = p.listing
	p.picked.keepOnly(file.Parsed)
	l.Set(rows)
	if place := p.places[file.Path]; place != "" && !sameFile {
		l.SelectID(place)
	}
	p.count()
	if p.wanted.File == file.Path && p.selectWanted() {
		p.wanted = core.ShowNote{}
	}
	p.underCursor.Refreshed(p.app, p.selectedID(), p.app.Front == keys.InMemory && sameFile && file != was)
}

func (p *pane) count() {
	p.listed = 0
	for _, row := range p.split.List.Items {
		if !row.isHeading() {
			p.listed++
		}
	}
}

// selectWanted goes by the line for what a search finds that is no note, such as a lone heading.
func (p *pane) selectWanted() bool {
	l := &p.split.List
	isWanted := func(r noteRow) bool { return slices.Contains(r.noteIDs(), p.wanted.ID) }
	if at := slices.IndexFunc(l.Items, isWanted); at >= 0 {
		l.MoveTo(at)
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

func (p *pane) Loading() bool {
	return p.app.Memory.IsReading() || p.shelf.reading.Busy || p.arranging.Busy || p.suggesting.Busy
}

func (p *pane) row() noteRow {
	row, _ := p.split.List.Selected()
	return row
}

func (p *pane) note() *notes.Note { return p.row().note }

func (p *pane) selectedID() string { return p.row().id() }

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
		return p.retire()
	case keys.Archive:
		return p.archive()
	case keys.SelectNote:
		p.picked.toggle(p.row().noteIDs())
		p.split.List.Move(1)
	case keys.SelectNotes:
		p.selectSection()
	case keys.ReplaceNote:
		return p.replace(p.row().finding)
	case keys.ConfirmNote:
		return p.confirm(p.row().finding)
	case keys.FitMemory:
		return proposeFit(a)
	case keys.CheckMemory:
		return p.switchTo(byFindings)
	case keys.Sections:
		return p.switchTo(bySections)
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
		return p.switchTo(byDuplicates)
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
	case len(p.picked) > 0:
		clear(p.picked)
	case p.Clear():
	case p.listing != byNotes:
		return p.switchTo(byNotes)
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

// sourceOf returns the log entry to go to from the selected note: the one that outdates it, or else its origin.
func (p *pane) sourceOf(note *notes.Note) (model.Citation, bool) {
	if f := p.row().finding; f != nil && f.Kind == upkeep.KindStale {
		return memory.Citations(f.Sources)[0], true
	}
	return p.originOf(note)
}

// originOf returns the log entry that a note came from, by the ledger or by a machine's citation.
func (p *pane) originOf(note *notes.Note) (model.Citation, bool) {
	if sources := p.app.Memory.Origins[note.ID].Sources; len(sources) > 0 {
		return sources[0], true
	}
	if note.Cites == nil {
		return model.Citation{}, false
	}
	label, isLog := logs.DayOf(note.Cites.File)
	return model.Citation{Day: label, File: note.Cites.File, Line: note.Cites.Line}, isLog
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
