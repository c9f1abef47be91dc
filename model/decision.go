package model

import "strings"

// Decision is what an event says became of an item or a note.
type Decision string

// The decisions on items and promotions. An edit of memory has its operation as its decision.
const (
	DecisionSubmitted    Decision = "submitted"
	DecisionAsked        Decision = "asked"
	DecisionNoticed      Decision = "noticed"
	DecisionObserved     Decision = "observed"
	DecisionApproved     Decision = "approved"
	DecisionVetoed       Decision = "vetoed"
	DecisionDismissed    Decision = "dismissed"
	DecisionRejected     Decision = "rejected"
	DecisionBlocked      Decision = "blocked"
	DecisionClosed       Decision = "closed"
	DecisionKept         Decision = "kept"
	DecisionLetGo        Decision = "let_go"
	DecisionRestored     Decision = "restored"
	DecisionReleased     Decision = "released"
	DecisionWithdrawn    Decision = "withdrawn"
	DecisionAcknowledged Decision = "acknowledged"
	DecisionPromoted     Decision = "promoted"
)

// Title returns the decision as the first word of a sentence.
func (d Decision) Title() string {
	if d == "" {
		return ""
	}
	return strings.ToUpper(string(d[:1])) + string(d[1:])
}
