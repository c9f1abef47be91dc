package tui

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
	"familiar/ward/wire"
)

// memoryFile is the memory file at one moment, with all that is worked out from it.
// It never changes, so commands may read it, except for Document, which caches rows as it is drawn.
type memoryFile struct {
	path string
	// content is nil if there is no file, or if err says why it cannot be read.
	content   []byte
	err       error
	warnings  []model.Problem
	doc       notes.Document
	document  *markdown
	allowance model.Allowance
	budget    notes.Budget
	// machine counts the machine's promotions; secret holds the ids of the notes that have one.
	machine int
	secret  map[string]bool

	index      func() *recall.Index
	duplicates func() [][]notes.Note
}

func isMemoryName(rel string) bool { return strings.EqualFold(path.Base(rel), model.MemoryFile) }

// memoryRead follows each reading of App.Memory, also one that found nothing new.
type memoryRead struct{}

// sharedMemory keeps the memory file up to date, for every pane and dialog that needs it.
type sharedMemory struct {
	app *app
	// file is nil until it has been read. It is replaced only when something about it has changed.
	file *memoryFile
	// origins says where notes came from, by their ids. It is nil until the enforcer has answered.
	origins map[string]model.Provenance
	// kept holds the ids of the log entries whose promotion is still in the file.
	kept map[string]bool

	reading slot
}

func (m *sharedMemory) follow(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case started, memoryChanged:
		return m.read()
	case filesChanged:
		if msg.all || slices.ContainsFunc(msg.paths, isMemoryName) {
			return m.read()
		}
	}
	return nil
}

// isReading reports whether a newer File may be on its way.
func (m *sharedMemory) isReading() bool { return m.reading.busy }

// read takes the file from disk, so that it shows without the enforcer, and asks that for the rest.
func (m *sharedMemory) read() tea.Cmd {
	type found struct {
		file    *memoryFile
		origins map[string]model.Provenance
		kept    map[string]bool
	}
	a := m.app
	old := m.file
	workspace := a.paths.Workspace
	connected := a.connected()
	committed := a.snapshot.MemoryFile
	askBudget := asking(a, wire.Budget, wire.None{})
	askOrigins := asking(a, wire.Origins, wire.None{})
	return reload(a, &m.reading, func(ctx context.Context) (f found, _ error) {
		allowance := model.DefaultAllowance()
		if old != nil {
			allowance = old.allowance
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
		m.file = f.file
		m.kept = f.kept
		if f.origins != nil {
			m.origins = f.origins
		}
		return a.broadcast(memoryRead{})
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

// holdsSecret reports whether a note has a secret, also one that only another file gives away.
func (m *sharedMemory) holdsSecret(note notes.Note) bool {
	masker := m.app.masker
	learnt := masker != redact.WaryMasker()
	return m.file.secret[note.ID] || learnt && len(masker.Find(firstBytes(note.Text, maxPiece))) > 0
}

// readMemoryFile returns old if nothing has changed.
func readMemoryFile(workspace, rel string, allowance model.Allowance, old *memoryFile) *memoryFile {
	f := &memoryFile{path: rel, allowance: allowance, secret: map[string]bool{}}
	f.content, f.err = notes.Read(workspace, rel)
	f.warnings = inspect.Warnings(workspace, rel, f.content)
	unchanged := f.sameText(old) && allowance == old.allowance && slices.Equal(f.warnings, old.warnings)
	if unchanged && f.err == nil && old.err == nil {
		return old
	}
	f.doc = notes.Parse(f.content)
	f.document = newMarkdown(f.doc.Text)
	f.budget = notes.BudgetOf(f.content, allowance)
	for _, note := range f.doc.Notes {
		if note.Machine {
			f.machine++
		}
		if note.Masked() != note.Text {
			f.secret[note.ID] = true
		}
	}
	f.index = sync.OnceValue(func() *recall.Index { return new(recall.Index).WithMemory(rel, f.content) })
	f.duplicates = sync.OnceValue(func() [][]notes.Note { return suggest.Duplicates(f.doc) })
	return f
}

func (f *memoryFile) sameText(other *memoryFile) bool {
	if f == other || f == nil || other == nil {
		return f == other
	}
	return f.path == other.path && (f.content == nil) == (other.content == nil) && bytes.Equal(f.content, other.content)
}

func (f *memoryFile) hasSection(name string) bool {
	return slices.ContainsFunc(f.doc.Sections, func(s notes.Section) bool { return s.Name == name })
}
