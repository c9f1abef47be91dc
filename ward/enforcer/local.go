package enforcer

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/sessions"
	"familiar/ward/store/disk"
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
	o.Mode = inCommand
	return local{o}
}

type local struct{ Options }

func (l local) Exchange(ctx context.Context, line []byte) (reply []byte, err error) {
	if err := ledger.AwaitUpgrade(l.Paths.State, l.OnUpgrade); err != nil {
		return nil, err
	}
	req, err := parseRequest(line)
	if err != nil {
		return nil, err
	}
	// Only the table is read, so it needs no open workspace.
	changes := new(enforcer).personRoutes()[req.Method].access == writes
	err = untilUnlocked(ctx, l.Paths, func() (err error) {
		if changes {
			if err := CheckProtocol(ctx, l.Paths); err != nil {
				return err
			}
		}
		reply, err = wire.Socket(l.Paths.PersonSocket).Exchange(ctx, line)
		if errors.Is(err, wire.ErrDown) {
			reply, err = l.answer(ctx, req)
		}
		return err
	})
	return reply, err
}

// CheckProtocol fails if an enforcer runs and speaks another version. Call it before asking for a
// change: an enforcer with no version refuses nothing, and ignores the parameters that it does not know.
func CheckProtocol(ctx context.Context, paths model.Paths) error {
	status, err := wire.KitStatus.Call(ctx, wire.Socket(paths.AgentSocket), wire.None{})
	if err != nil {
		return nil //nolint:nilerr // none answers, which the request itself will find
	}
	return status.CheckProtocol()
}

func (l local) answer(ctx context.Context, req request) ([]byte, error) {
	if err := ledger.AwaitUpgrade(l.Paths.State, l.OnUpgrade); err != nil {
		return nil, err
	}
	lock, err := disk.LockWorkspace(l.Paths.Workspace)
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	e, err := open(l.Options, lock, Log(l.Paths))
	if err != nil {
		return nil, err
	}
	defer e.close()
	routes := e.personRoutes()
	if routes[req.Method].access == reads {
		if needsLook(req) {
			// What is stored can still be read when the disk is full.
			if err := e.tick(false); req.Method != string(wire.Verify) {
				e.recorder.SetFault(err)
			}
		}
		lock.Release()
	}
	from := peer{
		Caller: sessions.Caller{Confined: func() bool { return false }},
		watch:  func() (context.Context, context.CancelFunc) { return context.WithCancel(ctx) },
	}
	return routes.answer(from, req, e.log), nil
}

// needsLook reports whether a read could show what a look at the disk finds. The review marks cannot,
// and a later page of events follows a first that has looked.
func needsLook(req request) bool {
	var page wire.EventsParams
	if req.Method == string(wire.Events) && json.Unmarshal(req.Params, &page) == nil {
		return page.After == "" && page.Before == ""
	}
	return req.Method != string(wire.Review) && req.Method != string(wire.Digest)
}

// untilUnlocked repeats try while it finds the workspace locked, unless an orphaned enforcer holds it.
func untilUnlocked(ctx context.Context, paths model.Paths, try func() error) error {
	var why error
	for _, patience := range []time.Duration{startPatience, lockPatience - startPatience} {
		if err := whileLocked(ctx, patience, try); !errors.Is(err, disk.ErrLocked) {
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
		if err := try(); !errors.Is(err, disk.ErrLocked) || !model.Pause(ctx, wait) {
			return err
		}
	}
}
