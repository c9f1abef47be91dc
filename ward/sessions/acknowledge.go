package sessions

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/habits"
	"familiar/ward/inbox"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// habitUses counts the accepted acknowledgments of each habit.
const habitUses ledger.Setting[map[string]int] = "habit_uses"

// heldSession returns the session that an acknowledgment is for.
func heldSession(view store.View, p wire.AckParams) (string, error) {
	if p.Hold == "" {
		return p.Session, nil
	}
	item, err := view.Find(p.Hold)
	switch {
	case err != nil || item.Kind != model.KindHold:
		return "", fmt.Errorf("no hold has the id %q; use the id in the denial",
			store.Excerpt(p.Hold, store.MaxLabel))
	case item.State != model.Waiting:
		return "", errors.New(item.ID + " has already lifted; retry your call")
	}
	return item.Session, nil
}

// Acknowledge takes the agent's statement of a habit.
func (table *Table) Acknowledge(p wire.AckParams) (wire.AckReply, error) {
	return table.acknowledge(p, false)
}

// Vouch takes the person's statement on the agent's behalf.
func (table *Table) Vouch(p wire.AckParams) (wire.AckReply, error) { return table.acknowledge(p, true) }

func (table *Table) acknowledge(p wire.AckParams, byPerson bool) (reply wire.AckReply, err error) {
	err = table.store.UpdateRecords(func(t *store.Tx) error {
		name, err := heldSession(t.View, p)
		if err != nil {
			reply = wire.AckReply{Reason: err.Error()}
			return nil
		}
		return table.change(t, name, func(state *sessionState) error {
			before := slices.Clone(state.Acknowledged)
			result := t.Policy.Habits().Acknowledge(&state.Session, p.Statement)
			reply = ackReply(t.Policy.Habits(), state, result)
			if result.Accepted {
				countUse(t, result.Habit)
			}
			if state.Hold == "" {
				return nil
			}
			return noteAttempt(t, state, before, result, model.Attempt{
				At: t.Now, Statement: store.Excerpt(p.Statement, store.MaxListedCall),
				Habit:    store.Excerpt(result.Habit, store.MaxLabel),
				Accepted: result.Accepted, Reason: reply.Reason, ByPerson: byPerson,
			})
		})
	})
	return reply, err
}

// noteAttempt shows an acknowledgment on the session's hold, and closes the hold if it has lifted.
func noteAttempt(
	t *store.Tx, state *sessionState, before []string, result habits.Result, attempt model.Attempt,
) error {
	item, _, err := t.Item(state.Hold)
	if err != nil {
		return err
	}
	item.Hold = progress(t.Policy.Habits(), state, append(item.Hold.Attempts, attempt))
	if attempt.ByPerson && attempt.Accepted {
		inbox.RecordVouch(t, item, attempt.Statement)
	}
	if state.Held {
		t.Put(item)
		return nil
	}
	item.Hold.Acknowledged = slices.Concat(before, []string{result.Habit})
	inbox.CloseHold(t, item, "acknowledged")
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

// TryAcknowledge judges a statement and changes nothing.
func (table *Table) TryAcknowledge(p wire.AckParams) (wire.AckReply, error) {
	name, err := heldSession(table.store.View(), p)
	if err != nil {
		return wire.AckReply{Reason: err.Error()}, nil
	}
	state, err := table.snapshot(name)
	if err != nil {
		return wire.AckReply{}, err
	}
	config := table.store.Policy().Habits()
	return ackReply(config, &state, config.Acknowledge(&state.Session, p.Statement)), nil
}

func countUse(t *store.Tx, habit string) {
	uses, err := store.Get(t.View, habitUses)
	t.Fail(err)
	if uses == nil {
		uses = map[string]int{}
	}
	uses[habit]++
	habitUses.Set(&t.Batch, uses)
}

// Habits returns the habits and rules in force, with how often each habit was acknowledged.
func (table *Table) Habits() (wire.HabitsReply, error) {
	view := table.store.View()
	config := view.Policy.Habits()
	uses, err := store.Get(view, habitUses)
	reply := wire.HabitsReply{
		Habits: []wire.HabitUse{}, Rules: append([]model.Rule{}, config.Rules...),
		HoldEvery: config.HoldEvery, RequiredAcks: config.RequiredAcks,
		Problems: slices.Concat(config.Problems, view.Findings().Unloadable), Notes: config.Notes,
	}
	for _, habit := range config.Habits {
		reply.Habits = append(reply.Habits, wire.HabitUse{Habit: habit, Uses: uses[habit.Name]})
	}
	return reply, err
}
