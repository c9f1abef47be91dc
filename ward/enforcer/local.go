package enforcer

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

const (
	// lockPatience is how long a command or a starting enforcer waits for another's write.
	lockPatience = 10 * time.Second
	// startPatience is how long an enforcer that has taken the lock may need to create its ledger.
	startPatience = time.Second
)

// Local returns the caller for the person's commands: the person socket if an
// enforcer runs, and otherwise the same code in this process. That never
// applies a proposal whose window has ended.
func Local(o Options) wire.Caller {
	o.Mode = ""
	return local{o}
}

type local struct{ Options }

func (l local) Exchange(ctx context.Context, line []byte) (reply []byte, err error) {
	req, err := parseRequest(line)
	if err != nil {
		return nil, err
	}
	err = untilUnlocked(ctx, l.Paths, func() (err error) {
		if reply, err = wire.Socket(l.Paths.PersonSocket).Exchange(ctx, line); errors.Is(err, wire.ErrDown) {
			reply, err = l.answer(ctx, req)
		}
		return err
	})
	return reply, err
}

func (l local) answer(ctx context.Context, req request) ([]byte, error) {
	if reply, err := l.fromLedger(req); reply != nil || err != nil {
		return reply, err
	}
	lock, err := lockWorkspace(l.Paths.Workspace)
	if err != nil {
		return nil, err
	}
	defer lock.release()
	e, err := open(l.Options, lock)
	if err != nil {
		return nil, err
	}
	defer e.close()
	routes := e.personRoutes()
	if !routes[req.Method].writes {
		// What is stored can still be read when the disk is full.
		if err := e.tick(false); err != nil && req.Method != string(wire.Verify) {
			e.fault.Store(&err)
		}
		lock.release()
	}
	from := peer{
		confined: func() bool { return false },
		watch:    func() (context.Context, context.CancelFunc) { return context.WithCancel(ctx) },
	}
	return routes.answer(from, req), nil
}

// fromLedger answers, from a ledger that has begun and without the lock, what needs no look at the
// workspace: the review marks, and a page of events after the first. For all else it returns nil.
func (l local) fromLedger(req request) ([]byte, error) {
	var page wire.EventsParams
	laterPage := req.Method == string(wire.Events) && json.Unmarshal(req.Params, &page) == nil && page.After+page.Before != ""
	if !laterPage && req.Method != string(wire.Review) {
		return nil, nil
	}
	if _, err := os.Stat(ledgerPath(l.Paths)); err != nil {
		return nil, nil
	}
	book, err := ledger.Open(l.Paths.State)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	if laterPage {
		events, err := eventsOf(book, page)
		if err != nil {
			return nil, err
		}
		return wire.Encode(events)
	}
	review, begun, err := reviewOf(book)
	if err != nil || !begun {
		return nil, err
	}
	return wire.Encode(review)
}

// untilUnlocked repeats try while it finds the workspace locked, unless an orphaned enforcer holds it.
func untilUnlocked(ctx context.Context, paths model.Paths, try func() error) error {
	var why error
	for _, patience := range []time.Duration{startPatience, lockPatience - startPatience} {
		if err := whileLocked(ctx, patience, try); !errors.Is(err, errLocked) {
			return err
		}
		var orphaned bool
		if orphaned, why = whyLocked(ctx, paths); orphaned || ctx.Err() != nil {
			break
		}
	}
	return why
}

func whileLocked(ctx context.Context, patience time.Duration, try func() error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for wait := time.Millisecond; ; wait = min(2*wait, 20*time.Millisecond) {
		if err := try(); !errors.Is(err, errLocked) || !pause(ctx, wait) {
			return err
		}
	}
}
