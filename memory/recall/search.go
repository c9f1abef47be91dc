package recall

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/yuin/goldmark/util"
	"golang.org/x/sys/unix"

	"familiar/memory"
	"familiar/memory/language"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
)

// scanBytes is the buffer that holds all but the largest logs.
const scanBytes = 64 << 10

// Search returns up to limit matches (zero: all), those of MEMORY.md first, then
// the logs' from the newest day back. It parses only the files that hold every word.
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

	files := logs.FilesOf(days)
	hits := make([][]memory.Entry, len(files))
	failures := make([]error, len(files))
	warnings := make([][]model.Problem, len(files))
	found := q.filter(notes.Parse(doc).Entries(memoryFile))
	var count atomic.Int64
	count.Store(int64(len(found)))
	memory.InParallel(len(files), func() func(int) bool {
		s := Scanner{workspace: workspace, root: int(root.Fd()), raw: make([]byte, scanBytes)}
		for _, term := range q.terms {
			for word := range strings.FieldsSeq(term.text) { // a phrase may be wrapped in the file
				s.words = append(s.words, NewTerm(word))
			}
		}
		return func(i int) bool {
			content, err := s.read(files[i])
			failures[i] = err
			switch {
			case err != nil:
			case s.holdsTerms(content):
				log := logs.ParseAmongCopies(workspace, files[i], content)
				hits[i] = q.filter(log.Entries)
				warnings[i] = log.Warnings
				count.Add(int64(len(hits[i])))
			case !logs.IsPlainUTF8(content): // the words may be there, in bytes that no query matches
				warnings[i] = logs.EncodingProblems(files[i], logs.LogText(content))
			}
			return limit <= 0 || count.Load() < int64(limit)
		}
	})
	for i, err := range failures {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, logs.Unreadable(files[i], err))
		}
		problems = append(problems, warnings[i]...)
	}
	if found = append(found, slices.Concat(hits...)...); limit > 0 {
		found = found[:min(limit, len(found))]
	}
	return found, problems
}

func (q *query) filter(entries []memory.Entry) []memory.Entry {
	return slices.DeleteFunc(entries, func(e memory.Entry) bool { return !q.matches(language.Fold(searchText(&e))) })
}

// Scanner looks through files with buffers that it keeps.
type Scanner struct {
	workspace   string
	root        int
	words       []term
	raw, folded []byte
}

// read takes three system calls for an ordinary log, where package os takes
// twice as many. Anything out of the ordinary goes to model.ReadFile.
func (s *Scanner) read(file string) ([]byte, error) {
	if fd, err := unix.Openat(s.root, file, model.ReadFlags|unix.O_CLOEXEC, 0); err == nil {
		n, err := unix.Pread(fd, s.raw, 0)
		_ = unix.Close(fd)
		if err == nil && n < len(s.raw) {
			return s.raw[:n], nil
		}
	}
	return model.ReadFile(filepath.Join(s.workspace, file), model.MaxDocumentBytes)
}

func (s *Scanner) holdsTerms(content []byte) bool {
	if len(content) > 0 && content[0] >= 0xEF { // it may start with a byte-order mark
		content = []byte(model.Text(content))
	}
	for _, word := range s.words {
		if !s.Holds(content, word) {
			return false
		}
	}
	return true
}

// Holds folds only the words that could have the term in them.
func (s *Scanner) Holds(content []byte, t term) bool {
	for len(content) > 0 {
		at := t.suspect(content)
		end := byte(' ')
		if at == 0 { // in another script every word is suspect, so take the line
			end = '\n'
		}
		part, rest, _ := bytes.Cut(content[bytes.LastIndexByte(content[:at], ' ')+1:], []byte{end})
		if s.folded = language.AppendFolded(s.folded[:0], part); t.in(util.BytesToReadOnlyString(s.folded)) {
			return true
		}
		content = rest
	}
	return false
}
