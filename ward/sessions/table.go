package sessions

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"familiar/ward/habits"
	"familiar/ward/inbox"
	"familiar/ward/ledger"
	"familiar/ward/store"
)

// idleSession is how long a session may be silent before it leaves memory, and its hold the list.
const idleSession = 24 * time.Hour

// sessionState is what the ledger keeps of one agent session.
type sessionState struct {
	habits.Session
	// Hold is the id of the item that lists its hold.
	Hold string    `json:"hold,omitempty"`
	Seen time.Time `json:"seen"`
	// Parent is the id of the session of which this is a subagent.
	Parent string `json:"parent,omitempty"`
	// Briefed means that it has been given its context, and HasMemory the part that can come apart from that.
	Briefed   bool `json:"briefed,omitempty"`
	HasMemory bool `json:"has_memory,omitempty"`
}

func (s sessionState) clone() sessionState {
	s.Session = *s.Clone()
	return s
}

// session is locked after the store's records lock, never before.
type session struct {
	sync.Mutex
	id string
	sessionState
	unsaved bool
	// lastCall is the call counted last, which may fire the hook once more.
	lastCall inbox.CallID
	batch    batch
	// asked is when it last asked for context that it did not have.
	asked time.Time
	// freeTick means that the kit's next tick is for a call that is neither counted nor held.
	freeTick bool
}

// save adds the session to a batch if it has changed, or in any case with always.
func (s *session) save(batch *ledger.Batch, always bool) {
	s.Lock()
	defer s.Unlock()
	if s.unsaved || always {
		ledger.PutSession(batch, s.id, s.clone())
		s.unsaved = false
	}
}

// sessionID is short and holds no secret, and is the same when made from itself.
func sessionID(name string) string {
	if len(name) > store.MaxLabel || store.Excerpt(name, store.MaxLabel) != name {
		return ledger.Hash([]byte(name))
	}
	return cmp.Or(name, "default")
}

// agentName is the name under which one agent of a session is counted and held.
func agentName(session, agent string) string {
	if agent == "" {
		return session
	}
	return session + "/" + agent
}

// Table holds the sessions that have called lately. It is safe for concurrent use.
type Table struct {
	store *store.Store
	mu    sync.Mutex
	byID  map[string]*session
	// terminals are shared by all sessions: one may go on with what another began.
	terminals terminals
}

// NewTable returns an empty table, which reads each session from the store at its first call.
func NewTable(s *store.Store) *Table { return &Table{store: s, byID: map[string]*session{}} }

func (table *Table) get(name string) (*session, error) {
	table.mu.Lock()
	defer table.mu.Unlock()
	if s, ok := table.byID[name]; ok {
		return s, nil
	}
	id := sessionID(name)
	if s, ok := table.byID[id]; ok {
		return s, nil
	}
	state, err := store.Session[sessionState](table.store.View(), id)
	if err != nil {
		return nil, err
	}
	table.byID[id] = &session{id: id, sessionState: state}
	return table.byID[id], nil
}

// with runs do on a locked session.
func (table *Table) with(name string, do func(*session)) error {
	s, err := table.get(name)
	if err != nil {
		return err
	}
	s.Lock()
	defer s.Unlock()
	do(s)
	return nil
}

// snapshot returns a copy of a session as it stands.
func (table *Table) snapshot(name string) (state sessionState, err error) {
	err = table.with(name, func(s *session) { state = s.clone() })
	return state, err
}

// Len is the number of sessions in memory.
func (table *Table) Len() int { return len(table.all()) }

func (table *Table) all() []*session {
	table.mu.Lock()
	defer table.mu.Unlock()
	return slices.Collect(maps.Values(table.byID))
}

// dropIdle takes the saved sessions that were last seen before a time out of memory.
// The caller holds the store's records lock, since a change may hold one session while it gets another.
func (table *Table) dropIdle(before time.Time) {
	table.mu.Lock()
	defer table.mu.Unlock()
	maps.DeleteFunc(table.byID, func(_ string, one *session) bool {
		one.Lock()
		defer one.Unlock()
		return !one.unsaved && !one.Seen.IsZero() && one.Seen.Before(before)
	})
}

// change lets edit work on a copy of a session, which takes effect with the transaction. The session's
// calls wait until then, so that none slips past a hold. The caller holds the store's records lock.
func (table *Table) change(t *store.Tx, name string, edit func(*sessionState) error) error {
	s, err := table.get(name)
	if err != nil {
		return err
	}
	s.Lock()
	t.Finally(s.Unlock)
	state := s.clone()
	if err := edit(&state); err != nil {
		return err
	}
	ledger.PutSession(&t.Batch, s.id, state)
	t.AfterCommit(func() {
		s.sessionState = state
		s.unsaved = false
	})
	return nil
}
