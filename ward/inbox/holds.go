package inbox

import (
	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Holds is the sessions' side of the person's decisions on holds.
type Holds interface {
	// Release lets the session of a hold go on, with the transaction.
	Release(t *store.Tx, hold ledger.Item)
	// HoldAgain reverses Release.
	HoldAgain(t *store.Tx, hold ledger.Item)
}

// ListHold makes a session's hold wait, and returns its id.
func ListHold(t *store.Tx, session string, call ShownCall, progress *model.Hold) string {
	item := listCall(t, model.KindHold, "hold:"+session, call)
	item.Session = session
	item.Title = "Held at " + item.Title
	item.Why = "It is time to acknowledge habits. The session stays held until it does, or until you release it."
	item.Hold = progress
	return t.Put(item).ID
}

// CloseHold ends a hold that needed no decision.
func CloseHold(t *store.Tx, hold ledger.Item, why string) { end(t, hold, moveClose, why) }

// RecordVouch records that the person acknowledged a habit for a held session.
func RecordVouch(t *store.Tx, hold ledger.Item, statement string) {
	entry := itemEvent(hold, model.ProposalApproved, model.DecisionAcknowledged)
	entry.Summary = "Acknowledged a habit for " + hold.ID
	entry.Label = statement
	t.RecordByPerson(entry)
}

func (in *Inbox) releaseHold(t *store.Tx, item ledger.Item, d wire.DecideParams) (string, error) {
	if !d.Approve {
		return "", model.Errorf("a hold cannot be vetoed, so %s stays held", item.ID).
			WithHint("release it with `familiar approve %s`", item.ID)
	}
	entry := itemEvent(item, model.ProposalApproved, model.DecisionReleased)
	entry.Note = d.Note
	t.RecordByPerson(entry)
	end(t, item, moveApprove, d.Note)
	in.holds.Release(t, item)
	return entry.Summary, nil
}
