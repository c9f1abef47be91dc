package enforcer_test

import (
	"io/fs"
	"os"
	"testing"
)

func TestALogIsSharedWithAnAgentUnderAnotherUser(t *testing.T) {
	r := plain(t, map[string]string{"SOUL.md": "# Wren\n"}).start()
	r.write("memory/topic.md", "A topic.\n")
	if err := os.Chmod(r.abs("memory"), fs.ModeSetgid|0o775); err != nil {
		t.Fatal(err)
	}
	log := r.remember("Mara likes tea").File
	if info, err := os.Stat(r.abs(log)); err != nil || info.Mode().Perm() != 0o664 {
		t.Fatalf("the group cannot append to the log: %v, %v", info, err)
	}
	if os.Getuid() == 0 {
		return // root can write any log
	}
	if err := os.Chmod(r.abs(log), 0o444); err != nil {
		t.Fatal(err)
	}
	if second := r.remember("Mara lives in Porto").File; second == log {
		t.Errorf("the note went into %s, which cannot be written", second)
	}
}
