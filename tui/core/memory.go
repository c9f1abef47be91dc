package core

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/inspect"
	"familiar/memory/notes"
	"familiar/memory/recall"
	"familiar/memory/suggest"
	"familiar/model"
	"familiar/model/redact"
	"familiar/tui/markdown"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// MemoryFile is the memory file at one moment, with all that is worked out from it.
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

	Index      func() *recall.Index
	Duplicates func() [][]notes.Note
}

func isMemoryName(rel string) bool { return strings.EqualFold(path.Base(rel), model.MemoryFile) }

// Memory keeps the memory file up to date, for every pane and dialog that needs it.
type Memory struct {
	app *App
	// File is nil until it has been read. It is replaced only when something about it has changed.
	File *MemoryFile
	// Origins says where notes came from, by their ids. It is nil until the enforcer has answered.
	Origins map[string]model.Provenance
	// Kept holds the ids of the log entries whose promotion is still in the file.
	Kept map[string]bool

	reading Slot
}

func (m *Memory) follow(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case Started, MemoryChanged:
		return m.Read()
	case FilesChanged:
		if msg.All || slices.ContainsFunc(msg.Paths, isMemoryName) {
			return m.Read()
		}
	}
	return nil
}

// IsReading reports whether a newer File may be on its way.
func (m *Memory) IsReading() bool { return m.reading.Busy }

// Read takes the file from disk, so that it shows without the enforcer, and asks that for the rest.
func (m *Memory) Read() tea.Cmd {
	type found struct {
		file    *MemoryFile
		origins map[string]model.Provenance
		kept    map[string]bool
	}
	a := m.app
	old := m.File
	workspace := a.Paths.Workspace
	connected := a.Connected()
	committed := a.Snapshot.MemoryFile
	askBudget := Request(a, wire.Budget, wire.None{})
	askOrigins := Request(a, wire.Origins, wire.None{})
	return LoadLatest(a, &m.reading, func(ctx context.Context) (f found, _ error) {
		allowance := model.DefaultAllowance()
		if old != nil {
			allowance = old.Allowance
		}
		if connected {
			if answer, err := askBudget(ctx); err == nil && answer.Limit > 0 {
				allowance = model.Allowance(answer)
			}
			f.origins, _ = askOrigins(ctx)
		}
		f.file = readMemoryFile(workspace, model.MemoryPath(workspace, committed), allowance, old)
		f.kept = sourceIDs(f.origins)
		return f, nil
	}, func(f found, _ error) tea.Cmd {
		m.File = f.file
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
func (m *Memory) HoldsSecret(note notes.Note) bool {
	masker := m.app.Masker
	learnt := masker != redact.WaryMasker()
	return m.File.secret[note.ID] || learnt && len(masker.Find(ui.FirstBytes(note.Text, ui.MaxPiece))) > 0
}

// readMemoryFile returns old if nothing has changed.
func readMemoryFile(workspace, rel string, allowance model.Allowance, old *MemoryFile) *MemoryFile {
	f := &MemoryFile{Path: rel, Allowance: allowance, secret: map[string]bool{}}
	f.Content, f.Err = notes.Read(workspace, rel)
	f.Warnings = inspect.Warnings(workspace, rel, f.Content)
	unchanged := f.SameText(old) && allowance == old.Allowance && slices.Equal(f.Warnings, old.Warnings)
	if unchanged && f.Err == nil && old.Err == nil {
		return old
	}
	f.Parsed = notes.Parse(f.Content)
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
	f.Index = sync.OnceValue(func() *recall.Index { return new(recall.Index).WithMemory(rel, f.Content) })
	f.Duplicates = sync.OnceValue(func() [][]notes.Note { return suggest.Duplicates(f.Parsed) })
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
