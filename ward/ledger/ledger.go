package ledger

import (
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	_ "modernc.org/sqlite" // the driver

	"familiar/model"
)

// FileName is the ledger's name in a workspace's state folder.
const FileName = "ledger.db"

// Ledger is safe for concurrent use. Reads never wait for a write.
type Ledger struct {
	db   *sql.DB
	path string
	// upgradedFrom is the format that this opening found, if it upgraded the ledger.
	upgradedFrom int

	writing sync.Mutex
	// compressor is guarded by writing.
	compressor compressor
}

// Open opens the ledger in a state folder. It creates one if there is none, and upgrades an older one.
func Open(dir string) (*Ledger, error) { return OpenWatching(dir, nil) }

// OpenWatching is Open that tells watch, which may be nil, about a long upgrade.
func OpenWatching(dir string, watch Watcher) (*Ledger, error) {
	path := filepath.Join(dir, FileName)
	if err := createPrivate(path); err != nil && !errors.Is(err, os.ErrExist) {
		return nil, model.Errorf("cannot create the ledger: %w", err).
			WithHint("make that folder writable, or set FAMILIAR_STATE to another")
	}
	return openUpgraded(path, watch)
}

// OpenAsIs opens an existing ledger and never upgrades it, for a look at one that may be another
// enforcer's. Only events, settings, marks and committed hashes can be read in every format.
func OpenAsIs(dir string) (*Ledger, error) {
	l, _, err := inspect(filepath.Join(dir, FileName))
	return l, err
}

// Close closes the ledger.
func (l *Ledger) Close() error { return l.db.Close() }

// createPrivate makes an empty file that must not exist. SQLite would make it readable by all,
// and its side files copy this mode. It opens no existing file, because closing a descriptor
// drops all the locks that the process has on that file.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// connect prepares connections to an existing file. It reads nothing yet.
func connect(path string, pragmas ...string) (*Ledger, error) {
	options := url.Values{
		"mode":    {"rw"},
		"_txlock": {"immediate"},
		"_pragma": append(pragmas,
			"synchronous(full)",
			"fullfsync(on)", // on macOS, a plain fsync leaves the data in the drive's cache
			"wal_autocheckpoint(128)",
			"journal_size_limit(1048576)",
		),
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: options.Encode()}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(8)
	return &Ledger{db: db, path: path}, nil
}

// inspect opens a ledger of this format or an older one, and says how it is laid out.
func inspect(path string) (*Ledger, layout, error) {
	l, err := connect(path, "busy_timeout(10000)", "secure_delete(on)")
	if err != nil {
		return nil, layout{}, err
	}
	found, err := l.layout()
	if err != nil {
		_ = l.Close()
		return nil, found, err
	}
	return l, found, nil
}
