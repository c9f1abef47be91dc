package notes

import (
	"slices"
	"sync"
)

// Remembering returns the layout for a job that goes over the same versions of a file again and again,
// such as planning many changes. Its files are parsed once for each version.
func (l Layout) Remembering() Layout {
	if l.memo == nil {
		l.memo = &memo{}
	}
	return l
}

// memo holds the documents that were asked for last, the latest first.
type memo struct {
	mu     sync.Mutex
	recent []Document
}

// parse is File.read, unless the memo has the answer. A nil memo has none.
func (m *memo) parse(f File, source string) Document {
	const mostKept = 6
	if m == nil {
		return f.read(source)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var d Document
	if at := slices.IndexFunc(m.recent, func(d Document) bool { return d.file == f && d.Text == source }); at >= 0 {
		d = m.recent[at]
		m.recent = slices.Delete(m.recent, at, at+1)
	} else {
		d = f.read(source)
	}
	m.recent = slices.Insert(m.recent[:min(len(m.recent), mostKept-1)], 0, d)
	d.Notes = slices.Clone(d.Notes) // the caller may filter them
	return d
}
