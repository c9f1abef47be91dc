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
	r, target := plain(t, map[string]string{"MEMORY.md": "# Memory\n"}).start(), filepath.Join(t.TempDir(), "profile")
	r.ok(os.WriteFile(target, []byte("export A=1\n"), 0o600))
	r.ok(os.Symlink(target, r.abs("link")))
	r.ok(os.Rename(r.abs("link"), r.abs("MEMORY.md")))
	r.has(strings.Join(r.only(model.KindDrift).Alerts, "\n"), "symlink")
	r.lacks(call(r, r.agent, wire.Context, wire.ContextParams{Harness: "claude"}).Text, "export A")
	refused(r, wire.Promote, promotion("a fact"), "symlink")
	r.approve("d")
	r.promote("a fact")
}
