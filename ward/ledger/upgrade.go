package ledger

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"syscall"
	"time"

	codes "modernc.org/sqlite/lib"

	"familiar/model"
)

// Format is the number of the last migration. A ledger keeps its own in SQLite's user_version.
const Format = 2

// migrations/N.sql takes the schema from format N-1 to N. A released one is never edited.
// A new format adds a file, a case in moveData if SQL is not enough, and a ledger in testdata/ledgers.
//
//go:embed migrations/*.sql
var migrations embed.FS

// moveData is the part of a migration that follows its SQL.
func moveData(t *transaction, format int, watch Watcher) {
	if format == 2 {
		moveToFormat2(t, watch)
	}
}

const (
	// quickUpgradeBytes is the size up to which a ledger is upgraded before anyone would wonder.
	quickUpgradeBytes = 1 << 20
	// quickWait is the same for the time spent waiting on another process's upgrade.
	quickWait = 200 * time.Millisecond
	// autoVacuumFull is SQLite's setting under which every commit gives freed pages back.
	autoVacuumFull = 1
)

// Progress is how far an upgrade has come.
type Progress struct {
	Percent int
	// Elsewhere means that another process is doing it, so Percent is not known.
	Elsewhere bool
}

// Watcher hears about an upgrade that is not over in a moment, first of all before it begins.
// By returning an error it gives the upgrade up, which loses nothing.
type Watcher func(Progress) error

func (watch Watcher) tell(p Progress) error {
	if watch == nil {
		return nil
	}
	return watch(p)
}

// layout is what an upgrade changes about a ledger.
type layout struct {
	format     int
	autoVacuum int
	journal    string
}

func (found layout) current() bool {
	return found == layout{format: Format, autoVacuum: autoVacuumFull, journal: "wal"}
}

func (l *Ledger) layout() (found layout, err error) {
	if err := l.db.QueryRow(`PRAGMA user_version`).Scan(&found.format); err != nil {
		return found, l.explain(err)
	}
	if found.format > Format {
		return found, model.Errorf("%s has format %d, from a newer familiar; this one reads format %d",
			l.path, found.format, Format).WithHint("upgrade familiar; the ledger is untouched")
	}
	return found, l.explain(cmp.Or(
		l.db.QueryRow(`PRAGMA auto_vacuum`).Scan(&found.autoVacuum),
		l.db.QueryRow(`PRAGMA journal_mode`).Scan(&found.journal),
	))
}

func openUpgraded(path string, watch Watcher) (l *Ledger, err error) {
	var format int
	openIfCurrent := func() error {
		opened, found, err := inspect(path)
		if err != nil {
			return err
		}
		if !found.current() {
			format = found.format
			return opened.Close()
		}
		l = opened
		return nil
	}
	dir := filepath.Dir(path)
	if err := withUpgradeLock(dir, syscall.LOCK_SH, watch, openIfCurrent); err != nil || l != nil {
		return l, err
	}
	err = withUpgradeLock(dir, syscall.LOCK_EX, watch, func() error {
		// Another process may have done it since.
		if err := openIfCurrent(); err != nil || l != nil {
			return err
		}
		if err := upgrade(path, watch); err != nil {
			return err
		}
		if l, _, err = inspect(path); err == nil {
			l.upgradedFrom = format
		}
		return err
	})
	return l, err
}

// LogUpgrade logs the upgrade that this opening made, if any.
func (l *Ledger) LogUpgrade(log *slog.Logger) {
	if l.upgradedFrom > 0 {
		log.Info("upgraded the ledger", "from", l.upgradedFrom, "to", Format)
	}
}

// AwaitUpgrade returns once no other process is upgrading the ledger in a state folder.
// Call it before anything that waits only so long for an enforcer.
func AwaitUpgrade(dir string, watch Watcher) error {
	if _, err := os.Stat(filepath.Join(dir, FileName)); err != nil {
		return nil // whoever opens it will say what is wrong
	}
	return withUpgradeLock(dir, syscall.LOCK_SH, watch, func() error { return nil })
}

// withUpgradeLock runs do under a lock on the state folder, which an upgrade holds exclusively.
func withUpgradeLock(dir string, how int, watch Watcher, do func() error) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	for began := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		err := syscall.Flock(int(folder.Fd()), how|syscall.LOCK_NB)
		if err == nil {
			break
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return fmt.Errorf("cannot lock %s: %w", dir, err)
		}
		if time.Since(began) < quickWait {
			continue
		}
		if err := watch.tell(Progress{Elsewhere: true}); err != nil {
			return err
		}
	}
	// A child between fork and exec shares the descriptor, so closing alone may not unlock.
	defer func() { _ = syscall.Flock(int(folder.Fd()), syscall.LOCK_UN) }()
	return do()
}

// upgrade makes a ledger current. Each of its steps is atomic, and the next start does those that are left.
func upgrade(path string, watch Watcher) error {
	if info, err := os.Stat(path); err == nil && info.Size() <= quickUpgradeBytes {
		watch = nil
	}
	if err := watch.tell(Progress{}); err != nil {
		return err
	}
	// SQLite grants the exclusive lock only while no other program has the ledger open at all.
	// The old tables are not overwritten as they are dropped, since the file is rewritten afterwards.
	l, err := connect(path, "busy_timeout(2000)", "locking_mode(exclusive)", "secure_delete(fast)")
	if err != nil {
		return err
	}
	l.db.SetMaxOpenConns(1)
	err = cmp.Or(l.migrate(watch), l.Close())
	if sqliteCode(err) == codes.SQLITE_BUSY {
		return model.Errorf("the ledger %s needs an upgrade, but another program has it open", path).
			WithHint("if that is an older enforcer, run `familiar enforcer stop` and try again")
	}
	if err != nil {
		return err
	}
	_ = watch.tell(Progress{Percent: 100}) // it is too late to give up
	return nil
}

func (l *Ledger) migrate(watch Watcher) error {
	// In a file that has tables, auto_vacuum takes effect only at the VACUUM below.
	if _, err := l.db.Exec(`PRAGMA auto_vacuum = full; PRAGMA journal_mode = wal`); err != nil {
		return l.explain(err)
	}
	err := l.write(func(t *transaction) {
		var format int
		t.row(`PRAGMA user_version`)(&format)
		for format < Format && t.err == nil {
			format++
			schema, err := migrations.ReadFile(fmt.Sprintf("migrations/%d.sql", format))
			t.ok(err)
			t.exec(string(schema))
			moveData(t, format, watch)
			t.exec(fmt.Sprintf(`PRAGMA user_version = %d`, format))
		}
	})
	if err != nil {
		return err
	}
	found, err := l.layout()
	if err == nil && !found.current() {
		_, err = l.db.Exec(`VACUUM`)
	}
	return l.explain(err)
}
