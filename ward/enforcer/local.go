package enforcer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// lockPatience is how long a command or a starting enforcer waits for another's write.
const lockPatience = 10 * time.Second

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
	err = untilUnlocked(ctx, l.Options, func() (err error) {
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
	return routes.answer(peer{ctx, "", func() bool { return false }}, req), nil
}

// fromLedger answers, from a ledger that has begun and without the lock, what needs no look at the
// workspace: the review marks, and a page of events after the first. For all else it returns nil.
func (l local) fromLedger(req request) ([]byte, error) {
	var page wire.EventsParams
	laterPage := req.Method == string(wire.Events) && json.Unmarshal(req.Params, &page) == nil && page.After+page.Before != ""
	if !laterPage && req.Method != string(wire.Review) {
		return nil, nil
	}
	if _, err := os.Stat(filepath.Join(l.Paths.State, ledger.FileName)); err != nil {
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

// untilUnlocked repeats try while it finds the workspace locked.
func untilUnlocked(ctx context.Context, o Options, try func() error) error {
	patience, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	for pause := time.Millisecond; ; pause = min(2*pause, 20*time.Millisecond) {
		if err := try(); !errors.Is(err, errLocked) {
			return err
		}
		select {
		case <-time.After(pause):
		case <-patience.Done():
			return fmt.Errorf("%s is locked by an enforcer with another state folder than %s\nstop that one, or set FAMILIAR_STATE to its folder",
				o.Paths.Workspace, o.Paths.StateRoot)
		}
	}
}
