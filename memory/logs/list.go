package logs

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/mdscan"
)

// firstSightDays is how many days of logs count as new in a workspace not seen before.
const firstSightDays = 7

// Day is the logs that carry one date. The date is a label, never converted.
type Day struct {
	Label string
	// Files are relative to the workspace, the plain DATE.md first.
	Files []string
}

// MayHold reports whether an entry id that starts with prefix could be of this day.
func (d Day) MayHold(prefix string) bool {
	own := idPrefix(d.Label)
	return strings.HasPrefix(prefix, own) || strings.HasPrefix(own, prefix)
}

func idPrefix(day string) string { return strings.ReplaceAll(day, "-", "") + "-" }

// List returns the days that have logs, newest first. It is the part of [Walk] that most callers need.
func List(workspace string) ([]Day, []model.Problem) {
	tree := Walk(workspace)
	return tree.Days, tree.Problems
}

func byDay(files []datedFile) []Day {
	slices.SortFunc(files, func(a, b datedFile) int {
		if a.day != b.day {
			return strings.Compare(b.day, a.day)
		}
		return ReadingOrder(a.path, b.path)
	})
	days := slices.Grow([]Day(nil), len(files))
	paths := make([]string, len(files)) // one array, of which each day has a part
	first := 0
	for i, file := range files {
		paths[i] = file.path
		if next := i + 1; next == len(files) || files[next].day != file.day {
			days = append(days, Day{Label: file.day, Files: paths[first:next:next]})
			first = next
		}
	}
	return days
}

// Since returns the first day of the review queue for a workspace seen for the first time.
func Since(days []Day) string {
	if len(days) == 0 {
		return ""
	}
	return days[min(len(days), firstSightDays)-1].Label
}

// DayOf returns the day of a workspace-relative path, and whether it is a log at all.
// A history is a log with no day of its own.
func DayOf(file string) (label string, ok bool) { return model.LogDay(file) }

type datedFile struct{ day, path string }

// ReadingOrder compares the paths of two files of one day: the one in fewer folders first, then by name.
func ReadingOrder(a, b string) int {
	stem := func(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }
	return cmp.Or(
		cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")),
		cmp.Compare(stem(a), stem(b)),
		cmp.Compare(a, b),
	)
}

// Unreadable is the problem of a file or folder that could not be read.
func Unreadable(file string, err error) model.Problem {
	problem := model.Problem{
		File:    file,
		Message: "cannot be read: " + err.Error(),
		Fix:     "check what it is and who may read it",
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		problem.Message = "cannot be read: " + cause.Err.Error()
	}
	if large, ok := errors.AsType[*model.TooLargeError](err); ok {
		problem.Message = (&model.TooLargeError{What: "it", Limit: large.Limit}).Error()
		problem.Fix = ""
	}
	return problem
}

// FilesOf returns the logs of these days, in their order. A history is there once.
func FilesOf(days []Day) []string {
	files := make([]string, 0, len(days))
	var histories []string
	for _, day := range days {
		for _, file := range day.Files {
			if model.IsHistory(file) {
				if slices.Contains(histories, file) {
					continue
				}
				histories = append(histories, file)
			}
			files = append(files, file)
		}
	}
	return files
}

// idScope is what sets a file's ids apart from those of the day's other files.
// Folders that only file old logs away are left out, so that archiving keeps the marks.
func idScope(file string) string {
	var scope []string
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if !mdscan.HasPrefixFold(folder, "archiv") && strings.Trim(folder, "0123456789-") != "" {
			scope = append(scope, folder)
		}
	}
	return path.Join(append(scope, path.Base(file))...)
}
