package tui

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sort"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/logs"
	"familiar/memory/recall"
	"familiar/model"
)

// archive keeps parsed logs up to date: those of the review queue, and all of them once search or suggestions ask.
type archive struct {
	app *app
	*shelf
	wantAll bool
	// stale means that any file may have changed; changed names those that did.
	stale   bool
	changed map[string]bool
	busy    bool
	// read and total count the files of the load under way.
	read  *atomic.Int64
	total int
}

// shelf is the logs from one day on, as they were at one moment. It never changes.
type shelf struct {
	index    *recall.Index
	logs     map[string]*logs.Log
	problems []model.Problem
	// since is empty when it holds every log.
	since  string
	memory *memoryFile
}

func (r *archive) complete() bool { return r.shelf != nil && r.since == "" }

// archiveScope is what the archive should hold.
type archiveScope struct {
	// days is every day that has a log, newest first. Those before since are left out.
	days   []logs.Day
	since  string
	memory *memoryFile
	// parsed is logs that are on screen, and need not be read again by the first load.
	parsed map[string]*logs.Log
}

// sync brings the archive up to date in the background, and then runs done.
// It does nothing if a load is under way or none is needed.
func (r *archive) sync(want archiveScope, done func() tea.Cmd) tea.Cmd {
	if r.busy {
		return nil
	}
	var build func(context.Context) *shelf
	switch old := r.shelf; {
	case old == nil || r.stale || want.since < old.since:
		build = r.loadAll(want)
	case len(r.changed) > 0 || (old.since == "" && !old.memory.sameText(want.memory)):
		build = r.loadChanged(want)
	default:
		return nil
	}
	r.busy = true
	r.stale = false
	clear(r.changed)
	return load(r.app, func(ctx context.Context) (*shelf, error) {
		s := build(ctx)
		s.logs = map[string]*logs.Log{}
		for _, log := range s.index.Logs() {
			s.logs[log.File] = log
		}
		return s, nil
	}, func(s *shelf, _ error) tea.Cmd {
		r.shelf = s
		r.busy = false
		return done()
	})
}

// loadAll returns the work of reading every wanted log, which counts its progress as it goes.
func (r *archive) loadAll(want archiveScope) func(context.Context) *shelf {
	workspace := r.app.paths.Workspace
	days := want.days[:sort.Search(len(want.days), func(i int) bool { return want.days[i].Label < want.since })]
	var parsed []*logs.Log
	if untouched := r.shelf == nil && !r.stale && len(r.changed) == 0; untouched {
		parsed = slices.Collect(maps.Values(want.parsed))
	}
	read := new(atomic.Int64)
	r.read = read
	r.total = 0
	for _, d := range days {
		r.total += len(d.Files)
	}
	return func(ctx context.Context) *shelf {
		s := &shelf{since: want.since, memory: want.memory}
		count := func(done, _ int) { read.Store(int64(done)) }
		s.index, s.problems = recall.Load(ctx, workspace, days, count, parsed...)
		s.indexMemory()
		return s
	}
}

// loadChanged returns the work of reading again only what has changed.
func (r *archive) loadChanged(want archiveScope) func(context.Context) *shelf {
	workspace := r.app.paths.Workspace
	old := r.shelf
	changed := slices.Sorted(maps.Keys(r.changed))
	r.total = 0
	return func(context.Context) *shelf {
		s := &shelf{since: want.since, memory: want.memory}
		s.refresh(old, workspace, changed)
		if !old.memory.sameText(s.memory) {
			s.indexMemory()
		}
		return s
	}
}

func (s *shelf) indexMemory() {
	if s.memory != nil {
		s.index = s.index.WithMemory(s.memory.path, s.memory.content)
	}
}

// refresh makes s the old shelf with some files read again.
func (s *shelf) refresh(old *shelf, workspace string, files []string) {
	s.index = old.index
	s.problems = slices.DeleteFunc(slices.Clone(old.problems), func(p model.Problem) bool { return slices.Contains(files, p.File) })
	for _, file := range files {
		var err error
		s.index, err = s.index.Reload(workspace, file)
		if problem, failed := errors.AsType[model.Problem](err); failed {
			s.problems = append(s.problems, problem)
		}
	}
}

func (r *archive) loading() bool { return r.busy && r.wantAll && r.total > 0 }
