package enforcer

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"familiar/model"
	"familiar/ward/habits"
	"familiar/ward/ledger"
)

// sessionState is what the ledger keeps of one agent session.
type sessionState struct {
	habits.Session
	// Hold is the id of the item that lists its hold.
	Hold string    `json:"hold,omitempty"`
	Seen time.Time `json:"seen"`
}

func (s sessionState) clone() sessionState {
	s.Session = *s.Clone()
	return s
}

// session is locked after the enforcer's mu, never before.
type session struct {
	sync.Mutex
	id string
	sessionState
	unsaved bool
	// lastCall is the call counted last, which may fire the hook once more.
	lastCall callID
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

type callID struct{ id, tool string }

// echoedBy reports whether call is this same action firing the hook a second time:
// as another tool, or inside OpenClaw's wrapper.
func (c callID) echoedBy(call model.Call) bool {
	return c.id != "" && c.id == call.ID && (c.tool != call.Tool || call.Harness == "openclaw")
}

type sessions struct {
	mu   sync.Mutex
	byID map[string]*session
}

// sessionID is short and holds no secret, and is the same when made from itself.
func sessionID(name string) string {
	if len(name) > maxLabel || excerpt(name, maxLabel) != name {
		return ledger.Hash([]byte(name))
	}
	return cmp.Or(name, "default")
}

func (e *enforcer) session(name string) (*session, error) {
	e.sessions.mu.Lock()
	defer e.sessions.mu.Unlock()
	if s, ok := e.sessions.byID[name]; ok {
		return s, nil
	}
	id := sessionID(name)
	if s, ok := e.sessions.byID[id]; ok {
		return s, nil
	}
	state, err := ledger.Session[sessionState](e.ledger, id)
	if err != nil {
		return nil, err
	}
	if e.sessions.byID == nil {
		e.sessions.byID = map[string]*session{}
	}
	e.sessions.byID[id] = &session{id: id, sessionState: state}
	return e.sessions.byID[id], nil
}

func (s *sessions) all() []*session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.byID))
}

// dropIdle takes the saved sessions that were last seen before a time out of memory.
func (s *sessions) dropIdle(before time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.byID, func(_ string, one *session) bool {
		one.Lock()
		defer one.Unlock()
		return !one.unsaved && !one.Seen.IsZero() && one.Seen.Before(before)
	})
}

// changeSession lets change work on a copy of a session, which takes effect
// with the txn. The session's calls wait until then, so that none slips past a hold.
func (t *txn) changeSession(name string, change func(*sessionState) error) error {
	s, err := t.e.session(name)
	if err != nil {
		return err
	}
	s.Lock()
	t.finally = append(t.finally, s.Unlock)
	state := s.clone()
	if err := change(&state); err != nil {
		return err
	}
	ledger.PutSession(&t.Batch, s.id, state)
	t.done = append(t.done, func() {
		s.sessionState = state
		s.unsaved = false
	})
	return nil
}

func (e *enforcer) sessionNow(name string) (sessionState, error) {
	s, err := e.session(name)
	if err != nil {
		return sessionState{}, err
	}
	s.Lock()
	defer s.Unlock()
	return s.clone(), nil
}
