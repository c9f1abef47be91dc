package model

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"familiar/model/mdscan"
)

// The two logs of nanobot, each of which holds many days.
const (
	HistoryFile     = "memory/HISTORY.md"
	HistoryJSONFile = "memory/history.jsonl"
)

// LogDay is the one rule for what a log is. It takes a path relative to the workspace, in any letter
// case, and returns the day that the file's name or else its folders spell. A history has no one day.
func LogDay(file string) (day string, isLog bool) {
	below, inside := strings.CutPrefix(file, LogsDir+"/")
	if !inside {
		return "", false
	}
	for part := range strings.SplitSeq(below, "/") {
		if IsHidden(part) || IsDreaming(part) {
			return "", false
		}
	}
	switch name := path.Base(below); {
	case IsHistory(file):
		return "", true
	case !IsMarkdown(name):
		return "", false
	case StartsWithDate(name):
		return name[:len(time.DateOnly)], true
	}
	day = dayInPath(withoutConflictMark(strings.ToLower(markdownStem(below))))
	return day, day != ""
}

// HasLogs reports whether there is a log right in a folder's memory/.
func HasLogs(dir string) bool {
	folder, err := os.OpenFile(filepath.Join(dir, LogsDir), ReadFlags, 0)
	if err != nil {
		return false
	}
	defer folder.Close()
	isLog := func(name string) bool {
		_, isLog := LogDay(LogsDir + "/" + name)
		return isLog
	}
	// The first names nearly always tell, and there may be many thousands.
	for err == nil {
		var names []string
		if names, err = folder.Readdirnames(16); slices.ContainsFunc(names, isLog) {
			return true
		}
	}
	return false
}

// IsHistory is true of the path of a log that holds many days.
func IsHistory(file string) bool {
	return strings.EqualFold(file, HistoryFile) || strings.EqualFold(file, HistoryJSONFile)
}

// IsHidden is true of the name of a dot-file or a dot-folder, which is never read as memory.
func IsHidden(name string) bool { return strings.HasPrefix(name, ".") }

// IsDreaming is true of the name of the folder of OpenClaw's reports, which repeat the logs.
func IsDreaming(name string) bool { return strings.EqualFold(name, "dreaming") }

// StartsWithDate is true of the usual name of a log, such as 2026-03-04-shed.md.
func StartsWithDate(name string) bool {
	const width = len(time.DateOnly)
	return len(name) > width && !mdscan.IsDigit(name[width]) && mdscan.HasShape(name, "0000-00-00")
}

// IsMarkdown is true of the name of a Markdown file.
func IsMarkdown(name string) bool { return markdownStem(name) != name }

// markdownStem drops a Markdown file's extension, and the mark that rclone puts after that.
func markdownStem(name string) string {
	if stem, isUsual := strings.CutSuffix(name, ".md"); isUsual {
		return stem
	}
	whole := name
	if bare := strings.TrimRight(name, "0123456789"); bare != name {
		name = strings.TrimSuffix(strings.TrimSuffix(bare, ".conflict"), "..path")
		if name == bare {
			return whole
		}
	}
	if ext := path.Ext(name); strings.EqualFold(ext, ".md") || strings.EqualFold(ext, ".markdown") {
		return strings.TrimSuffix(name, ext)
	}
	return whole
}

// withoutConflictMark cuts off what a sync program adds to a name, since its date is not the file's.
func withoutConflictMark(stem string) string {
	folder, name := path.Split(stem)
	name, _, _ = strings.Cut(name, ".sync-conflict-")
	name, _, _ = strings.Cut(name, "conflict-2")
	for word := range strings.FieldsSeq("confli konflikt конфликт 冲突 衝突 競合 충돌") {
		if at := strings.IndexAny(name, "([（"); at >= 0 && strings.Contains(name[at:], word) {
			name = name[:at]
		}
	}
	return folder + name
}
