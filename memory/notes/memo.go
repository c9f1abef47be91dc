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
	const mostKept = 3
	if m == nil {
		return f.read(source)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	recent := m.recent[f]
	var d Document
	if at := slices.IndexFunc(recent, func(d Document) bool { return d.Text == source }); at >= 0 {
		d = recent[at]
		recent = slices.Delete(recent, at, at+1)
	} else {
		d = f.read(source)
	}
	m.recent[f] = slices.Insert(recent[:min(len(recent), mostKept-1)], 0, d)
	d.Notes = slices.Clone(d.Notes) // the caller may filter them
	return d
}
