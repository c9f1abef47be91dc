package memory

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/yuin/goldmark/util"
	"golang.org/x/sys/unix"

	"familiar/model"
)

// scanBytes is the buffer that holds all but the largest logs.
const scanBytes = 64 << 10

// Search returns up to limit matches (zero: all), those of MEMORY.md first, then
// the logs' from the newest day back. It parses only the files that hold every word.
func Search(workspace, memoryFile string, doc []byte, search string, limit int) ([]Entry, []model.Problem) {
	q := parseQuery(search)
	if len(q.terms) == 0 {
		return nil, nil
	}
	days, problems := List(workspace)
	root, err := os.Open(workspace)
	if err != nil {
		return nil, append(problems, unreadable(workspace, err))
	}
	defer root.Close()

	files := filesOf(days)
	hits, failures := make([][]Entry, len(files)), make([]error, len(files))
	warnings := make([][]model.Problem, len(files))
	found := q.filter(ParseDocument(doc).entries(memoryFile))
	var count atomic.Int64
	count.Store(int64(len(found)))
	inParallel(len(files), func() func(int) bool {
		s := scanner{workspace: workspace, root: int(root.Fd()), raw: make([]byte, scanBytes)}
		for _, term := range q.terms {
			for word := range strings.FieldsSeq(term.text) { // a phrase may be wrapped in the file
				s.words = append(s.words, newTerm(word))
			}
		}
		return func(i int) bool {
			content, err := s.read(files[i])
			failures[i] = err
			switch {
			case err != nil:
			case s.holdsTerms(content):
				log := parseAmongCopies(workspace, files[i], content)
				hits[i] = q.filter(log.Entries)
				warnings[i] = log.Warnings
				count.Add(int64(len(hits[i])))
			case !isPlainUTF8(content): // the words may be there, in bytes that no query matches
				warnings[i] = encodingProblems(files[i], logText(content))
			}
			return limit <= 0 || count.Load() < int64(limit)
		}
	})
	for i, err := range failures {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, unreadable(files[i], err))
		}
		problems = append(problems, warnings[i]...)
	}
	if found = append(found, slices.Concat(hits...)...); limit > 0 {
		found = found[:min(limit, len(found))]
	}
	return found, problems
}

func (q *query) filter(entries []Entry) []Entry {
	return slices.DeleteFunc(entries, func(e Entry) bool { return !q.matches(fold(searchText(&e))) })
}

func filesOf(days []Day) []string {
	files := make([]string, 0, len(days))
	for _, day := range days {
		files = append(files, day.Files...)
	}
	return files
}

// inParallel hands out the numbers below count in order, to a worker for each
// core. A worker stops when it returns false, so what was done is always a prefix.
func inParallel(count int, newWorker func() func(i int) bool) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) {
		workers.Go(func() {
			work := newWorker()
			for i := int(next.Add(1)) - 1; i < count && work(i); {
				i = int(next.Add(1)) - 1
			}
		})
	}
	workers.Wait()
}

// scanner looks through files with buffers that it keeps.
type scanner struct {
	workspace   string
	root        int
	words       []term
	raw, folded []byte
}

// read takes three system calls for an ordinary log, where package os takes
// twice as many. Anything out of the ordinary goes to model.ReadFile.
func (s *scanner) read(file string) ([]byte, error) {
	if fd, err := unix.Openat(s.root, file, model.ReadFlags|unix.O_CLOEXEC, 0); err == nil {
		n, err := unix.Pread(fd, s.raw, 0)
		_ = unix.Close(fd)
		if err == nil && n < len(s.raw) {
			return s.raw[:n], nil
		}
	}
	return model.ReadFile(filepath.Join(s.workspace, file), model.MaxDocumentBytes)
}

func (s *scanner) holdsTerms(content []byte) bool {
	if len(content) > 0 && content[0] >= 0xEF { // it may start with a byte-order mark
		content = []byte(model.Text(content))
	}
	for _, word := range s.words {
		if !s.holds(content, word) {
			return false
		}
	}
	return true
}

// holds folds only the words that could have the term in them.
func (s *scanner) holds(content []byte, t term) bool {
	for len(content) > 0 {
		at, end := t.suspect(content), byte(' ')
		if at == 0 { // in another script every word is suspect, so take the line
			end = '\n'
		}
		part, rest, _ := bytes.Cut(content[bytes.LastIndexByte(content[:at], ' ')+1:], []byte{end})
		if s.folded = appendFolded(s.folded[:0], part); t.in(util.BytesToReadOnlyString(s.folded)) {
			return true
		}
		content = rest
	}
	return false
}
