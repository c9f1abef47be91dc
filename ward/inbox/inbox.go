package inbox

import (
	"time"

	"familiar/ward/gates"
	"familiar/ward/store"
)

// Options configures an inbox.
type Options struct {
	Holds  Holds
	Copies Copies
	// Runner replaces the sandbox that regression and probe commands run in.
	Runner gates.Runner
	// Resident means that the process stays to run checks and to watch windows end.
	// A single command does neither.
	Resident bool
}

// Inbox files and decides items. It is safe for concurrent use.
type Inbox struct {
	store    *store.Store
	holds    Holds
	copies   Copies
	runner   gates.Runner
	resident bool
	trials   *trials
	presence presence
}

// New returns the inbox of a store that was opened with [ListDrift].
func New(s *store.Store, o Options) *Inbox {
	in := &Inbox{
		store: s, holds: o.Holds, copies: o.Copies, runner: o.Runner, resident: o.Resident, trials: newTrials(),
	}
	in.presence.stopped = map[string][]time.Time{}
	if in.runner == nil {
		in.runner = confined(s.View().Paths)
	}
	return in
}

// Close stops the checks that are running. The next enforcer starts them again.
func (in *Inbox) Close() { in.trials.stop() }
