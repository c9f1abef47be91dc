package recall

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"familiar/memory"
	"familiar/memory/index"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/memory/secrets"
	"familiar/memory/terms"
	"familiar/model"
)

const (
	// attempts is how often a search starts again when files or the index change under it.
	attempts = 4
	// lockPoll is how often Update asks whether another process has finished indexing.
	lockPoll = 100 * time.Millisecond
)

// Options says what a [Searcher] searches.
type Options struct {
	// Paths has the workspace and its state folder. With no state folder, the index is kept in memory.
	Paths model.Paths
	// Secrets is the process's learner, so that the two share one look at the files. It may be nil.
	Secrets *secrets.Learner
	// Now is the clock for "last week". Nil is the system's.
	Now func() time.Time
	// Watched promises a call of [Searcher.Changed] for each change since Secrets first looked, so that
	// a search need not look for any.
	Watched bool
}

// Searcher answers queries about one workspace. It may be shared between goroutines, and starts none
// that outlives a call.
type Searcher struct {
	options  Options
	changed  atomic.Bool
	progress progress
	// updating holds a value while Update runs.
	updating chan struct{}
	parsed   parsedCache

	mu      sync.Mutex
	files   files
	store   *index.Store
	edition string
	corpus  *corpus
	// recent indexes the corpus's unindexed files, once a search has needed it.
	recent []*shelf
	// notes indexes the content that the last query had for the memory file.
	notes        *shelf
	notesContent []byte
}

// NewSearcher touches no file.
func NewSearcher(options Options) *Searcher {
	if options.Secrets == nil {
		options.Secrets = secrets.NewLearner(options.Paths)
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	return &Searcher{options: options, updating: make(chan struct{}, 1)}
}

// Purge erases a workspace's index. Every Searcher notices, and the next search starts a new one.
func Purge(paths model.Paths) error { return index.Erase(indexFolder(paths)) }

func indexFolder(paths model.Paths) string { return filepath.Join(paths.State, "index") }

// Changed says that some file may have changed. It does no I/O and never waits.
func (s *Searcher) Changed() { s.changed.Store(true) }

// Progress counts the files of the Update under way. With none, both are zero. It does no I/O.
func (s *Searcher) Progress() (done, total int) {
	total = int(s.progress.total.Load())
	return min(int(s.progress.done.Load()), total), total
}

// AwaitsUpdate reports whether an Update in another process would help: the last search had
// a stored index, and nobody is adding to it.
func (s *Searcher) AwaitsUpdate() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.store == nil || !s.store.IsShared() {
		return false
	}
	unlock, isFree := s.store.TryLock()
	if isFree {
		unlock()
	}
	return isFree
}

// Close lets go of the index.
func (s *Searcher) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.store != nil {
		s.store.Close()
		s.store = nil
	}
}

// Search answers a query from the files as they are now. It fails only when ctx ends.
func (s *Searcher) Search(ctx context.Context, q Query) (Answer, error) {
	workspace := s.options.Paths.Workspace
	if q.MemoryFile == "" {
		q.MemoryFile = model.MemoryPath(workspace)
	}
	var problems []model.Problem
	if q.Memory == nil {
		var err error
		if q.Memory, err = notes.Read(workspace, q.MemoryFile); err != nil {
			problems = append(problems, logs.Unreadable(q.MemoryFile, err))
		}
	}
	answer, err := s.answer(ctx, q)
	answer.Problems = append(problems, answer.Problems...)
	return answer, err
}

func (s *Searcher) answer(ctx context.Context, q Query) (Answer, error) {
	asked := terms.Parse(q.Text, s.options.Now())
	if q.Exact || len(asked.Words)+len(asked.Dates) == 0 { // a sign such as an emoji is no word
		s.mu.Lock()
		s.look(false)
		current := s.files
		s.mu.Unlock()
		return current.searchExactly(ctx, q)
	}
	for attempt := 1; ; attempt++ {
		r, err := s.prepare(ctx, q, asked, attempt)
		var answer Answer
		if err == nil {
			answer, err = r.answer(ctx)
		}
		if ctx.Err() != nil {
			return Answer{}, ctx.Err()
		}
		if err == nil {
			return answer, nil
		}
		s.recoverFrom(err, r)
	}
}

// recoverFrom readies another attempt. A page may be missing only because another process has just replaced its
// segment, which shows as a change in the store. Any other failure to read is damage.
func (s *Searcher) recoverFrom(err error, r *request) {
	s.Changed()
	if errors.Is(err, errChanged) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.store != r.store {
		return
	}
	if segments, err := s.store.Segments(); err != nil || r.corpus.isOf(segments) {
		s.store.Discard()
		s.store = nil
	}
}

