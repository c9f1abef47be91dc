package store

import (
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"familiar/memory/notes"
	"familiar/memory/secrets"
	"familiar/model"
	"familiar/ward"
	"familiar/ward/ledger"
	"familiar/ward/store/disk"
	"familiar/ward/wire"
)

// Reader is the ledger, less the means to change it.
type Reader interface {
	Item(id string) (ledger.Item, bool, error)
	LastItem(key string) (ledger.Item, bool, error)
	Decided(limit int) ([]ledger.Item, error)
	Event(id string) (ledger.Entry, error)
	Walk(filter ledger.Filter, visit func(ledger.Entry) error) error
	Step(of ledger.Entry) ([]ledger.Entry, error)
	UndoOf(id string) (ledger.Entry, error)
	LastToUndo() (ledger.Entry, error)
	Authority() (ledger.Entry, error)
	Exact(hash string) ([]byte, error)
	Remains(hash string) (ledger.Remains, error)
	Marks() (map[string]model.Mark, error)
	Mark(entry string) (model.Mark, []string, error)
	Origins(notes []string) (map[string]model.Provenance, error)
	Activity(limit int) ([]model.Activity, error)
	Calls(filter ledger.CallFilter) ([]model.RecordedCall, error)
	CallSessions(period ledger.Period) ([]ledger.CallSession, error)
	CallsAround(period ledger.Period) (before, after time.Time, err error)
	SessionsNamed(prefix string, limit int) ([]ledger.NamedSession, error)
	Verify(check ledger.Check) (int, error)
}

// View reads a workspace. Its policy and time are fixed; the ledger, the disk and the waiting
// items are read as they are at each call.
type View struct {
	Paths   model.Paths
	Disk    disk.Workspace
	Ledger  Reader
	Secrets *secrets.Learner
	// Policy is, in a transaction, the one that its changes so far lead to.
	Policy *Policy
	Now    time.Time

	store *Store
	// spool has the versions of the transaction that the view belongs to, if any.
	spool *disk.Spool
}

// LastInjection is what the last session was told at its start. Forget clears it.
const LastInjection ledger.Setting[wire.Injection] = "injection"

// Get returns a setting, which is zero if it was never set.
func Get[T any](view View, setting ledger.Setting[T]) (T, error) {
	return setting.Get(view.store.ledger)
}

// Session returns the stored state of an agent session, which is zero for a new one.
func Session[T any](view View, id string) (T, error) {
	return ledger.Session[T](view.store.ledger, id)
}

// Findings returns what the last look at the disk found.
func (v View) Findings() *Findings { return v.store.findings.Load() }

// Live returns the items that wait or still have a pass to give, oldest first. The list is shared.
func (v View) Live() []ledger.Item { return *v.store.live.Load() }

// Waiting returns all that waits, oldest first. The list is shared.
func (v View) Waiting() []ledger.Item {
	live := v.Live()
	granted := func(item ledger.Item) bool { return item.State != model.Waiting }
	if slices.ContainsFunc(live, granted) {
		return slices.DeleteFunc(slices.Clone(live), granted)
	}
	return live
}

// LiveItem returns the newest live item with this key.
func (v View) LiveItem(key string) (ledger.Item, bool) {
	live := v.Live()
	for i := range slices.Backward(live) {
		if key != "" && live[i].Key == key {
			return live[i], true
		}
	}
	return ledger.Item{}, false
}

// IsTaken reports whether a running Update means to change an item.
// The answer holds for as long as an UpdateRecords lasts.
func (v View) IsTaken(id string) bool {
	_, taken := v.store.taken.Load(ledger.Seq(id))
	return taken
}

// Find returns the item with exactly this id, or this number.
func (v View) Find(id string) (ledger.Item, error) { return find(id, v.Ledger.Item) }

func find(id string, get func(id string) (ledger.Item, bool, error)) (ledger.Item, error) {
	item, found, err := get(strings.TrimSpace(id))
	if err != nil || found && item.HasID(id) {
		return item, err
	}
	return ledger.Item{}, model.Errorf("no item has the id %q", id).
		WithHint("`familiar inbox` lists what waits")
}

// Content returns a version that the ledger has, or that the view's transaction has kept.
func (v View) Content(hash string) ([]byte, error) {
	held := v.spool.Version(hash)
	if held == nil {
		return v.Ledger.Exact(hash)
	}
	content := make([]byte, held.Size())
	_, err := io.ReadFull(held, content)
	return content, err
}

// Layout returns the workspace's kept files of memory.
func (v View) Layout() notes.Layout { return notes.LayoutOf(v.Paths.Workspace, v.Policy.MemoryFile) }

// IsUnguardedMemory reports whether a path is a kept file that the agent is free to write, as a topic
// file is. The person's changes to it are in History, but it has no committed version, and so no drift.
func (v View) IsUnguardedMemory(path string) bool {
	return !v.Policy.Guards(path) && v.Layout().Has(path)
}

// Both returns a file on disk and as committed.
func (v View) Both(path string) (onDisk, committed []byte, err error) {
	if onDisk, err = v.Disk.Read(path); err != nil {
		return nil, nil, err
	}
	if hash := v.Policy.Committed[path]; hash != ledger.Hash(onDisk) && !v.IsUnguardedMemory(path) {
		committed, err = v.Content(hash)
		return onDisk, committed, err
	}
	return onDisk, onDisk, nil
}

// GuardedPath returns a protected or editable file's path in the workspace, in its committed spelling.
func (v View) GuardedPath(name string) (string, error) {
	path := disk.EscapeName(v.Disk.Relative(disk.UnescapeName(name)))
	if !v.Policy.Guards(path) {
		return "", model.Errorf("%s is not a protected or editable file of this workspace", name).
			WithHint("change it with any editor")
	}
	if committed := v.Policy.Path(path); committed != path && !v.Disk.IsOtherFile(path, committed) {
		return committed, nil
	}
	return path, nil
}

// Guarded returns the files on disk that the policy guards, and their folders.
func (v View) Guarded() (files, folders []string) { return v.store.guarded(v.Policy.Surface) }

// guarded returns the names of the files that a surface guards, and of their folders.
func (s *Store) guarded(surface *ward.Surface) (files, folders []string) {
	files, folders = surface.Guarded(os.DirFS(s.options.Paths.Workspace))
	filesOutside, foldersOutside := surface.GuardedOutside(s.options.Paths.Workspace)
	files = append(files, filesOutside...)
	folders = append(folders, foldersOutside...)
	for _, paths := range [][]string{files, folders} {
		for i, path := range paths {
			paths[i] = disk.EscapeName(path)
		}
	}
	if s.bare.Load() {
		return slices.DeleteFunc(files, func(path string) bool { return !keptWhenBare(path) }), []string{"."}
	}
	return files, folders
}
