package sessions

import (
	"errors"
	"slices"
	"time"

	"familiar/model"
	"familiar/ward/habits"
	"familiar/ward/inbox"
	"familiar/ward/ledger"
	"familiar/ward/store"
)

// maxAttempts is how many acknowledgments a hold's item shows.
const maxAttempts = 50

// countCall returns the denial of a call whose session is held. counts says
// whether the call goes towards the next hold.
func (table *Table) countCall(from Caller, call model.Call, counts bool) (verdict model.Verdict, held bool, err error) {
	if call.Kind == model.ToolControl {
		return verdict, false, nil
	}
	config := table.store.Policy().Habits()
	name := agentName(call.Session, call.Agent)
	s, err := table.get(name)
	if err != nil {
		return verdict, false, err
	}
	state, lingers := s.count(config, call, counts, table.store.Now())
	if lingers {
		defer s.linger()
	}
	if listed := state.Hold != ""; listed != state.Held {
		shown := inbox.ShowCall(call)
		err = table.store.UpdateRecords(func(t *store.Tx) error {
			return table.change(t, name, func(latest *sessionState) error {
				err := listHold(t, latest, s.id, shown)
				state = latest.clone()
				return err
			})
		})
	}
	if err != nil || !state.Held {
		return verdict, false, err
	}
	return model.Verdict{
		Effect: model.Deny, Layer: model.LayerHabit, Rule: "hold", Item: state.Hold,
		Reason: config.HoldText(&state.Session, state.Hold, from.Socket),
	}, true, nil
}

// count notes a call, and returns the session as it then stands. Only a held one's habits are filled in.
func (s *session) count(
	config *habits.Config, call model.Call, counts bool, now time.Time,
) (state sessionState, lingers bool) {
	s.Lock()
	defer s.Unlock()
	s.Seen = now
	s.unsaved = true
	if call.Agent != "" && s.Parent == "" {
		s.Parent = sessionID(call.Session)
	}
	switch {
	case !s.Held && s.lastCall.EchoedBy(call):
		s.lastCall = inbox.CallID{}
	case s.Held || counts:
		s.lastCall = inbox.CallID{ID: call.ID, Tool: call.Tool}
		if s.batch.underWay() {
			config.CountInBatch(&s.Session)
		} else {
			config.Count(&s.Session)
		}
	}
	if !s.Held {
		return sessionState{Hold: s.Hold}, s.batch.pass(call, config.HoldIsNext(&s.Session))
	}
	return s.clone(), false
}

// listHold makes the waiting list agree with whether a session is held.
func listHold(t *store.Tx, state *sessionState, id string, call inbox.ShownCall) error {
	switch {
	case state.Held && state.Hold == "":
		state.Hold = inbox.ListHold(t, id, call, progress(t.Policy.Habits(), state, nil))
	case !state.Held && state.Hold != "" && !t.IsTaken(state.Hold):
		item, _, err := t.Item(state.Hold)
		if err != nil {
			return err
		}
		inbox.CloseHold(t, item, "holds are off")
		state.Hold = ""
	}
	return nil
}

func progress(config *habits.Config, state *sessionState, attempts []model.Attempt) *model.Hold {
	return &model.Hold{
		Required:     config.RequiredAcks,
		Acknowledged: append([]string{}, state.Acknowledged...),
		Eligible:     append([]string{}, config.Eligible(&state.Session)...),
		Attempts:     append([]model.Attempt{}, attempts[max(0, len(attempts)-maxAttempts):]...),
	}
}

// Release lets the session of a hold go on.
func (table *Table) Release(t *store.Tx, hold ledger.Item) {
	t.AtCommit(func() error {
		return table.change(t, hold.Session, func(state *sessionState) error {
			t.Policy.Habits().Release(&state.Session)
			state.Hold = ""
			return nil
		})
	})
}

// HoldAgain reverses a release.
func (table *Table) HoldAgain(t *store.Tx, hold ledger.Item) {
	t.AtCommit(func() error {
		return table.change(t, hold.Session, func(state *sessionState) error {
			if state.Hold != "" {
				return errors.New("that session is already held again, as " + state.Hold)
			}
			state.Held = true
			state.Hold = hold.ID
			state.Seen = t.Now
			state.Acknowledged = slices.Clone(hold.Hold.Acknowledged)
			return nil
		})
	})
}

// Tick unlists the holds of sessions that have gone silent. One that comes back is still held.
func (table *Table) Tick() error { return table.store.UpdateRecords(table.expireHolds) }

// expireHolds unlists the holds of dead sessions. One that comes back is still held.
func (table *Table) expireHolds(t *store.Tx) error {
	table.dropIdle(t.Now.Add(-idleSession))
	for _, item := range t.Waiting() {
		if item.Kind != model.KindHold || t.Now.Sub(item.Updated) < idleSession {
			continue
		}
		state, err := table.snapshot(item.Session)
		if err == nil && t.Now.Sub(state.Seen) >= idleSession {
			inbox.CloseHold(t, item, "the session ended")
			err = table.change(t, item.Session, func(state *sessionState) error {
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
