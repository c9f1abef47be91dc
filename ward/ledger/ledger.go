// Package ledger is a workspace's private SQLite store: the hash-chained events,
// every version of every guarded file, waiting items, holds and review marks.
// One process writes it at a time; the enforcer's lock on the workspace sees to that.
package ledger

import (
	"context"
	"database/sql"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	_ "modernc.org/sqlite" // the driver
	codes "modernc.org/sqlite/lib"

	"familiar/model"
)

// Format is the version of the schema, kept in SQLite's user_version.
const Format = 1

// FileName is the ledger's name in a workspace's state folder.
const FileName = "ledger.db"

//go:embed schema.sql
var schema string

// ErrNotFound means that no event or item has the id.
var ErrNotFound = errors.New("not found")

// Ledger is safe for concurrent use. Reads never wait for a write.
type Ledger struct {
	db      *sql.DB
	path    string
	writing sync.Mutex
}

// Open opens the ledger in a state folder, creating it if there is none.
func Open(dir string) (*Ledger, error) {
	l := &Ledger{path: filepath.Join(dir, FileName)}
	// SQLite would make the file readable by all; its side files copy this mode.
	// Closing a descriptor drops the process's locks on a file, so open only a new one.
	if f, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = f.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return nil, model.Errorf("cannot create the ledger: %w", err).
			WithHint("make that folder writable, or set FAMILIAR_STATE to another")
	}
	address := url.URL{Scheme: "file", Path: l.path, RawQuery: url.Values{
		"_txlock": {"immediate"},
		"_pragma": {"busy_timeout(10000)", "synchronous(full)", "secure_delete(on)"},
	}.Encode()}
	var err error
	if l.db, err = sql.Open("sqlite", address.String()); err != nil {
		return nil, err
	}
	l.db.SetMaxOpenConns(8)
	if err := l.prepare(); err != nil {
		_ = l.db.Close()
		return nil, err
	}
	return l, nil
}

func (l *Ledger) prepare() error {
	var format int
	if err := l.db.QueryRow(`PRAGMA user_version`).Scan(&format); err != nil {
		return l.explain(err)
	}
	switch {
	case format > Format:
		return model.Errorf("%s has format %d, from a newer familiar; this one reads format %d", l.path, format, Format).
			WithHint("upgrade familiar; the ledger is untouched")
	case format == Format:
		return nil
	}
	if _, err := l.db.Exec(`PRAGMA journal_mode = wal`); err != nil {
		return l.explain(err)
	}
	return l.write(func(tx *writer) {
		tx.exec(schema)
		tx.exec(fmt.Sprintf(`PRAGMA user_version = %d`, Format))
	})
}

// Close closes the ledger.
func (l *Ledger) Close() error { return l.db.Close() }

// explain names the ledger in a SQLite error, with the way out.
func (l *Ledger) explain(err error) error {
	var fault interface{ Code() int }
	if !errors.As(err, &fault) {
		return err
	}
	switch fault.Code() & 0xff {
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return l.damaged(err)
	case codes.SQLITE_FULL, codes.SQLITE_IOERR:
		return model.Errorf("cannot write the ledger %s: %w", l.path, err).
			WithHint("the disk may be full; free some space and try again")
	case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_PERM:
		return model.Errorf("cannot write the ledger %s: %w", l.path, err).
			WithHint("make it and its folder writable")
	}
	return fmt.Errorf("the ledger %s: %w", l.path, err)
}

func (l *Ledger) damaged(err error) error {
	return model.Errorf("the ledger %s is damaged: %w", l.path, err).
		WithHint("put back a backup, or move it aside to start anew from the files on disk; the workspace is untouched")
}

// writer is a transaction that remembers its first error and then does nothing.
type writer struct {
	conn *sql.Conn
	tx   *sql.Tx
	err  error
}

func (w *writer) exec(query string, args ...any) {
	if w.err == nil {
		_, w.err = w.tx.Exec(query, args...)
	}
}

func (w *writer) json(value any) string {
	text, err := json.Marshal(value)
	w.err = errors.Join(w.err, err)
	return string(text)
}

func (l *Ledger) write(do func(*writer)) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	conn, err := l.db.Conn(context.Background())
	if err != nil {
		return l.explain(err)
	}
	defer conn.Close()
	tx, err := conn.BeginTx(context.Background(), nil)
	if err != nil {
		return l.explain(err)
	}
	w := &writer{conn: conn, tx: tx}
	if do(w); w.err != nil {
		_ = tx.Rollback()
		return l.explain(w.err)
	}
	return l.explain(tx.Commit())
}

// each scans every row of a query into the same places, and calls visit after each.
func (l *Ledger) each(query string, args, into []any, visit func() error) error {
	rows, err := l.db.Query(query, args...)
	if err != nil {
		return l.explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return l.explain(err)
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return l.explain(rows.Err())
}

// records decodes the one JSON column of a query.
func records[T any](l *Ledger, query string, args ...any) ([]T, error) {
	var all []T
	var text []byte
	err := l.each(query, args, []any{&text}, func() error {
		var value T
		if err := json.Unmarshal(text, &value); err != nil {
			return l.damaged(err)
		}
		all = append(all, value)
		return nil
	})
	return all, err
}

// record is records for a query with at most one row.
func record[T any](l *Ledger, query string, args ...any) (value T, found bool, err error) {
	all, err := records[T](l, query, args...)
	if len(all) == 0 {
		return value, false, err
	}
	return all[0], true, err
}
