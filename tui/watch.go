package tui

import (
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/fsnotify/fsnotify"

	"familiar/model"
)

const (
	// settleTime gathers the several events of one save into one message.
	settleTime = 30 * time.Millisecond
	// polledFiles is how many of a polled folder's last files are checked; logs sort by date.
	polledFiles = 64
	maxLogDepth = 8
)

// watchBudget is how many files the watched folders may hold. Where the
// system uses kqueue, each costs a descriptor.
func watchBudget() int {
	if runtime.GOOS == "linux" {
		return math.MaxInt
	}
	return 512
}

// watcher follows the workspace's top folder and its logs. It watches folders,
// not files, so that it survives save-by-rename. A folder that is past the
// budget, or that the system will not watch, is polled instead.
type watcher struct {
	root      string
	budget    int
	pollEvery time.Duration
	events    *fsnotify.Watcher
	// folders holds every folder that is followed. A polled one has its last fingerprint.
	folders map[string]string
	polled  []string
	// links maps the target of a symlinked Markdown file to its name in the workspace.
	links map[string]string
}

// newWatcher starts following, so that no change made after it returns is missed.
func newWatcher(root string, budget int) *watcher {
	w := &watcher{root: root, budget: budget, pollEvery: time.Second}
	w.events, _ = fsnotify.NewWatcher() // without one, every folder is polled
	w.arm()
	return w
}

// run sends filesChanged until ctx ends.
func (w *watcher) run(ctx context.Context, send func(tea.Msg)) {
	var events <-chan fsnotify.Event
	var overflows <-chan error
	if w.events != nil {
		defer w.events.Close()
		events, overflows = w.events.Events, w.events.Errors
	}
	changed, all := map[string]bool{}, false
	var settled, poll <-chan time.Time
	for {
		if poll == nil && len(w.polled) > 0 {
			poll = time.After(w.pollEvery)
		}
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			path, reshaped := w.classify(event.Name)
			if all = all || reshaped; path != "" {
				changed[path] = true
			}
		case err := <-overflows: // whatever went wrong, events were lost
			all = all || err != nil
		case <-poll:
			poll = nil
			all = all || slices.ContainsFunc(w.polled, func(dir string) bool { return fingerprint(dir) != w.folders[dir] })
		case <-settled:
			if all {
				w.arm()
			}
			send(filesChanged{paths: slices.Sorted(maps.Keys(changed)), all: all})
			changed, all, settled = map[string]bool{}, false, nil
		}
		if settled == nil && (all || len(changed) > 0) {
			settled = time.After(settleTime)
		}
	}
}

// classify returns the workspace path that an event is about, if it matters,
// and whether the set of folders to follow may have changed.
func (w *watcher) classify(name string) (path string, reshaped bool) {
	if linked, ok := w.links[name]; ok {
		return linked, false
	}
	if _, followed := w.folders[name]; followed {
		return "", true
	}
	path, inside := strings.CutPrefix(name, w.root+"/")
	inLogs := path == model.LogsDir || strings.HasPrefix(path, model.LogsDir+"/")
	if !inside || (!inLogs && !isMarkdown(path)) {
		return "", false
	}
	info, err := os.Lstat(name)
	return path, err == nil && (info.IsDir() || info.Mode()&os.ModeSymlink != 0)
}

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }

// arm follows the folders as they now are.
func (w *watcher) arm() {
	if w.events != nil {
		for _, dir := range w.events.WatchList() {
			_ = w.events.Remove(dir)
		}
	}
	w.folders, w.polled, w.links = map[string]string{}, nil, map[string]string{}
	budget := w.budget
	for _, entry := range w.follow(w.root, &budget) {
		name := filepath.Join(w.root, entry.Name())
		if entry.Name() == model.LogsDir {
			w.followLogs(name, 0, &budget)
		} else if entry.Type()&os.ModeSymlink != 0 && isMarkdown(name) {
			if target, err := filepath.EvalSymlinks(name); err == nil {
				w.links[target] = entry.Name()
				w.follow(filepath.Dir(target), &budget)
			}
		}
	}
}

func (w *watcher) followLogs(dir string, depth int, budget *int) {
	for _, entry := range w.follow(dir, budget) {
		if entry.IsDir() && depth < maxLogDepth {
			w.followLogs(filepath.Join(dir, entry.Name()), depth+1, budget)
		}
	}
}

// follow starts on one folder and returns what it holds.
func (w *watcher) follow(dir string, budget *int) []os.DirEntry {
	w.folders[dir] = ""
	if w.events == nil || !afford(dir, budget) || w.events.Add(dir) != nil {
		w.folders[dir], w.polled = fingerprint(dir), append(w.polled, dir)
	}
	// Read after the watch begins, or a sub-folder made in between would be missed.
	return folderEntries(dir)
}

// afford takes a folder's files from the budget, if it has that much left.
func afford(dir string, budget *int) bool {
	if *budget == math.MaxInt {
		return true
	}
	cost := len(folderEntries(dir)) + 1
	if cost > *budget {
		return false
	}
	*budget -= cost
	return true
}

// folderEntries is os.ReadDir without the sorting, which is most of its cost for thousands of logs.
func folderEntries(dir string) []os.DirEntry {
	folder, err := os.OpenFile(dir, model.ReadFlags, 0)
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(-1)
	return entries
}

// fingerprint changes when a folder gains, loses or renames a file, or when one of its last files is written.
func fingerprint(dir string) string {
	entries, _ := os.ReadDir(dir)
	paths := []string{dir}
	for _, entry := range slices.Backward(entries) {
		// Dated logs sort before names that begin with a letter, so those are all checked.
		if name := entry.Name(); len(paths) <= polledFiles || (name[0] > '9' && isMarkdown(name)) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	var seen strings.Builder
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&seen, info.Size(), info.ModTime().UnixNano())
		}
	}
	return seen.String()
}
