package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"familiar/model"
)

// sideFiles end the names of the files that SQLite keeps beside a ledger.
func sideFiles() []string { return []string{"-wal", "-shm", "-journal"} }

// Backup writes a consistent copy of the ledger in a state folder to a file, while others go on
// writing. Only the owner can read the copy. Without replace, an existing file is an os.ErrExist.
func Backup(dir, file string, replace bool) error {
	if _, err := os.Lstat(file); err == nil && !replace {
		return fmt.Errorf("%s: %w", file, os.ErrExist)
	}
	l, err := OpenAsIs(dir)
	if err != nil {
		return err
	}
	defer l.Close()
	// The copy gets its name only when it is whole.
	partial, err := os.CreateTemp(filepath.Dir(file), ".familiar-backup-")
	if err != nil {
		return cannotWrite(file, err)
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	if _, err := l.db.Exec(`VACUUM INTO ?`, partial.Name()); err != nil {
		if isDamage(err) {
			return l.damaged(err)
		}
		return cannotWrite(file, err)
	}
	err = partial.Sync()
	if err == nil && !replace {
		err = createPrivate(file) // in case one has appeared meanwhile
	}
	if err == nil {
		err = renameDurably(partial.Name(), file)
	}
	if err != nil {
		return cannotWrite(file, err)
	}
	return nil
}

func cannotWrite(file string, err error) error {
	if named, ok := errors.AsType[*os.PathError](err); ok {
		err = named.Err
	}
	return model.Errorf("cannot write %s: %w", file, err).
		WithHint("name a file in a folder that you can write, on a disk that has room")
}

func renameDurably(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	return cmp.Or(folder.Sync(), folder.Close())
}

// Staged is a private copy of a backup, upgraded and checked, that can become a workspace's ledger.
// Discard it in the end, whether or not it was installed.
type Staged struct {
	*Ledger
	// Events is the length of its chain.
	Events int
	// folder is inside the state folder.
	folder string
}

// Stage copies a backup of any format into a state folder and verifies it. The backup is only read.
func Stage(dir, file string, watch Watcher) (*Staged, error) {
	// A copy that a killed restore left would be out of the reach of forget.
	const prefix = "restoring-"
	folders, _ := os.ReadDir(dir)
	for _, left := range folders {
		if stale, _ := filepath.Match(prefix+"*", left.Name()); stale {
			_ = os.RemoveAll(filepath.Join(dir, left.Name()))
		}
	}
	folder, err := os.MkdirTemp(dir, prefix)
	if err != nil {
		return nil, err
	}
	s := &Staged{folder: folder}
	if err := s.load(file, watch); err != nil {
		s.Discard()
		return nil, err
	}
	return s, nil
}

func (s *Staged) load(file string, watch Watcher) error {
	path := filepath.Join(s.folder, FileName)
	if err := copyFile(file, path); err != nil {
		return model.Errorf("cannot read the backup: %w", err).WithHint("name a file that `familiar backup` wrote")
	}
	// A ledger that was copied by hand, or set aside, may have its latest commits in its log.
	if err := copyFile(file+"-wal", path+"-wal"); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	err := s.check(watch)
	if err == nil {
		return nil
	}
	if _, broken := errors.AsType[*Fault](err); broken || isDamage(err) {
		return model.Errorf("%s is not a sound backup: %s", file, causeOf(err)).
			WithHint("try another backup; nothing was changed")
	}
	return model.Errorf("%s cannot be restored: %w", file, err)
}

func (s *Staged) check(watch Watcher) error {
	found, err := OpenAsIs(s.folder)
	if err != nil {
		return err
	}
	if err := cmp.Or(found.checkFile(), found.Close()); err != nil {
		return err
	}
	if s.Ledger, err = OpenWatching(s.folder, watch); err != nil {
		return err
	}
	s.Events, err = s.Verify(func(model.Event, map[string]string) error { return nil })
	return err
}

// checkFile tests that SQLite finds the file sound, and that it is a ledger.
func (l *Ledger) checkFile() error {
	return l.read(func(t *transaction) {
		var verdict string
		if t.row(`PRAGMA integrity_check(1)`)(&verdict); verdict != "ok" {
			t.ok(damagef("%s", verdict))
		}
		isLedger := t.row(`SELECT name FROM sqlite_schema WHERE name = 'events_remain'`)(new(string))
		if !isLedger || !t.row(`SELECT seq FROM events LIMIT 1`)(new(int64)) {
			t.ok(damagef("it holds no ledger"))
		}
	})
}

// Install makes the copy the ledger of its state folder, which nobody may have open. The ledger that
// it replaces, if any, goes into a new folder there; Install returns its path.
// Whenever this is killed, one of the two is in place and whole.
func (s *Staged) Install(now time.Time) (aside string, err error) {
	if err := cmp.Or(s.Shred(), s.Close()); err != nil {
		return "", err
	}
	dir := filepath.Dir(s.folder)
	path := filepath.Join(dir, FileName)
	if _, err := os.Stat(path); err == nil {
		if aside, err = setAside(dir, now); err != nil {
			return "", model.Errorf("cannot keep the present ledger aside: %w", err).
				WithHint("free some space and try again; nothing was changed")
		}
	}
	// SQLite would replay the old ledger's log over the new one.
	for _, ending := range sideFiles() {
		if err := os.Remove(path + ending); err != nil && !errors.Is(err, os.ErrNotExist) {
			return aside, err
		}
	}
	return aside, renameDurably(s.path, path)
}

// Discard removes what is left of the copy.
func (s *Staged) Discard() {
	if s.Ledger != nil {
		_ = s.Close()
	}
	_ = os.RemoveAll(s.folder)
}

// setAside copies a ledger's files as they are, since it may be too damaged to open.
func setAside(dir string, now time.Time) (string, error) {
	if l, err := OpenAsIs(dir); err == nil {
		_ = l.Shred() // if this fails, the log is copied too
		_ = l.Close()
	}
	folder, err := os.MkdirTemp(dir, "replaced-"+now.Format("2006-01-02")+"-")
	if err != nil {
		return "", err
	}
	for _, name := range []string{FileName, FileName + "-wal"} {
		err := copyFile(filepath.Join(dir, name), filepath.Join(folder, name))
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			_ = os.RemoveAll(folder)
			return "", err
		}
	}
	return filepath.Join(folder, FileName), nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Sync(), target.Close())
}
