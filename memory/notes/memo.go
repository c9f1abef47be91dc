package notes

import (
	"slices"
	"sync"
)

// Remembering returns the layout for a job that goes over the same versions of a file again and again,
// such as planning many changes. Its files are listed once, and parsed once for each version.
func (l Layout) Remembering() Layout {
	if l.memo == nil {
		l.memo = &memo{recent: map[File][]Document{}, files: sync.OnceValue(l.Files)}
	}
	return l
}

// memo holds the versions of each file that were asked for last, the latest first.
type memo struct {
	mu     sync.Mutex
	recent map[File][]Document
	// files is Layout.Files.
	files func() []string
}

// parse is File.read, unless the memo has the answer. A nil memo has none.
func (m *memo) parse(f File, source string) Document {
	if m == nil {
		return f.read(source)
	}
	d, found := m.find(f, source)
	if !found {
		d = f.read(source)
	}
	m.keep(d)
	d.Notes = slices.Clone(d.Notes) // the caller may filter them
	return d
}

func (m *memo) find(f File, source string) (Document, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, d := range m.recent[f] {
		if d.Text == source {
			return d, true
		}
	}
	return Document{}, false
}

func (m *memo) keep(d Document) {
	const mostKept = 4
	m.mu.Lock()
	defer m.mu.Unlock()
	others := slices.DeleteFunc(m.recent[d.file], func(other Document) bool { return other.Text == d.Text })
	m.recent[d.file] = slices.Insert(others[:min(len(others), mostKept-1)], 0, d)
}
