package logs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"familiar/model"
)

// Tree is every file under memory/, sorted by what it is. Paths are relative to the workspace.
type Tree struct {
	// Days are those that have logs, the newest first.
	Days []Day
	// Topics are the Markdown files with no date, by name. The memory file is not among them.
	Topics []string
	Unread []Unread
	// Problems are the folders and histories that could not be read.
	Problems []model.Problem
}

// Unread is a file that is neither a log nor a topic file, or a folder whose files are not looked at.
type Unread struct {
	// Path ends in a slash for a folder.
	Path string
	Why  Reason
}

// Reason is why a file is not read.
type Reason string

// The reasons for which a file is not read.
const (
	Hidden      Reason = "hidden"
	Dreaming    Reason = "OpenClaw's reports on the logs"
	NotMarkdown Reason = "not Markdown"
	SecondName  Reason = "a link to a folder that is already read, or that holds the workspace"
)

// Walk looks at all of memory/. Apart from a history, it reads folders only.
func Walk(workspace string) Tree {
	w := walker{workspace: workspace, seen: map[folderID]bool{}}
	w.folder(model.LogsDir)
	w.Days = byDay(w.logs)
	slices.Sort(w.Topics)
	slices.SortFunc(w.Unread, func(a, b Unread) int { return strings.Compare(a.Path, b.Path) })
	return w.Tree
}

// Topics returns the topic files, by name.
func Topics(workspace string) []string { return Walk(workspace).Topics }

// IsTopic reports whether a path is that of a topic file, whether or not that exists.
func IsTopic(file string) bool {
	parts := strings.Split(file, "/")
	_, isLog := model.LogDay(file)
	return !isLog && len(parts) > 1 && parts[0] == model.LogsDir && model.IsMarkdown(file) &&
		!strings.EqualFold(file, model.NestedMemoryFile) &&
		!slices.ContainsFunc(parts, model.IsHidden) && !slices.ContainsFunc(parts, model.IsDreaming)
}

type walker struct {
	Tree
	workspace string
	logs      []datedFile
	seen      map[folderID]bool
}

type folderID struct{ device, inode uint64 }

func (w *walker) folder(rel string) {
	items, err := w.read(rel)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.Problems = append(w.Problems, Unreadable(rel, err))
	}
	w.logs = slices.Grow(w.logs, len(items))
	var folders, links []string
	for _, item := range items {
		name := item.Name()
		file := rel + "/" + name
		isLink := item.Type()&fs.ModeSymlink != 0
		switch {
		case !item.IsDir() && (!isLink || !w.isFolder(file)):
			w.file(file, name)
		case model.IsHidden(name):
			w.passOver(file+"/", Hidden)
		case model.IsDreaming(name):
			w.passOver(file+"/", Dreaming)
		case !isLink:
			folders = append(folders, file)
		case w.holdsWorkspace(file):
			w.passOver(file+"/", SecondName)
		default:
			links = append(links, file)
		}
	}
	// Real folders go first, so that a second name for one does not claim its logs.
	slices.Sort(folders)
	slices.Sort(links)
	for _, folder := range append(folders, links...) {
		w.folder(folder)
	}
}

func (w *walker) file(file, name string) {
	switch day, isLog := model.LogDay(file); {
	case day != "":
		w.logs = append(w.logs, datedFile{day, file})
	case isLog:
		w.history(file)
	case IsTopic(file):
		w.Topics = append(w.Topics, file)
	case model.IsHidden(name):
		w.passOver(file, Hidden)
	case !model.IsMarkdown(name):
		w.passOver(file, NotMarkdown)
	}
}

// history lists a history under each of its days. Markdown that has no date in it is a topic file.
func (w *walker) history(file string) {
	content, err := model.ReadFile(filepath.Join(w.workspace, file), model.MaxDocumentBytes)
	if err != nil {
		w.Problems = append(w.Problems, Unreadable(file, err))
		return
	}
	records, problems := readRecords(file, Text(content))
	days := map[string]bool{}
	for _, r := range records {
		if !days[r.day] {
			days[r.day] = true
			w.logs = append(w.logs, datedFile{r.day, file})
		}
	}
	if len(days) > 0 {
		return
	}
	w.Problems = append(w.Problems, problems...) // no day will show them
	if model.IsMarkdown(file) {
		w.Topics = append(w.Topics, file)
	}
}

func (w *walker) passOver(path string, why Reason) { w.Unread = append(w.Unread, Unread{path, why}) }

func (w *walker) isFolder(rel string) bool {
	info, err := os.Stat(filepath.Join(w.workspace, rel))
	return err == nil && info.IsDir()
}

// holdsWorkspace reports whether a link leads to the workspace, or to a folder above it.
func (w *walker) holdsWorkspace(rel string) bool {
	target, err := filepath.EvalSymlinks(filepath.Join(w.workspace, rel))
	if err != nil {
		return true
	}
	inside, err := filepath.Rel(target, w.workspace)
	return err != nil || filepath.IsLocal(inside)
}

// read lists a folder once, however many links lead to it.
func (w *walker) read(rel string) ([]fs.DirEntry, error) {
	dir, err := os.OpenFile(filepath.Join(w.workspace, rel), model.ReadFlags, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	info, err := dir.Stat()
	if err != nil {
		return nil, err
	}
	stat := info.Sys().(*syscall.Stat_t)
	id := folderID{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev is narrower on macOS
	if w.seen[id] {
		w.passOver(rel+"/", SecondName)
		return nil, nil
	}
	w.seen[id] = true
	return dir.ReadDir(-1)
}
