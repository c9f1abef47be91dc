package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"familiar/model"
)

func TestAVersionOfAnySizeComesBack(t *testing.T) {
	r := newRig(t)
	text := r.lines(3 * pieceBytes / 80)
	sizes := []int{0, 1, minCompressedBytes, pieceBytes + 1, pieceBytes, 2*pieceBytes + 600, 7, pieceBytes - 1}
	for _, size := range sizes {
		for path, content := range map[string][]byte{"text": text[:size], "binary": r.noise(size)} {
			r.holds(r.edit(path, content), content)
		}
	}
	r.verifies()
}

func TestAppendsCostWhatTheyAdd(t *testing.T) {
	r := newRig(t)
	const appends = 200
	hashes := r.grow(appends)
	r.ok(r.Shred())
	if size := len(r.stored()); size > 200_000+appends*2_000 {
		t.Errorf("the ledger has %d bytes", size)
	}
	r.ok(r.read(func(tx *transaction) {
		for i, hash := range hashes {
			if steps := len(tx.chainOf(hash)); steps > 8 {
				t.Errorf("version %d takes %d steps to open", i, steps)
			}
		}
	}))
	r.verifies()
}

func TestAVersionKeptAheadIsStillADifference(t *testing.T) {
	r := newRig(t)
	before := r.noise(1 << 20)
	after := append(bytes.Clone(before), 1)
	step := model.Step{Before: r.edit("data", before), After: Hash(after)}
	r.commit(func(b *Batch) {
		b.Keep(after)
		b.Expect([]model.Version{{Path: "data", Disk: step}})
	})
	equal(t, "pieces", r.count("pieces"), 5)

	unnamed, err := r.Unnamed()
	r.ok(err)
	equal(t, "unnamed", unnamed, []string{step.After})
	r.commit(func(b *Batch) { b.LetGo(step.Before, step.After) })
	equal(t, "versions", r.count("versions"), 1)
	r.holds(step.Before, before)
}

func without(line []byte) func([]byte) []byte {
	return func(content []byte) []byte { return append([]byte{}, bytes.ReplaceAll(content, line, nil)...) }
}

func TestForgettingReachesTheBasesOfOtherVersions(t *testing.T) {
	r := newRig(t)
	// Noise does not compress, so the secret is in the file as it is.
	secret := r.noise(64)
	content := slices.Concat(r.noise(3000), secret)
	var hashes []string
	for range 20 {
		hashes = append(hashes, r.edit("USER.md", content))
		content = slices.Concat(content, r.noise(50))
	}
	clean := without(secret)(content)
	last := r.edit("USER.md", clean)
	equal(t, "the secret is stored before", bytes.Contains(r.stored(), secret), true)

	r.forget(func(b *Batch, by *Entry) {
		for _, hash := range hashes {
			b.Scrub(hash, without(secret), by)
		}
	})
	equal(t, "the secret is stored after", bytes.Contains(r.stored(), secret), false)
	r.holds(last, clean)
	remains, err := r.Remains(hashes[0])
	r.ok(err)
	equal(t, "what is left", remains.Erasure, model.Erasure{By: "e-22"})
	r.holds(remains.Hash, clean[:3000])
	_, err = r.Exact(hashes[0])
	equal(t, "erased", errors.Is(err, ErrErased), true)
	r.verifies()
}

func TestForgettingGivesTheSpaceBack(t *testing.T) {
	r := newRig(t)
	empty := len(r.stored())
	large := r.edit("model.bin", r.noise(2<<20))
	r.edit("model.bin", []byte("gone"))
	r.forget(func(b *Batch, by *Entry) { b.Erase(large, by) })
	if size := len(r.stored()); size > empty+20_000 {
		t.Errorf("the ledger has %d bytes, and had %d when empty", size, empty)
	}
}

