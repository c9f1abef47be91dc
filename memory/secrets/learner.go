// Package secrets learns the values that a workspace's files show to be secret, so that the masker
// of package redact can hide them wherever they recur.
//
// Start with [Learner]. Package survey decides which files it reads, and places.go is its cache.
package secrets

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"familiar/memory"
	"familiar/memory/survey"
	"familiar/model"
	"familiar/model/redact"
)

// Learner learns the values that a workspace's files show to be secret, so that they can be masked
// wherever they recur. It reads only the files that changed since it, or another process, last looked.
type Learner struct {
	workspace, cacheFile string
	now                  func() time.Time

	mu     sync.Mutex
	places places
	// read holds the values of the files that this process has already read.
	read   map[survey.Stamp][]string
	values []string
	masker redact.Masker
	last   *Look
	// freshUntil is when Recent looks again.
	freshUntil time.Time
}

// NewLearner touches no file.
func NewLearner(paths model.Paths) *Learner {
	s := &Learner{workspace: paths.Workspace, now: time.Now}
	if paths.State != "" {
		s.cacheFile = filepath.Join(paths.State, "secret-places")
	}
	return s
}

// WithClock gives a new learner another clock, by which it tells whether a file is still changing.
func (s *Learner) WithClock(now func() time.Time) *Learner {
	s.now = now
	return s
}

// Current returns a masker for one job. It looks at the workspace when a text first calls for that.
func (s *Learner) Current() redact.Masker { return redact.MaskerOf(s.Values) }

// Recent is Current for work that comes in a stream. It lets looking take a hundredth of the time at most.
func (s *Learner) Recent() redact.Masker {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.now().Before(s.freshUntil) {
		return s.masker
	}
	return s.Current()
}

// Learn looks at the workspace now. The masker equals the last one unless the values have changed.
func (s *Learner) Learn() redact.Masker { return s.Look().Masker }

// Look is a workspace's files at one moment, and the secrets that they hold. It never changes.
type Look struct {
	survey.Survey
	// Values are in order.
	Values []string
	Masker redact.Masker
}

// Values looks at the workspace now, and returns its secrets in order.
func (s *Learner) Values() []string { return s.Look().Values }

// Known is Values as of the last look, for a process that ends soon. It looks if it never has.
func (s *Learner) Known() []string { return s.Latest().Values }

// Look looks at the workspace now.
func (s *Learner) Look() *Look {
	s.mu.Lock()
	defer s.mu.Unlock()
	began := s.now()
	seen := survey.Take(s.workspace, began)
	if values := s.valuesIn(seen.Files); !slices.Equal(values, s.values) {
		s.values = values
		s.masker = redact.MaskerOf(func() []string { return values })
	}
	s.freshUntil = s.now().Add(min(100*s.now().Sub(began), 10*time.Second))
	s.last = &Look{seen, s.values, s.masker}
	return s.last
}

// Latest returns the last look, and takes one if there has been none.
func (s *Learner) Latest() *Look {
	s.mu.Lock()
	last := s.last
	s.mu.Unlock()
	if last == nil {
		return s.Look()
	}
	return last
}

func (s *Learner) valuesIn(files []survey.File) []string {
	if s.places == nil {
		s.places = loadPlaces(s.cacheFile)
	}
	// Nearly every file is known to hold no secret.
	var others []survey.File
	for _, file := range files {
		if spans, seen := s.places[file.Stamp]; !seen || len(spans) > 0 {
			others = append(others, file)
		}
	}
	findings := make([]finding, len(others))
	memory.ForEach(len(others), func(i int) {
		findings[i] = s.examine(others[i])
	})
	var all []string
	s.read = map[survey.Stamp][]string{}
	grew := false
	for i, found := range findings {
		all = append(all, found.values...)
		if stamp := others[i].Stamp; found.lasting {
			_, had := s.places[stamp]
			grew = grew || !had
			s.places[stamp] = found.spans
			s.read[stamp] = found.values
		}
	}
	if grew || len(s.places) > len(files) {
		s.places = s.places.of(files)
		s.places.save(s.cacheFile)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// finding is the secrets of one file.
type finding struct {
	values []string
	spans  []redact.Span
	// lasting means that the spans hold for as long as the file's stamp does.
	lasting bool
}

func (s *Learner) examine(file survey.File) finding {
	spans, seen := s.places[file.Stamp]
	if values := s.read[file.Stamp]; seen && len(values) == len(spans) {
		return finding{values, spans, true}
	}
	path := filepath.Join(s.workspace, file.Path)
	if seen {
		if values, ok := valuesAt(path, spans); ok {
			return finding{values, spans, true}
		}
	}
	content, err := model.ReadFile(path, model.MaxDocumentBytes)
	if err != nil {
		return finding{} // what cannot be read is not shown either
	}
	text := model.Text(content)
	// The places are read back as bytes of the file, which UTF-16's are not.
	found := finding{lasting: file.Stable}
	mark := len(content) - len(text)
	for _, span := range redact.Learnable(text, redact.Find(text)) {
		value := []byte(text[span.Start:span.End])
		found.values = append(found.values, string(value))
		found.spans = append(found.spans, redact.Span{Start: mark + span.Start, End: mark + span.End})
		found.lasting = found.lasting && mark >= 0 && bytes.HasPrefix(content[mark+span.Start:], value)
	}
	return found
}

// valuesAt reads secrets back from where they were found. It fails if they are no longer there.
func valuesAt(path string, spans []redact.Span) ([]string, bool) {
	f, err := os.OpenFile(path, model.ReadFlags, 0)
	if err != nil {
		return nil, false
	}
	defer f.Close()
	values := make([]string, len(spans))
	for i, span := range spans {
		value := make([]byte, span.End-span.Start)
		if _, err := f.ReadAt(value, int64(span.Start)); err != nil {
			return nil, false
		}
		values[i] = string(value)
		if redact.Learnable(values[i], []redact.Span{{End: len(value)}}) == nil {
			return nil, false
		}
	}
	return values, true
}
