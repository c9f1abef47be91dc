package survey

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"familiar/model"
)

const (
	// maxSettingsBytes passes over data that only has the name of a settings file.
	maxSettingsBytes = 1 << 20
	// namesAtOnce is how many names are stamped together, while the next are being listed.
	namesAtOnce = 512
)

// File is one file as it was seen.
type File struct {
	// Path is relative to the workspace.
	Path  string
	Size  int64
	Stamp Stamp
	// Stable means that it is a regular file whose next change is sure to give a new stamp.
	Stable bool
}

// Fault is a folder that could not be listed.
type Fault struct {
	Path string
	Err  error
}

// Survey is what one look found, in no order. It never changes.
type Survey struct {
	Files  []File
	Faults []Fault
	// Build stands for this build of the program, which is part of every stamp:
	// another may read the same file differently.
	Build Stamp
}

// Take lists the notes and settings at the top of a workspace and in the familiar's own folders.
func Take(workspace string, now time.Time) Survey {
	w := walk{Survey: Survey{Build: buildStamp()}, workspace: workspace, now: now, walked: map[folderID]bool{}}
	kind := model.RuntimeOf(workspace, model.MemoryPath(workspace))
	w.isAllMemory = kind == model.ClaudeCode || kind == model.Codex
	w.folder("")
	return w.Survey
}

// Unchanged reports whether a file of the survey is still as it was.
func (s Survey) Unchanged(workspace string, file File) bool {
	var stat unix.Stat_t
	err := unix.Stat(filepath.Join(workspace, file.Path), &stat)
	return err == nil && stampOf(file.Path, &stat, s.Build) == file.Stamp
}

type folderID struct{ device, inode uint64 }

type walk struct {
	Survey
	workspace string
	now       time.Time
	walked    map[folderID]bool
	// isAllMemory means that the runtime keeps topic files in any folder.
	isAllMemory bool
}

// listing is some of what a folder holds.
type listing struct {
	files          []File
	folders, links []string
}

// folder walks a folder once, however many links lead to it. Its prefix is "" or ends with a slash.
func (w *walk) folder(prefix string) {
	parts, err := w.list(prefix)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.Faults = append(w.Faults, Fault{filepath.Clean(prefix), err})
	}
	w.Files = slices.Grow(w.Files, max(len(parts)-1, 0)*namesAtOnce)
	var folders, links []string
	for _, part := range parts {
		w.Files = append(w.Files, part.files...)
		folders = append(folders, part.folders...)
		links = append(links, part.links...)
	}
	// Real folders go first, so that a second name for one does not claim its files.
	slices.Sort(folders)
	slices.Sort(links)
	for _, folder := range append(folders, slices.DeleteFunc(links, w.holdsWorkspace)...) {
		w.folder(folder + "/")
	}
}

func (w *walk) holdsWorkspace(link string) bool {
	target, err := filepath.EvalSymlinks(filepath.Join(w.workspace, link))
	if err != nil {
		return true
	}
	inside, err := filepath.Rel(target, w.workspace)
	return err != nil || filepath.IsLocal(inside)
}

func (w *walk) list(prefix string) ([]*listing, error) {
	dir, err := os.OpenFile(filepath.Join(w.workspace, prefix), model.ReadFlags, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	descriptor := int(dir.Fd())
	var stat unix.Stat_t
	if err := unix.Fstat(descriptor, &stat); err != nil {
		return nil, err
	}
	id := folderID{uint64(stat.Dev), stat.Ino} //nolint:unconvert // it is narrower on macOS
	if w.walked[id] {
		return nil, nil
	}
	w.walked[id] = true

	var parts []*listing
	var stamping errgroup.Group
	stamping.SetLimit(2 * runtime.GOMAXPROCS(0))
	for {
		names, err := dir.Readdirnames(namesAtOnce)
		if err != nil {
			_ = stamping.Wait()
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return parts, err
		}
		part := &listing{files: make([]File, 0, len(names))}
		parts = append(parts, part)
		stamping.Go(func() error {
			for _, name := range names {
				w.examine(part, descriptor, prefix, name)
			}
			return nil
		})
	}
}

// examine adds a name to a listing, if it is a file or a folder of interest.
func (w *walk) examine(into *listing, folder int, prefix, name string) {
	notes := isNotes(name)
	wanted := notes || isSettings(name)
	if !wanted && !w.enters(prefix, name) {
		return
	}
	path := prefix + name
	var stat unix.Stat_t
	err := unix.Fstatat(folder, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	isLink := stat.Mode&unix.S_IFMT == unix.S_IFLNK
	if isLink {
		err = unix.Fstatat(folder, name, &stat, 0)
	}
	switch kind := stat.Mode & unix.S_IFMT; {
	case kind == unix.S_IFDIR && !w.enters(prefix, name):
	case kind == unix.S_IFDIR && isLink:
		into.links = append(into.links, path)
	case kind == unix.S_IFDIR:
		into.folders = append(into.folders, path)
	case notes || wanted && stat.Size <= maxSettingsBytes:
		stable := err == nil && kind == unix.S_IFREG && isSettled(&stat, w.now)
		into.files = append(into.files, File{path, stat.Size, stampOf(path, &stat, w.Build), stable})
	}
}

func (w *walk) enters(prefix, name string) bool {
	if prefix == "" && !w.isAllMemory {
		own := []string{model.LogsDir, model.AgentDir, "skills", "memories"}
		return slices.Contains(own, strings.ToLower(name))
	}
	return !slices.Contains([]string{".git", "node_modules", ".venv", "venv"}, name)
}

// isNotes is also true of the copy to which a sync program has given a further extension.
func isNotes(name string) bool {
	name = strings.ToLower(name)
	switch filepath.Ext(name) {
	case ".md", ".markdown", ".jsonl":
		return true
	}
	return strings.Contains(name, ".md.")
}

func isSettings(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".env", ".json", ".toml", ".txt", ".yaml", ".yml":
		return true
	}
	return strings.HasPrefix(name, ".env.")
}
