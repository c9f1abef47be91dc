package ledger

import (
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
)

// Hash returns the SHA-256 that content is stored under; for nil, no file, it is empty.
func Hash(content []byte) string {
	if content == nil {
		return ""
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Keep stores a version of a file and returns its hash.
func (b *Batch) Keep(content []byte) string {
	hash := Hash(content)
	if hash != "" {
		b.add(func(w *writer) { w.keep(hash, content) })
	}
	return hash
}

func (w *writer) keep(hash string, content []byte) {
	var stored bool
	if w.err == nil {
		w.err = w.tx.QueryRow(`SELECT EXISTS (SELECT 1 FROM blobs WHERE hash = ?)`, hash).Scan(&stored)
	}
	if !stored {
		w.exec(`INSERT INTO blobs VALUES (?, coalesce(?, x''))`, hash, content)
		w.exec(`DELETE FROM erased WHERE hash = ?`, hash)
	}
}

// ErrErased means that forget has erased a version.
var ErrErased = errors.New("that version was erased by `familiar forget`")

// Exact returns the version with this hash, checked against it.
func (l *Ledger) Exact(hash string) ([]byte, error) {
	if hash == "" {
		return nil, nil
	}
	var content []byte
	err := l.db.QueryRow(`SELECT content FROM blobs WHERE hash = ?`, hash).Scan(&content)
	if errors.Is(err, sql.ErrNoRows) {
		if _, err := l.successor(hash); err != nil {
			return nil, err
		}
		return nil, ErrErased
	}
	if err != nil {
		return nil, l.explain(err)
	}
	if content == nil {
		content = []byte{}
	}
	if Hash(content) != hash {
		return nil, l.damaged(fmt.Errorf("stored version %.12s does not match its hash", hash))
	}
	return content, nil
}

// Content is Exact, except that an erased version comes without its forgotten lines.
func (l *Ledger) Content(hash string) ([]byte, error) {
	for {
		content, err := l.Exact(hash)
		if !errors.Is(err, ErrErased) {
			return content, err
		}
		if hash, err = l.successor(hash); err != nil {
			return nil, err
		}
	}
}

func (l *Ledger) successor(hash string) (string, error) {
	var successor string
	err := l.db.QueryRow(`SELECT successor FROM erased JOIN events ON events.seq = erased.event
		WHERE erased.hash = ? AND kind = 'forget'`, hash).Scan(&successor)
	if errors.Is(err, sql.ErrNoRows) {
		return "", l.damaged(fmt.Errorf("stored version %.12s is missing", hash))
	}
	return successor, l.explain(err)
}

// Committed returns the hash of each file's committed version. Only events change it.
func (l *Ledger) Committed() (map[string]string, error) {
	hashes := map[string]string{}
	var path, hash string
	return hashes, l.each(`SELECT path, hash FROM committed`, nil, []any{&path, &hash}, func() error {
		hashes[path] = hash
		return nil
	})
}

// Sighting is what was last seen of a file on disk.
type Sighting struct {
	Hash string `json:"hash"`
	// Stamp changes whenever the file does. It is empty while the file is too fresh to tell.
	Stamp string `json:"stamp,omitempty"`
	// Mode and Link are those of the committed version: its permissions, and
	// its real path if a symlink leads there.
	Mode fs.FileMode `json:"mode,omitempty"`
	Link string      `json:"link,omitempty"`
}

// Sight stores a sighting.
func (b *Batch) Sight(path string, s Sighting) {
	b.add(func(w *writer) { w.exec(`INSERT OR REPLACE INTO sightings VALUES (?, ?)`, path, w.json(s)) })
}

// Sightings returns the last sighting of each file.
func (l *Ledger) Sightings() (map[string]Sighting, error) {
	all := map[string]Sighting{}
	var path string
	var text []byte
	return all, l.each(`SELECT path, record FROM sightings`, nil, []any{&path, &text}, func() error {
		var s Sighting
		if err := json.Unmarshal(text, &s); err != nil {
			return l.damaged(err)
		}
		all[path] = s
		return nil
	})
}
