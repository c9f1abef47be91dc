package ledger

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func TestABackupIsConsistentWhileOthersWrite(t *testing.T) {
	r := newRig(t)
	r.grow(3)
	var writer sync.WaitGroup
	writer.Go(func() {
		for range 40 {
			var b Batch
			r.addEdit(&b, "USER.md", r.lines(20))
			if err := r.Commit(&b); err != nil {
				t.Error(err)
			}
		}
	})
	defer writer.Wait()
	file := filepath.Join(t.TempDir(), "wren's backup.db")
	for range 4 {
		r.ok(Backup(r.dir, file, true))
		staged, err := Stage(t.TempDir(), file, nil)
		r.ok(err)
		equal(t, "it has the events", staged.Events >= 4, true)
		staged.Discard()
	}
	info, err := os.Stat(file)
	r.ok(err)
	equal(t, "mode", info.Mode(), 0o600)
	equal(t, "refused", errors.Is(Backup(r.dir, file, false), os.ErrExist), true)
	beside, err := os.ReadDir(filepath.Dir(file))
	equal(t, "nothing else is left", len(beside) == 1 && err == nil, true)
}

func TestRestoringKeepsTheReplacedLedger(t *testing.T) {
	r := newRig(t)
	r.grow(2)
	r.ok(r.Close())
	f := newFormat1(t, "1", 0)
	file := filepath.Join(t.TempDir(), "old.db")
	r.ok(Backup(f.dir, file, false))

	staged, err := Stage(r.dir, file, nil)
	r.ok(err)
	defer staged.Discard()
	aside, err := staged.Install(noon())
	r.ok(err)
	f.opensWhole(t, r.dir)
	events, err := openRig(t, filepath.Dir(aside)).verify()
	r.ok(err)
	equal(t, "events aside", events, 3)
}

func TestAnUnsoundBackupIsRefused(t *testing.T) {
	r := newRig(t)
	content := r.noise(9000)
	r.edit("data", content)
	file := filepath.Join(t.TempDir(), "backup.db")
	r.ok(Backup(r.dir, file, false))
	sound, err := os.ReadFile(file)
	r.ok(err)
	for name, spoilt := range map[string][]byte{
		"empty":     {},
		"text":      r.lines(100),
		"cut short": sound[:len(sound)/2],
		"changed":   bytes.Replace(sound, content[100:120], make([]byte, 20), 1),
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			r.ok(os.WriteFile(file, spoilt, 0o600))
			_, err := Stage(dir, file, nil)
			says(t, err, file+" is not a sound backup")
			left, _ := os.ReadDir(dir)
			equal(t, "files left", len(left), 0)
		})
	}
}
