package inbox

import (
	"slices"
	"sync"
	"time"

	"familiar/ward/wire"
)

// presence knows since when each agent has been stopped at an item. It is safe for concurrent use.
type presence struct {
	mu      sync.Mutex
	stopped map[string][]time.Time
}

// Stopped notes that an agent waits for an item, until leave is called.
func (in *Inbox) Stopped(id string, since time.Time) (leave func()) {
	change := func(edit func([]time.Time) []time.Time) {
		p := &in.presence
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.stopped[id] = edit(p.stopped[id]); len(p.stopped[id]) == 0 {
			delete(p.stopped, id)
		}
		in.store.Updates().Announce(wire.Update{Overview: true})
	}
	change(func(all []time.Time) []time.Time { return append(all, since) })
	return func() {
		change(func(all []time.Time) []time.Time {
			at := slices.IndexFunc(all, since.Equal)
			return slices.Delete(all, at, at+1)
		})
	}
}

// since returns when the first agent that still waits for an item stopped, or nil.
func (p *presence) since(id string) *time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	if all := p.stopped[id]; len(all) > 0 {
		return new(all[0])
	}
	return nil
}
