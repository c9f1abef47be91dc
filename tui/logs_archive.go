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

// syncArchive does the next piece of loading that is due, one at a time.
func (p *logsPane) syncArchive() tea.Cmd {
	r := &p.archive
	since := ""
	switch {
	case r.busy || !p.listed || p.listing.busy || p.shown.partial && p.mode == modeDay:
		return nil // the first screen comes first
	case r.wantAll:
	case p.progress.review == nil:
		return nil
	default:
		since = p.progress.review.Since
	}
	old := r.shelf
	file := p.memory
	workspace := p.app.paths.Workspace
	anew := old == nil || r.stale || since < old.since
	if !anew && len(r.changed) == 0 && (old.since != "" || old.memory.sameText(file)) {
		return nil
	}
	days := p.days[:sort.Search(len(p.days), func(i int) bool { return p.days[i].Label < since })]
	var onScreen []*logs.Log
	if old == nil && !r.stale && len(r.changed) == 0 { // nothing has changed since the start
		onScreen = slices.Collect(maps.Values(p.shown.logs))
	}
	changed := slices.Sorted(maps.Keys(r.changed))
	read := new(atomic.Int64)
	r.busy = true
	r.stale = false
	r.changed = nil
	r.read = read
	r.total = 0
	if anew {
		for _, d := range days {
			r.total += len(d.Files)
		}
	}
	return load(p.app, func(ctx context.Context) (*shelf, error) {
		s := &shelf{since: since, memory: file}
		if anew {
			s.index, s.problems = recall.Load(ctx, workspace, days, func(done, _ int) { read.Store(int64(done)) }, onScreen...)
		} else {
			s.refresh(old, workspace, changed)
		}
		if file != nil && (anew || !old.memory.sameText(file)) {
			s.index = s.index.WithMemory(file.path, file.content)
		}
		s.logs = map[string]*logs.Log{}
		for _, log := range s.index.Logs() {
			s.logs[log.File] = log
		}
		return s, nil
	}, func(s *shelf, _ error) tea.Cmd {
		r.shelf = s
		r.busy = false
		cmds := []tea.Cmd{p.tally(), p.syncArchive()}
		if p.mode != modeDay {
			cmds = append(cmds, p.arrange())
		}
		return tea.Batch(cmds...)
	})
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
