package enforcer

import (
	"sync"

	"familiar/ward/wire"
)

// updates tells listeners what changed. A slow one gets its updates merged, and delays no one.
type updates struct {
	mu        sync.Mutex
	listeners map[*listener]struct{}
}

type listener struct {
	ready   chan struct{}
	pending wire.Update
}

func (u *updates) init() { u.listeners = map[*listener]struct{}{} }

func (u *updates) announce(update wire.Update) {
	if update == (wire.Update{}) {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	for l := range u.listeners {
		l.pending = wire.Update{
			Overview: l.pending.Overview || update.Overview,
			Ledger:   l.pending.Ledger || update.Ledger,
			Activity: l.pending.Activity || update.Activity,
		}
		select {
		case l.ready <- struct{}{}:
		default:
		}
	}
}

func (u *updates) listen() (l *listener, stop func()) {
	l = &listener{ready: make(chan struct{}, 1)}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.listeners[l] = struct{}{}
	return l, func() {
		u.mu.Lock()
		defer u.mu.Unlock()
		delete(u.listeners, l)
	}
}

func (u *updates) take(l *listener) wire.Update {
	u.mu.Lock()
	defer u.mu.Unlock()
	update := l.pending
	l.pending = wire.Update{}
	return update
}
