package keeper

import (
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"

	"familiar/model"
)

// FileName is the file of copies, in the state folder.
const FileName = "copies.db"

const schema = `
CREATE TABLE IF NOT EXISTS copies (id INTEGER PRIMARY KEY, path TEXT NOT NULL, state TEXT NOT NULL,
	holder TEXT NOT NULL, stamp INTEGER NOT NULL, event INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS contents (id INTEGER PRIMARY KEY, content BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS lost ON copies (path) WHERE state = 'lost';`

// state says what a copy is of.
type state string

const (
	// present is a file as it is now.
	present state = "present"
	// archived is one whose text now lies in a holder that has no copy of its own, such as a tar file.
	archived state = "archived"
	// lost is one that waits for the person.
	lost state = "lost"
)

// record is all of a copy but its content.
type record struct {
	id     int64
	path   string
	state  state
	holder string
	// stamp is that of the file, or of its holder. Zero means that it must be read again.
	stamp int64
	// event is the number of the ledger's last event when the copy was made.
	event int64
}

// shelf is the file of copies. It is opened at first use, so that it costs a start nothing.
type shelf struct {
	path string
	// damaged is set by any use that finds the file so, until it is made again.
	damaged atomic.Bool

	mu      sync.Mutex
	db      *sql.DB
	encoder *zstd.Encoder
	decoder *zstd.Decoder
}

// presence says whether the file is open, and whether it is at its path.
func (s *shelf) presence() (isOpen, exists bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := os.Lstat(s.path)
	return s.db != nil, !errors.Is(err, fs.ErrNotExist)
}

func (s *shelf) open() (db *sql.DB, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != nil {
		return s.db, nil
	}
	if !s.damaged.Load() {
		s.removeSuccessor()
	}
	// SQLite would make the file readable by all.
	if file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	}
	if err := s.makeCoders(); err != nil {
		return nil, err
	}
	options := url.Values{"mode": {"rw"}, "_txlock": {"immediate"}, "_pragma": {
		"busy_timeout(10000)", "secure_delete(on)", "auto_vacuum(full)", "cache_size(64)",
	}}
	address := url.URL{Scheme: "file", Path: s.path, RawQuery: options.Encode()}
	if db, err = sql.Open("sqlite", address.String()); err != nil {
		return nil, err
	}
	if _, err := db.Exec(schema); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s.db = db
	return db, nil
}

func (s *shelf) makeCoders() (err error) {
	if s.decoder != nil {
		return nil
	}
	s.encoder, err = zstd.NewWriter(nil,
		zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true), zstd.WithWindowSize(128<<10))
	if err == nil {
		s.decoder, err = zstd.NewReader(nil,
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(model.MaxDocumentBytes))
	}
	return err
}

// close lets go of the file until its next use. The caller holds mu, or is the only user.
func (s *shelf) close() error {
	db := s.db
	if db == nil {
		return nil
	}
	s.db = nil
	return db.Close()
}

// explain names the file in an error, with the way out.
func (s *shelf) explain(err error) error {
	if err == nil {
		return nil
	}
	hint := "check that the file is yours and writable, and that its disk has room"
	if isDamage(err) {
		s.damaged.Store(true)
		hint = "a running enforcer makes it again within a minute"
	}
	return model.Errorf("the copies of the logs in %s cannot be used: %w", s.path, err).WithHint("%s", hint)
}

// records returns the copies that meet a condition, the oldest first. An error comes with those before it.
func (s *shelf) records(where string, args ...any) (found []*record, err error) {
	if isOpen, exists := s.presence(); !isOpen && !exists {
		return nil, nil
	}
	defer func() { err = s.explain(err) }()
	db, err := s.open()
	if err != nil {
		return nil, err
	}
	query := `SELECT id, path, state, holder, stamp, event FROM copies WHERE ` + where + ` ORDER BY id`
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var r record
		if err := rows.Scan(&r.id, &r.path, &r.state, &r.holder, &r.stamp, &r.event); err != nil {
			return found, errDamaged
		}
		found = append(found, &r)
	}
	return found, rows.Err()
}

func (s *shelf) content(r *record) ([]byte, error) {
	db, err := s.open()
	if err != nil {
		return nil, s.explain(err)
	}
	var packed []byte
	if err := db.QueryRow(`SELECT content FROM contents WHERE id = ?`, r.id).Scan(&packed); err != nil {
		return nil, s.explain(err)
	}
	content, err := s.decoder.DecodeAll(packed, []byte{})
	if err != nil {
		return nil, s.explain(errDamaged)
	}
	return content, nil
}

// batchBytes is about how much a batch holds before it is stored.
const batchBytes = 1 << 20

// batch gathers changes to the shelf. After a fault it does nothing, and flush reports the fault.
type batch struct {
	shelf   *shelf
	changes []change
	size    int
	err     error
}

type change struct {
	record  *record
	content []byte
	erases  bool
}

// put stores a record and, unless it is nil, its content.
func (b *batch) put(r *record, content []byte) { b.add(change{record: r, content: content}) }

func (b *batch) erase(r *record) { b.add(change{record: r, erases: true}) }

func (b *batch) add(c change) {
	const rowCost = 256
	b.changes = append(b.changes, c)
	if b.size += len(c.content) + rowCost; b.size >= batchBytes {
		b.err = b.flush()
	}
}

func (b *batch) flush() error {
	if b.err == nil && len(b.changes) > 0 {
		b.err = b.shelf.explain(b.shelf.store(b.changes))
	}
	b.changes = nil
	b.size = 0
	return b.err
}

func (s *shelf) store(changes []change) error {
	db, err := s.open()
	if err != nil {
		return err
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	for _, c := range changes {
		if err := s.apply(tx, c); err != nil {
			return errors.Join(err, tx.Rollback())
		}
	}
	return tx.Commit()
}

func (s *shelf) apply(tx *sql.Tx, c change) error {
	r := c.record
	if c.erases {
		_, err := tx.Exec(`DELETE FROM copies WHERE id = ?1; DELETE FROM contents WHERE id = ?1`, r.id)
		return err
	}
	err := tx.QueryRow(`INSERT OR REPLACE INTO copies VALUES (nullif(?, 0), ?, ?, ?, ?, ?) RETURNING id`,
		r.id, r.path, r.state, r.holder, r.stamp, r.event).Scan(&r.id)
	if err == nil && c.content != nil {
		_, err = tx.Exec(`INSERT OR REPLACE INTO contents VALUES (?, ?)`,
			r.id, s.encoder.EncodeAll(c.content, []byte{}))
	}
	return err
}
