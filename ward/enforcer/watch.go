package enforcer

import (
	"fmt"
	"path/filepath"

	"github.com/fsnotify/fsnotify"

	"familiar/model"
)

// watcher reports changes to guarded files. It leaves the logs and ordinary
// work alone: on macOS each file in a watched folder costs a descriptor.
type watcher struct {
	*fsnotify.Watcher
	e *enforcer
}

func (e *enforcer) newWatcher() (*watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch the workspace: %w\nclose other watchers, or raise fs.inotify.max_user_instances", err)
	}
	w := &watcher{events, e}
	w.follow()
	return w, nil
}

// follow watches what the last look found. It reports whether any of that is
// new, and so may have changed unseen.
func (w *watcher) follow() (grew bool) {
	watched := map[string]bool{}
	for _, path := range w.WatchList() {
		watched[path] = true
	}
	for _, path := range append([]string{"."}, w.e.findings.Load().watch...) {
		// Adding again moves a watch to the file that now has the name. The idle tick covers one that fails.
		if path = w.e.abs(path); w.Add(path) == nil && !watched[path] {
			grew = true
		}
	}
	return grew
}

func (w *watcher) matters(event fsnotify.Event) bool {
	path, err := filepath.Rel(w.e.Paths.Workspace, event.Name)
	p := w.e.policy.Load()
	return err != nil || path == "." || p.guards(path) || event.Op != fsnotify.Write && p.surface.Below(path) != model.Ordinary
}
