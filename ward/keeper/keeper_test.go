package keeper_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/history"
	"familiar/ward/inbox"
	"familiar/ward/keeper"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/store/disk"
	"familiar/ward/wire"
)

const (
	first  = "memory/2026-03-01.md"
	second = "memory/2026-03-02.md"
	topic  = "memory/people.md"
)

// rig is a workspace with a store, an inbox and a keeper that looks only when it is told to.
type rig struct {
	testing.TB
	paths  model.Paths
	store  *store.Store
	keeper *keeper.Keeper
	inbox  *inbox.Inbox
}

func textOf(file string) string {
	name := strings.NewReplacer("/", "", "-", "", ".", "").Replace(file)
	return fmt.Sprintf("# Notes\n\n- a%[1]s b%[1]s c%[1]s\n- d%[1]s e%[1]s\n- f%[1]s g%[1]s\n", name)
}

func newRig(t testing.TB) *rig {
	t.Setenv("HOME", t.TempDir())
	workspace, err := filepath.EvalSymlinks(t.TempDir())
	r := &rig{TB: t, paths: model.LocateIn(t.TempDir(), workspace)}
	r.ok(err)
	for _, file := range []string{model.SoulFile, model.MemoryFile, first, second, topic} {
		r.write(file, textOf(file))
	}
	r.write("memory/2026-02-28.md", "")
	lock, err := disk.LockWorkspace(workspace)
	r.ok(err)
	t.Cleanup(lock.Release)
	r.store, err = store.Open(store.Options{Paths: r.paths, ListDrift: inbox.ListDrift}, lock)
	r.ok(err)
	t.Cleanup(func() { r.ok(r.store.Close()) })
	r.ok(r.store.Survey())
	r.restart()
	r.lost()
	return r
}

func (r *rig) restart() {
	k := keeper.New(r.store)
	r.Cleanup(func() { r.ok(k.Close()) })
	r.keeper = k
	r.inbox = inbox.New(r.store, inbox.Options{Copies: k})
}

func (r *rig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) write(file, text string) {
	abs := filepath.Join(r.paths.Workspace, file)
	r.ok(os.MkdirAll(filepath.Dir(abs), 0o755))
	r.ok(os.WriteFile(abs, []byte(text), 0o644))
}

func (r *rig) remove(files ...string) {
	for _, file := range files {
		r.ok(os.RemoveAll(filepath.Join(r.paths.Workspace, file)))
	}
}

func (r *rig) holds(file, want string) {
	r.Helper()
	if got, _ := os.ReadFile(filepath.Join(r.paths.Workspace, file)); string(got) != want {
		r.Fatalf("%s is %q, want %q", file, got, want)
	}
}

// lost looks, and checks that just these files wait.
func (r *rig) lost(files ...string) ledger.Item {
	r.Helper()
	_, err := r.keeper.Look(r.Context())
	r.ok(err)
	item := inbox.WaitingLoss(r.store.View())
	if !slices.Equal(item.Files, files) {
		r.Fatalf("lost %v, want %v", item.Files, files)
	}
	return item
}

func (r *rig) decide(item ledger.Item, letGo bool, files ...string) error {
	_, err := r.keeper.Deciding(r.inbox.Decide)(wire.DecideParams{
		ID: item.ID, Revision: item.Revision, Approve: letGo, Files: files,
	})
	return err
}

// stateHolds reports whether any file of the state folder has a text. Short copies are stored as they are.
func (r *rig) stateHolds(text string) bool {
	files, _ := filepath.Glob(r.paths.State + "/*")
	return slices.ContainsFunc(files, func(file string) bool {
		content, _ := os.ReadFile(file)
		return strings.Contains(string(content), text)
	})
}

func TestLossesAreOneItemAndAreRestored(t *testing.T) {
	r := newRig(t)
	r.write(second, "- cron ran\n")
	early := r.lost(second)
	r.write(second, "- cron ran\n- and again\n")
	r.remove(first, topic, "memory/2026-02-28.md")
	r.restart()
	item := r.lost(first, second, topic)
	if item.ID != early.ID || item.Title != "Lost: 2 logs and 1 topic file" || r.decide(early, true) == nil {
		t.Fatalf("%+v follows %+v", item, early)
	}
	r.ok(r.decide(item, false, topic))
	r.holds(topic, textOf(topic))
	r.ok(r.decide(r.lost(first, second), false))
	r.holds(first, textOf(first))
	r.holds(second, textOf(second)+"- cron ran\n- and again\n")
	r.lost()
	r.remove("memory")
	r.lost(first, second, topic)
}

