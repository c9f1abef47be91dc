package enforcer

import (
	"context"
	"time"

	"familiar/ward/connect"
	"familiar/ward/store"
	"familiar/ward/wire"
)

const (
	// saveDelay lets an editor finish saving, and makes one look of a burst of changes.
	saveDelay = 30 * time.Millisecond
	// firstSubscriber is how long an embedded enforcer waits for whoever started it.
	firstSubscriber = 15 * time.Second
)

// idleTick bounds how long a sleep of the machine or a missed file event goes unnoticed.
const idleTick = 30 * time.Second

// isWanted reports whether the enforcer should go on. An embedded one needs an open app or a connected harness.
func (s *server) isWanted(expectingUntil time.Time) bool {
	return s.Mode != wire.Embedded || s.subscribers.Load() > 0 || time.Now().Before(expectingUntil) ||
		len(connect.Wired(s.Paths)) > 0
}

// run keeps up with the disk and the clock.
func (s *server) run(ctx context.Context, files *watcher) {
	changes := s.store.Updates().Listen()
	defer changes.Stop()
	timer := time.NewTimer(0)
	defer timer.Stop()
	due := time.Now()
	expecting := time.Now().Add(firstSubscriber)
	failing := false
	within := func(wait time.Duration) {
		if at := time.Now().Add(wait); at.Before(due) {
			due = at
			timer.Reset(wait)
		}
	}
	for s.isWanted(expecting) {
		select {
		case <-ctx.Done():
			return
		case <-s.left:
			expecting = time.Time{}
		case event := <-files.Events:
			if files.matters(event) {
				within(saveDelay)
			}
		case <-files.Errors: //nolint:errcheck // events were lost, and a look needs none
			within(saveDelay)
		case <-changes.Ready():
			if update := changes.Take(); update.Ledger {
				within(store.LateWrites)
			}
			within(s.inbox.UntilTick(idleTick))
		case <-timer.C:
			if files.arriving() {
				timer.Reset(burstQuiet)
				continue
			}
			due = time.Now().Add(idleTick)
			timer.Reset(idleTick)
			err := s.tick(false)
			if err != nil {
				s.log.Error("a look at the disk and the clock failed", "error", err)
				within(time.Second)
			}
			if failing != (err != nil) { // an open app learns why from the overview
				failing = err != nil
				s.store.Updates().Announce(wire.Update{Overview: true})
			}
			if files.follow() {
				within(saveDelay)
			}
			within(s.inbox.UntilTick(idleTick))
		}
	}
}
