package enforcer

import (
	"errors"
	"log/slog"
	"time"

	"familiar/memory/secrets"
	"familiar/model"
	"familiar/ward/curation"
	"familiar/ward/enforcer/logfile"
	"familiar/ward/gates"
	"familiar/ward/inbox"
	"familiar/ward/keeper"
	"familiar/ward/ledger"
	"familiar/ward/logbook"
	"familiar/ward/sessions"
	"familiar/ward/store"
	"familiar/ward/store/disk"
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
	// ConfigDir holds the person's config.toml. With none, no notify_command is run.
	ConfigDir string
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
	// OnUpgrade hears of a long upgrade of the ledger's format.
	OnUpgrade ledger.Watcher
	// OnStage is called at each slow stage of a write, which waits for it.
	OnStage func(store.Stage)
}

// inCommand is the mode of an enforcer that lasts for one request, in a command's own process.
// To clients that is no enforcer at all. It applies no window and runs no checks of its own accord.
const inCommand = wire.Down

// enforcer is an open store with the features on it.
type enforcer struct {
	Options
	lock     *disk.Lock
	log      *slog.Logger
	store    *store.Store
	inbox    *inbox.Inbox
	sessions *sessions.Table
	recorder *sessions.Recorder
	guard    sessions.Guard
	logbook  *logbook.Book
	keeper   *keeper.Keeper
	recaller *curation.Recaller
	allowed  allowedReply
	started  time.Time
	// handover is nil in a command's own process.
	handover *handover
}

// Log returns a writer of the workspace's diagnostic log, which masks the workspace's own secrets too.
func Log(paths model.Paths) *slog.Logger {
	return logfile.New(paths, secrets.NewLearner(paths).Recent)
}

// open takes charge of a locked workspace.
func open(o Options, lock *disk.Lock, log *slog.Logger) (*enforcer, error) {
	s, err := store.Open(store.Options{
		Paths: o.Paths, ListDrift: inbox.ListDrift,
		Now: o.Now, Getenv: o.Getenv, Log: log,
		OnFirstSight: o.OnFirstSight, OnUpgrade: o.OnUpgrade, OnStage: o.OnStage,
	}, lock)
	if err != nil {
		return nil, err
	}
	e := &enforcer{Options: o, lock: lock, log: log, store: s, sessions: sessions.NewTable(s), started: s.Now()}
	if e.recorder, err = sessions.NewRecorder(s, e.sessions); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	e.keeper = keeper.New(s)
	e.inbox = inbox.New(s, inbox.Options{
		Holds: e.sessions, Copies: e.keeper, Runner: o.Runner, Resident: o.Mode != inCommand,
	})
	e.logbook = logbook.New(s, o.ConfigDir)
	e.guard = sessions.Guard{
		Store: s, Inbox: e.inbox, Sessions: e.sessions, Recorder: e.recorder, Logbook: e.logbook,
	}
	e.recaller = curation.NewRecaller(s)
	return e, nil
}

func (e *enforcer) close() error {
	e.inbox.Close()
	e.recaller.Close()
	var err error
	if e.lock.Held() {
		err = e.recorder.Flush()
	}
	return errors.Join(err, e.keeper.Close(), e.store.Close())
}

// tick looks at the disk and the clock. starting means that no enforcer was watching until now.
func (e *enforcer) tick(starting bool) error {
	for _, step := range []func() error{e.store.Survey, e.recorder.Tick, e.sessions.Tick} {
		if err := step(); err != nil {
			return err
		}
	}
	return e.inbox.Tick(starting)
}
