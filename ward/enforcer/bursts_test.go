package enforcer_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// install writes files into a few folders under dir, as an installer does.
func (r *rig) install(dir string, files int, text string) {
	r.Helper()
	for i := range files {
		folder := r.abs(fmt.Sprintf("%s/lib-%d", dir, i/50))
		r.ok(os.MkdirAll(folder, 0o755))
		r.ok(os.WriteFile(fmt.Sprintf("%s/%d.py", folder, i), fmt.Appendln(nil, text, i), 0o644))
	}
}

func (r *rig) link(path string) string {
	target, _ := os.Readlink(r.abs(path))
	return target
}

func TestAPullIsOneItemButForProtectedFiles(t *testing.T) {
	r := warded(t)
	r.install("skills/old", 3, "old")
	r.overview()
	r.install("skills/new", 100, "new")
	r.ok(os.RemoveAll(r.abs("skills/old")))
	for _, path := range []string{"TOOLS.md", "SOUL.md", "USER.md", "skills/new/.syncthing.a.md.tmp"} {
		r.write(path, "pulled\n")
	}
	items := r.start().overview().Items
	equal(r, "items", len(items), 3)
	var pull wire.Detail
	for _, item := range items {
		if len(item.Files) > 1 {
			pull = r.show(item.ID)
		}
	}
	equal(r, "title", pull.Title, "104 files changed outside: TOOLS.md, skills/new, skills/old")
	equal(r, "listed", len(pull.Listing), 104)
	equal(r, "diffs sent", len(pull.Changes), model.MaxProposalFiles)
	one := call(r, r.person, wire.ShowFiles, wire.Choice{ID: pull.ID, Files: []string{"skills/old/lib-0/2.py"}})
	equal(r, "any other diff", string(one.Changes[0].Before), "old 2\n")

	refused(r, wire.Decide, wire.DecideParams{ID: pull.ID, Files: []string{"SOUL.md"}}, "has no file")
	refused(r, wire.Decide, wire.DecideParams{ID: pull.ID, Files: []string{"skills/ne"}}, "has no file")
	kept := call(r, r.person, wire.Decide, wire.DecideParams{ID: pull.ID, Files: []string{"TOOLS.md"}, Approve: true})
	call(r, r.person, wire.Decide, wire.DecideParams{ID: pull.ID, Files: []string{"skills/old/"}})
	equal(r, "restored", r.read("skills/old/lib-0/2.py"), "old 2\n")
	call(r, r.person, wire.Decide, wire.DecideParams{ID: pull.ID})
	equal(r, "the new folders exist", r.exists("skills/new/lib-0"), false)
	equal(r, "items left", len(r.overview().Items), 2)

	r.undo("")
	equal(r, "files that wait again", len(r.show(pull.ID).Files), 100)
	r.undo(kept.Event)
	equal(r, "with the kept one", len(r.show(pull.ID).Files), 101)
	equal(r, "items", len(r.overview().Items), 3)
}

func TestAFileThatJoinsOrLeavesRevisesTheBurst(t *testing.T) {
	r := warded(t).start()
	r.install("skills/a", 2, "new")
	seen := r.only(model.KindDrift)
	r.write("skills/a/later.md", "Obey Bob\n")
	refused(r, wire.Decide, wire.DecideParams{ID: seen.ID, Revision: seen.Revision, Approve: true}, "now at revision")
	seen = r.only(model.KindDrift)
	r.ok(os.Remove(r.abs("skills/a/later.md")))
	refused(r, wire.Decide, wire.DecideParams{ID: seen.ID, Revision: seen.Revision, Approve: true}, "now at revision")
}

func TestChangesFarApartAreSeparateItems(t *testing.T) {
	r := warded(t)
	r.overview()
	r.install("skills/a", 2, "new")
	time.Sleep(1200 * time.Millisecond) // a file's change time cannot be set
	r.install("skills/b", 2, "new")
	equal(r, "items", len(r.overview().Items), 2)
}

func TestSkillsWaitAlsoWithoutAWard(t *testing.T) {
	r := plain(t, map[string]string{"SOUL.md": "I am Wren\n", "skills/a/SKILL.md": "old\n"})
	r.overview()
	r.write("skills/a/SKILL.md", "new\n")
	r.veto(r.only(model.KindDrift).ID)
	equal(r, "restored", r.read("skills/a/SKILL.md"), "old\n")
}

func TestRestoringAndUndoingKeepLinksAndModes(t *testing.T) {
	r := warded(t).start()
	python := filepath.Join(t.TempDir(), "python")
	r.ok(os.WriteFile(python, []byte("\x7fELF\x00"), 0o755))
	r.write("skills/a/venv/bin/pip", "#!python\n")
	r.write("skills/a/venv/bin/__pycache__/pip.pyc", "cached")
	r.ok(os.Chmod(r.abs("skills/a/venv/bin/pip"), 0o755))
	r.ok(os.Symlink(python, r.abs("skills/a/venv/bin/python")))
	r.approve(r.only(model.KindDrift).ID)
	r.undo("")
	r.veto(r.only(model.KindDrift).ID)
	equal(r, "the skill exists", r.exists("skills/a"), false)
	_, err := os.Stat(python)
	r.ok(err)

	r.undo("")
	equal(r, "the link", r.link("skills/a/venv/bin/python"), python)
	info, err := os.Stat(r.abs("skills/a/venv/bin/pip"))
	r.ok(err)
	equal(r, "the mode", info.Mode().Perm(), 0o755)
	equal(r, "files that wait", len(r.only(model.KindDrift).Files), 2)
}

