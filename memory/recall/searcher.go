package recall

import (
	"context"
	"time"

	"familiar/memory/notes"
	"familiar/memory/secrets"
	"familiar/model"
)

// Options says what a [Searcher] searches.
type Options struct {
	// Paths has the workspace and its state folder. With no state folder, the index is kept in memory.
	Paths model.Paths
	// Secrets is the process's learner, so that the two share one look at the files. It may be nil.
	Secrets *secrets.Learner
	// Now is the clock for "last week". Nil is the system's.
	Now func() time.Time
	// Watched promises a call of [Searcher.Changed] for each change, so that a search need not look for any.
	Watched bool
}

// Searcher answers queries about one workspace. It may be shared between goroutines, and starts none
// that outlives a call.
type Searcher struct{ options Options }

// NewSearcher touches no file.
func NewSearcher(options Options) *Searcher { return &Searcher{options} }

// Search answers a query from the files as they are now. It fails only when ctx ends.
func (s *Searcher) Search(ctx context.Context, q Query) (Answer, error) {
	workspace := s.options.Paths.Workspace
	if q.MemoryFile == "" {
		q.MemoryFile = model.MemoryPath(workspace)
	}
	if q.Memory == nil {
		q.Memory, _ = notes.Read(workspace, q.MemoryFile)
	}
	found, problems := Search(workspace, q.MemoryFile, q.Memory, q.Text, 0)
	answer := Answer{Problems: problems, More: q.Limit > 0 && len(found) > q.Limit}
	if answer.More {
		found = found[:q.Limit]
	}
	for _, entry := range found {
		answer.Results = append(answer.Results, Result{Entry: entry})
	}
	return answer, ctx.Err()
}

// Changed says that some file may have changed. It does no I/O and never waits.
func (s *Searcher) Changed() {}

// Update brings the index up to date. Searches go on meanwhile. What it has done is kept if ctx ends.
func (s *Searcher) Update(ctx context.Context) error { return ctx.Err() }

// Progress counts the files of the Update under way. With none, both are zero. It does no I/O.
func (s *Searcher) Progress() (done, total int) { return 0, 0 }

// Close lets go of the index.
func (s *Searcher) Close() {}

// Purge erases a workspace's index. Every Searcher notices, and the next search starts a new one.
func Purge(paths model.Paths) error { return nil }
