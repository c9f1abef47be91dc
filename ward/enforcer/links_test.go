package enforcer_test

import (
	"os"
	"sync/atomic"
	"testing"
	"time"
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
