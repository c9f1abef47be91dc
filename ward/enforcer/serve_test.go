package enforcer_test

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/enforcer"
	"familiar/ward/wire"
)

func TestServiceTakesOverFromEmbedded(t *testing.T) {
	r := warded(t)
	r.Mode = wire.Embedded
	embeddedEnded := r.serve()
	id := r.propose(retryTwice()).ID
	r.Mode = wire.Service
	r.serve()
	<-embeddedEnded
	equal(r, "mode", r.overview().Enforcer, wire.Service)
	equal(r, "what waited", r.only(model.KindProposal).ID, id)
	if err := enforcer.Serve(t.Context(), r.Options); !errors.Is(err, enforcer.ErrRunning) {
		t.Errorf("a second service: %v", err)
	}
}

func TestEmbeddedEndsWithItsLastSubscriber(t *testing.T) {
	r := warded(t)
	r.Mode = wire.Embedded
	ended := r.serve()
	ctx, leave := context.WithCancel(t.Context())
	_ = r.person.Subscribe(ctx, func(wire.Update) {
		r.watchFor(func() {}, drifts()) // another comes and goes
		equal(r, "mode", r.overview().Enforcer, wire.Embedded)
		leave()
	})
	<-ended
	equal(r, "mode", r.overview().Enforcer, wire.Down)
}

func TestTwoLedgersNeverBothWrite(t *testing.T) {
	r := warded(t).start()
	other := enforcer.Local(enforcer.Options{Paths: model.LocateIn(t.TempDir(), r.Paths.Workspace)})
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := wire.Promote.Call(impatient, other, promotion("a fact")); err == nil || !strings.Contains(err.Error(), "another state folder") {
		t.Errorf("got %v", err)
	}
	r.lacks(r.read("MEMORY.md"), "a fact")
}

func TestStateIsPrivateAlsoWhenDeep(t *testing.T) {
	r := warded(t)
	r.moveTo(model.LocateIn(filepath.Join(t.TempDir(), strings.Repeat("deep #?%/", 30)), r.Paths.Workspace))
	r.start().approve(r.propose(retryTwice()).ID)
	for _, folder := range []string{r.Paths.StateRoot, r.Paths.Sockets} {
		r.ok(filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s has mode %v", path, info.Mode())
			}
			return err
		}))
	}
}
