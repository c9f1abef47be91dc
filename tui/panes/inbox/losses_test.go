package inbox_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"familiar/tui/tuitest"
	"familiar/ward/keeper"
)

func TestALossIsLetGoOnlyWhenConfirmedAndIsRestoredAtAKey(t *testing.T) {
	const bees, shed = "memory/2020-01-01.md", "memory/2020-01-02.md"
	r := tuitest.New(t, tuitest.Having(t, bees, "- Qz7#vK\n", shed, "- The shed is green\n"))
	await := func(met func() bool) {
		for deadline := time.Now().Add(time.Minute); !met(); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("the enforcer never looked")
			}
		}
	}
	await(func() bool {
		copies, _ := os.ReadFile(filepath.Join(r.Paths.State, keeper.FileName))
		return bytes.Contains(copies, []byte("Qz7#vK"))
	})
	for _, file := range []string{bees, shed} {
		tuitest.Must(t, os.Remove(filepath.Join(r.Paths.Workspace, file)))
	}
	await(func() bool {
		r.Sync()
		return len(r.Snapshot.Items) > 0
	})
	r.Press("2")
	r.Sees("Lost: 2 logs", "let go", "restore all")
	r.Press("a")
	r.Sees("Let go of 2 files?")
	r.Press("n f a y")
	r.Sees("Let go of " + bees)
	r.Press("esc x")
	r.Waits(0)
	if _, err := os.Stat(filepath.Join(r.Paths.Workspace, bees)); err == nil || r.File(shed) != "- The shed is green\n" {
		t.Errorf("the wrong log came back: %v", err)
	}
}
