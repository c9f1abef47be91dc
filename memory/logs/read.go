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
	read := map[string]Log{}
	var found []memory.Entry
	for _, id := range ids {
		id = strings.ToLower(id)
		var matches []memory.Entry
		for _, day := range days {
			if id == "" || !day.MayHold(id) {
				continue
			}
			for _, file := range day.Files {
				if _, ok := read[file]; !ok {
					read[file], _ = Read(workspace, file) // one that cannot be read has no match
				}
				matches = appendMatches(matches, read[file], id)
			}
			if len(matches) > 1 {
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

// appendMatches takes the id of a part of a turn for that of the turn.
func appendMatches(matches []memory.Entry, log Log, prefix string) []memory.Entry {
	wholes := map[string]bool{}
	for _, part := range log.Parts {
		if strings.HasPrefix(part.ID, prefix) {
			wholes[part.Whole] = true
		}
	}
	for _, e := range log.Entries {
		// An archived copy of a log has the same ids, and is no second match.
		if (strings.HasPrefix(e.ID, prefix) || wholes[e.ID]) && (len(matches) == 0 || matches[0].ID != e.ID) {
			matches = append(matches, e)
		}
	}
	return matches
}
