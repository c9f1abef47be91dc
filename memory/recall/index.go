package recall

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"familiar/memory"
	"familiar/memory/language"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
)

// progressSteps is about how many times Load reports progress.
const progressSteps = 100

// Index holds every log, parsed, for search as you type. It never changes, so
// it is safe to share: Reload and WithMemory return another. The zero value is empty.
type Index struct {
	Indexed []*IndexedLog
	Memory  IndexedLog
}

// IndexedLog is a log with, for each entry, its folded heading and text.
type IndexedLog struct {
	logs.Log
	Folded []string
	signs  []language.Signature
}

func index(log logs.Log) *IndexedLog {
	in := &IndexedLog{Log: log, Folded: make([]string, len(log.Entries)), signs: make([]language.Signature, len(log.Entries))}
	// One string for the whole log, so that a search reads memory in order.
	folded := make([]byte, 0, len(log.Text)*5/4)
	ends := make([]int, len(log.Entries))
	for i := range log.Entries {
		folded = language.AppendFolded(folded, []byte(searchText(&log.Entries[i])))
		ends[i] = len(folded)
	}
	all := string(folded)
	start := 0
	for i, end := range ends {
		in.Folded[i] = all[start:end]
		in.signs[i] = language.Sign(all[start:end])
		start = end
	}
	return in
}

// Load parses the logs of these days on every core. It calls progress, if not
// nil, one call at a time. When ctx ends it returns what it has. Logs that
// the caller has already read are not read again.
func Load(ctx context.Context, workspace string, days []logs.Day, progress func(done, total int), read ...*logs.Log) (*Index, []model.Problem) {
	files := logs.FilesOf(days)
	dayLogs := make([]*IndexedLog, len(files))
	failures := make([]error, len(files))
	var counting sync.Mutex
	done := 0
	memory.InParallel(len(files), func() func(int) bool {
		return func(i int) bool {
			if at := slices.IndexFunc(read, func(log *logs.Log) bool { return log.File == files[i] && !log.Partial }); at >= 0 {
				dayLogs[i] = index(*read[at])
			} else if log, err := logs.Read(workspace, files[i]); err == nil {
				dayLogs[i] = index(log)
			} else {
				failures[i] = err
			}
			counting.Lock()
			defer counting.Unlock()
			if done++; progress != nil && (done == len(files) || done%(len(files)/progressSteps+1) == 0) {
				progress(done, len(files))
			}
			return ctx.Err() == nil
		}
	})
	var problems []model.Problem
	for i, err := range failures {
		if dayLogs[i] != nil {
			problems = append(problems, dayLogs[i].Warnings...)
		}
		if problem, failed := errors.AsType[model.Problem](err); failed {
			problems = append(problems, problem)
		}
	}
	return &Index{Indexed: slices.DeleteFunc(dayLogs, func(in *IndexedLog) bool { return in == nil })}, problems
}

// Reload returns the index with one file read again, added or dropped. The index is
// good even with an error: that is the file's first warning, or why the index lacks it.
func (x *Index) Reload(workspace, file string) (*Index, error) {
	day, isLog := logs.DayOf(file)
	if !isLog {
		return x, nil
	}
	next, err := x.reload(workspace, day, file)
	// What a conflict copy has of its own depends on the day's other files.
	for _, in := range x.Indexed {
		if in.Day == day && in.File != file {
			if original, _ := logs.OriginalOf(in.File); original != "" {
				next, _ = next.reload(workspace, day, in.File)
			}
		}
	}
	return next, err
}

func (x *Index) reload(workspace, day, file string) (*Index, error) {
	next := &Index{Indexed: slices.Clone(x.Indexed), Memory: x.Memory}
	at, had := slices.BinarySearchFunc(next.Indexed, logs.LogFile{Day: day, Path: file}, func(in *IndexedLog, f logs.LogFile) int {
		return logs.CompareLogs(logs.LogFile{Day: in.Day, Path: in.File}, f)
	})
	if had {
		next.Indexed = slices.Delete(next.Indexed, at, at+1)
	}
	log, err := logs.Read(workspace, file)
	if err == nil {
		next.Indexed = slices.Insert(next.Indexed, at, index(log))
		if len(log.Warnings) > 0 {
			err = log.Warnings[0]
		}
	} else if _, gone := os.Lstat(filepath.Join(workspace, file)); errors.Is(gone, fs.ErrNotExist) {
		err = nil
	}
	return next, err
}

// WithMemory returns the index with MEMORY.md, which Search then covers and Suggest does not repeat.
func (x *Index) WithMemory(file string, doc []byte) *Index {
	return &Index{Indexed: x.Indexed, Memory: *index(logs.Log{Entries: notes.Parse(doc).Entries(file)})}
}

// Logs returns the logs in the order of List.
func (x *Index) Logs() []*logs.Log {
	logs := make([]*logs.Log, len(x.Indexed))
	for i, in := range x.Indexed {
		logs[i] = &in.Log
	}
	return logs
}

// Search returns every match, in the order of the function Search.
func (x *Index) Search(search string) []*memory.Entry {
	q := parseQuery(search)
	const logsAtOnce = 64
	shares := slices.Collect(slices.Chunk(append([]*IndexedLog{&x.Memory}, x.Indexed...), logsAtOnce))
	found := make([][]*memory.Entry, len(shares))
	memory.InParallel(len(shares), func() func(int) bool {
		var matches []*memory.Entry
		return func(i int) bool {
			matches = matches[:0]
			for _, in := range shares[i] {
				matches = in.appendMatches(matches, &q)
			}
			found[i] = slices.Clone(matches)
			return true
		}
	})
	return slices.Concat(found...)
}

func (in *IndexedLog) appendMatches(found []*memory.Entry, q *query) []*memory.Entry {
	for i := range in.signs {
		if in.signs[i].MayHold(q.probe) && q.matches(in.Folded[i]) {
			found = append(found, &in.Entries[i])
		}
	}
	return found
}

// Queue returns the entries that wait for review: "remember" lines, then the rest from the newest day back.
func (x *Index) Queue(review model.Review) []*memory.Entry {
	var asked, rest []*memory.Entry
	for _, in := range x.Indexed {
		if in.Day < review.Since {
			break
		}
		for i := range in.Entries {
			switch e := &in.Entries[i]; {
			case !review.Queued(e.ID, e.Day):
			case language.AsksToRemember(e.Text):
				asked = append(asked, e)
			default:
				rest = append(rest, e)
			}
		}
	}
	return append(asked, rest...)
}

// Queued returns how many entries wait for review on each day that has any, by its label.
func (x *Index) Queued(review model.Review) map[string]int {
	days := map[string]int{}
	for _, in := range x.Indexed {
		for i := range in.Entries {
			if review.Queued(in.Entries[i].ID, in.Day) {
				days[in.Day]++
			}
		}
	}
	return days
}
