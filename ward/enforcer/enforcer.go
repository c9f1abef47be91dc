// Package enforcer is the one writer of a workspace's ledger and of its
// protected and editable files. It joins the ward, the gates, the habits and
// the judge, and answers the agent's socket and the person's.
package enforcer

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"familiar/memory/secrets"
	"familiar/model"
	"familiar/ward/gates"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// Options configures an enforcer. Only Paths is required.
type Options struct {
	Paths model.Paths
	Mode  wire.Mode
	// Now replaces the clock. After moving it, call wire.Reload.
	Now     func() time.Time
	Version string
	// Token, if set, must come with every request on the agent socket but status.
	Token string
	// SharedSocket is a second agent socket that its folder's group may use,
	// for an agent under another Unix user.
	SharedSocket string
	// Runner replaces the sandbox that regression and probe commands run in.
	Runner gates.Runner
	// Getenv supplies the kit's ACK_* overrides.
	Getenv func(string) string
	// Command starts this same enforcer, and begins with its program's absolute path. If it is set,
	// Serve hands the process over to any program that replaces that one.
	Command []string
	// Listening is called once both sockets answer, and not again after a handover.
	Listening func()
	// OnFirstSight is called when the files on disk are first taken as the committed ones.
	OnFirstSight func()
}

type enforcer struct {
	Options
	ledger  *ledger.Ledger
	lock    *workspaceLock
	footing footing
	started time.Time
	// handover is nil in a command's own process.
	handover *handover

	// mu is held by whoever changes the ledger or a file. Verdicts and reads
	// do without it: they use the values below, which are replaced whole.
	mu       sync.Mutex
	policy   atomic.Pointer[policy]
	findings atomic.Pointer[findings]
	live     atomic.Pointer[[]ledger.Item]
	// fault is set while calls cannot be recorded, and denies them all.
	fault atomic.Pointer[error]

	// Guarded by mu.
	itemCount int64
	sightings map[string]ledger.Sighting
	displaced []*displaced
	// unfinished is set while a failed write has not been rolled back.
	unfinished bool
	pruned     time.Time

	// secrets knows the workspace's secrets, to mask them wherever they recur.
	secrets *secrets.Learner
	// bare is set while the workspace is merely a folder with a MEMORY.md.
	bare atomic.Bool

	firstSight bool
	sessions   sessions
	recorder   recorder
	updates    updates
	trials     trials
}

// open takes charge of a locked workspace: it rolls back a write that a crash
// interrupted, and looks for what changed since.
func open(o Options, lock *workspaceLock) (*enforcer, error) {
	if err := makePrivate(o.Paths.State); err != nil {
		return nil, err
	}
	book, err := ledger.Open(o.Paths.State)
	if err != nil {
		return nil, err
	}
	e := &enforcer{Options: o, ledger: book, lock: lock, unfinished: true}
	e.secrets = secrets.NewLearner(o.Paths)
	e.started = e.now()
	e.findings.Store(&findings{})
	e.updates.init()
	e.trials.init()
	if e.footing, err = takeFooting(o.Paths); err == nil {
		err = e.load()
	}
	if err != nil {
		_ = book.Close()
		return nil, err
	}
	return e, nil
}

func (e *enforcer) load() error {
	live, liveErr := e.ledger.LiveItems()
	count, countErr := e.ledger.ItemCount()
	sightings, sightErr := e.ledger.Sightings()
	callers, callersErr := lastCalls.Get(e.ledger)
	committed, committedErr := e.ledger.Committed()
	origin, originErr := beginning.Get(e.ledger)
	bare, bareErr := bareFolder.Get(e.ledger)
	e.bare.Store(bare)
	if err := cmp.Or(bareErr, liveErr, countErr, sightErr, callersErr, committedErr, originErr); err != nil {
		return err
	}
	e.live.Store(&live)
	e.itemCount = count
	e.sightings = sightings
	e.recorder.callers = callers
	if origin.Workspace == "" {
		return e.takeFirstSight()
	}
	p, err := e.newPolicy(&policy{origin: origin}, committed, e.ledger.Exact)
	e.policy.Store(p)
	return err
}

func (e *enforcer) close() error {
	e.trials.stop()
	e.mu.Lock()
	defer e.mu.Unlock()
	var err error
	if e.lock.held() {
		err = errors.Join(e.rescue(true), e.flush())
	}
	if !e.footing.hasLedger() {
		// SQLite leaves the log of a file that has gone, and would replay it over a backup put in its place.
		err = errors.Join(err, e.ledger.Shred())
	}
	return errors.Join(err, e.ledger.Close())
}

// now is wall-clock time, which unlike Go's monotonic clock counts a machine's sleep.
func (e *enforcer) now() time.Time {
	if e.Now != nil {
		return e.Now().UTC()
	}
	return time.Now().UTC()
}

// peer is who sent a request.
type peer struct {
	// socket is the one that the request came in on.
	socket   string
	confined func() bool
	// watch returns a context that ends when nobody is left to take the reply. Only a request that waits needs it.
	watch func() (context.Context, context.CancelFunc)
}

func homeDir() string {
	home, _ := os.UserHomeDir()
	return home
}
