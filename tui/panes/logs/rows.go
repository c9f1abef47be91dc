package logs

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"familiar/memory"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/memory/suggest"
	"familiar/model"
	"familiar/tui/ui"
)

// maxSuggestions is about as many as are worth a look in one sitting.
const maxSuggestions = 50

// listing is the rows of one list, built in the background.
type listing struct {
	subject logSubject
	rows    []logRow
	entries int
	logs    map[string]*logs.Log
	// reasons holds why each suggestion is made, by id.
	reasons map[string][]string
	// target is the entry that it was read for.
	target model.Citation
	// partial means that only the head of a log is here yet; stale, that a log has changed since.
	partial, stale bool
	// cutAt is the limit that left some results out, or zero. behind means that the index is due an update.
	cutAt  int
	behind bool
}

// logRow is an entry or something beside the entries. In a search, an entry comes with its result.
type logRow struct {
	entry  *memory.Entry
	aside  *logAside
	result *result
}

type asideKind int

const (
	asideDay asideKind = iota
	asideHeading
	asideFold
	asideTranscript
	asideProblem
)

// logAside is a row that is no entry. Its label and text are untrusted.
type logAside struct {
	kind        asideKind
	label, text string
	file        string
	line, last  int
	// turns are a transcript's entries, which follow as rows of their own when it is open.
	turns []memory.Entry
	open  bool
	// snug marks a heading right below another.
	snug bool
}

func (r logRow) id() string {
	if r.entry != nil {
		return r.entry.ID
	}
	return fmt.Sprint(r.aside.kind, r.aside.file, ":", r.aside.line)
}

func (r logRow) isHeading() bool    { return r.aside != nil && r.aside.kind <= asideHeading }
func (r logRow) isTranscript() bool { return r.aside != nil && r.aside.kind == asideTranscript }

// lines says where in which file the row is from.
func (r logRow) lines() (file string, first, last int) {
	if r.entry != nil {
		return r.entry.File, r.entry.Line, r.entry.EndLine
	}
	return r.aside.file, r.aside.line, r.aside.last
}

// entries are the log entries that a key on this row acts on.
func (r logRow) entries() []*memory.Entry {
	switch {
	case r.entry != nil && !r.entry.InMemory():
		return []*memory.Entry{r.entry}
	case r.isTranscript():
		turns := make([]*memory.Entry, len(r.aside.turns))
		for i := range turns {
			turns[i] = &r.aside.turns[i]
		}
		return turns
	}
	return nil
}

func (l *listing) add(e *memory.Entry) {
	l.rows = append(l.rows, logRow{entry: e})
	l.entries++
}

func (l *listing) beside(aside logAside) {
	aside.snug = len(l.rows) > 0 && l.rows[len(l.rows)-1].isHeading()
	l.rows = append(l.rows, logRow{aside: &aside})
}

func (l *listing) report(problems []model.Problem) {
	for _, problem := range problems {
		l.beside(logAside{kind: asideProblem, label: problem.File, text: problem.Error(), file: problem.File})
	}
}

// dayReader reads one day into a listing.
type dayReader struct {
	workspace string
	flipped   map[string]bool
	target    model.Citation
	unlisted  []model.Problem
	// headOnly reads just enough of a large log for the first screen.
	headOnly bool
}

