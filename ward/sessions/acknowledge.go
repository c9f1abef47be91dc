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

// Acknowledge takes the agent's statements of habits.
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
			return table.sharingReasons(t, state, func() error {
				var err error
				reply, err = takeStatements(t, state, p.Statement, byPerson)
				return err
			})
		})
	})
	return reply, err
}

// sharingReasons runs do with the reasons of a subagent's whole session, in which none may be given twice.
func (table *Table) sharingReasons(t *store.Tx, state *sessionState, do func() error) error {
	if state.Parent == "" {
		return do()
	}
	return table.change(t, state.Parent, func(parent *sessionState) error {
		state.Reasons = parent.Reasons
		err := do()
		parent.Reasons = state.Reasons
		parent.Seen = t.Now
		state.Reasons = nil
		return err
	})
}

// takeStatements judges the statements of one call, and shows them on the session's hold.
func takeStatements(t *store.Tx, state *sessionState, text string, byPerson bool) (wire.AckReply, error) {
	config := t.Policy.Habits()
	acknowledged := slices.Clone(state.Acknowledged)
	results := config.AcknowledgeAll(&state.Session, text)
	var attempts []model.Attempt
	var accepted []string
	for _, result := range results {
		if result.Accepted {
			accepted = append(accepted, result.Habit)
		}
		attempts = append(attempts, model.Attempt{
			At: t.Now, Statement: store.Excerpt(result.Statement, store.MaxListedCall),
			Habit:    store.Excerpt(result.Habit, store.MaxLabel),
			Accepted: result.Accepted, Reason: redact.Mask(result.Reason), ByPerson: byPerson,
		})
	}
	countUses(t, accepted)
	reply := ackReply(config, state, results)
	if state.Hold == "" {
		return reply, nil
	}
	return reply, noteAttempts(t, state, append(acknowledged, accepted...), attempts)
}

// noteAttempts shows acknowledgments on the session's hold, and closes the hold if it has lifted.
func noteAttempts(t *store.Tx, state *sessionState, acknowledged []string, attempts []model.Attempt) error {
	item, _, err := t.Item(state.Hold)
	if err != nil {
		return err
	}
	item.Hold = progress(t.Policy.Habits(), state, append(item.Hold.Attempts, attempts...))
	for _, attempt := range attempts {
		if attempt.ByPerson && attempt.Accepted {
			inbox.RecordVouch(t, item, attempt.Statement)
		}
	}
	if state.Held {
		t.Put(item)
		return nil
	}
	item.Hold.Acknowledged = acknowledged
	inbox.CloseHold(t, item, "acknowledged")
	state.Hold = ""
	return nil
}

func ackReply(config *habits.Config, state *sessionState, results []habits.Result) wire.AckReply {
	if results[len(results)-1].Lifted {
		return wire.AckReply{OK: true, Lifted: true, Message: "Accepted. The hold has lifted; retry the call."}
	}
	acked := len(state.Acknowledged)
	next := fmt.Sprintf("Accepted, %d of %d. Next, one of: %s.",
		acked, config.RequiredAcks, strings.Join(config.Eligible(&state.Session), ", "))
	var rejections []string
	for i, result := range results {
		if !result.Accepted {
			rejections = append(rejections, fmt.Sprintf("%s (statement %d).", result.Reason, i+1))
		}
	}
	switch {
	case len(rejections) == 0:
		return wire.AckReply{OK: true, Acked: acked, Message: next}
	case len(results) == 1:
		return wire.AckReply{Reason: redact.Mask(results[0].Reason)}
	case len(rejections) < len(results):
		rejections = append(rejections, next)
	}
	return wire.AckReply{Acked: acked, Reason: redact.Mask(strings.Join(rejections, "\n"))}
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
	if state.Parent != "" {
		parent, err := table.snapshot(state.Parent)
		if err != nil {
			return wire.AckReply{}, err
		}
		state.Reasons = parent.Reasons
	}
	config := table.store.Policy().Habits()
	return ackReply(config, &state, config.AcknowledgeAll(&state.Session, p.Statement)), nil
}

func countUses(t *store.Tx, accepted []string) {
	if len(accepted) == 0 {
		return
	}
	uses, err := store.Get(t.View, habitUses)
	t.Fail(err)
	if uses == nil {
		uses = map[string]int{}
	}
	for _, habit := range accepted {
		uses[habit]++
	}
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
