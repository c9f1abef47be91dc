package recall

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"familiar/memory"
	"familiar/memory/index"
	"familiar/memory/language"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
)

// progressSteps is about how many times Load reports progress.
const progressSteps = 100

// Index holds files of memory, parsed, for the review queue and suggestions. It never changes, so
// it is safe to share: Reload and WithMemory return another. The zero value is empty.
type Index struct {
	workspace string
	// files has the memory file, then the logs from the newest back.
	files []*File
}

// File is a parsed file that is ready to be compared with others.
type File struct {
	memory.Parsed
	// Folded has, for each entry, its heading, a line feed and its text, after [language.Fold].
	Folded []string
}

func newFile(parsed memory.Parsed) *File {
	count := len(parsed.Entries)
	// One string for the whole file, which is quicker to make and to read.
	buffer := make([]byte, 0, len(parsed.Text)*5/4)
	ends := make([]int, count)
	for i := range parsed.Entries {
		buffer = language.AppendFolded(buffer, []byte(searchText(&parsed.Entries[i])))
		ends[i] = len(buffer)
	}
	folded := string(buffer)

	f := &File{Parsed: parsed, Folded: make([]string, count)}
	start := 0
	for i, end := range ends {
		f.Folded[i] = folded[start:end]
		start = end
	}
	return f
}

// sourceFile is a log that is yet to be read.
type sourceFile struct {
	path   string
	source memory.Source
}

func logFiles(workspace string, days []logs.Day) (files []sourceFile) {
	for _, source := range logs.Sources(workspace, days) {
		for _, path := range source.Files() {
			files = append(files, sourceFile{path, source})
		}
	}
	return files
}

// load reads and indexes a file. The problem is nil unless it cannot be read.
func (f sourceFile) load(workspace string) (*File, *model.Problem) {
	content, err := model.ReadFile(filepath.Join(workspace, f.path), model.MaxDocumentBytes)
	if err != nil {
		return nil, new(logs.Unreadable(f.path, err))
	}
	return newFile(f.source.Parse(f.path, content)), nil
}

// Load parses the logs of these days. [Index.WithMemory] adds the memory file.
// It calls progress, if not nil, one call at a time. When ctx ends it
// returns what it has. Logs that the caller has already read are not read again.
func Load(
	ctx context.Context, workspace string, days []logs.Day, progress func(done, total int), read ...*logs.Log,
) (*Index, []model.Problem) {
	wanted := logFiles(workspace, days)
	files := make([]*File, len(wanted))
	failures := make([]*model.Problem, len(wanted))
	counter := progressCounter{report: progress, total: len(wanted)}
	memory.InParallel(len(wanted), func() func(int) bool {
		return func(i int) bool {
			isWhole := func(log *logs.Log) bool { return log.File == wanted[i].path && !log.Partial }
			if at := slices.IndexFunc(read, isWhole); at >= 0 {
				files[i] = newFile(*read[at])
			} else {
				files[i], failures[i] = wanted[i].load(workspace)
			}
			counter.add()
			return ctx.Err() == nil
		}
	})

	loaded := &Index{workspace: workspace, files: make([]*File, 0, len(files))}
	var problems []model.Problem
	for i, file := range files {
		if file != nil {
			loaded.files = append(loaded.files, file)
			problems = append(problems, file.Warnings...)
		} else if failures[i] != nil {
			problems = append(problems, *failures[i])
		}
	}
	return loaded, problems
}

type progressCounter struct {
	mu          sync.Mutex
	report      func(done, total int)
	done, total int
}

func (c *progressCounter) add() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.done++
	if c.report != nil && (c.done == c.total || c.done%(c.total/progressSteps+1) == 0) {
		c.report(c.done, c.total)
	}
}

// Reload returns the index with one file read again, added or dropped. The index is
// good even with an error: that is the file's first warning, or why the index lacks it.
func (x *Index) Reload(workspace, path string) (*Index, error) {
	all := logs.Sources(workspace, nil)
	at := slices.IndexFunc(all, func(source memory.Source) bool { return source.Has(path) })
	if at < 0 {
		return x, nil
	}
	next, err := x.reload(workspace, sourceFile{path, all[at]})
	// What a conflict copy has of its own depends on the day's other logs.
	day, isLog := logs.DayOf(path)
	for _, other := range x.files {
		if !isLog || other.Day != day || other.File == path {
			continue
		}
		if original, _ := logs.OriginalOf(other.File); original != "" {
			next, _ = next.reload(workspace, sourceFile{other.File, all[at]})
		}
	}
	return next, err
}

func (x *Index) reload(workspace string, wanted sourceFile) (*Index, error) {
	next := x.without(func(f *File) bool { return f.File == wanted.path })
	file, problem := wanted.load(workspace)
	if problem != nil {
		if _, err := os.Lstat(filepath.Join(workspace, wanted.path)); errors.Is(err, fs.ErrNotExist) {
			return next, nil
		}
		return next, *problem
	}
	next.insert(file)
	if len(file.Warnings) > 0 {
		return next, file.Warnings[0]
	}
	return next, nil
}

// WithMemory returns the index with this content for the memory file.
func (x *Index) WithMemory(path string, content []byte) *Index {
	next := x.without(func(f *File) bool { return f.From != memory.FromLog })
	next.insert(newFile(notes.LayoutOf(x.workspace, path).Parse(path, content)))
	return next
}

func (x *Index) without(unwanted func(*File) bool) *Index {
	return &Index{workspace: x.workspace, files: slices.DeleteFunc(slices.Clone(x.files), unwanted)}
}

// insert is only for an index that is not yet shared.
func (x *Index) insert(file *File) {
	at, _ := slices.BinarySearchFunc(x.files, file, func(a, b *File) int {
		byKind := cmp.Compare(index.KindOf(a.From), index.KindOf(b.From))
		return cmp.Or(byKind, cmp.Compare(b.Day, a.Day), logs.ReadingOrder(a.File, b.File))
	})
	x.files = slices.Insert(x.files, at, file)
}

// Files returns the files of one kind of source, each source's newest first.
func (x *Index) Files(kind memory.SourceKind) []*File {
	return x.without(func(f *File) bool { return f.From != kind }).files
}

// Logs returns the logs, the newest first.
func (x *Index) Logs() []*logs.Log {
	found := make([]*logs.Log, 0, len(x.files))
	for _, f := range x.files {
		if f.From == memory.FromLog {
			found = append(found, &f.Parsed)
		}
	}
	return found
}
