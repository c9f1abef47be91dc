package logbook

import (
	"maps"
	"time"

	"familiar/model/settings"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

const (
	// muchWork is how many calls that do more than read are worth a note.
	muchWork = 15
	// askEvery is the least time between two requests to one session.
	askEvery = 30 * time.Minute
)

const request = "Before you stop: you have done a good deal of work since your last note. " +
	"If a later session should know something of it, such as a decision, a preference of your person's or a lesson, " +
	"keep it with the familiar MCP tool `remember`, or run `familiar remember \"TEXT\"`. " +
	"If there is nothing, just stop. Do not repeat your answer."

// lastAsked is when each session was asked for a note, by the hash of its id. It outlasts a restart.
const lastAsked ledger.Setting[map[string]time.Time] = "asked_for_notes"

// EndTurn asks for a note if the session has done much work without one. Asking starts the count
// again, so an agent that answers by stopping is let go.
func (b *Book) EndTurn(p wire.EndTurnParams) (reply wire.ContextReply, err error) {
	if b.watch.callsOf(p.Session) < muchWork {
		return reply, nil
	}
	if wanted, err := settings.AsksForNotes(b.configDir); err != nil || !wanted {
		return reply, err
	}
	err = b.store.UpdateRecords(func(t *store.Tx) error {
		stored, err := store.Get(t.View, lastAsked)
		asked := map[string]time.Time{}
		maps.Copy(asked, stored)
		maps.DeleteFunc(asked, func(_ string, at time.Time) bool { return t.Now.Sub(at) >= askEvery })
		session := ledger.Hash([]byte(p.Session))
		if _, lately := asked[session]; err != nil || lately {
			return err
		}
		asked[session] = t.Now
		lastAsked.Set(&t.Batch, asked)
		t.AfterCommit(func() {
			b.watch.noted(p.Session)
			reply.Text = request
		})
		return nil
	})
	return reply, err
}
