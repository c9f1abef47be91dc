package logs

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/model"
	"familiar/model/mdscan"
)

// headBytes is enough of a log to fill any screen.
const headBytes = 32 << 10

// ErrNoSuchEntry means that no log entry has the id.
var ErrNoSuchEntry = errors.New("no such log entry")

// Read reads and parses one log. The error is a model.Problem.
func Read(workspace, file string) (Log, error) {
	content, err := model.ReadFile(filepath.Join(workspace, file), model.MaxDocumentBytes)
	if err != nil {
		return Log{}, Unreadable(file, err)
	}
	return ParseAmongCopies(workspace, file, content), nil
}

// ReadHead is ReadLog for the first screen: of a large file it returns the
// first entries only, with the ids that they have in the whole, and sets Partial.
func ReadHead(workspace, file string) (Log, error) {
	if original, _ := OriginalOf(file); original != "" {
		return Read(workspace, file)
	}
	f, err := os.OpenFile(filepath.Join(workspace, file), model.ReadFlags, 0)
	if err != nil {
		return Log{}, Unreadable(file, err)
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > 2*headBytes && info.Size() <= model.MaxDocumentBytes {
		head := make([]byte, headBytes)
		if _, err := io.ReadFull(f, head); err == nil {
			if log := ParseHead(file, head); len(log.Entries) > 0 {
				return log, nil
			}
		}
	}
	return Read(workspace, file)
}

// ParseHead leaves out whatever the rest of the file could still change.
func ParseHead(file string, head []byte) Log {
	source := LogText(head)
	source = source[:mdscan.LineStart(source, len(source))]
	parsed := logBlocks(source)
	if open := slices.IndexFunc(parsed, func(b blocks.Block) bool { return leftOpen(source, b) }); open >= 0 {
		source = source[:parsed[open].Start]
		parsed = parsed[:open]
	}
	log := readBlocks(file, file, source, parsed)
	// An entry near the cut may go on past it, or be part of a story that does.
	settled := strings.Count(source[:max(len(source)-blocks.MaxSteps, 0)], "\n")
	log.Entries = slices.DeleteFunc(log.Entries[:max(len(log.Entries)-1, 0)], func(e memory.Entry) bool { return e.EndLine > settled })
	log.Folds = slices.DeleteFunc(log.Folds, func(f Fold) bool { return f.EndLine > settled })
	log.Partial = true
	return log
}

// leftOpen is true of a block that stopped without its closing line.
func leftOpen(source string, b blocks.Block) bool {
	raw := source[b.Start:b.End]
	last := raw[mdscan.LineStart(raw, len(raw)):]
	switch b.Kind {
	case blocks.Machine:
		return !blocks.IsMachineMarker(last, ":end -->")
	case blocks.Code:
		fence := mdscan.FenceOf(mdscan.FirstLine(raw))
		return fence != "" && (last == raw || !mdscan.ClosesFence(last, fence))
	case blocks.Turn:
		return strings.Count(raw, "```")%2 == 1 || strings.Count(raw, "~~~")%2 == 1
	}
	return false
}

// ReadDay reads a day's logs. One that cannot be read never hides the others.
func ReadDay(workspace string, day Day) (logs []Log, problems []model.Problem) {
	for _, file := range day.Files {
		log, err := Read(workspace, file)
		if problem, failed := errors.AsType[model.Problem](err); failed {
			problems = append(problems, problem)
			continue
		}
		logs = append(logs, log)
	}
	return logs, problems
}

// Find returns the entries with these ids or unique prefixes, each once. It parses only their days.
func Find(workspace string, ids []string) ([]memory.Entry, error) {
	days, _ := List(workspace)
	read := map[string][]Log{}
	var found []memory.Entry
	for _, id := range ids {
		id = strings.ToLower(id)
		var matches []memory.Entry
		for _, day := range days {
			if id == "" || !day.MayHold(id) {
				continue
			}
			if _, ok := read[day.Label]; !ok {
				read[day.Label], _ = ReadDay(workspace, day)
			}
			if matches = appendMatches(matches, read[day.Label], id); len(matches) > 1 {
				return nil, memory.Ambiguous(id, matches[0].ID, matches[1].ID)
			}
		}
		if len(matches) == 0 {
			return nil, model.Errorf("%w: %s", ErrNoSuchEntry, id).
				WithHint("its text may have changed; `familiar memory list` shows the ids")
		}
		if !slices.ContainsFunc(found, func(e memory.Entry) bool { return e.ID == matches[0].ID }) {
			found = append(found, matches[0])
		}
	}
	return found, nil
}

func appendMatches(matches []memory.Entry, logs []Log, prefix string) []memory.Entry {
	for _, log := range logs {
		for _, e := range log.Entries {
			// An archived copy of a log has the same ids, and is no second match.
			if strings.HasPrefix(e.ID, prefix) && (len(matches) == 0 || matches[0].ID != e.ID) {
				matches = append(matches, e)
			}
		}
	}
	return matches
}
