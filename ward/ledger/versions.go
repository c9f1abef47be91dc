package ledger

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"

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

// Keep stores a version of a file and returns its hash. If an event or item of the batch says
// which version it changes, only the difference is stored.
func (b *Batch) Keep(content []byte) string {
	hash := Hash(content)
	if hash != "" {
		b.KeepFrom(hash, io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))))
	}
	return hash
}

// KeepFrom is Keep for the version with this hash. It is read at the commit, and never held whole.
func (b *Batch) KeepFrom(hash string, content *io.SectionReader) {
	b.add(func(c *commit) {
		if !c.has(hash) {
			generation, base := c.chainOf(c.predecessors[hash]).next()
			c.insertVersion(versionRow{hash: hash, size: content.Size(), generation: generation}, content, base)
			c.revive(hash)
		}
	})
}

// Expect names the changes that a later batch will record, for versions that this one keeps ahead of it.
func (b *Batch) Expect(versions []model.Version) { b.expected = append(b.expected, versions...) }

// predecessors returns, for each version that the batch makes, the one that it is a change to.
func (b *Batch) predecessors() map[string]string {
	before := map[string]string{}
	note := func(versions []model.Version) {
		for _, v := range versions {
			for _, step := range steps(v) {
				before[step.After] = cmp.Or(before[step.After], step.Before)
			}
		}
	}
	note(b.expected)
	for _, entry := range b.entries {
		note(entry.Versions)
	}
	for _, item := range b.items {
		note(item.Versions)
	}
	return before
}

func steps(v model.Version) []model.Step { return []model.Step{v.Disk, v.Committed, v.Offered} }

func (t *transaction) has(hash string) bool {
	return t.row(`SELECT id FROM versions WHERE hash = ?`, hash)(new(int64))
}

// revive ends the record of a version's loss, now that it is stored again.
func (t *transaction) revive(hash string) {
	t.exec(`DELETE FROM superseded WHERE hash = ?`, hash)
	if t.row(`DELETE FROM erased WHERE hash = ? RETURNING event`, hash)(new(int64)) {
		t.claim(hash, forGood) // the events from before the forget still name it
	}
}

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
	return l.read(func(t *transaction) {
		switch stored := t.chainOf(hash); {
		case len(stored) > 0:
			t.copyVersion(to, stored)
		case t.remains(hash).Superseded:
			t.ok(ErrSuperseded)
		default:
			t.ok(ErrErased)
		}
	})
}

func (t *transaction) copyVersion(to io.Writer, of chain) {
	v := of.version()
	sum := sha256.New()
	for number := range v.pieces() {
		piece := t.piece(of, number)
		if t.err != nil {
			return
		}
		_, err := io.MultiWriter(to, sum).Write(piece)
		t.ok(err)
	}
	if hex.EncodeToString(sum.Sum(nil)) != v.hash {
		t.ok(damagef("stored version %.12s does not match its hash", v.hash))
	}
}

// Remains is what the ledger has of a version: all of it, unless there is an Erasure.
type Remains struct {
	// Hash and Size are those of what is left. The hash is empty if nothing is.
	Hash string
	Size int64
	model.Erasure
}

// Remains follows a version through every forget that altered it.
func (l *Ledger) Remains(hash string) (r Remains, err error) {
	if hash != "" {
		err = l.read(func(t *transaction) { r = t.remains(hash) })
	}
	return r, err
}

func (t *transaction) remains(hash string) Remains {
	r := Remains{Hash: hash}
	passed := map[string]bool{}
	for r.Hash != "" && !t.row(`SELECT size FROM versions WHERE hash = ?`, r.Hash)(&r.Size) {
		var forget int64
		var item string
		erasure := t.row(`SELECT successor, event FROM erased JOIN events ON events.seq = erased.event
			WHERE erased.hash = ? AND kind = 'forget'`, r.Hash)
		circular := passed[r.Hash]
		passed[r.Hash] = true
		switch {
		case !circular && erasure(&r.Hash, &forget):
			r.Erasure = model.Erasure{By: cmp.Or(r.By, EventID(forget)), Whole: r.Hash == ""}
		case t.row(`SELECT item FROM superseded WHERE hash = ?`, hash)(&item):
			return Remains{Erasure: model.Erasure{By: item, Whole: true, Superseded: true}}
		default:
			t.ok(damagef("stored version %.12s is missing", r.Hash))
			return r
		}
	}
	return r
}
