package logs

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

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

// List returns the days that have logs, newest first. It reads folders only.
func List(workspace string) (days []Day, problems []model.Problem) {
	walk := lister{workspace: workspace}
	walk.folder(model.LogsDir)
	slices.SortFunc(walk.files, func(a, b datedFile) int {
		if a.day != b.day {
			return strings.Compare(b.day, a.day)
		}
		return ReadingOrder(a.path, b.path)
	})
	days = slices.Grow(days, len(walk.files))
	for _, file := range walk.files {
		if last := len(days) - 1; last >= 0 && days[last].Label == file.day {
			days[last].Files = append(days[last].Files, file.path)
		} else {
			days = append(days, Day{Label: file.day, Files: []string{file.path}})
		}
	}
	return days, walk.problems
}

// Since returns the first day of the review queue for a workspace seen for the first time.
func Since(days []Day) string {
	if len(days) == 0 {
		return ""
	}
	return days[min(len(days), firstSightDays)-1].Label
}

// DayOf returns the day of a workspace-relative path, and whether it is a log at all.
func DayOf(file string) (label string, ok bool) {
	parts := strings.Split(file, "/")
	if len(parts) < 2 || parts[0] != model.LogsDir || slices.ContainsFunc(parts[1:len(parts)-1], holdsNoLogs) {
		return "", false
	}
	return dayOfName(path.Base(file))
}

func dayOfName(name string) (string, bool) {
	const width = len(time.DateOnly)
	if len(name) < width+len(".md") || mdscan.IsDigit(name[width]) || !mdscan.HasShape(name, "0000-00-00") {
		return "", false
	}
	if !strings.EqualFold(path.Ext(name), ".md") && !lateMark().MatchString(name) {
		return "", false
	}
	return name[:width], true
}

// holdsNoLogs is true of dot-folders and of OpenClaw's reports, which have log-like names.
func holdsNoLogs(folder string) bool {
	return strings.HasPrefix(folder, ".") || strings.EqualFold(folder, "dreaming")
}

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

// lister walks the folders of logs.
type lister struct {
	workspace string
	files     []datedFile
	problems  []model.Problem
	seen      []fs.FileInfo
}

func (l *lister) folder(rel string) {
	items, err := l.read(rel)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.problems = append(l.problems, Unreadable(rel, err))
	}
	l.files = slices.Grow(l.files, len(items))
	var folders, links []string
	for _, item := range items {
		name := item.Name()
		day, dated := dayOfName(name)
		switch {
		case dated && !item.IsDir():
			l.files = append(l.files, datedFile{day, rel + "/" + name})
		case holdsNoLogs(name):
		case item.IsDir():
			folders = append(folders, rel+"/"+name)
		case item.Type()&fs.ModeSymlink != 0 && l.leadsToLogs(rel+"/"+name):
			links = append(links, rel+"/"+name)
		}
	}
	// Real folders go first, so that a second name for one does not claim its logs.
	slices.Sort(folders)
	slices.Sort(links)
	for _, folder := range append(folders, links...) {
		l.folder(folder)
	}
}

// leadsToLogs reports whether a link is a folder that does not hold the workspace itself.
func (l *lister) leadsToLogs(rel string) bool {
	target, err := filepath.EvalSymlinks(filepath.Join(l.workspace, rel))
	if err != nil {
		return false
	}
	if inside, err := filepath.Rel(target, l.workspace); err != nil || filepath.IsLocal(inside) {
		return false
	}
	info, err := os.Stat(target)
	return err == nil && info.IsDir()
}

// read lists a folder once, however many links lead to it.
func (l *lister) read(rel string) ([]fs.DirEntry, error) {
	dir, err := os.OpenFile(filepath.Join(l.workspace, rel), model.ReadFlags, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	info, err := dir.Stat()
	if err != nil || slices.ContainsFunc(l.seen, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
		return nil, err
	}
	l.seen = append(l.seen, info)
	return dir.ReadDir(-1)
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

// FilesOf returns the logs of these days, in their order.
func FilesOf(days []Day) []string {
	files := make([]string, 0, len(days))
	for _, day := range days {
		files = append(files, day.Files...)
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
