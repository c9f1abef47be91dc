package wire

import "familiar/model"

// The person socket's methods for the digest. The client deals the cards; the enforcer stores and applies them.
const (
	Digest       Method[None, DigestRecord]    = "digest"
	DecideDigest Method[DigestParams, Receipt] = "decide_digest"
)

// DigestRecord is what the ledger has of the digest.
type DigestRecord struct {
	Review model.Review      `json:"review"`
	State  model.DigestState `json:"state"`
}

// DigestParams stores a hand, and makes at most one kind of decision about it, as one step for undo.
type DigestParams struct {
	Hand    model.Hand        `json:"hand"`
	Accept  []Acceptance      `json:"accept,omitempty"`
	Dismiss []model.Dismissal `json:"dismiss,omitempty"`
	Finish  *model.Finish     `json:"finish,omitempty"`
}

// Acceptance is a card of the hand, with the change that the person agreed to.
type Acceptance struct {
	Card string `json:"card"`
	MemoryChange
}
