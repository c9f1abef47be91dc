package ledger

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"familiar/model"
)

// failer is what testing and rapid both offer.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// rig is a ledger in a folder of its own.
type rig struct {
	*Ledger
	t      failer
	dir    string
	random *rand.Rand
	// files has the committed content of what edit has written.
	files map[string][]byte
}

func newRig(t testing.TB) *rig { return openRig(t, t.TempDir()) }

func openRig(t testing.TB, dir string) *rig {
	t.Helper()
	l, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return &rig{Ledger: l, t: t, dir: dir, random: rand.New(rand.NewPCG(1, 2)), files: map[string][]byte{}}
}

func noon() time.Time { return time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC) }

func (r *rig) ok(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%v", err)
	}
}

func (r *rig) commit(fill func(*Batch)) {
	r.t.Helper()
	var b Batch
	fill(&b)
	r.ok(r.Commit(&b))
}

func (r *rig) sql(statement string, args ...any) {
	r.t.Helper()
	_, err := r.db.Exec(statement, args...)
	r.ok(err)
}

func (r *rig) count(from string) (n int) {
	r.t.Helper()
	r.ok(r.db.QueryRow(`SELECT count(*) FROM ` + from).Scan(&n))
	return n
}

// lines returns lines of 80 bytes. Their words are random, so they compress worse than prose.
func (r *rig) lines(n int) []byte {
	var text []byte
	for range n {
		text = append(text, '-')
		for range 13 {
			text = append(text, ' ')
			for range 5 {
				text = append(text, byte('a'+r.random.IntN(26)))
			}
		}
		text = append(text, '\n')
	}
	return text
}

func (r *rig) noise(size int) []byte {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(r.random.Uint32()), byte(r.random.Uint32())}).Read(content)
	return content
}

// addEdit adds a change to a file, as the enforcer records one that it has seen, and returns the new hash.
func (r *rig) addEdit(b *Batch, path string, content []byte) string {
	step := model.Step{Before: Hash(r.files[path]), After: b.Keep(content)}
	r.files[path] = content
	b.Append(&Entry{Event: model.Event{
		Type: model.ProposalApproved, Kind: model.KindObserved, Familiar: "wren", Decision: "observed", At: noon(),
		Summary: "The agent changed " + path, Files: []string{path}, DiffHash: step.After,
		Versions: []model.Version{{Path: path, Disk: step, Committed: step}},
	}})
	return step.After
}

func (r *rig) edit(path string, content []byte) (hash string) {
	r.t.Helper()
	r.commit(func(b *Batch) { hash = r.addEdit(b, path, content) })
	return hash
}

// grow commits a file of 50 KB and some one-line appends to it, and returns every version's hash.
func (r *rig) grow(appends int) (hashes []string) {
	r.commit(func(b *Batch) {
		content := r.lines(625)
		for range appends + 1 {
			hashes = append(hashes, r.addEdit(b, "MEMORY.md", content))
			content = append(bytes.Clone(content), r.lines(1)...)
		}
	})
	return hashes
}

// offer has a waiting item offer content for a file.
func (r *rig) offer(id, path string, content []byte) (hash string) {
	r.t.Helper()
	r.commit(func(b *Batch) {
		hash = b.Keep(content)
		versions := []model.Version{{Path: path, Offered: model.Step{Before: Hash(r.files[path]), After: hash}}}
		b.Put(Item{Item: model.Item{ID: id, Kind: model.KindDrift, State: model.Waiting}, Versions: versions})
		b.Append(&Entry{Event: model.Event{
			Type: model.ProposalSubmitted, Kind: model.KindDrift, Item: id, Versions: versions,
		}})
	})
	return hash
}

// forget commits a forget event with what erase adds to it.
func (r *rig) forget(erase func(b *Batch, by *Entry)) {
	r.t.Helper()
	r.commit(func(b *Batch) {
		by := &Entry{Event: model.Event{Type: model.PrincipalWrite, Kind: model.KindForget}}
		b.Append(by)
		erase(b, by)
	})
	r.ok(r.Shred())
}

func (r *rig) holds(hash string, want []byte) {
	r.t.Helper()
	got, err := r.Exact(hash)
	if r.ok(err); !bytes.Equal(got, want) {
		r.t.Fatalf("version %.12s has %d bytes, and is not the %d that were kept", hash, len(got), len(want))
	}
}

func (r *rig) verify() (int, error) {
	return r.Verify(func(model.Event, map[string]string) error { return nil })
}

func (r *rig) verifies() {
	r.t.Helper()
	_, err := r.verify()
	r.ok(err)
}

// stored returns the bytes of the ledger's file and of its log.
func (r *rig) stored() []byte {
	file, err := os.ReadFile(r.path)
	r.ok(err)
	log, _ := os.ReadFile(r.path + "-wal")
	return append(file, log...)
}

// copyFixture returns a state folder with a ledger of testdata.
func copyFixture(t testing.TB, name string) string {
	t.Helper()
	dir := t.TempDir()
	kept := filepath.Join("../../testdata/ledgers", name, FileName)
	if err := copyFile(kept, filepath.Join(dir, FileName)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func equal[T any](t failer, what string, got, want T) {
	t.Helper()
	if fmt.Sprintf("%+v", got) != fmt.Sprintf("%+v", want) {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

func says(t failer, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got the error %v, want one with %q", err, words)
	}
}
