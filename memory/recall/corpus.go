package recall

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"

	"familiar/memory"
	"familiar/memory/index"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/memory/secrets"
	"familiar/memory/survey"
	"familiar/model"
)

// corpus is a workspace's files at one look, and what the index holds of them. It never changes.
type corpus struct {
	files
	// shelves are those of the store's segments, in its order.
	shelves []*shelf
	// unindexed are the files of memory that no segment holds as they are now.
	unindexed []file
	// paths is the set of the look's paths.
	paths func() map[string]bool
}

// files reads the files of one look.
type files struct {
	*secrets.Look
	workspace string
	// memoryFile is left to each query, which may bring its own content for it.
	memoryFile string
	sources    []memory.Source
}

// file is a file of memory.
type file struct {
	survey.File
	source memory.Source
}

// shelf is a segment, with the file that each of its runs stands for.
type shelf struct {
	*index.Segment
	// files has nil for a run whose file has changed or gone.
	files []*survey.File
	// parsed has the files by path, if the segment was made for this look alone.
	parsed map[string]*memory.Parsed
}

func newCorpus(f files, segments []*index.Segment) *corpus {
	c := &corpus{files: f}
	c.paths = sync.OnceValue(func() map[string]bool {
		paths := make(map[string]bool, len(f.Files))
		for _, file := range f.Files {
			paths[file.Path] = true
		}
		return paths
	})
	byStamp := make(map[survey.Stamp]int32, len(f.Files))
	for i := range f.Files {
		if f.Files[i].Stable {
			byStamp[f.Files[i].Stamp] = int32(i)
		}
	}
	claimed := make([]bool, len(f.Files))
	for _, segment := range segments {
		s := &shelf{Segment: segment, files: make([]*survey.File, len(segment.Runs))}
		for i, run := range segment.Runs {
			if run.Offset > 0 {
				s.files[i] = s.files[i-1]
			} else if at, found := byStamp[run.Stamp]; found && !claimed[at] {
				claimed[at] = true
				s.files[i] = &f.Files[at]
			}
		}
		c.shelves = append(c.shelves, s)
	}
	for i := range f.Files {
		if claimed[i] {
			continue
		}
		if found, isMemory := f.of(f.Files[i]); isMemory {
			c.unindexed = append(c.unindexed, found)
		}
	}
	return c
}

// isOf reports whether the corpus was made from these segments.
func (c *corpus) isOf(segments []*index.Segment) bool {
	return slices.EqualFunc(c.shelves, segments, func(s *shelf, other *index.Segment) bool {
		return s.Segment == other
	})
}

// of finds the source of a file.
func (f files) of(seen survey.File) (_ file, isMemory bool) {
	at := slices.IndexFunc(f.sources, func(source memory.Source) bool { return source.Has(seen.Path) })
	if at < 0 || seen.Path == f.memoryFile {
		return file{}, false
	}
	if seen.Size > model.MaxDocumentBytes {
		seen.Size = 0 // it is refused unread
	}
	return file{seen, f.sources[at]}, true
}

// parseNotes parses the content that a query has for the memory file.
func (f files) parseNotes(q Query) memory.Parsed {
	return notes.LayoutOf(f.workspace, q.MemoryFile).Parse(q.MemoryFile, q.Memory)
}

// content returns a file's bytes, or why they cannot be had.
func (f files) content(path string) ([]byte, []model.Problem) {
	content, err := model.ReadFile(filepath.Join(f.workspace, path), model.MaxDocumentBytes)
	if err != nil {
		return nil, []model.Problem{logs.Unreadable(path, err)}
	}
	return content, nil
}

// parse returns a file with no entries, and a warning, if it cannot be read.
func (f files) parse(wanted file) *memory.Parsed {
	content, problems := f.content(wanted.Path)
	if problems != nil {
		return &memory.Parsed{File: wanted.Path, Warnings: problems}
	}
	return new(wanted.source.Parse(wanted.Path, content))
}

// shelve indexes files for this look alone.
func (f files) shelve(ctx context.Context, wanted []file) []*shelf {
	const shareBytes = 256 << 10
	shares := batches(wanted, shareBytes)
	shelves := make([]*shelf, len(shares))
	memory.ForEach(len(shares), func(i int) {
		var parsed []*memory.Parsed
		for _, file := range shares[i] {
			if ctx.Err() == nil {
				parsed = append(parsed, f.parse(file))
			}
		}
		shelves[i] = f.shelfOf(parsed...)
	})
	return shelves
}

func (f files) shelfOf(parsed ...*memory.Parsed) *shelf {
	builder := index.NewBuilder(f.Masker)
	s := &shelf{parsed: map[string]*memory.Parsed{}}
	for i, file := range parsed {
		builder.Add(survey.Stamp(i), *file)
		s.parsed[file.File] = file
	}
	s.Segment = builder.Segment()
	for _, run := range s.Runs {
		s.files = append(s.files, &survey.File{Path: parsed[run.Stamp].File})
	}
	return s
}

// batches cuts a list of files into parts of about so many bytes.
func batches(all []file, bytes int64) (parts [][]file) {
	for len(all) > 0 {
		count := 0
		for size := int64(0); count < len(all) && size < bytes; count++ {
			size += all[count].Size
		}
		parts = append(parts, all[:count])
		all = all[count:]
	}
	return parts
}

func sizeOf(all []file) (bytes int64) {
	for _, file := range all {
		bytes += file.Size
	}
	return bytes
}

// datedFile is a file with the day in its path, if it has one.
type datedFile struct {
	file
	day string
	// rank is the place of its source.
	rank int
}

// newestFirst puts the files in the order of their sources: those with no day of their own, then the rest
// from the newest back.
func (f files) newestFirst(all []file) []datedFile {
	dated := make([]datedFile, len(all))
	for i, file := range all {
		day, isLog := logs.DayOf(file.Path)
		dated[i] = datedFile{file: file, day: day}
		if isLog {
			dated[i].rank = 1 + min(len(day), 1)
		}
	}
	slices.SortFunc(dated, func(a, b datedFile) int {
		if order := cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(b.day, a.day)); order != 0 {
			return order
		}
		return logs.ReadingOrder(a.Path, b.Path)
	})
	return dated
}
