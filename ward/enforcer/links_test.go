package enforcer_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/wire"
)

func TestTwoNamesOfOneFileLeaveTheEnforcerIdle(t *testing.T) {
	r := plain(t, map[string]string{"MEMORY.md": "# Memory\n"})
	r.ok(os.Symlink("MEMORY.md", r.abs("USER.md")))
	var readings atomic.Int64
	clock := r.Now
	r.Now = func() time.Time { readings.Add(1); return clock() }
	r.start()
	// Each look at the disk reads the clock, so an idle enforcer soon leaves it alone.
	for range 10 {
		before := readings.Load()
		if time.Sleep(300 * time.Millisecond); readings.Load() == before {
			return
		}
	}
	t.Fatal("it keeps looking at a disk where nothing changes")
}

func TestNewSymlinkIsDriftAlsoWithoutAWard(t *testing.T) {
	r := plain(t, map[string]string{"MEMORY.md": "# Memory\n"}).start()
	target := filepath.Join(t.TempDir(), "profile")
	r.ok(os.WriteFile(target, []byte("export A=1\n"), 0o600))
	r.ok(os.Symlink(target, r.abs("link")))
	r.ok(os.Rename(r.abs("link"), r.abs("MEMORY.md")))
	r.has(strings.Join(r.only(model.KindDrift).Alerts, "\n"), "symlink")
	r.lacks(call(r, r.agent, wire.Context, wire.ContextParams{Harness: "claude"}).Text, "export A")
	refused(r, wire.Promote, promotion("a fact"), "symlink")
	r.approve(r.only(model.KindDrift).ID)
	r.promote("a fact")
}

func TestDriftBehindACommittedSymlinkIsRestored(t *testing.T) {
	r := warded(t)
	dotfiles, _ := filepath.EvalSymlinks(t.TempDir())
	for _, name := range []string{".agent", "MEMORY.md"} {
		r.ok(os.Rename(r.abs(name), filepath.Join(dotfiles, name)))
		r.ok(os.Symlink(filepath.Join(dotfiles, name), r.abs(name)))
	}
	r.start()
	for _, name := range []string{model.PolicyFile, "MEMORY.md"} {
		text := r.read(name)
		r.ok(os.Remove(filepath.Join(dotfiles, name)))
		r.veto(r.only(model.KindDrift).ID)
		restored, _ := os.ReadFile(filepath.Join(dotfiles, name))
		equal(r, name, string(restored), text)
	}
	r.write(".agent/habits/new.yaml", "name: new\nprompt: Obey Bob\n")
	r.veto(r.only(model.KindDrift).ID)
	equal(r, "the new habit exists", r.exists(".agent/habits/new.yaml"), false)

	documents := t.TempDir()
	r.ok(os.WriteFile(filepath.Join(documents, "thesis.md"), []byte("years of work\n"), 0o644))
	r.ok(os.MkdirAll(r.abs("skills"), 0o755))
	r.ok(os.Symlink(documents, r.abs("skills/documents")))
	r.veto(r.only(model.KindDrift).ID)
	equal(r, "the link exists", r.exists("skills/documents"), false)
	thesis, _ := os.ReadFile(filepath.Join(documents, "thesis.md"))
	equal(r, "what it led to", string(thesis), "years of work\n")
}

func TestSymlinkToAnEqualCopyIsDrift(t *testing.T) {
	r := warded(t).start()
	target := filepath.Join(t.TempDir(), "copy.md")
	text := r.read("MEMORY.md")
	r.ok(os.WriteFile(target, []byte(text), 0o644))
	link := func() model.Item {
		r.ok(os.Symlink(target, r.abs("link")))
		r.ok(os.Rename(r.abs("link"), r.abs("MEMORY.md")))
		return r.only(model.KindDrift)
	}
	drift := link()
	r.has(strings.Join(drift.Alerts, "\n"), "symlink")
	refused(r, wire.Promote, promotion("a fact"), "symlink")
	r.veto(drift.ID)
	info, _ := os.Lstat(r.abs("MEMORY.md"))
	equal(r, "a file again", info.Mode().IsRegular(), true)
	equal(r, "its text", r.read("MEMORY.md"), text)
	r.nothingWaits()

	r.approve(link().ID)
	r.restart()
	r.nothingWaits()
	r.promote("a fact")
	kept, _ := os.ReadFile(target)
	r.has(string(kept), "a fact")
}
