package ledger

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"familiar/model"
)

// upgradeVariable names a state folder, and makes this program upgrade it in place of running tests.
const upgradeVariable = "LEDGER_TO_UPGRADE"

func TestMain(m *testing.M) {
	dir := os.Getenv(upgradeVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	_, err := OpenWatching(dir, func(p Progress) error {
		_, err := fmt.Println(p.Percent)
		return err
	})
	if err != nil {
		fmt.Println(err)
	}
}

// format1 is a ledger in format 1, and what it holds.
type format1 struct {
	dir    string
	blobs  map[string][]byte
	calls  int
	tables string
}

// asIs opens a ledger with no upgrade. Close it before one.
func asIs(t *testing.T, dir string) *rig {
	t.Helper()
	r := newRig(t)
	var err error
	r.Ledger, err = OpenAsIs(dir)
	r.ok(err)
	return r
}

// unchangedTables returns the rows that format 2 takes over as they are.
func (r *rig) unchangedTables() string {
	var all bytes.Buffer
	for _, table := range []string{
		"settings", "events", "contents", "erased", "committed", "sightings", "items", "sessions", "marks", "origins",
	} {
		rows := r.query(`SELECT * FROM ` + table + ` ORDER BY 1`)
		r.ok(rows.err)
		columns, err := rows.rows.Columns()
		r.ok(err)
		values := make([]any, len(columns))
		into := make([]any, len(columns))
		for i := range values {
			into[i] = &values[i]
		}
		r.ok(rows.each(into, func() error {
			_, err := fmt.Fprintln(&all, values...)
			return err
		}))
	}
	return all.String()
}

// newFormat1 copies a fixture, and adds some versions of 50 KB to it.
func newFormat1(t *testing.T, fixture string, versions int) format1 {
	f := format1{dir: copyFixture(t, fixture), blobs: map[string][]byte{}}
	r := asIs(t, f.dir)
	r.ok(r.write(func(tx *transaction) {
		for range versions {
			content := r.lines(625)
			tx.exec(`INSERT INTO blobs VALUES (?, ?)`, Hash(content), content)
		}
	}))
	var hash string
	var content []byte
	r.ok(r.query(`SELECT hash, content FROM blobs`).each([]any{&hash, &content}, func() error {
		f.blobs[hash] = content
		return nil
	}))
	f.calls = r.count("activity, json_each(calls)")
	f.tables = r.unchangedTables()
	r.ok(r.Close())
	return f
}

func (f format1) opensWhole(t *testing.T, dir string) {
	t.Helper()
	r := openRig(t, dir)
	for hash, content := range f.blobs {
		r.holds(hash, content)
	}
	equal(t, "calls", r.count("calls"), f.calls)
	equal(t, "the other tables", r.unchangedTables(), f.tables)
	equal(t, "free pages", r.count("pragma_freelist_count WHERE freelist_count > 0"), 0)
	found, err := r.layout()
	equal(t, "current", found.current() && err == nil, true)
	r.verifies()
}

func TestFormat1OpensWhole(t *testing.T) {
	for _, fixture := range []string{"1", "1-scrubbed"} {
		f := newFormat1(t, fixture, 0)
		f.opensWhole(t, f.dir)
	}
}

func TestALargeBlobIsUpgradedInParts(t *testing.T) {
	f := newFormat1(t, "1", 0)
	r := asIs(t, f.dir)
	large := r.noise(5 << 20)
	f.blobs[Hash(large)] = large
	r.sql(`INSERT INTO blobs VALUES (?, ?)`, Hash(large), large)
	r.ok(r.Close())
	f.opensWhole(t, f.dir)
}

func upgrader(t *testing.T, dir string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = []string{upgradeVariable + "=" + dir}
	return cmd
}

func TestKillingAnUpgradeLosesNothing(t *testing.T) {
	f := newFormat1(t, "1", 80)
	type moment struct {
		percent string
		after   time.Duration
	}
	// After 99 come the commit, the rewriting of the file and the checkpoint. The delays only spread the kills.
	moments := []moment{{"0", 0}, {"50", 0}, {"100", 0}}
	for _, after := range []time.Duration{0, 2, 5, 10, 20, 40, 80} {
		moments = append(moments, moment{"99", after * time.Millisecond})
	}
	for _, m := range moments {
		dir := t.TempDir()
		if err := copyFile(filepath.Join(f.dir, FileName), filepath.Join(dir, FileName)); err != nil {
			t.Fatal(err)
		}
		cmd := upgrader(t, dir)
		out, err := cmd.StdoutPipe()
		if err := errors.Join(err, cmd.Start()); err != nil {
			t.Fatal(err)
		}
		lines := bufio.NewScanner(out)
		for lines.Scan() && (len(lines.Text()) < len(m.percent) || lines.Text() < m.percent) {
			continue
		}
		equal(t, "it got that far", lines.Text() != "", true)
		time.Sleep(m.after)
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		f.opensWhole(t, dir)
	}
}

func TestAnUpgradeLeavesAloneALedgerThatIsOpen(t *testing.T) {
	f := newFormat1(t, "1", 0)
	older := asIs(t, f.dir)
	said, err := upgrader(t, f.dir).Output()
	older.ok(err)
	says(t, errors.New(string(said)), "familiar enforcer stop")
	equal(t, "its blobs", older.count("blobs"), len(f.blobs))
	older.ok(older.Close())
	f.opensWhole(t, f.dir)
}

func TestALongUpgradeCanBeDeclined(t *testing.T) {
	f := newFormat1(t, "1", 30)
	declined := errors.New("not now")
	for _, from := range []int{0, 50} {
		_, err := OpenWatching(f.dir, func(p Progress) error {
			if p.Percent >= from {
				return declined
			}
			return nil
		})
		equal(t, "declined", errors.Is(err, declined), true)
		r := asIs(t, f.dir)
		equal(t, "blobs", r.count("blobs"), len(f.blobs))
		r.ok(r.Close())
	}
	small, err := OpenWatching(copyFixture(t, "1"), func(Progress) error { return declined })
	if err != nil {
		t.Fatal(err)
	}
	_ = small.Close()
}

func TestOthersWaitForAnUpgrade(t *testing.T) {
	f := newFormat1(t, "1", 30)
	waiting := make(chan struct{})
	var second sync.WaitGroup
	var start, noticed sync.Once
	first, err := OpenWatching(f.dir, func(Progress) error {
		start.Do(func() {
			second.Go(func() {
				l, err := OpenWatching(f.dir, func(p Progress) error {
					noticed.Do(func() { close(waiting) })
					if !p.Elsewhere {
						return errors.New("it upgrades too")
					}
					return nil
				})
				if err != nil {
					t.Error(err)
					return
				}
				_ = l.Close()
			})
		})
		<-waiting
		return nil
	})
	if second.Wait(); err != nil {
		t.Fatal(err)
	}
	_ = first.Close()
	f.opensWhole(t, f.dir)
}

func TestFormat1CallsKeepTheirOrderAndFields(t *testing.T) {
	dir := copyFixture(t, "1")
	old := asIs(t, dir)
	want, err := records[model.Activity](old.query(
		`SELECT value FROM activity, json_each(calls) ORDER BY seq DESC, key DESC`))
	old.ok(errors.Join(err, old.Close()))
	got, err := openRig(t, dir).Activity(100)
	old.ok(err)
	equal(t, "some", len(want) > 1, true)
	equal(t, "calls", got, want)
}

// The first build of format 2 wrote this ledger, and it is never rewritten. It has seven versions of a file of
// three pieces, of which a forget scrubbed the third; an item that let go of its first revision; and two calls.
func TestStoredDifferencesStayReadable(t *testing.T) {
	r := openRig(t, copyFixture(t, "2-differences"))
	events, err := r.verify()
	r.ok(err)
	equal(t, "events", events, 10)
	committed, err := r.Committed()
	r.ok(err)
	memory, err := r.Exact(committed["MEMORY.md"])
	r.ok(err)
	equal(t, "its end", bytes.HasSuffix(memory, []byte("- Note 4.\n- Note 5.\n")), true)
	sessions, err := r.CallSessions(Period{})
	r.ok(err)
	equal(t, "files changed", sessions[0].Files, []string{"x.go"})
	equal(t, "stopped", r.texts(CallFilter{Session: sessions[0].ID, Stopped: true}), []string{"git push"})
}
