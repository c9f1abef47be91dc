package enforcer

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"familiar/model"
)

// watcher reports changes to guarded files. It leaves the logs and ordinary
// work alone: on macOS each file in a watched folder costs a descriptor.
type watcher struct {
	*fsnotify.Watcher
	e *enforcer
	// watched is what each name led to. WatchList will not do: it has one name for each file.
	watched map[string]os.FileInfo
	// heldSince is when arriving first put off the look that is now due.
	heldSince time.Time
}

const (
	// burstQuiet is how long no editable file must have come or gone for a burst to be over.
	burstQuiet = 150 * time.Millisecond
	// longestBurst bounds how long a burst can put off a look.
	longestBurst = 3 * time.Second
)

// arriving reports whether a pull or an installer is still at work among the editable files.
// A look that waits for its end lists it once, where several would revise it again and again.
func (w *watcher) arriving() bool {
	if w.heldSince.IsZero() {
		w.heldSince = time.Now()
	}
	surface := w.e.policy.Load().surface
	_, folders := w.e.guarded(surface)
	busy := time.Since(w.heldSince) < longestBurst && slices.ContainsFunc(folders, func(folder string) bool {
		return surface.Below(folder) == model.Editable && time.Since(w.e.changedAt(folder)).Abs() < burstQuiet
	})
	if !busy {
		w.heldSince = time.Time{}
	}
	return busy
}

func (e *enforcer) newWatcher() (*watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, model.Errorf("cannot watch the workspace: %w", err).
			WithHint("close other watchers, or raise fs.inotify.max_user_instances")
	}
	w := &watcher{Watcher: events, e: e}
	w.follow()
	return w, nil
}

// follow watches what the last look found. It reports whether any of that is
// new, and so may have changed unseen.
func (w *watcher) follow() (grew bool) {
	watched := map[string]os.FileInfo{}
	for _, path := range append([]string{"."}, w.e.findings.Load().watch...) {
		info, err := os.Stat(w.e.abs(path))
		// Adding again moves a watch to the file that now has the name. The idle tick covers one that fails.
		if err == nil && w.Add(w.e.abs(path)) == nil {
			watched[path] = info
			// A folder that is made again can get its old inode back, so its time counts too.
			grew = grew || !os.SameFile(w.watched[path], info) || !w.watched[path].ModTime().Equal(info.ModTime())
		}
	}
	w.watched = watched
	return grew
}

func (w *watcher) matters(event fsnotify.Event) bool {
	path, err := filepath.Rel(w.e.Paths.Workspace, event.Name)
	p := w.e.policy.Load()
	return err != nil || path == "." || p.guards(path) || event.Op != fsnotify.Write && p.surface.Below(path) != model.Ordinary
}