// Whatever is edited, offered, scrubbed and erased, in any order, every other version stays as it was.
func TestVersionsSurviveWhatHappensToTheirBases(t *testing.T) {
	for seed := range uint64(6) {
		r := newRig(t)
		r.sql(`PRAGMA synchronous = off`)
		r.random = rand.New(rand.NewPCG(seed, 0))
		pool := slices.Collect(bytes.Lines(r.lines(14)))
		kept := map[string][]byte{}
		var hashes []string
		for range 120 {
			var content []byte
			for _, line := range pool {
				if r.random.IntN(10) > 0 {
					content = append(content, line...)
				}
			}
			switch action := r.random.IntN(6); {
			case action < 3 || len(hashes) == 0:
				hashes = append(hashes, r.edit("a", content))
				kept[Hash(content)] = content
			case action == 3:
				r.offer(fmt.Sprint("d-", 1+r.random.IntN(2)), "a", content)
			default:
				hash := hashes[r.random.IntN(len(hashes))]
				remains, err := r.Remains(hash)
				r.ok(err)
				r.forget(func(b *Batch, by *Entry) {
					if action == 4 {
						b.Scrub(hash, without(pool[r.random.IntN(len(pool))]), by)
					} else if remains.Hash != "" {
						b.Erase(remains.Hash, by)
					}
				})
				delete(kept, remains.Hash)
			}
		}
		for hash, content := range kept {
			r.holds(hash, content)
		}
		equal(t, "stray pieces", r.count("pieces WHERE version NOT IN (SELECT id FROM versions)"), 0)
		r.verifies()
	}
}

func TestAWaitingItemLetsGoOfWhatItReplaces(t *testing.T) {
	r := newRig(t)
	committed := r.edit("store.db", r.noise(2000))
	first := r.offer("d-1", "store.db", r.noise(2000))
	latest := r.noise(2000)
	r.holds(r.offer("d-1", "store.db", latest), latest)

	remains, err := r.Remains(first)
	r.ok(err)
	equal(t, "the first", remains.Erasure, model.Erasure{By: "d-1", Whole: true, Superseded: true})
	_, err = r.Exact(first)
	equal(t, "superseded", errors.Is(err, ErrSuperseded), true)
	equal(t, "versions", r.count("versions"), 2)
	r.holds(committed, r.files["store.db"])
	r.verifies()
}

func TestAnItemLetsGoOfNothingThatIsStillNeeded(t *testing.T) {
	content := []byte("the same words")
	for name, story := range map[string]func(r *rig){
		"an earlier event names it": func(r *rig) {
			r.edit("b", content)
			r.offer("d-1", "a", content)
		},
		"a later event names it": func(r *rig) {
			r.offer("d-1", "a", content)
			r.edit("b", content)
		},
		"another item offers it": func(r *rig) {
			r.offer("d-1", "a", content)
			r.offer("d-2", "b", content)
		},
		"the file was deleted": func(r *rig) {
			r.offer("d-1", "a", content)
			r.offer("d-1", "a", nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			story(r)
			r.offer("d-1", "a", []byte("other words"))
			r.holds(Hash(content), content)
			r.verifies()
		})
	}
}

func TestVerifyFindsTamperedVersions(t *testing.T) {
	for name, statement := range map[string]string{
		"changed":       `UPDATE pieces SET data = 'x', compressed = 0 WHERE version = 2`,
		"garbled":       `UPDATE pieces SET data = 'x' WHERE version = 2`,
		"piece missing": `DELETE FROM pieces WHERE version = 2`,
		"missing":       `DELETE FROM versions WHERE id = 2`,
		"base missing":  `UPDATE versions SET base = 99 WHERE id = 2`,
		"its own base":  `UPDATE versions SET base = 2 WHERE id = 2`,
		"called let go": `INSERT INTO superseded SELECT hash, 'd-1' FROM versions WHERE id = 2;
			DELETE FROM versions WHERE id = 2`,
		"called erased": `INSERT INTO erased SELECT hash, 1, '' FROM versions WHERE id = 2;
			DELETE FROM versions WHERE id = 2`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.grow(1)
			r.sql(statement)
			_, err := r.verify()
			says(t, err, "e-2: stored version")
		})
	}
}

// BenchmarkAppends reports the size of the ledger after 2,000 one-line appends to a file of 50 KB,
// each committed by itself, and times the opening of the version with the longest chain.
func BenchmarkAppends(b *testing.B) {
	r := newRig(b)
	content := r.lines(625)
	var hashes []string
	for range 2001 {
		hashes = append(hashes, r.edit("MEMORY.md", content))
		content = append(content, r.lines(1)...)
	}
	for b.Loop() {
		r.ok(r.Copy(io.Discard, hashes[0b11110111111]))
	}
	b.ReportMetric(float64(len(r.stored()))/1e6, "MB-with-log")
}

// BenchmarkOpen times what each command pays to open a ledger.
func BenchmarkOpen(b *testing.B) {
	r := newRig(b)
	r.grow(100)
	r.ok(r.Close())
	for b.Loop() {
		l, err := Open(r.dir)
		r.ok(err)
		r.ok(l.Close())
	}
}
