package ledger

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"familiar/model"
)

// Hash returns the SHA-256 that content is stored under; for nil, no file, it is empty.
func Hash(content []byte) string {
	if content == nil {
		return ""
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// HashCopy copies content, and returns its Hash and its size.
func HashCopy(to io.Writer, from io.Reader) (hash string, size int64, err error) {
	sum := sha256.New()
	size, err = io.Copy(io.MultiWriter(to, sum), from)
	return hex.EncodeToString(sum.Sum(nil)), size, err
}

// Keep stores a version of a file and returns its hash.
func (b *Batch) Keep(content []byte) string {
	hash := Hash(content)
	if hash != "" {
		b.KeepFrom(hash, section(content))
	}
	return hash
}

func section(content []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

// KeepFrom stores the version with this hash. It is read at the commit, and never held whole.
func (b *Batch) KeepFrom(hash string, content *io.SectionReader) {
	b.add(func(w *writer) { w.keep(hash, content) })
}

func (w *writer) keep(hash string, content *io.SectionReader) {
	var stored bool
	if w.err == nil {
		w.err = w.tx.QueryRow(`SELECT EXISTS (SELECT 1 FROM blobs WHERE hash = ?)`, hash).Scan(&stored)
	}
	if !stored && w.err == nil {
		w.err = w.insertBlob(hash, content)
		w.exec(`DELETE FROM erased WHERE hash = ?`, hash)
	}
}

// ErrErased means that forget has erased a version, or some of it.
var ErrErased = errors.New("that version was erased by `familiar forget`")

// Exact returns the version with this hash, checked against it.
func (l *Ledger) Exact(hash string) ([]byte, error) {
	if hash == "" {
		return nil, nil
	}
	content := bytes.NewBuffer([]byte{})
	if err := l.Copy(content, hash); err != nil {
		return nil, err
	}
	return content.Bytes(), nil
}

// Copy is Exact for a version that need not be held whole. After an error, discard what it wrote.
func (l *Ledger) Copy(to io.Writer, hash string) error {
	var row, size int64
	var small []byte
	err := l.db.QueryRow(`SELECT rowid, length(content), iif(length(content) <= ?, content, NULL)
		FROM blobs WHERE hash = ?`, smallBytes, hash).Scan(&row, &size, &small)
	if errors.Is(err, sql.ErrNoRows) {
		_, err := l.Remains(hash)
		return cmp.Or(err, ErrErased)
	}
	sum := sha256.New()
	switch {
	case err != nil:
	case size <= smallBytes:
		_, err = io.MultiWriter(to, sum).Write(small)
	default:
		err = l.copyRow(io.MultiWriter(to, sum), row)
	}
	if err == nil && hex.EncodeToString(sum.Sum(nil)) != hash {
		return l.damaged(fmt.Errorf("stored version %.12s does not match its hash", hash))
	}
	return l.explain(err)
}

// Remains is what the ledger has of a version: all of it, unless there is an Erasure.
type Remains struct {
	// Hash and Size are those of what is left. The hash is empty if nothing is.
	Hash string
	Size int64
	model.Erasure
}

// Remains follows a version through every forget that altered it.
func (l *Ledger) Remains(hash string) (Remains, error) {
	r := Remains{Hash: hash}
	for passed := map[string]bool{}; r.Hash != ""; {
		err := l.db.QueryRow(`SELECT length(content) FROM blobs WHERE hash = ?`, r.Hash).Scan(&r.Size)
		if !errors.Is(err, sql.ErrNoRows) {
			return r, l.explain(err)
		}
		passed[r.Hash] = true
		var by int64
		err = l.db.QueryRow(`SELECT successor, event FROM erased JOIN events ON events.seq = erased.event
			WHERE erased.hash = ? AND kind = 'forget'`, r.Hash).Scan(&r.Hash, &by)
		if errors.Is(err, sql.ErrNoRows) || passed[r.Hash] && err == nil {
			return r, l.damaged(fmt.Errorf("stored version %.12s is missing", r.Hash))
		}
		if err != nil {
			return r, l.explain(err)
		}
		r.Erasure = model.Erasure{By: cmp.Or(r.By, EventID(by)), Whole: r.Hash == ""}
	}
	return r, nil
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
	// Via is the symlink, the file itself or a folder above it, that led to Link.
	Via Symlink `json:"via,omitzero"`
}

// Symlink is a link in the workspace and what it says.
type Symlink struct {
	Path   string `json:"path"`
	Target string `json:"target"`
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
