package enforcer_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/keeper"
	"familiar/ward/wire"
)

func TestLossWhileTheEnforcerWasDownIsFoundAndRestored(t *testing.T) {
	const log, text = "memory/2026-03-01.md", "- Mara keeps bees\n"
	r := warded(t)
	r.write(log, text)
	r.start()
	copied := func() bool {
		content, _ := os.ReadFile(filepath.Join(r.Paths.State, keeper.FileName))
		return bytes.Contains(content, []byte("keeps bees"))
	}
	for deadline := time.Now().Add(patience); !copied() && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	r.stop()
	r.ok(os.Remove(r.abs(log)))
	r.serve()
	r.watchFor(func() {}, func(now wire.Snapshot) bool { return len(now.Items) > 0 })
	loss := r.only(model.KindLoss)
	equal(r, "what is shown", string(r.show(loss.ID).Changes[0].Before), text)

	r.stop()
	call(r, r.local, wire.Decide, wire.DecideParams{ID: loss.ID})
	equal(r, "the log", r.read(log), text)
}
