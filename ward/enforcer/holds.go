package enforcer

import (
	"errors"
	"slices"
	"time"

	"familiar/model"
	"familiar/ward/habits"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

const (
	// deadSession is how long a held session may be silent before its hold leaves the list.
	deadSession = day
	maxAttempts = 50
)

// countCall returns the denial of a call whose session is held. counts says
// whether the call goes towards the next hold.
func (e *enforcer) countCall(from peer, call model.Call, counts bool) (verdict model.Verdict, held bool, err error) {
	config := e.policy.Load().habits()
	s, err := e.session(call.Session)
	if err != nil {
		return verdict, false, err
	}
	state := s.count(config, call, counts, e.now())
	held = state.Held
	listed := state.Hold != ""
	if held && listed {
		verdict = holdVerdict(from, config, &state)
	}
	if held == listed {
		return verdict, held, nil
	}
	err = e.update(func(t *txn) error {
		return t.changeSession(call.Session, func(state *sessionState) error {
			err := t.listHold(state, call)
			if held = state.Held; held {
				verdict = holdVerdict(from, config, state)
			}
			return err
		})
	})
	return verdict, held, err
}

// count notes a call, and returns the session as it then stands. Only a held one's habits are filled in.
func (s *session) count(config *habits.Config, call model.Call, counts bool, now time.Time) sessionState {
	s.Lock()
	defer s.Unlock()
	s.Seen = now
	s.unsaved = true
	switch {
	case !s.Held && s.lastCall.echoedBy(call):
		s.lastCall = callID{}
	case s.Held || counts:
		s.lastCall = callID{call.ID, call.Tool}
		config.Count(&s.Session)
	}
	if !s.Held {
		return sessionState{Hold: s.Hold}
	}
	return s.clone()
}

func holdVerdict(from peer, config *habits.Config, s *sessionState) model.Verdict {
	return model.Verdict{
		Effect: model.Deny, Layer: model.LayerHabit, Rule: "hold", Item: s.Hold,
		Reason: config.HoldText(&s.Session, s.Hold, from.socket),
	}
}

// listHold makes the waiting list agree with whether a session is held.
func (t *txn) listHold(state *sessionState, call model.Call) error {
	switch {
	case state.Held && state.Hold == "":
		item, err := t.newItem(model.KindHold, "hold:"+sessionID(call.Session))
		if err != nil {
			return err
		}
		describeCall(&item, call)
		item.Session = sessionID(call.Session)
		item.Title = "Held at " + firstLine(callLine(call), maxLabel)
		item.Why = "It is time to acknowledge habits. The session stays held until it does, or until you release it."
		item.Hold = t.progress(state, nil)
		state.Hold = t.put(item).ID
	case !state.Held && state.Hold != "":
		item, _, err := t.e.ledger.Item(state.Hold)
		if err != nil {
			return err
		}
		t.end(item, model.Closed, "holds are off")
		state.Hold = ""
	}
	return nil
}

func (t *txn) progress(state *sessionState, attempts []model.Attempt) *model.Hold {
	config := t.policy.habits()
	return &model.Hold{
		Required:     config.RequiredAcks,
		Acknowledged: append([]string{}, state.Acknowledged...),
		Eligible:     append([]string{}, config.Eligible(&state.Session)...),
		Attempts:     append([]model.Attempt{}, attempts[max(0, len(attempts)-maxAttempts):]...),
	}
}

func (t *txn) releaseHold(item ledger.Item, d wire.DecideParams) (string, error) {
	if !d.Approve {
		return "", model.Errorf("a hold cannot be vetoed, so %s stays held", item.ID).
			WithHint("release it with `familiar approve %s`", item.ID)
	}
	entry := itemEntry(item, model.ProposalApproved, "released")
	entry.Note = d.Note
	t.byPerson(entry)
	t.end(item, model.Approved, d.Note)
	return entry.Summary, t.changeSession(item.Session, func(state *sessionState) error {
		t.policy.habits().Release(&state.Session)
		state.Hold = ""
		return nil
	})
}

// holdAgain reverses a release.
func (t *txn) holdAgain(item *ledger.Item) error {
	return t.changeSession(item.Session, func(state *sessionState) error {
		if state.Hold != "" {
			return errors.New("that session is already held again, as " + state.Hold)
		}
		state.Held = true
		state.Hold = item.ID
		state.Seen = t.now
		state.Acknowledged = slices.Clone(item.Hold.Acknowledged)
		return nil
	})
}

// expireHolds unlists the holds of dead sessions. One that comes back is still held.
func (t *txn) expireHolds() error {
	t.e.sessions.dropIdle(t.now.Add(-deadSession))
	for _, item := range t.e.waiting() {
		if item.Kind != model.KindHold || t.now.Sub(item.Updated) < deadSession {
			continue
		}
		state, err := t.e.sessionNow(item.Session)
		if err == nil && t.now.Sub(state.Seen) >= deadSession {
			t.end(item, model.Closed, "the session ended")
			err = t.changeSession(item.Session, func(state *sessionState) error {
				state.Hold = ""
				return nil
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
