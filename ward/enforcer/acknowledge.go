package enforcer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/habits"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// habitUses counts the accepted acknowledgments of each habit.
const habitUses ledger.Setting[map[string]int] = "habit_uses"

// heldSession returns the session that an acknowledgment is for.
func (e *enforcer) heldSession(p wire.AckParams) (string, error) {
	if p.Hold == "" {
		return p.Session, nil
	}
	item, err := e.find(p.Hold)
	switch {
	case err != nil || item.Kind != model.KindHold:
		return "", fmt.Errorf("no hold has the id %q; use the id in the denial", excerpt(p.Hold, maxLabel))
	case item.State != model.Waiting:
		return "", errors.New(item.ID + " has already lifted; retry your call")
	}
	return item.Session, nil
}

func (e *enforcer) acknowledge(p wire.AckParams, byPerson bool) (reply wire.AckReply, err error) {
	err = e.update(func(t *txn) error {
		name, err := e.heldSession(p)
		if err != nil {
			reply.Reason = err.Error()
			return nil
		}
		return t.changeSession(name, func(state *sessionState) error {
			before := slices.Clone(state.Acknowledged)
			result := t.policy.habits().Acknowledge(&state.Session, p.Statement)
			reply = ackReply(t.policy.habits(), state, result)
			if result.Accepted {
				t.countUse(result.Habit)
			}
			if state.Hold == "" {
				return nil
			}
			return t.noteAttempt(state, before, result, model.Attempt{
				At: t.now, Statement: excerpt(p.Statement, maxListedCall), Habit: excerpt(result.Habit, maxLabel),
				Accepted: result.Accepted, Reason: reply.Reason, ByPerson: byPerson,
			})
		})
	})
	return reply, err
}

func (t *txn) noteAttempt(state *sessionState, before []string, result habits.Result, attempt model.Attempt) error {
	item, _, err := t.e.ledger.Item(state.Hold)
	if err != nil {
		return err
	}
	item.Hold = t.progress(state, append(item.Hold.Attempts, attempt))
	if attempt.ByPerson && attempt.Accepted {
		entry := itemEntry(item, model.ProposalApproved, "acknowledged")
		entry.Summary = "Acknowledged a habit for " + item.ID
		entry.Label = attempt.Statement
		t.byPerson(entry)
	}
	if state.Held {
		t.put(item)
		return nil
	}
	item.Hold.Acknowledged = slices.Concat(before, []string{result.Habit})
	t.end(item, model.Closed, "acknowledged")
	state.Hold = ""
	return nil
}

func ackReply(config *habits.Config, state *sessionState, result habits.Result) wire.AckReply {
	switch {
	case !result.Accepted:
		return wire.AckReply{Reason: redact.Mask(result.Reason)}
	case result.Lifted:
		return wire.AckReply{OK: true, Lifted: true, Message: "Accepted. The hold has lifted; retry the call."}
	}
	acked := len(state.Acknowledged)
	return wire.AckReply{OK: true, Acked: acked, Message: fmt.Sprintf("Accepted, %d of %d. Next, one of: %s.",
		acked, config.RequiredAcks, strings.Join(config.Eligible(&state.Session), ", "))}
}

// tryAcknowledge judges a statement and changes nothing.
func (e *enforcer) tryAcknowledge(_ peer, p wire.AckParams) (wire.AckReply, error) {
	name, err := e.heldSession(p)
	if err != nil {
		return wire.AckReply{Reason: err.Error()}, nil
	}
	state, err := e.sessionNow(name)
	if err != nil {
		return wire.AckReply{}, err
	}
	config := e.policy.Load().habits()
	return ackReply(config, &state, config.Acknowledge(&state.Session, p.Statement)), nil
}

func (t *txn) countUse(habit string) {
	uses, err := habitUses.Get(t.e.ledger)
	if t.err = cmp.Or(t.err, err); uses == nil {
		uses = map[string]int{}
	}
	uses[habit]++
	habitUses.Set(&t.Batch, uses)
}

func (e *enforcer) habitsInForce(peer, wire.None) (wire.HabitsReply, error) {
	config := e.policy.Load().habits()
	uses, err := habitUses.Get(e.ledger)
	reply := wire.HabitsReply{
		Habits: []wire.HabitUse{}, Rules: append([]model.Rule{}, config.Rules...),
		HoldEvery: config.HoldEvery, RequiredAcks: config.RequiredAcks,
		Problems: slices.Concat(config.Problems, e.findings.Load().unloadable), Notes: config.Notes,
	}
	for _, habit := range config.Habits {
		reply.Habits = append(reply.Habits, wire.HabitUse{Habit: habit, Uses: uses[habit.Name]})
	}
	return reply, err
}
