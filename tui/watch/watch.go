package watch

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

	"familiar/memory/notes"
	"familiar/model"
	"familiar/tui/core"
)

const (
	// settleTime gathers the several events of one save into one message.
	settleTime = 30 * time.Millisecond
	// polledFiles is how many of a polled folder's newest logs are checked. Names that begin with a letter all are.
	polledFiles = 64
	maxLogDepth = 8
	// kqueueBudget is how many descriptors the watcher may take where each watched file costs one.
	kqueueBudget = 512
)

// Budget is how many files the watched folders may hold.
func Budget() int {
	if runtime.GOOS == "linux" {
		return math.MaxInt
	}
	return kqueueBudget
}

// Watcher follows the workspace's top folder, its logs and its kept files. It watches folders,
// not files, so that it survives save-by-rename. A folder that is past the
// budget, or that the system will not watch, is polled instead.
type Watcher struct {
	root                   string
	layout                 notes.Layout
	budget                 int
	pollEvery, settleAfter time.Duration
	events                 *fsnotify.Watcher
	// folders holds every folder that is followed. A polled one has its last fingerprint.
	folders map[string]string
	polled  []string
	// links maps the target of a symlinked Markdown file to its names in the workspace.
	links map[string][]string
	// names maps the real path of each folder to the one by which it is followed.
	names map[string]string
	// left is what remains of the budget.
	left int
}

// New starts following, so that no change made after it returns is missed.
func New(root string, budget int) *Watcher {
	w := &Watcher{root: root, budget: budget, pollEvery: time.Second, settleAfter: settleTime}
	w.events, _ = fsnotify.NewWatcher() // without one, every folder is polled
	w.arm()
	return w
}

// Run sends filesChanged until ctx ends.
func (w *Watcher) Run(ctx context.Context, send func(tea.Msg)) {
	var events <-chan fsnotify.Event
	var overflows <-chan error
	if w.events != nil {
		defer w.events.Close()
		events = w.events.Events
		overflows = w.events.Errors
	}
	changed := map[string]bool{}
	all := false
	var settled, poll <-chan time.Time
	for {
		if poll == nil && len(w.polled) > 0 {
			poll = time.After(w.pollEvery)
		}
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			for _, link := range w.links[event.Name] {
				changed[link] = true
			}
			path, reshaped := w.classify(event.Name)
			all = all || reshaped
			if path != "" {
				changed[path] = true
			}
		case err := <-overflows: // whatever went wrong, events were lost
			all = all || err != nil
		case <-poll:
			poll = nil
			all = all || slices.ContainsFunc(w.polled, func(dir string) bool {
				return fingerprint(dir) != w.folders[dir]
			})
		case <-settled:
			if all {
				w.arm()
			}
			send(core.FilesChanged{Paths: slices.Sorted(maps.Keys(changed)), All: all})
			changed = map[string]bool{}
			all = false
			settled = nil
		}
		if settled == nil && (all || len(changed) > 0) {
			settled = time.After(w.settleAfter)
		}
	}
}

// classify returns the workspace path that an event is about, if it matters,
// and whether the set of folders to follow may have changed.
func (w *Watcher) classify(event string) (path string, reshaped bool) {
	name := filepath.Join(w.names[filepath.Dir(event)], filepath.Base(event))
	if _, followed := w.folders[name]; followed || w.names[event] != "" {
		return "", true
	}
	path, inside := strings.CutPrefix(name, w.root+"/")
	if !inside || !w.matters(path) {
		return "", false
	}
	info, err := os.Lstat(name)
	return path, err == nil && (info.IsDir() || info.Mode()&os.ModeSymlink != 0)
}

// matters is true of what may hold memory in this workspace's layout, or would give it another.
func (w *Watcher) matters(path string) bool {
	top, _, _ := strings.Cut(path, "/")
	if model.IsMarkdown(path) || top == model.LogsDir || top == filepath.Dir(model.HermesMemoryFile) ||
		path == model.HermesConfigFile {
		return true
	}
	return w.layout.TopicFolder() == "." && w.layout.IsTopic(path+"/any.md")
}

// arm follows the folders as they now are.
func (w *Watcher) arm() {
	if w.events != nil {
		for _, dir := range w.events.WatchList() {
			_ = w.events.Remove(dir)
		}
	}
	w.layout = notes.LayoutOf(w.root, model.MemoryPath(w.root))
	w.folders = map[string]string{}
	w.polled = nil
	w.links = map[string][]string{}
	w.names = map[string]string{}
	w.left = w.budget
	links := w.followTree("", 0)
	// Real folders went first, so that a second name for one does not claim its events.
	var files []string
	for i := 0; i < len(links); i++ {
		if link := links[i]; model.IsMarkdown(link) {
			files = append(files, link)
		} else if link == model.LogsDir || w.leadsToLogs(link) {
			links = append(links, w.followTree(link, strings.Count(link, "/")+1)...)
		}
	}
	for _, link := range files {
		if target, err := filepath.EvalSymlinks(filepath.Join(w.root, link)); err == nil {
			w.follow(filepath.Dir(target))
			w.links[target] = append(w.links[target], link)
		}
	}
}

// followTree follows a folder of the workspace and the folders of logs below it, and returns the symlinks in them.
func (w *Watcher) followTree(rel string, depth int) (links []string) {
	for _, entry := range w.follow(filepath.Join(w.root, rel)) {
		if entry.Type().IsRegular() {
			continue
		}
		switch path := filepath.Join(rel, entry.Name()); {
		case !w.matters(path):
		case entry.Type()&os.ModeSymlink != 0:
			links = append(links, path)
		case entry.IsDir() && depth <= maxLogDepth:
			links = append(links, w.followTree(path, depth+1)...)
		}
	}
	return links
}

// leadsToLogs reports whether a link is a folder that does not hold the workspace itself.
func (w *Watcher) leadsToLogs(link string) bool {
	target, err := filepath.EvalSymlinks(filepath.Join(w.root, link))
	if err != nil || strings.HasPrefix(w.root+"/", strings.TrimSuffix(target, "/")+"/") {
		return false
	}
	info, err := os.Stat(target)
	return err == nil && info.IsDir()
}

// follow starts on a folder, unless it is followed by another name, and returns what it holds.
func (w *Watcher) follow(dir string) []os.DirEntry {
	target, _ := filepath.EvalSymlinks(dir)
	if target != "" && w.names[target] != "" {
		return nil
	}
	w.folders[dir] = ""
	w.names[target] = dir
	// The watch is on the real path, or fsnotify would keep quiet when a link's folder is deleted.
	if w.events == nil || target == "" || !w.afford(dir) || w.events.Add(target) != nil {
		w.folders[dir] = fingerprint(dir)
		w.polled = append(w.polled, dir)
	}
	// Read after the watch begins, or a sub-folder made in between would be missed.
	return folderEntries(dir)
}

// afford takes a folder's files from the budget, if it has that much left.
func (w *Watcher) afford(dir string) bool {
	if w.left == math.MaxInt {
		return true
	}
	cost := len(folderEntries(dir)) + 1
	if cost > w.left {
		return false
	}
	w.left -= cost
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

// fingerprint changes when a folder gains, loses or renames a file, or when one that is checked is written.
func fingerprint(dir string) string {
	entries, _ := os.ReadDir(dir)
	paths := []string{dir}
	dated := 0
	for _, entry := range slices.Backward(entries) {
		name := entry.Name()
		if name[0] <= '9' {
			dated++
		}
		mayMatter := model.IsMarkdown(name) || filepath.Ext(name) == ".jsonl" || name == model.HermesConfigFile
		if mayMatter && dated <= polledFiles {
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
