package logs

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
	"familiar/tui/core"
)

// archive keeps parsed logs up to date: those of the review queue, and all of them once suggestions ask.
type archive struct {
	app *core.App
	*logSet
	wantAll bool
	// stale means that any file may have changed; changed names those that did.
	stale   bool
	changed map[string]bool
	busy    bool
	// read and total count the files of the load under way.
	read  *atomic.Int64
	total int
}

// logSet is the logs from one day on, as they were at one moment. It never changes.
type logSet struct {
	index    *recall.Index
	logs     map[string]*logs.Log
	problems []model.Problem
	// since is empty when it holds every log.
	since  string
	memory *core.MemoryFile
}

func (r *archive) complete() bool { return r.logSet != nil && r.since == "" }

// archiveScope is what the archive should hold.
type archiveScope struct {
	// days is every day that has a log, newest first. Those before since are left out.
	days   []logs.Day
	since  string
	memory *core.MemoryFile
	// parsed is logs that are on screen, and need not be read again by the first load.
	parsed map[string]*logs.Log
}

// sync brings the archive up to date in the background, and then runs done.
// It does nothing if a load is under way or none is needed.
func (r *archive) sync(want archiveScope, done func() tea.Cmd) tea.Cmd {
	if r.busy {
		return nil
	}
	var build func(context.Context) *logSet
	switch old := r.logSet; {
	case old == nil || r.stale || want.since < old.since:
		build = r.loadAll(want)
	case len(r.changed) > 0 || (old.since == "" && !old.memory.SameText(want.memory)):
		build = r.loadChanged(want)
	default:
		return nil
	}
	r.busy = true
	r.stale = false
	clear(r.changed)
	return core.Load(r.app, func(ctx context.Context) (*logSet, error) {
		s := build(ctx)
		s.logs = map[string]*logs.Log{}
		for _, log := range s.index.Logs() {
			s.logs[log.File] = log
		}
		return s, nil
	}, func(s *logSet, _ error) tea.Cmd {
		r.logSet = s
		r.busy = false
		return done()
	})
}

// loadAll returns the work of reading every wanted log, which counts its progress as it goes.
func (r *archive) loadAll(want archiveScope) func(context.Context) *logSet {
	workspace := r.app.Paths.Workspace
	days := want.days[:sort.Search(len(want.days), func(i int) bool { return want.days[i].Label < want.since })]
	var parsed []*logs.Log
	if untouched := r.logSet == nil && !r.stale && len(r.changed) == 0; untouched {
		parsed = slices.Collect(maps.Values(want.parsed))
	}
	read := new(atomic.Int64)
	r.read = read
	r.total = 0
	for _, d := range days {
		r.total += len(d.Files)
	}
	return func(ctx context.Context) *logSet {
		s := &logSet{since: want.since, memory: want.memory}
		count := func(done, _ int) { read.Store(int64(done)) }
		s.index, s.problems = recall.Load(ctx, workspace, days, count, parsed...)
		s.indexMemory()
		return s
	}
}

// loadChanged returns the work of reading again only what has changed.
func (r *archive) loadChanged(want archiveScope) func(context.Context) *logSet {
	workspace := r.app.Paths.Workspace
	old := r.logSet
	changed := slices.Sorted(maps.Keys(r.changed))
	r.total = 0
	return func(context.Context) *logSet {
		s := &logSet{since: want.since, memory: want.memory}
		s.refresh(old, workspace, changed)
		if !old.memory.SameText(s.memory) {
			s.indexMemory()
		}
		return s
	}
}

func (s *logSet) indexMemory() {
	if s.memory != nil {
		s.index = s.index.WithMemory(s.memory.Path, s.memory.Content)
	}
}

// refresh makes s the old set with some files read again.
func (s *logSet) refresh(old *logSet, workspace string, files []string) {
	s.index = old.index
	s.problems = slices.DeleteFunc(slices.Clone(old.problems), func(p model.Problem) bool {
		return slices.Contains(files, p.File)
	})
	for _, file := range files {
		var err error
		s.index, err = s.index.Reload(workspace, file)
		if problem, failed := errors.AsType[model.Problem](err); failed {
			s.problems = append(s.problems, problem)
		}
	}
}

func (r *archive) loading() bool { return r.busy && r.wantAll && r.total > 0 }
