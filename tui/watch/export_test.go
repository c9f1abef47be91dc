package watch

const (
	PolledFiles  = polledFiles
	KqueueBudget = kqueueBudget
)

var FolderEntries = folderEntries

func (w *Watcher) PollOften() { w.pollEvery = settleTime }

func (w *Watcher) WatchedFolders() []string { return w.events.WatchList() }
