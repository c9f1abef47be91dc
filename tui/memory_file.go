package tui

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/inspect"
	"familiar/memory/notes"
	"familiar/memory/recall"
	"familiar/memory/suggest"
	"familiar/model"
	"familiar/ward/wire"
)

// memoryFile is the memory file at one moment, with all that is worked out from it.
// Commands may read it. Only document changes, and only while drawing.
type memoryFile struct {
	path string
	// content is nil if there is no file, or if err says why it cannot be read.
	content   []byte
	err       error
	warnings  []model.Problem
	doc       notes.Document
	document  *markdown
	allowance wire.Allowance
	budget    notes.Budget
	// machine counts the machine's promotions; secret holds the ids of the notes that have one.
	machine int
	secret  map[string]bool

	index      func() *recall.Index
	duplicates func() [][]notes.Note
}

// memoryRead tells the Logs pane how the memory stands.
type memoryRead struct {
	file *memoryFile
	// kept holds the ids of the log entries whose promotion is still in the file.
	kept map[string]bool
}

func isMemoryName(rel string) bool { return strings.EqualFold(path.Base(rel), model.MemoryFile) }

// read takes the file from disk, so that it shows without the enforcer, and asks that for the rest.
func (p *memoryPane) read() tea.Cmd {
	type found struct {
		memoryRead
		origins map[string]model.Provenance
	}
	a := p.app
	old := p.file
	workspace := a.paths.Workspace
	connected := a.connected()
	named := a.snapshot.MemoryFile
	askBudget := asking(a, wire.Budget, wire.None{})
	askOrigins := asking(a, wire.Origins, wire.None{})
	return reload(a, &p.reading, func(ctx context.Context) (f found, _ error) {
		var allowance wire.Allowance
		if old != nil {
			allowance = old.allowance
		}
		if connected {
			if answer, err := askBudget(ctx); err == nil {
				allowance = answer
			}
			f.origins, _ = askOrigins(ctx)
		} else {
			named = model.MemoryPath(workspace)
		}
		if allowance.Limit <= 0 {
			allowance = wire.Allowance{Limit: notes.DefaultLimit, Source: "the default", DropsMiddle: true}
		}
		f.file = readMemoryFile(workspace, named, allowance, old)
		f.kept = map[string]bool{}
		for _, origin := range f.origins {
			for _, source := range origin.Sources {
				f.kept[source.ID] = true
			}
		}
		return f, nil
	}, func(f found, _ error) tea.Cmd {
		if f.origins != nil {
			p.origins = f.origins
		}
		if f.file == p.file {
			return send(f.memoryRead)
		}
		p.file = f.file
		return tea.Batch(p.arrange(), send(f.memoryRead))
	})
}

// readMemoryFile returns old if nothing has changed.
func readMemoryFile(workspace, rel string, allowance wire.Allowance, old *memoryFile) *memoryFile {
	f := &memoryFile{path: rel, allowance: allowance, secret: map[string]bool{}}
	f.content, f.err = model.ReadFile(filepath.Join(workspace, rel), model.MaxDocumentBytes)
	if errors.Is(f.err, fs.ErrNotExist) {
		f.err = nil
	} else if f.err != nil {
		f.err = fmt.Errorf("%s cannot be read: %w", rel, f.err)
	}
	f.warnings = inspect.Warnings(workspace, rel, f.content)
	unchanged := f.sameText(old) && allowance == old.allowance && slices.Equal(f.warnings, old.warnings)
	if unchanged && f.err == nil && old.err == nil {
		return old
	}
	f.doc = notes.Parse(f.content)
	f.document = newMarkdown(f.doc.Text)
	f.budget = notes.Measure(f.content, allowance.Limit, allowance.DropsMiddle)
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
