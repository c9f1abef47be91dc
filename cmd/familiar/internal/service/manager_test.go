package service

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/connect"
)

// launchctl stands in for launchd on a Mac with no desktop. A job is still there for two looks
// after its bootout, and cannot be loaded meanwhile. A definition that says "broken" never loads.
const launchctl = `#!/bin/sh
cd "$HOME" || exit
case "$1 $2" in
*gui/*) exit 125 ;;
bootout*) : >ending1; : >ending2 ;;
print*) rm ending1 || rm ending2 job ;;
bootstrap*) [ ! -e job ] && ! grep -q broken "$3" && cp "$3" job || exit 5 ;;
esac
`

func TestALaunchdJobIsReplacedOrPutBack(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PATH", home+":/usr/bin:/bin")
	if err := os.WriteFile(filepath.Join(home, "launchctl"), []byte(launchctl), 0o755); err != nil {
		t.Fatal(err)
	}
	paths := model.LocateIn(home, filepath.Join(home, "wren"))
	for _, step := range []struct{ program, loaded string }{
		{"/first", "/first"}, {"/second", "/second"}, {"/broken", "/second"},
	} {
		present := connect.ServiceFor("darwin", paths)
		next := present.Next(func(commands [][]string) bool { return manageService(t.Context(), commands) == nil })
		before, _ := present.Installed()
		change := model.Change{Path: next.Path, Before: before, After: next.Definition([]string{step.program}, nil)}
		err := replacement{present, next, change}.carryOut(t.Context())
		job, _ := os.ReadFile(filepath.Join(home, "job"))
		if (err == nil) != (step.program == step.loaded) || !strings.Contains(string(job), step.loaded) ||
			!strings.Contains(string(job), "Background") {
			t.Fatalf("installing %s: %v, and this is loaded:\n%s", step.program, err, job)
		}
	}
}