func TestLettingGoErasesTheCopy(t *testing.T) {
	r := newRig(t)
	const mark = "Qz7#vK"
	r.write(first, textOf(first)+mark)
	r.lost()
	r.remove(first)
	item := r.lost(first)
	if !r.stateHolds(mark) {
		t.Fatal("the test cannot see the copy")
	}
	r.ok(r.decide(item, true))
	if r.stateHolds(mark) {
		t.Error("the text is still in the state folder")
	}
	r.restart()
	r.lost()
}

func TestWhatComesBackEndsItsLoss(t *testing.T) {
	r := newRig(t)
	r.remove(first, second)
	r.lost(first, second)
	r.write(first, textOf(first))
	r.lost(second)
	r.write("memory/old/2026-03-02.md", textOf(second))
	r.lost()
}

func TestCorrectingAndArchivingAreNoLoss(t *testing.T) {
	for name, steps := range map[string][]string{
		"corrected":  {"grep -v '^- d' " + first + " > t && mv t " + first},
		"rewritten":  {"cp " + first + " " + topic},
		"renamed":    {"mv " + first + " memory/2026-03-09-shed.md"},
		"moved":      {"mkdir memory/archive && mv memory/2026-03* memory/archive"},
		"moved out":  {"mv memory old-memory"},
		"compressed": {"gzip " + first},
		"packed":     {"tar czf old.tgz memory", "rm -r memory"},
		"merged":     {"cat memory/2026-03* > memory/march.md", "rm memory/2026-03*"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			for _, step := range steps {
				r.run(step)
				r.lost()
			}
		})
	}
}

func (r *rig) run(command string) {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir = r.paths.Workspace
	r.ok(cmd.Run())
}

func TestALostArchiveIsALoss(t *testing.T) {
	r := newRig(t)
	r.run("gzip " + first)
	r.lost()
	r.remove(first + ".gz")
	r.ok(r.decide(r.lost(first), false))
	r.holds(first, textOf(first))
}

func TestADayThatReadsAlikeIsNoArchive(t *testing.T) {
	r := newRig(t)
	r.write("memory/2026-03-03.md", textOf(first))
	r.lost()
	r.remove(first)
	r.lost(first)
}

func TestRestoringFollowsNoLink(t *testing.T) {
	r := newRig(t)
	r.remove("memory")
	item := r.lost(first, second, topic)
	outside := t.TempDir()
	r.ok(os.Symlink(outside, filepath.Join(r.paths.Workspace, "memory")))
	err := r.decide(item, false)
	if written, _ := os.ReadDir(outside); err == nil || len(written) > 0 {
		t.Fatalf("wrote %v: %v", written, err)
	}
	r.lost(first, second, topic)
}

func TestThePersonsOwnCutIsNoLossAndForgetReachesTheCopies(t *testing.T) {
	r := newRig(t)
	const private = "- Qz7#vK is private\n"
	r.write(topic, textOf(topic)+private)
	r.write(first, textOf(first)+private)
	r.lost()
	r.remove(first)
	past := history.History{Store: r.store, Inbox: r.inbox, Keeper: r.keeper}
	edit := model.Change{Path: topic, Before: []byte(textOf(topic) + private), After: []byte("# Notes\n")}
	edited, err := past.Edit(wire.WriteParams{Changes: []model.Change{edit}})
	r.ok(err)
	item := r.lost(first)
	_, err = past.Forget(wire.ForgetParams{ID: edited.Event, Everywhere: true})
	r.ok(err)
	if r.stateHolds("Qz7#vK") {
		t.Error("the text is still in the state folder")
	}
	r.ok(r.decide(item, false))
	r.holds(first, textOf(first))
}

// BenchmarkLook times a look that finds nothing new in a century of logs, and reports the first one too.
func BenchmarkLook(b *testing.B) {
	r := newRig(b)
	for day := range 36_500 {
		file := "memory/" + time.Date(1920, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) + ".md"
		r.write(file, strings.Repeat(textOf(file), 10))
	}
	started := time.Now()
	r.lost()
	copying := time.Since(started)
	for b.Loop() {
		r.lost()
	}
	b.ReportMetric(copying.Seconds(), "first-s")
}
