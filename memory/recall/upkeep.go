package recall

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"familiar/memory"
	"familiar/memory/index"
	"familiar/memory/logs"
)

const (
	// segmentBytes is how much text one segment indexes.
	segmentBytes = 4 << 20
	// worthStoring is the least text that a search stores, so that a growing log is not stored at each line.
	worthStoring = 16 << 10
	// mostAtOnce is the most text that a search indexes before it answers.
	mostAtOnce = 8 << 20
)

// upkeep is what would bring the stored index up to date: files to index, then segments to remove.
type upkeep struct {
	files    []file
	obsolete []*index.Segment
}

// progress counts files.
type progress struct{ done, total atomic.Int64 }

// planUpkeep indexes the new files together with the small segments, so that segments stay few. It also
// replaces each segment that is mostly out of date, and if thorough each one that is at all.
func (c *corpus) planUpkeep(thorough bool) upkeep {
	var u upkeep
	for _, file := range c.unindexed {
		if c.mayStore(file) {
			u.files = append(u.files, file)
		}
	}
	size := sizeOf(u.files)
	if size < worthStoring && !thorough {
		u.files = nil
		size = 0
	}
	type measured struct {
		*shelf
		bytes    int64
		outdated int
	}
	all := make([]measured, len(c.shelves))
	for i, s := range c.shelves {
		all[i].shelf = s
		for at, file := range s.files {
			if file == nil {
				all[i].outdated++
			} else if s.Runs[at].Offset == 0 {
				all[i].bytes += file.Size
			}
		}
	}
	slices.SortStableFunc(all, func(a, b measured) int { return cmp.Compare(a.bytes, b.bytes) })
	for _, s := range all {
		small := s.bytes <= 2*size && size+s.bytes <= segmentBytes
		stale := s.outdated > 0 && (thorough || 2*s.outdated > len(s.files) && size+s.bytes <= segmentBytes)
		if small || stale {
			u.replace(c.files, s.shelf)
			size += s.bytes
		}
	}
	return u
}

func (u *upkeep) replace(f files, s *shelf) {
	u.obsolete = append(u.obsolete, s.Segment)
	for at, seen := range s.files {
		if seen == nil || s.Runs[at].Offset > 0 {
			continue
		}
		if file, isMemory := f.of(*seen); isMemory {
			u.files = append(u.files, file)
		}
	}
}

func (u upkeep) isEmpty() bool { return len(u.files) == 0 && len(u.obsolete) == 0 }

// mayStore is false of a file whose stamp does not settle what it holds: one that is changing,
// or a conflict copy, whose entries are those that its original lacks.
func (c *corpus) mayStore(f file) bool {
	original, sure := logs.OriginalOf(f.Path)
	return f.Stable && !sure && (original == "" || !c.paths()[original])
}

// carryOut indexes the newest files first, and stores each segment as it is done.
func (u upkeep) carryOut(ctx context.Context, f files, store *index.Store, count *progress) error {
	ordered := make([]file, len(u.files))
	for i, dated := range f.newestFirst(u.files) {
		ordered[i] = dated.file
	}
	parts := batches(ordered, segmentBytes)
	failures := make([]error, len(parts))
	memory.ForEach(len(parts), func(i int) {
		builder := index.NewBuilder(f.Masker)
		for _, file := range parts[i] {
			if ctx.Err() != nil {
				return
			}
			// A file that cannot be read now is tried again by each search, which says why.
			if content, problems := f.content(file.Path); problems == nil {
				builder.Add(file.Stamp, file.source.Parse(file.Path, content))
			}
			count.done.Add(1)
		}
		if segment := builder.Segment(); len(segment.Runs) > 0 {
			failures[i] = store.Add(segment)
		}
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, segment := range u.obsolete {
		failures = append(failures, store.Remove(segment))
	}
	return cmp.Or(failures...)
}
