package logs

import (
	"slices"
	"strings"

	"familiar/memory"
	"familiar/model"
)

// Sources returns the dated sources of these days, which come from [List]: the daily logs, then
// nanobot's two histories.
func Sources(workspace string, days []Day) []memory.Source {
	return []memory.Source{
		Source{Workspace: workspace, Days: days},
		History{File: model.HistoryJSONFile, Days: days},
		History{File: model.HistoryFile, Days: days},
	}
}

// Source is the daily logs of some days, as a [memory.Source].
type Source struct {
	Workspace string
	// Days come from [List].
	Days []Day
}

// Files returns the logs of the days, in their order.
func (s Source) Files() []string { return slices.DeleteFunc(FilesOf(s.Days), model.IsHistory) }

// Has reports whether a path is that of a daily log, of any day.
func (Source) Has(file string) bool {
	day, _ := DayOf(file)
	return day != ""
}

// Parse is [ParseInFolder].
func (s Source) Parse(file string, content []byte) memory.Parsed {
	return ParseInFolder(s.Workspace, file, content)
}

// History is one log that holds many days, as a [memory.Source].
type History struct {
	File string
	// Days come from [List].
	Days []Day
}

// Files returns the file as it is spelled on disk, if it has one of the days.
func (h History) Files() []string {
	for _, day := range h.Days {
		if at := slices.IndexFunc(day.Files, h.Has); at >= 0 {
			return []string{day.Files[at]}
		}
	}
	return nil
}

// Has reports whether a path is the file's.
func (h History) Has(file string) bool { return strings.EqualFold(file, h.File) }

// Parse returns the entries of all its days.
func (History) Parse(file string, content []byte) memory.Parsed { return Parse(file, content) }
