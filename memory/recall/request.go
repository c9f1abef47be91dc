package recall

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"familiar/memory"
	"familiar/memory/index"
	"familiar/memory/language"
	"familiar/memory/logs"
	"familiar/memory/survey"
	"familiar/memory/terms"
	"familiar/model"
)

const (
	// smallMemory is the most entries among which a word is also looked for inside other words.
	// It is also how far back a last word of one or two letters is completed.
	smallMemory = 30_000
	// shortestInside is the fewest letters that mean something inside another word.
	shortestInside = 4
	// mostWarned is the most indexed files that a search reads only to repeat their warnings.
	mostWarned = 10
	// cachedBytes bounds the text of the files that stay parsed between searches.
	cachedBytes = 4 << 20
)

var (
	errChanged = errors.New("a file changed during the search")
	errWrong   = errors.New("the index does not fit a file")
)

// request is one attempt at a ranked search.
type request struct {
	Query
	asked  *terms.Query
	corpus *corpus
	store  *index.Store
	parsed *parsedCache
	// shelves between them hold all of memory, or if behind all that is likely to matter.
	shelves []*shelf
	behind  bool
}

func (r *request) answer(ctx context.Context) (Answer, error) {
	finds, err := r.lookUp(ctx)
	if err != nil {
		return Answer{}, err
	}
	since := index.DayOf(r.Since)
	wants := func(run *index.Run) bool { return r.wants(run.Kind, run.Day, since) }
	ranking := newRanking(r.asked, r.shelves, finds, wants)
	limit := cmp.Or(min(max(r.Limit, 0), math.MaxInt32), math.MaxInt32)
	// Only an entry's text tells whether it has a phrase, so it may take more candidates to fill the answer.
	for count := limit + 1; ; count *= 8 {
		folds, err := r.choose(ctx, ranking, finds, count)
		if err != nil {
			return Answer{}, err
		}
		results, err := r.read(ctx, folds)
		if err != nil {
			return Answer{}, err
		}
		if len(results) > limit || len(folds) < count {
			answer := Answer{More: len(results) > limit, Behind: r.behind, Problems: r.problems()}
			answer.Results = relate(results[:min(len(results), limit)], r.corpus.files)
			return answer, nil
		}
	}
}

// lookUp finds each word on each shelf.
func (r *request) lookUp(ctx context.Context) ([][]found, error) {
	completed := r.completedShelves()
	words := r.asked.Words
	isSmall := r.entries() <= smallMemory
	finds := make([][]found, len(r.shelves))
	failures := make([]error, len(r.shelves))
	memory.InParallel(len(r.shelves), func() func(int) bool {
		f := newFinder(len(words))
		return func(i int) bool {
			finds[i] = make([]found, len(words))
			for n, word := range words {
				also := breadth{
					begun:  n == len(words)-1 && completed[r.shelves[i]],
					inside: isSmall && utf8.RuneCountInString(word.Text) >= shortestInside,
				}
				if finds[i][n], failures[i] = f.find(r.shelves[i], n, word, also); failures[i] != nil {
					return false
				}
			}
			return ctx.Err() == nil
		}
	})
	return finds, cmp.Or(append(failures, ctx.Err())...)
}

func (r *request) entries() (count int32) {
	for _, s := range r.shelves {
		for i, run := range s.Runs {
			if s.files[i] != nil {
				count += run.End - run.Start
			}
		}
	}
	return count
}

// completedShelves returns the newest shelves if the query ends with the first letter or two of a word.
func (r *request) completedShelves() map[*shelf]bool {
	if !r.Typing || len(r.asked.Words) == 0 {
		return nil
	}
	last := r.asked.Words[len(r.asked.Words)-1].Text
	if utf8.RuneCountInString(last) > 2 || !strings.HasSuffix(language.Fold(r.Text), last) {
		return nil
	}
	newest := func(s *shelf) index.Day {
		if len(s.Runs) == 0 || s.Runs[0].Day == 0 {
			return math.MaxInt32
		}
		return s.Runs[0].Day
	}
	completed := map[*shelf]bool{}
	entries := 0
	for _, s := range slices.SortedStableFunc(slices.Values(r.shelves), func(a, b *shelf) int {
		return cmp.Compare(newest(b), newest(a))
	}) {
		completed[s] = entries < smallMemory
		entries += s.Len()
	}
	return completed
}