func (r dayReader) read(d logs.Day) listing {
	read := logs.Read
	if r.headOnly {
		read = logs.ReadHead
	}
	l := listing{logs: map[string]*logs.Log{}, target: r.target}
	l.report(r.unlisted)
	// A history holds many days in one file.
	ofDay := map[string]*logs.Log{}
	onlyTranscripts := true
	for _, file := range d.Files {
		whole, err := read(r.workspace, file)
		if problem, failed := errors.AsType[model.Problem](err); failed {
			l.report([]model.Problem{problem})
			continue
		}
		log := whole.On(d.Label)
		l.logs[file] = &whole
		ofDay[file] = &log
		l.partial = l.partial || log.Partial
		l.report(log.Warnings)
		onlyTranscripts = onlyTranscripts && (log.Transcript || len(log.Entries) == 0)
	}
	for _, file := range d.Files {
		log := ofDay[file]
		name := strings.TrimPrefix(file, model.LogsDir+"/")
		switch {
		case log == nil:
		case log.Transcript:
			open := onlyTranscripts != r.flipped[file] || file == r.target.File
			l.beside(logAside{
				kind: asideTranscript, label: path.Base(file), text: log.Text, file: file,
				turns: log.Entries, open: open,
			})
			if open {
				l.addLog(log)
			} else {
				l.entries += len(log.Entries)
			}
		default:
			if len(d.Files) > 1 {
				l.beside(logAside{kind: asideDay, label: name})
			}
			l.addLog(log)
		}
	}
	return l
}

// addLog lists a log's entries and folds in the order of the file.
func (l *listing) addLog(log *logs.Log) {
	folds := log.Folds
	heading := ""
	foldsBefore := func(line int) {
		for ; len(folds) > 0 && folds[0].Line < line; folds = folds[1:] {
			f := folds[0]
			l.beside(logAside{
				kind: asideFold, label: f.Label, text: f.Text, file: log.File, line: f.Line, last: f.EndLine,
			})
		}
	}
	for i := range log.Entries {
		e := &log.Entries[i]
		foldsBefore(e.Line)
		if e.Heading != heading {
			l.beside(headingOf(e))
		}
		heading = e.Heading
		l.add(e)
	}
	foldsBefore(len(log.Text) + 2)
}

// headingOf starts an entry's group. One with no heading goes by its file, so that it is not taken
// for a part of the group above.
func headingOf(e *memory.Entry) logAside {
	return logAside{kind: asideHeading, label: cmp.Or(e.Heading, path.Base(e.File))}
}

// queue lists what had not been reviewed when this run began, so that a decision moves no row.
func (s *logSet) queue(earlier model.Review) listing {
	l := listing{logs: s.logs}
	last := &memory.Entry{}
	queue := s.index.Queue(earlier)
	asked := s.leading(queue)
	if asked > 0 {
		l.beside(logAside{kind: asideDay, label: "Asked to be remembered"})
	}
	for _, e := range queue[:asked] {
		l.add(e)
	}
	for _, e := range queue[asked:] {
		if e.Day != last.Day {
			l.beside(logAside{kind: asideDay, label: ui.LongDay(e.Day)})
			last = &memory.Entry{File: e.File}
		}
		if e.Heading != last.Heading || e.File != last.File {
			l.beside(headingOf(e))
		}
		l.add(e)
		last = e
	}
	l.report(s.problems)
	return l
}

// leading counts the "remember" lines that the queue has moved to its front: they end where the
// logs' order starts again.
func (s *logSet) leading(queue []*memory.Entry) int {
	rank := make(map[string]int, len(s.logs))
	for i, log := range s.index.Logs() {
		rank[log.File] = i
	}
	for i := 1; i < len(queue); i++ {
		before := queue[i-1]
		e := queue[i]
		if rank[e.File] < rank[before.File] || (e.File == before.File && e.Line < before.Line) {
			return i
		}
	}
	return 0
}

// known reads what the workspace already says.
func (s *logSet) known(workspace string) []memory.Entry {
	if s.memory == nil {
		return nil
	}
	return suggest.Known(notes.LayoutOf(workspace, s.memory.Path))
}

func (s *logSet) suggestions(earlier model.Review, known []memory.Entry) listing {
	l := listing{logs: s.logs, reasons: map[string][]string{}}
	for _, suggestion := range suggest.Rank(suggest.Unreviewed(s.index, earlier, known), maxSuggestions) {
		l.add(&suggestion.Entry)
		l.reasons[suggestion.ID] = suggestion.Reasons
	}
	return l
}
