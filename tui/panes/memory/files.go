package memory

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/notes"
	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/records"
	"familiar/tui/ui"
)

// shelf is the kept files, one of which is open. It reads only that one.
type shelf struct {
	app *core.App
	// files is what is listed; at is the place of the open one, and top that of the first in sight.
	files   []string
	at, top int
	// asked is the file to show, which may not exist yet. Empty means the memory file.
	asked string
	// latest is the newest reading of it, or of the one before while that is under way.
	latest  *core.MemoryFile
	reading core.Slot
}

func (s *shelf) path() string {
	if s.asked == "" {
		return s.app.Memory.Layout.Main
	}
	return s.asked
}

// read follows App.Memory, and runs changed if the open file is then another or differs.
func (s *shelf) read(changed func() tea.Cmd) tea.Cmd {
	m := s.app.Memory
	if m.File == nil {
		return nil
	}
	file := s.path()
	s.files = m.Files
	if !slices.Contains(m.Files, file) {
		s.files = append(slices.Clip(m.Files), file)
	}
	s.at = slices.Index(s.files, file)
	open := m.Opener(file, s.latest)
	work := func(context.Context) (*core.MemoryFile, error) { return open(), nil }
	return core.LoadLatest(s.app, &s.reading, work, func(f *core.MemoryFile, _ error) tea.Cmd {
		if f == s.latest {
			return nil
		}
		s.latest = f
		return changed()
	})
}

// neighbour is the next file, or with -1 the previous, going round at the ends.
func (s *shelf) neighbour(by int) string {
	n := len(s.files)
	return s.files[(s.at+by+n)%n]
}

// namedBy returns the kept file that a note points to, as a line of an index does.
func (s *shelf) namedBy(note *notes.Note) (file string, ok bool) {
	names := strings.FieldsFunc(ui.FirstBytes(note.Text, ui.PlainLineBytes), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("()[]<>`*\"',;:#（）、。：", r)
	})
	for _, name := range names {
		if name = strings.TrimSuffix(name, "."); !strings.EqualFold(path.Ext(name), ".md") {
			continue
		}
		for _, folder := range []string{path.Dir(s.path()), ".", model.LogsDir} {
			if file = path.Join(folder, name); file != s.path() && slices.Contains(s.files, file) {
				return file, true
			}
		}
	}
	return "", false
}

// box lists the files in a part of a column's height. It is nil if there is only one, or no room.
func (s *shelf) box(width, height int) []string {
	a := s.app
	files := len(s.files)
	rows := min(files, height/5)
	if files < 2 || rows < 2 || width == 0 {
		return nil
	}
	f := ui.Frame{
		Title: "Files", Note: fmt.Sprintf("%d of %d", s.at+1, files),
		Foot: a.Hints([]ui.Hint{
			{Key: a.Keys.For(keys.PrevKept) + " " + a.Keys.For(keys.NextKept), Does: "step"},
			{Key: a.Keys.For(keys.FindKept), Does: "find"},
		}, width-2*ui.BoxInset),
	}
	drawn := make([]string, 0, rows)
	s.top = max(min(s.at-(rows-1)/2, files-rows), 0)
	for i, file := range s.files[s.top:][:rows] {
		row := "  " + a.Muted.Render(records.FileName(a, file))
		if s.top+i == s.at {
			row = a.Accent.Render("▸ " + records.FileName(a, file))
		}
		loaded := ""
		if a.Memory.IsLoaded(file) {
			loaded = a.Muted.Render("loaded")
		}
		drawn = append(drawn, ui.Spread(row, loaded, width-ui.BoxInset))
	}
	f.From = float64(s.top) / float64(files)
	f.To = float64(s.top+rows) / float64(files)
	return a.Box(f, drawn, width, rows+2)
}
