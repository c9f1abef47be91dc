package index

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
	_ "modernc.org/sqlite" // the driver
)

const schema = `
CREATE TABLE IF NOT EXISTS segments (id INTEGER PRIMARY KEY, head BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS pages (id INTEGER PRIMARY KEY, content BLOB NOT NULL);`

// mostPages is the room between segments' ids. A page's id is its segment's plus its number.
const mostPages = 1 << 20

// Store holds the segments of one workspace, which several processes may share. What it cannot write
// it keeps in memory. It may be shared between goroutines.
//
// The database has no journal and no side files, so anyone may delete it at any time. Damage from a
// crash is found as any other is, by SQLite or by a checksum.
type Store struct {
	path string
	file fs.FileInfo
	db   *sql.DB
	read *sql.Stmt

	mu       sync.Mutex
	segments map[int64]*Segment
}

// InMemory returns a store with no file.
func InMemory() *Store { return &Store{segments: map[int64]*Segment{}} }

// Open opens or makes the store of one edition in a folder, and erases all others there.
func Open(folder, edition string) (*Store, error) {
	s := InMemory()
	s.path = filepath.Join(folder, edition+".db")
	if err := errors.Join(os.MkdirAll(folder, 0o700), erase(folder, s.path)); err != nil {
		return nil, err
	}
	// Only a new file is opened here: closing a descriptor drops the process's locks on its file.
	if file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	}
	if err := s.connect(); err != nil {
		s.Discard()
		return nil, err
	}
	return s, nil
}

func (s *Store) connect() (err error) {
	if s.file, err = os.Stat(s.path); err != nil {
		return err
	}
	options := url.Values{"mode": {"rw"}, "_txlock": {"immediate"}, "_pragma": {
		"busy_timeout(10000)", "page_size(16384)", "journal_mode(memory)", "synchronous(off)", "secure_delete(on)",
		"cache_size(32)",
	}}
	address := url.URL{Scheme: "file", Path: s.path, RawQuery: options.Encode()}
	if s.db, err = sql.Open("sqlite", address.String()); err != nil {
		return err
	}
	s.db.SetMaxOpenConns(1) // a second might find another file at the path
	if _, err = s.db.Exec(schema); err != nil {
		return err
	}
	s.read, err = s.db.Prepare(`SELECT content FROM pages WHERE id = ?`)
	return err
}

// Erase deletes every store in a folder.
func Erase(folder string) error { return erase(folder, "") }

func erase(folder, kept string) error {
	items, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, item := range items {
		if path := filepath.Join(folder, item.Name()); path != kept {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}

// IsShared reports whether the store has a file.
func (s *Store) IsShared() bool { return s.db != nil }

// Gone reports whether the store's file has been deleted or replaced.
func (s *Store) Gone() bool {
	if s.file == nil {
		return false
	}
	now, err := os.Stat(s.path)
	return err != nil || !os.SameFile(now, s.file)
}

// Close lets go of the file. The segments that were in it can no longer be read.
func (s *Store) Close() {
	if s.db != nil {
		_ = s.db.Close()
	}
}

// Discard closes a damaged store and deletes its file.
func (s *Store) Discard() {
	if s.file != nil && !s.Gone() {
		_ = os.RemoveAll(s.path)
	}
	s.Close()
}

// TryLock makes the caller the one process that adds to the store, unless another is. The lock only
// spares work, so it is granted where none can be had.
func (s *Store) TryLock() (unlock func(), ok bool) {
	if s.db == nil {
		return func() {}, true
	}
	folder, err := os.Open(filepath.Dir(s.path))
	if err != nil {
		return func() {}, true
	}
	if err := unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		_ = folder.Close()
		return nil, false
	}
	return func() { _ = folder.Close() }, true
}

// Segments returns what the store holds now. A segment that it held before is the same pointer.
func (s *Store) Segments() ([]*Segment, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != nil {
		if err := s.reload(); err != nil {
			return nil, err
		}
	}
	var all []*Segment
	for _, id := range slices.Sorted(maps.Keys(s.segments)) {
		all = append(all, s.segments[id])
	}
	return all, nil
}

func (s *Store) reload() error {
	tx, err := s.db.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it only reads
	ids, err := segmentIDs(tx)
	if err != nil {
		return err
	}
	maps.DeleteFunc(s.segments, func(id int64, old *Segment) bool {
		return old.load != nil && !slices.Contains(ids, id)
	})
	for _, id := range ids {
		if s.segments[id] != nil {
			continue
		}
		head, err := scanSealed(id, tx.QueryRow(`SELECT head FROM segments WHERE id = ?`, id))
		if err != nil {
			return err
		}
		segment := decodeHead(head)
		segment.id = id
		segment.load = func(page int) ([]byte, error) {
			return scanSealed(id+int64(page), s.read.QueryRow(id+int64(page)))
		}
		s.segments[id] = segment
	}
	return nil
}

func segmentIDs(tx *sql.Tx) (ids []int64, err error) {
	rows, err := tx.Query(`SELECT id FROM segments`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		ids = append(ids, 0)
		if err := rows.Scan(&ids[len(ids)-1]); err != nil {
			return nil, err
		}
	}
	return ids, rows.Err()
}

func scanSealed(id int64, row *sql.Row) ([]byte, error) {
	var content []byte
	if err := row.Scan(&content); err != nil {
		return nil, err
	}
	return unsealed(id, content)
}

// Add stores a new segment. After an error, the store has it in memory.
func (s *Store) Add(segment *Segment) (err error) {
	segment.id = rand.Int64N(1<<40) * mostPages
	if s.db != nil {
		if err = s.write(func(tx *sql.Tx) error { return insert(tx, segment) }); err == nil {
			return nil
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.segments[segment.id] = segment
	return err
}

func insert(tx *sql.Tx, segment *Segment) error {
	statement, err := tx.Prepare(`INSERT INTO pages VALUES (?, ?)`)
	if err != nil {
		return err
	}
	defer statement.Close()
	for number := range 1 + len(segment.firstKeys) {
		id := segment.id + int64(number)
		page := segment.pages[number]
		if number == 0 {
			page = segment.shapes
		}
		if _, err := statement.Exec(id, sealed(id, page)); err != nil {
			return err
		}
	}
	_, err = tx.Exec(`INSERT INTO segments VALUES (?, ?)`, segment.id, sealed(segment.id, segment.head()))
	return err
}

// Remove erases a segment. A search that is still reading it gets an error.
func (s *Store) Remove(segment *Segment) error {
	if segment.load == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.segments, segment.id)
		return nil
	}
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM segments WHERE id = ?1; DELETE FROM pages WHERE id BETWEEN ?1 AND ?2`,
			segment.id, segment.id+mostPages-1)
		return err
	})
}

func (s *Store) write(change func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}
