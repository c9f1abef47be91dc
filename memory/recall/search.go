package recall

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"

	"familiar/memory"
	"familiar/memory/language"
	"familiar/memory/logs"
	"familiar/model"
)

// Search returns up to limit matches (zero: all), those of the memory file first, then the logs' from
// the newest day back. doc stands for the memory file, since the enforcer searches the committed version.
func Search(workspace, memoryFile string, doc []byte, search string, limit int) ([]memory.Entry, []model.Problem) {
	q := parseQuery(search)
	if len(q.terms) == 0 {
		return nil, nil
	}
	days, problems := logs.List(workspace)
	root, err := os.Open(workspace)
	if err != nil {
		return nil, append(problems, logs.Unreadable(workspace, err))
	}
	defer root.Close()

	files := filesOf(sources(workspace, memoryFile, days))
	hits := make([][]memory.Entry, len(files))
	warnings := make([][]model.Problem, len(files))
	var count atomic.Int64
	memory.InParallel(len(files), func() func(int) bool {
		s := newScanner(workspace, root, q)
		return func(i int) bool {
			if file := files[i]; file.rank == memoryRank {
				hits[i] = q.filter(file.source.Parse(file.path, doc).Entries)
			} else {
				hits[i], warnings[i] = q.searchFile(s, file)
			}
			if len(hits[i]) > 0 {
				count.Add(int64(len(hits[i])))
			}
			return limit <= 0 || count.Load() < int64(limit)
		}
	})
	found := slices.Concat(hits...)
	if limit > 0 {
		found = found[:min(limit, len(found))]
	}
	return found, append(problems, slices.Concat(warnings...)...)
}

// searchFile parses a file only if it holds every word.
func (q *query) searchFile(s *scanner, file sourceFile) ([]memory.Entry, []model.Problem) {
	content, err := s.read(file.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, []model.Problem{logs.Unreadable(file.path, err)}
	case s.holdsTerms(content):
		parsed := file.source.Parse(file.path, content)
		return q.filter(parsed.Entries), parsed.Warnings
	case !logs.IsPlainUTF8(content): // the words may be there, in bytes that no query matches
		return nil, logs.EncodingProblems(file.path, logs.Text(content))
	}
	return nil, nil
}

func (q *query) filter(entries []memory.Entry) []memory.Entry {
	return slices.DeleteFunc(entries, func(e memory.Entry) bool { return !q.matches(language.Fold(searchText(&e))) })
}