// choose returns the best candidates, each with its repeats.
func (r *request) choose(ctx context.Context, ranking *ranking, finds [][]found, count int) ([]fold, error) {
	var mu sync.Mutex
	var selections []*selection
	failures := make([]error, len(r.shelves))
	matches := make([][]match, len(r.shelves))
	memory.InParallel(len(r.shelves), func() func(int) bool {
		s := scorer{ranking: ranking, best: newSelection(count)}
		mu.Lock()
		defer mu.Unlock()
		selections = append(selections, s.best)
		return func(i int) bool {
			if ranking.concerns(r.shelves[i], finds[i]) {
				matches[i], failures[i] = s.score(r.shelves[i], finds[i])
			}
			return failures[i] == nil && ctx.Err() == nil
		}
	})
	if err := cmp.Or(append(failures, ctx.Err())...); err != nil {
		return nil, err
	}
	all := newSelection(count)
	for _, own := range selections {
		for _, c := range own.kept {
			all.offer(c)
		}
	}
	var folds []fold
	for _, c := range all.best() {
		folds = append(folds, fold{candidate: c})
	}
	foldRepeats(folds, r.shelves, matches)
	return folds, nil
}

// read takes the candidates' entries from their files, and keeps those that have the query's phrases.
func (r *request) read(ctx context.Context, folds []fold) ([]Result, error) {
	byFile := map[*survey.File][]int{}
	var order []*survey.File
	for i, f := range folds {
		file := f.shelf.files[f.number]
		if byFile[file] == nil {
			order = append(order, file)
		}
		byFile[file] = append(byFile[file], i)
	}
	results := make([]Result, len(folds))
	failures := make([]error, len(order))
	memory.ForEach(len(order), func(n int) {
		var parsed *memory.Parsed
		wanted := byFile[order[n]]
		if failures[n] = ctx.Err(); failures[n] == nil {
			parsed, failures[n] = r.parse(folds[wanted[0]].shelf, order[n])
		}
		for _, i := range wanted {
			if failures[n] == nil {
				results[i], failures[n] = folds[i].result(parsed.Entries)
			}
		}
	})
	return slices.DeleteFunc(results, func(result Result) bool {
		return !r.asked.HasPhrases(result.Heading + "\n" + result.Text)
	}), cmp.Or(failures...)
}

func (f fold) result(entries []memory.Entry) (Result, error) {
	at := f.offset()
	if at >= len(entries) {
		return Result{}, errWrong
	}
	result := Result{Entry: entries[at], Score: math.Round(float64(f.score)*1000) / 1000}
	result.Repeats = f.entries - 1
	result.lastDay = f.lastDay
	if at > 0 && index.SameSection(&entries[at-1], &entries[at]) {
		result.Before = new(entries[at-1])
	}
	if at+1 < len(entries) && index.SameSection(&entries[at], &entries[at+1]) {
		result.After = new(entries[at+1])
	}
	return result, nil
}

// parse returns the very version of a file that a shelf holds.
func (r *request) parse(s *shelf, seen *survey.File) (*memory.Parsed, error) {
	if parsed := cmp.Or(s.parsed[seen.Path], r.parsed.get(seen.Stamp)); parsed != nil {
		return parsed, nil
	}
	file, isMemory := r.corpus.of(*seen)
	if !isMemory {
		return nil, errWrong
	}
	content, problems := r.corpus.content(file.Path)
	if problems != nil || !r.corpus.Unchanged(r.corpus.workspace, *seen) {
		return nil, errChanged
	}
	parsed := new(file.source.Parse(file.Path, content))
	r.parsed.put(seen.Stamp, parsed)
	return parsed, nil
}

func (r *request) problems() []model.Problem {
	problems := r.corpus.faults()
	reread := 0
	for _, s := range r.shelves {
		for i := range s.Runs {
			if run := &s.Runs[i]; !run.Warns || run.Offset > 0 || s.files[i] == nil {
				continue
			}
			if s.parsed == nil {
				if reread++; reread > mostWarned {
					continue
				}
			}
			if parsed, err := r.parse(s, s.files[i]); err == nil {
				problems = append(problems, parsed.Warnings...)
			}
		}
	}
	slices.SortStableFunc(problems, func(a, b model.Problem) int { return cmp.Compare(b.File, a.File) })
	return problems
}

func (f files) faults() (problems []model.Problem) {
	for _, fault := range f.Faults {
		if top, _, _ := strings.Cut(fault.Path, "/"); top == model.LogsDir || top == "." {
			problems = append(problems, logs.Unreadable(fault.Path, fault.Err))
		}
	}
	return problems
}

// parsedCache keeps the files of recent results, since the next keystroke finds many of the same.
type parsedCache struct {
	mu    sync.Mutex
	files map[survey.Stamp]*memory.Parsed
	bytes int
}

func (c *parsedCache) get(stamp survey.Stamp) *memory.Parsed {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.files[stamp]
}

func (c *parsedCache) put(stamp survey.Stamp, parsed *memory.Parsed) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.files == nil || c.bytes > cachedBytes {
		c.files = map[survey.Stamp]*memory.Parsed{}
		c.bytes = 0
	}
	c.files[stamp] = parsed
	c.bytes += len(parsed.Text)
}

func (c *parsedCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.files = nil
}
