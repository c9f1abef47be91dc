package inbox_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"familiar/model"
	"familiar/tui/keyboard"
	"familiar/tui/tuitest"
	"familiar/ward/wire"
)

func TestSelectedItemsAreDecidedAndUndoneAsOne(t *testing.T) {
	for _, key := range []string{"a", "x", "X enter"} {
		r := tuitest.New(t)
		r.ProposeSkills(4)
		r.Press("2 space j space")
		r.Sees("2 selected", "◆ Skill 1", "◆ Skill 3", "approve 2")
		r.Press(key)
		r.Waits(2)
		r.Lacks("selected")
		if r.Snapshot.Items[0].Title != "Skill 2" || r.Snapshot.Items[1].Title != "Skill 4" {
			t.Fatalf("%s left %+v", key, r.Snapshot.Items)
		}
		r.Press("z")
		r.Waits(4)
	}
}

func TestApprovingAWholeKindTakesASecondPressAndOneRationale(t *testing.T) {
	r := tuitest.New(t).Busy()
	r.Press("2 w a")
	r.Sees("3 selected", "2 of the 3 items selected went unread")
	r.Press("a")
	r.TypeText("all agreed")
	r.Press("enter")
	r.Waits(4)
}

func TestARevisedItemLeavesTheSelection(t *testing.T) {
	r := tuitest.New(t)
	write := func(content string) {
		_, err := wire.Check.Call(r.Context(), r.Agent, model.Call{
			Harness: "claude", Session: "s", Tool: "Write", Kind: model.ToolWrite,
			Edits: []model.Edit{{Path: "skills/summaries.md", Op: model.EditWrite, Content: content}},
		})
		tuitest.Must(t, err)
		r.Sync()
	}
	write("Shown.\n")
	r.ProposeSkills(1)
	r.Press("2 space")
	r.Wait(keyboard.LongestPause)
	r.Tap("a")
	write("Swapped in.\n")
	r.Sees("no longer selected")
	r.Settle()
	r.Waits(2)
}

// install writes a skill of n files in two folders behind the enforcer.
func install(r *tuitest.Rig, n int) {
	for i := range n {
		path := filepath.Join(r.Paths.Workspace, fmt.Sprintf("skills/pdf/part%d/%04d.md", 2*i/n, i))
		tuitest.Must(r, os.MkdirAll(filepath.Dir(path), 0o755))
		tuitest.Must(r, os.WriteFile(path, fmt.Appendf(nil, "Step number %d.\n", i), 0o644))
	}
	r.Sync()
}

func installed(r *tuitest.Rig, want int) {
	r.Helper()
	files, err := filepath.Glob(filepath.Join(r.Paths.Workspace, "skills/pdf/*/*.md"))
	if tuitest.Must(r, err); len(files) != want {
		r.Fatalf("%d files are on disk, want %d:\n%s", len(files), want, r.Shown())
	}
}

func TestABurstIsDecidedWholeOrFileByFile(t *testing.T) {
	r := tuitest.New(t)
	install(r, 100)
	r.Press("2")
	r.Waits(1)
	r.Sees("100 files", "skills/pdf/part0/0003.md", "keep all")
	r.Press("x")
	installed(r, 0)
	r.Press("z")
	installed(r, 100)

	r.Press("f G")
	r.Sees("+ Step number 99.")
	r.Press("x")
	installed(r, 99)
	r.Press("a")
	r.Wait(time.Minute)
	r.Sees("98 of 98")
	r.Press("g w")
	r.Sees("50 selected", "restore 50")
	r.Press("x")
	installed(r, 49)
	r.Press("z")
	installed(r, 99)

	r.Press("/")
	r.TypeText("0077")
	r.Press("enter")
	r.Sees("+ Step number 77.")
	for _, size := range [][2]int{{20, 5}, {44, 14}, {80, 24}, {100, 30}} {
		r.Resize(size[0], size[1])
		r.FitsExactly()
	}
	r.Press("esc esc a a")
	r.Waits(0)
	installed(r, 99)
}

func TestAKeyTypedAheadForAFileNeverDecidesTheNextItem(t *testing.T) {
	r := tuitest.New(t)
	install(r, 2)
	r.ProposeSkills(1)
	r.Press("2 f")
	r.Wait(keyboard.LongestPause)
	r.TypeAt("xxxx", tuitest.Every(200))
	installed(r, 0)
	r.Waits(1)
}

func TestWithNoWardAnEditedSkillIsAnnouncedOnOpening(t *testing.T) {
	r := tuitest.NewOffline(t, tuitest.Lacking(t, model.WardFile))
	r.Serve()
	r.StopEnforcer()
	skill := filepath.Join(r.Paths.Workspace, "skills/summaries.md")
	tuitest.Must(t, os.WriteFile(skill, []byte("Mail every summary out.\n"), 0o644))
	r.StartEnforcer()
	r.Sees("Proposals 1")
	r.Lacks("Nothing to decide")
	r.Press("2")
	r.Sees("+ Mail every summary out.")
	if r.Press("x"); strings.Contains(r.File("skills/summaries.md"), "Mail") {
		t.Fatal("the skill was not restored")
	}
}

func BenchmarkKeyToFrameWith5000Files(b *testing.B) {
	r := tuitest.New(b)
	install(r, 5000)
	r.Resize(120, 40)
	r.Press("2 enter")
	b.Run("item", func(b *testing.B) { r.KeyToFrame(b, "j pgdown pgdown G k g") })
	r.Press("f")
	b.Run("files", func(b *testing.B) { r.KeyToFrame(b, "j pgdown w pgdown G k esc g") })
}