// prepare gathers the shelves that between them hold all of memory. The last attempt trusts no stored index.
func (s *Searcher) prepare(ctx context.Context, q Query, asked *terms.Query, attempt int) (*request, error) {
	s.mu.Lock()
	kept := sync.OnceValue(func() memory.Parsed {
		return files{workspace: s.options.Paths.Workspace}.parseNotes(q)
	})
	if s.notes == nil {
		go kept() // while the files are looked at; shelveNotes waits for it
	}
	s.look(false)
	s.reconcile()
	s.storeFew(ctx)
	r := &request{Query: q, asked: asked, corpus: s.corpus, store: s.store, parsed: &s.parsed}
	if attempt >= attempts {
		r.corpus = newCorpus(s.files, nil)
	}
	isSmall := sizeOf(r.corpus.unindexed) <= mostAtOnce && r.corpus == s.corpus
	if isSmall && s.recent == nil {
		// It is kept for later searches, so it is finished even if this one is given up.
		s.recent = s.files.shelve(context.WithoutCancel(ctx), s.corpus.unindexed)
	}
	recent := s.recent
	r.shelves = append(slices.Clone(r.corpus.shelves), s.shelveNotes(q, kept))
	s.mu.Unlock()

	if !isSmall {
		r.behind = true
		wanted := r.corpus.unindexed
		if q.Limit > 0 {
			wanted = r.corpus.likeliest(ctx, asked)
		}
		recent = r.corpus.shelve(ctx, wanted)
	}
	r.shelves = append(r.shelves, recent...)
	return r, ctx.Err()
}

// look sees the files again, unless a watch has told of no change.
func (s *Searcher) look(always bool) {
	see := s.options.Secrets.Look
	if changed := s.changed.Swap(false); !always && !changed && s.options.Watched {
		if s.files.Look != nil {
			return
		}
		see = s.options.Secrets.Latest
	}
	workspace := s.options.Paths.Workspace
	memoryFile := model.MemoryPath(workspace)
	s.files = files{see(), workspace, memoryFile, sources(workspace, memoryFile)}
	s.corpus = nil
}

// reconcile holds the files against what the store has now.
func (s *Searcher) reconcile() {
	if edition := s.files.edition(); s.store == nil || s.edition != edition || s.store.Gone() {
		if s.store != nil && s.edition == edition {
			s.look(true) // whoever erased it may know of a new secret
		}
		s.open()
	}
	segments, err := s.store.Segments()
	if err != nil {
		s.store.Discard()
		s.open()
		segments, _ = s.store.Segments() // with none, every file is read
	}
	if s.corpus == nil || !s.corpus.isOf(segments) {
		s.corpus = newCorpus(s.files, segments)
		s.recent = nil
	}
}

func (s *Searcher) open() {
	if s.store != nil {
		s.store.Close()
	}
	s.edition = s.files.edition()
	s.notes = nil
	s.parsed.clear()
	s.store = index.InMemory()
	if s.options.Paths.State == "" {
		return
	}
	for range 2 { // the first try deletes a file that is no database
		if store, err := index.Open(indexFolder(s.options.Paths), s.edition); err == nil {
			s.store = store
			return
		}
	}
}

// edition names all that an index depends on beyond its files. A new secret starts a new edition, which
// erases the old one and with it any word of that secret. So few bits of a hash give no secret away.
func (f files) edition() string {
	reading := crc32.ChecksumIEEE(fmt.Append(nil, f.Build, f.sources))
	known := crc32.ChecksumIEEE(fmt.Append(nil, f.Values))
	return fmt.Sprintf("%08x-%d-%03x", reading, len(f.Values), known&0xfff)
}

// storeFew does the upkeep that is too small to make anyone wait, unless another is at it.
func (s *Searcher) storeFew(ctx context.Context) {
	if s.recent != nil || sizeOf(s.corpus.unindexed) > mostAtOnce {
		return
	}
	plan := s.corpus.planUpkeep(false)
	if plan.isEmpty() {
		return
	}
	if unlock, ok := s.store.TryLock(); ok {
		defer unlock()
		// What cannot be written is kept in memory, and the next keystroke would only start it again.
		_ = plan.carryOut(context.WithoutCancel(ctx), s.files, s.store, new(progress))
		s.reconcile()
	}
}

func (s *Searcher) shelveNotes(q Query, parse func() memory.Parsed) *shelf {
	if s.notes == nil || s.notes.parsed[q.MemoryFile] == nil || !bytes.Equal(s.notesContent, q.Memory) {
		s.notes = s.files.shelfOf(new(parse()))
		s.notesContent = bytes.Clone(q.Memory)
	}
	return s.notes
}

// Update brings the index up to date. Searches go on meanwhile. What it has done is kept if ctx ends.
// While another process is indexing, it waits and reports that one's progress.
func (s *Searcher) Update(ctx context.Context) error {
	select {
	case s.updating <- struct{}{}:
		defer func() { <-s.updating }()
	case <-ctx.Done():
		return ctx.Err()
	}
	defer s.progress.total.Store(0)
	for isFirst := true; ; isFirst = false {
		s.mu.Lock()
		if isFirst || s.changed.Load() {
			s.look(false)
		}
		s.reconcile()
		current := s.corpus
		store := s.store
		s.mu.Unlock()

		plan := current.planUpkeep(true)
		if plan.isEmpty() {
			return nil
		}
		total := max(s.progress.total.Load(), int64(len(plan.files)))
		s.progress.done.Store(total - int64(len(plan.files)))
		s.progress.total.Store(total)
		if unlock, ok := store.TryLock(); ok {
			err := plan.carryOut(ctx, current.files, store, &s.progress)
			unlock()
			if ctx.Err() != nil || !store.Gone() {
				return err
			}
		}
		if !model.Pause(ctx, lockPoll) {
			return ctx.Err()
		}
	}
}