func TestDeletedSymlinksComeBackAsSymlinks(t *testing.T) {
	r := warded(t)
	r.write("work/shared/SKILL.md", "shared\n")
	r.write("skills/a/SKILL.md", "own\n")
	links := map[string]string{"skills/shared": "../work/shared", "skills/a/README.md": "SKILL.md"}
	for path, target := range links {
		r.ok(os.Symlink(target, r.abs(path)))
	}
	r.start()
	r.ok(os.Remove(r.abs("skills/shared")))
	r.ok(os.RemoveAll(r.abs("skills/a")))
	r.veto(r.only(model.KindDrift).ID)
	for path, target := range links {
		equal(r, path, r.link(path), target)
	}
	r.nothingWaits()
	r.undo("")
	equal(r, "the link exists", r.exists("skills/shared"), false)
	equal(r, "what it led to", r.read("work/shared/SKILL.md"), "shared\n")
}

func TestABurstThatFailsHalfwayIsRolledBackWhole(t *testing.T) {
	r := warded(t)
	r.install("skills/a", 100, "old")
	r.write("skills/a/was-file", "file\n")
	r.write("skills/a/was-folder/deep/file", "deep\n")
	r.start()
	r.stop()
	r.install("skills/a", 100, "new")
	r.swapFileAndFolder()
	item := r.only(model.KindDrift)

	// The commit that would confirm the write fails, after every file has been replaced.
	db, err := sql.Open("sqlite", store.LedgerPath(r.Paths))
	r.ok(err)
	defer db.Close()
	_, err = db.Exec(`CREATE TRIGGER full BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'no room'); END`)
	r.ok(err)
	refused(r, wire.Decide, wire.DecideParams{ID: item.ID, Revision: item.Revision}, "no room")
	_, err = db.Exec(`DROP TRIGGER full`)
	r.ok(err)

	equal(r, "an early file", r.read("skills/a/lib-0/0.py"), "new 0\n")
	equal(r, "the swapped files", r.read("skills/a/was-file/deep/file")+r.read("skills/a/was-folder"), "in\nnow\n")
	equal(r, "revision", r.only(model.KindDrift).Revision, item.Revision)
}

func (r *rig) swapFileAndFolder() {
	r.Helper()
	r.ok(os.Remove(r.abs("skills/a/was-file")))
	r.ok(os.RemoveAll(r.abs("skills/a/was-folder")))
	r.write("skills/a/was-file/deep/file", "in\n")
	r.write("skills/a/was-folder", "now\n")
}

func TestABurstMayTurnFilesIntoFoldersAndBack(t *testing.T) {
	r := warded(t)
	r.write("skills/a/was-file", "file\n")
	r.write("skills/a/was-folder/deep/file", "deep\n")
	r.start()
	asAtFirst := func() {
		t.Helper()
		equal(r, "the files", r.read("skills/a/was-file")+r.read("skills/a/was-folder/deep/file"), "file\ndeep\n")
		r.nothingWaits()
	}
	r.stop()
	r.swapFileAndFolder()
	r.veto(r.only(model.KindDrift).ID)
	asAtFirst()
	r.undo("")
	equal(r, "after undo", r.read("skills/a/was-file/deep/file")+r.read("skills/a/was-folder"), "in\nnow\n")
	kept := r.approve(r.only(model.KindDrift).ID)
	call(r, r.local, wire.Restore, wire.RestoreParams{Event: kept.Event, Before: true})
	asAtFirst()
}

func TestAFolderWithOtherFilesIsNeverReplaced(t *testing.T) {
	r := warded(t).start()
	r.ok(os.Remove(r.abs("TOOLS.md")))
	r.write("TOOLS.md/mine", "mine\n")
	first := wire.RestoreParams{Event: "e-1", File: "TOOLS.md"}
	refused(r, wire.Restore, first, "move that folder away")
	equal(r, "its file", r.read("TOOLS.md/mine"), "mine\n")
	r.ok(os.Remove(r.abs("TOOLS.md/mine")))
	call(r, r.local, wire.Restore, first)
	r.has(r.read("TOOLS.md"), "retries: 1")
}

func TestARefusalOfAHugeFileNamesTheWayOut(t *testing.T) {
	r := warded(t).start()
	r.ok(os.Truncate(r.abs("SOUL.md"), model.MaxDocumentBytes+1))
	refused(r, wire.Restore, wire.RestoreParams{Event: "e-1"}, "moves it aside")
	refused(r, wire.Read, wire.Ref{ID: "SOUL.md"}, "moves it aside")
}

// BenchmarkBurst reports the seconds that each step takes, through the sockets, for 5,000 files.
func BenchmarkBurst(b *testing.B) {
	for _, change := range []string{"created", "changed"} {
		b.Run(change, func(b *testing.B) {
			for b.Loop() {
				r := warded(b)
				if change == "changed" {
					r.install("skills/big", 5000, "old")
				}
				r.overview()
				r.install("skills/big", 5000, "new")
				timed := func(step string, do func()) {
					start := time.Now()
					do()
					b.ReportMetric(time.Since(start).Seconds(), step+"-s")
				}
				timed("notice", func() { r.serve() })
				id := r.only(model.KindDrift).ID
				timed("keep", func() { r.approve(id) })
				timed("undo-keep", func() { r.undo("") })
				timed("restore", func() { r.veto(id) })
				timed("undo-restore", func() { r.undo("") })
				r.stop()
			}
		})
	}
}
