package core

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"familiar/memory"
	"familiar/memory/inspect"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/redact"
	"familiar/tui/markdown"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// MemoryFile is a kept file at one moment, with all that is worked out from it.
// It never changes, so commands may read it, except for Document, which caches rows as it is drawn.
type MemoryFile struct {
	Path string
	// Content is nil if there is no file, or if err says why it cannot be read.
	Content   []byte
	Err       error
	Warnings  []model.Problem
	Parsed    notes.Document
	Markdown  *markdown.Document
	Allowance model.Allowance
	Budget    notes.Budget
	// Machine counts the machine's promotions; secret holds the ids of the notes that have one.
	Machine int
	secret  map[string]bool

	// Entries is the notes as a filter takes them.
	Entries func() []memory.Entry
}

// Memory keeps the memory file, and the list of the other kept files, up to date for every pane and
// dialog that needs it.
type Memory struct {
	app *App
	// File is nil until it has been read. It is replaced only when something about it has changed.
	File *MemoryFile
	// Layout is how the runtime keeps its memory, and ReadOnly its refusal of every change, if it has one.
	Layout   notes.Layout
	ReadOnly error
	// Files is the paths of the kept files, the memory file first.
	Files []string
	// Origins says where notes came from, by their ids. It is nil until the enforcer has answered.
	Origins map[string]model.Provenance
	// Kept holds the ids of the log entries whose promotion is still in the file.
	Kept map[string]bool

	reading, listing Slot
}

func (m *Memory) follow(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case Started:
		return tea.Batch(m.Read(), m.list())
	case MemoryChanged:
		return m.Read()
	case FilesChanged:
		if msg.All || slices.ContainsFunc(msg.Paths, bearsOnNotes) {
			return tea.Batch(m.Read(), m.list())
		}
	}
	return nil
}

// bearsOnNotes is true of a file that may be a kept one, or may set their limits.
func bearsOnNotes(file string) bool {
	_, isLog := logs.DayOf(file)
	return !isLog && (model.IsMarkdown(file) || !strings.Contains(file, "/"))
}

// list finds the kept files. It is apart from Read because it walks past every log.
func (m *Memory) list() tea.Cmd {
	workspace := m.app.Paths.Workspace
	committed := m.app.Snapshot.MemoryFile
	return LoadLatest(m.app, &m.listing, func(context.Context) ([]string, error) {
		return notes.LayoutOf(workspace, model.MemoryPath(workspace, committed)).Files(), nil
	}, func(files []string, _ error) tea.Cmd {
		if slices.Equal(files, m.Files) {
			return nil
		}
		m.Files = files
		return m.app.Broadcast(MemoryRead{})
	})
}

// Opener returns the work of reading a kept file, which gives old if nothing has changed.
// For the memory file it gives File.
func (m *Memory) Opener(file string, old *MemoryFile) func() *MemoryFile {
	main := m.File
	layout := m.Layout
	workspace := m.app.Paths.Workspace
	return func() *MemoryFile {
		if file == main.Path {
			return main
		}
		return readMemoryFile(workspace, layout, file, layout.Allowance(file), old)
	}
}

// IsLoaded reports whether the agent gets a file at the start of every session.
func (m *Memory) IsLoaded(file string) bool {
	if m.Layout.Runtime == model.Codex {
		return file == model.CodexSummaryFile
	}
	return slices.Contains(m.Layout.Loaded(), file)
}

// WhyReadOnly says, fit to show, why nothing can be changed.
func (m *Memory) WhyReadOnly() string {
	why, wayOut, _ := strings.Cut(m.app.Safe(m.ReadOnly.Error()), "\n")
	return ui.Joined(". ", ui.Sentence(why), ui.Sentence(wayOut))
}

// IsReading reports whether a newer File may be on its way.
func (m *Memory) IsReading() bool { return m.reading.Busy }

// Read takes the file from disk, so that it shows without the enforcer, and asks that for the rest.
func (m *Memory) Read() tea.Cmd {
	type found struct {
		file    *MemoryFile
		layout  notes.Layout
		origins map[string]model.Provenance
		kept    map[string]bool
	}
	a := m.app
	old := m.File
	known := m.Layout
	workspace := a.Paths.Workspace
	connected := a.Connected()
	committed := a.Snapshot.MemoryFile
	askBudget := Request(a, wire.Budget, wire.None{})
	askOrigins := Request(a, wire.Origins, wire.None{})
	return LoadLatest(a, &m.reading, func(ctx context.Context) (f found, _ error) {
		f.layout = notes.LayoutOf(workspace, model.MemoryPath(workspace, committed))
		allowance := f.layout.Allowance(f.layout.Main)
		if old != nil && f.layout == known {
			allowance = old.Allowance
		}
		if connected {
			if answer, err := askBudget(ctx); err == nil {
				allowance = model.Allowance(answer)
			}
			f.origins, _ = askOrigins(ctx)
		}
		f.file = readMemoryFile(workspace, f.layout, f.layout.Main, allowance, old)
		f.kept = sourceIDs(f.origins)
		return f, nil
	}, func(f found, _ error) tea.Cmd {
		m.File = f.file
		m.Layout = f.layout
		m.ReadOnly = f.layout.Writable()
		m.Kept = f.kept
		if f.origins != nil {
			m.Origins = f.origins
		}
		return a.Broadcast(MemoryRead{})
	})
}

func sourceIDs(origins map[string]model.Provenance) map[string]bool {
	ids := map[string]bool{}
	for _, origin := range origins {
		for _, source := range origin.Sources {
			ids[source.ID] = true
		}
	}
	return ids
}

// HoldsSecret reports whether a note has a secret, also one that only another file gives away.
func (f *MemoryFile) HoldsSecret(masker redact.Masker, note notes.Note) bool {
	learnt := masker != redact.WaryMasker()
	return f.secret[note.ID] || learnt && len(masker.Find(ui.FirstBytes(note.Text, ui.MaxPiece))) > 0
}

// readMemoryFile returns old if nothing has changed.
func readMemoryFile(
	workspace string, layout notes.Layout, rel string, allowance model.Allowance, old *MemoryFile,
) *MemoryFile {
	f := &MemoryFile{Path: rel, Allowance: allowance, secret: map[string]bool{}}
	f.Content, f.Err = notes.Read(workspace, rel)
	f.Warnings = inspect.Warnings(workspace, rel, f.Content)
	unchanged := f.SameText(old) && allowance == old.Allowance && slices.Equal(f.Warnings, old.Warnings)
	if unchanged && f.Err == nil && old.Err == nil {
		return old
	}
	f.Parsed = layout.File(rel).Parse(f.Content)
	f.Markdown = markdown.New(f.Parsed.Text)
	f.Budget = notes.BudgetOf(f.Content, allowance)
	for _, note := range f.Parsed.Notes {
		if note.Machine {
			f.Machine++
		}
		if note.Masked() != note.Text {
			f.secret[note.ID] = true
		}
	}
	f.Entries = sync.OnceValue(func() []memory.Entry { return layout.Parse(rel, f.Content).Entries })
	return f
}

// SameText reports whether two files have the same path and content. Either may be nil.
func (f *MemoryFile) SameText(other *MemoryFile) bool {
	if f == other || f == nil || other == nil {
		return f == other
	}
	return f.Path == other.Path && (f.Content == nil) == (other.Content == nil) && bytes.Equal(f.Content, other.Content)
}

// HasSection reports whether a heading has exactly this name.
func (f *MemoryFile) HasSection(name string) bool {
	return slices.ContainsFunc(f.Parsed.Sections, func(s notes.Section) bool { return s.Name == name })
}
