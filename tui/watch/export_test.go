package watch

const (
	PolledFiles  = polledFiles
	KqueueBudget = kqueueBudget
)

var FolderEntries = folderEntries

// Hurry shortens the waits, which would otherwise be most of the time that the tests take.
func (w *Watcher) Hurry() {
	w.pollEvery = settleTime / 6
	w.settleAfter = settleTime / 6
}

func (w *Watcher) WatchedFolders() []string { return w.events.WatchList() }
