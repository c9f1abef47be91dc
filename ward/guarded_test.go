package ward

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestSyncProgramsTemporaryFilesAreNotGuarded(t *testing.T) {
	guarded := []string{"skills/a/.env.example", "skills/a/SKILL.md", "skills/a/notes.partial", "skills/a/notes.tmp"}
	disk := fstest.MapFS{}
	for _, path := range guarded {
		disk[path] = &fstest.MapFile{}
	}
	for _, name := range []string{
		".syncthing.SKILL.md.tmp", "~syncthing~SKILL.md.tmp", ".stversions/SKILL.md", ".SKILL.md.icloud",
		".SKILL.md.~1f3a9c", "SKILL.md.!sync", "SKILL.md.4f2a9c1e.partial", ".SKILL.md.Xk3f9Q",
	} {
		disk["skills/a/"+name] = &fstest.MapFile{}
	}
	if got, _ := NewSurface(nil, "MEMORY.md").Guarded(disk); !slices.Equal(got, guarded) {
		t.Errorf("got %q, want %q", got, guarded)
	}
}
