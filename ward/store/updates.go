package store

import (
	"slices"
	"sync"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// Updates tells listeners what changed. A slow one gets its updates merged, and delays no one.
type Updates struct {
	mu        sync.Mutex
	listeners map[*Listener]struct{}
}

// Listener is one place on the bus.
type Listener struct {
	bus     *Updates
	ready   chan struct{}
	pending wire.Update
}

// Announce tells every listener of a change.
func (u *Updates) Announce(update wire.Update) {
	if update == (wire.Update{}) {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	for l := range u.listeners {
		l.pending = merged(l.pending, update)
		select {
		case l.ready <- struct{}{}:
		default:
		}
	}
}

func merged(a, b wire.Update) wire.Update {
	return wire.Update{
		Overview: a.Overview || b.Overview,
		Ledger:   a.Ledger || b.Ledger,
		Events:   a.Events || b.Events,
		Memory:   a.Memory || b.Memory,
		Activity: a.Activity || b.Activity,
	}
}

// newsOf says what a commit of these events may have changed. The comings and goings
// of waiting items, which a busy agent makes many of, leave memory alone unless they change a file.
func newsOf(entries []*ledger.Entry, overview bool) wire.Update {
	touchesMemory := func(entry *ledger.Entry) bool {
		switch entry.Kind {
		case model.KindProposal, model.KindAction, model.KindHold, model.KindBlocked:
			return slices.ContainsFunc(entry.Versions, func(v model.Version) bool {
				return v.Disk.Changed() || v.Committed.Changed()
			})
		}
		return true
	}
	return wire.Update{
		Overview: overview,
		Ledger:   len(entries) > 0,
		Events:   len(entries) > 0,
		Memory:   slices.ContainsFunc(entries, touchesMemory),
	}
}

// Listen adds a listener, which must be stopped.
func (u *Updates) Listen() *Listener {
	l := &Listener{bus: u, ready: make(chan struct{}, 1)}
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.listeners == nil {
		u.listeners = map[*Listener]struct{}{}
	}
	u.listeners[l] = struct{}{}
	return l
}

// Stop takes the listener off the bus.
func (l *Listener) Stop() {
	l.bus.mu.Lock()
	defer l.bus.mu.Unlock()
	delete(l.bus.listeners, l)
}

// Ready is signalled when something has changed.
func (l *Listener) Ready() <-chan struct{} { return l.ready }

// Take returns all that has changed since it was last called.
func (l *Listener) Take() wire.Update {
	l.bus.mu.Lock()
	defer l.bus.mu.Unlock()
	update := l.pending
	l.pending = wire.Update{}
	return update
}
