package logs

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"familiar/memory"
	"familiar/model"
)

// ErrNoSuchEntry means that no log entry has the id.
var ErrNoSuchEntry = errors.New("no such log entry")

// Read reads and parses one log. The error is a model.Problem.
func Read(workspace, file string) (Log, error) {
	content, err := model.ReadFile(filepath.Join(workspace, file), model.MaxDocumentBytes)
	if err != nil {
		return Log{}, Unreadable(file, err)
	}
	return ParseInFolder(workspace, file, content), nil
}

// ReadDay reads a day's logs. One that cannot be read never hides the others.
func ReadDay(workspace string, day Day) (logs []Log, problems []model.Problem) {
	for _, file := range day.Files {
		log, err := Read(workspace, file)
		if problem, failed := errors.AsType[model.Problem](err); failed {
			problems = append(problems, problem)
			continue
		}
		logs = append(logs, log.On(day.Label))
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
				return nil, memory.AmbiguousID(id, matches[0].ID, matches[1].ID)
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
		var wholes []string
		for _, part := range log.Parts {
			if strings.HasPrefix(part.ID, prefix) {
				wholes = append(wholes, part.Whole)
			}
		}
		for _, e := range log.Entries {
			named := strings.HasPrefix(e.ID, prefix) || slices.Contains(wholes, e.ID)
			// An archived copy of a log has the same ids, and is no second match.
			if named && (len(matches) == 0 || matches[0].ID != e.ID) {
				matches = append(matches, e)
			}
		}
	}
	return matches
}
