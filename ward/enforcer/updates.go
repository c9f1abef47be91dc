package enforcer

import (
	"slices"
	"sync"

	"familiar/model"
	"familiar/ward/ledger"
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
			Events:   l.pending.Events || update.Events,
			Memory:   l.pending.Memory || update.Memory,
			Activity: l.pending.Activity || update.Activity,
		}
		select {
		case l.ready <- struct{}{}:
		default:
		}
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
