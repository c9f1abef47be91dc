package ledger

import (
	"bytes"
	"io"
	"slices"
)

// A version is cut into pieces, so that none need be held whole. Each piece is compressed with
// the same piece of the version's base as its dictionary, and so costs about what is new in it.
//
// The base is not simply the version before, or opening the 2,000th would take 2,000 steps. The
// base of generation n is generation n without its lowest set bit: 7 builds on 6, 6 on 4, and
// 4 on 0. A chain of bases is then no longer than n has bits.

// pieceBytes is part of the format: stored pieces are numbered by it.
const pieceBytes = 256 << 10

// versionRow is a row of versions.
type versionRow struct {
	id         int64
	hash       string
	size       int64
	generation int64
}

func (v versionRow) pieces() int64 { return (v.size + pieceBytes - 1) / pieceBytes }

// chain is a version and its bases, with the version last. An empty chain is no version.
type chain []versionRow

func (c chain) version() versionRow { return c[len(c)-1] }

func (c chain) bases() chain { return c[:len(c)-1] }

// id is nil for no version, which SQL takes as NULL.
func (c chain) id() *int64 {
	if len(c) == 0 {
		return nil
	}
	return &c[len(c)-1].id
}

// next returns the generation and the base for a change to this version.
func (c chain) next() (generation int64, base chain) {
	if len(c) == 0 {
		return 0, nil
	}
	generation = c.version().generation + 1
	for len(c) > 1 && c.version().generation > generation&(generation-1) {
		c = c.bases()
	}
	return generation, c
}

// chainOf is empty if the version is not stored.
func (t *transaction) chainOf(hash string) chain {
	const columns = `SELECT id, hash, size, generation, coalesce(base, 0) FROM versions WHERE `
	var found chain
	var v versionRow
	var base int64
	scan := t.row(columns+`hash = ?`, hash)
	for scan(&v.id, &v.hash, &v.size, &v.generation, &base) && !slices.Contains(found, v) {
		found = append(found, v)
		if base == 0 {
			slices.Reverse(found)
			return found
		}
		scan = t.row(columns+`id = ?`, base)
	}
	if len(found) > 0 {
		t.ok(damagef("stored version %.12s has lost the version that it builds on", hash))
	}
	return nil
}

// decodedPiece is a piece of the version with this hash.
type decodedPiece struct {
	hash    string
	number  int64
	content []byte
}

// piece returns one piece of a version, or nil past its end. The caller must not change it.
func (t *transaction) piece(of chain, number int64) []byte {
	var piece []byte
	for i, v := range of {
		if i >= len(t.decoded) || t.decoded[i].hash != v.hash || t.decoded[i].number != number {
			next := decodedPiece{hash: v.hash, number: number, content: t.decodePiece(v, number, piece)}
			t.decoded = append(t.decoded[:i], next)
		}
		piece = t.decoded[i].content
	}
	return piece
}

// decodePiece returns one piece of a version, given the same piece of its base.
func (t *transaction) decodePiece(v versionRow, number int64, base []byte) []byte {
	var data []byte
	var compressed bool
	stored := t.row(`SELECT data, compressed FROM pieces WHERE version = ? AND number = ?`, v.id, number)
	switch {
	case number >= v.pieces():
		return nil
	case !stored(&data, &compressed):
		return base
	case !compressed:
		return data
	}
	piece, err := t.decompressor.decompress(data, base)
	if err != nil {
		t.ok(damagef("stored version %.12s cannot be read: %w", v.hash, err))
	}
	return piece
}

// putPiece stores one piece of a version as its difference from base, in place of any earlier form.
func (t *transaction) putPiece(version, number int64, piece []byte, base chain) {
	earlier := t.piece(base, number)
	if bytes.Equal(piece, earlier) {
		t.exec(`DELETE FROM pieces WHERE version = ? AND number = ?`, version, number)
		return
	}
	data, compressed, err := t.compressor.compress(piece, earlier)
	t.ok(err)
	t.exec(`INSERT OR REPLACE INTO pieces (version, number, compressed, data) VALUES (?, ?, ?, coalesce(?, x''))`,
		version, number, compressed, data)
}

// insertVersion stores a new version, of which it needs no id, and returns its chain.
func (t *transaction) insertVersion(v versionRow, content io.Reader, base chain) chain {
	t.row(`INSERT INTO versions (hash, size, base, generation) VALUES (?, ?, ?, ?) RETURNING id`,
		v.hash, v.size, base.id(), v.generation)(&v.id)
	buffer := make([]byte, min(v.size, pieceBytes))
	for number := range v.pieces() {
		piece := buffer[:min(v.size-number*pieceBytes, pieceBytes)]
		if _, err := io.ReadFull(content, piece); !t.ok(err) {
			break
		}
		t.putPiece(v.id, number, piece, base)
	}
	return append(slices.Clone(base), v)
}

// rebase stores a version anew on another base, and returns its new chain.
func (t *transaction) rebase(of, base chain) chain {
	v := of.version()
	for number := range v.pieces() {
		t.putPiece(v.id, number, t.piece(of, number), base)
	}
	t.exec(`UPDATE versions SET base = ? WHERE id = ?`, base.id(), v.id)
	return append(slices.Clone(base), v)
}

// deleteVersion leaves none of a version's bytes, but for those that other versions have too.
// The versions that build on it move to heir. With no heir, the oldest of them takes its place.
func (t *transaction) deleteVersion(doomed, heir chain) {
	v := doomed.version()
	dependents, _ := records[string](t.query(
		`SELECT json_quote(hash) FROM versions WHERE base = ? ORDER BY generation`, v.id))
	for _, hash := range dependents {
		dependent := t.chainOf(hash)
		switch {
		case t.err != nil:
			return
		case len(heir) == 0:
			heir = t.rebase(dependent, doomed.bases())
			t.exec(`UPDATE versions SET generation = ? WHERE id = ?`, v.generation, heir.id())
		default:
			t.rebase(dependent, heir)
		}
	}
	t.exec(`DELETE FROM pieces WHERE version = ?`, v.id)
	t.exec(`DELETE FROM versions WHERE id = ?`, v.id)
}
