package store

import (
	"cmp"
	"errors"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"familiar/memory/secrets"
	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/store/disk"
)

// Options configures a store. Paths and ListDrift are required.
type Options struct {
	Paths model.Paths
	// ListDrift starts the list that a look at the disk tells what it finds.
	ListDrift func(*FileTx) DriftList
	// Now replaces the clock.
	Now func() time.Time
	// Getenv supplies the kit's ACK_* overrides.
	Getenv func(string) string
	// OnFirstSight is called when the files on disk are first taken as the committed ones.
	OnFirstSight func()
	// OnUpgrade hears of a long upgrade of the ledger's format.
	OnUpgrade ledger.Watcher
	// Log takes faults that no caller hears of. Give it a constant message, and no content of a call or a file.
	Log *slog.Logger
	// OnStage is called at each slow stage of an Update, which waits for it.
	OnStage func(Stage)
}

// Store is an open workspace. It is safe for concurrent use.
type Store struct {
	options Options
	disk    disk.Workspace
	ledger  *ledger.Ledger
	lock    *disk.Lock
	footing footing
	mirror  mirror
	updates Updates
	// secrets knows the workspace's secrets, to mask them wherever they recur.
	secrets    *secrets.Learner
	firstSight bool
	// fingerprintKey is set once, at the opening.
	fingerprintKey string

	// files guards writer, and lets one Update run at a time.
	files  sync.Mutex
	writer writer
	// records is held by whoever commits an item or an event.
	records sync.Mutex
	// taken has, as keys, the numbers of the items that the running Update has taken.
	taken sync.Map

	// These are read with no lock, so each is replaced whole.
	policy    atomic.Pointer[Policy]
	findings  atomic.Pointer[Findings]
	live      atomic.Pointer[[]ledger.Item]
	itemCount atomic.Int64
	// bare is set while the workspace is merely a folder with a MEMORY.md.
	bare     atomic.Bool
	hasAgent atomic.Bool
}

// Open takes charge of a locked workspace. The first Update rolls back a write that a crash
// interrupted, and finds what has changed since.
func Open(o Options, lock *disk.Lock) (*Store, error) {
	if o.Log == nil {
		o.Log = slog.New(slog.DiscardHandler)
	}
	if err := disk.MakePrivate(o.Paths.State); err != nil {
		return nil, err
	}
	book, err := ledger.OpenWatching(o.Paths.State, o.OnUpgrade)
	if err != nil {
		return nil, err
	}
	book.LogUpgrade(o.Log)
	s := &Store{options: o, disk: disk.Workspace(o.Paths.Workspace), ledger: book, lock: lock}
	s.secrets = secrets.NewLearner(o.Paths)
	s.mirror = mirror{disk: s.disk, ledger: book}
	s.writer = writer{disk: s.disk, ledger: book, unfinished: true}
	s.findings.Store(&Findings{})
	if s.footing, err = takeFooting(o.Paths); err == nil {
		err = s.load()
	}
	if err != nil {
		_ = book.Close()
		return nil, err
	}
	return s, nil
}

func (s *Store) load() error {
	live, liveErr := s.ledger.LiveItems()
	count, countErr := s.ledger.ItemCount()
	committed, committedErr := s.ledger.Committed()
	start, originErr := originSetting.Get(s.ledger)
	bare, bareErr := bareFolder.Get(s.ledger)
	if err := cmp.Or(bareErr, liveErr, countErr, committedErr, originErr, s.loadFingerprintKey()); err != nil {
		return err
	}
	s.bare.Store(bare)
	s.live.Store(&live)
	s.itemCount.Store(count)
	if start.Workspace == "" {
		return s.takeFirstSight()
	}
	p, err := s.newPolicy(s.firstPolicy(start), committed, s.ledger.Exact)
	s.policy.Store(p)
	return err
}

// Close closes the ledger. The workspace's lock stays its caller's to release.
func (s *Store) Close() error {
	s.files.Lock()
	defer s.files.Unlock()
	var err error
	if s.lock.Held() {
		err = s.rescue(true)
	}
	if !s.HasLedger() {
		// SQLite leaves the log of a file that has gone, and would replay it over a backup put in its place.
		err = errors.Join(err, s.ledger.Shred())
	}
	return errors.Join(err, s.ledger.Close())
}

// Now is wall-clock time, which unlike Go's monotonic clock counts a machine's sleep.
func (s *Store) Now() time.Time {
	if s.options.Now != nil {
		return s.options.Now().UTC()
	}
	return time.Now().UTC()
}

// Policy returns what the committed versions say now.
func (s *Store) Policy() *Policy { return s.policy.Load() }

// Updates returns the bus on which changes are announced.
func (s *Store) Updates() *Updates { return &s.updates }

// FirstSight reports whether this opening took the files on disk as the committed ones.
func (s *Store) FirstSight() bool { return s.firstSight }

// Shred makes what forget has erased unrecoverable from the ledger's file.
func (s *Store) Shred() error { return s.ledger.Shred() }

// LogFault logs an error that no caller hears of. It does nothing for nil.
func (s *Store) LogFault(message string, err error) {
	if err != nil {
		s.options.Log.Error(message, "error", err)
	}
}

// LogCrash, when deferred, logs a panic with its stack and lets it go on.
func (s *Store) LogCrash() {
	if cause := recover(); cause != nil {
		s.options.Log.Error("crashed", "error", cause, "stack", string(debug.Stack()))
		panic(cause)
	}
}
