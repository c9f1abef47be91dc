package enforcer

import (
	"os"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"familiar/model"
	"familiar/ward/store"
)

// watcher reports changes to guarded files. It leaves the logs and ordinary
// work alone: on macOS each file in a watched folder costs a descriptor.
type watcher struct {
	*fsnotify.Watcher
	store *store.Store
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
	view := w.store.View()
	_, folders := view.Guarded()
	busy := time.Since(w.heldSince) < longestBurst && slices.ContainsFunc(folders, func(folder string) bool {
		return view.Policy.Surface.Below(folder) == model.Editable &&
			time.Since(view.Disk.ChangedAt(folder)).Abs() < burstQuiet
	})
	if !busy {
		w.heldSince = time.Time{}
	}
	return busy
}

func newWatcher(s *store.Store) (*watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, model.Errorf("cannot watch the workspace: %w", err).
			WithHint("close other watchers, or raise fs.inotify.max_user_instances")
	}
	w := &watcher{Watcher: events, store: s}
	w.follow()
	return w, nil
}

// follow watches what the last look found. It reports whether any of that is
// new, and so may have changed unseen.
func (w *watcher) follow() (grew bool) {
	view := w.store.View()
	watched := map[string]os.FileInfo{}
	for _, path := range append([]string{"."}, view.Findings().Watch...) {
		info, err := os.Stat(view.Disk.Abs(path))
		// Adding again moves a watch to the file that now has the name. The idle tick covers one that fails.
		if err == nil && w.Add(view.Disk.Abs(path)) == nil {
			watched[path] = info
			// A folder that is made again can get its old inode back, so its time counts too.
			grew = grew || !os.SameFile(w.watched[path], info) || !w.watched[path].ModTime().Equal(info.ModTime())
		}
	}
	w.watched = watched
	return grew
}

func (w *watcher) matters(event fsnotify.Event) bool {
	view := w.store.View()
	path := view.Disk.Relative(event.Name)
	p := view.Policy
	return path == "." || p.Guards(path) ||
		event.Op != fsnotify.Write && p.Surface.Below(path) != model.Ordinary
}
