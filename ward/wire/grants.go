package wire

import "familiar/model"

// The person socket's methods for approvals that still stand.
const (
	Grants Method[None, []model.Grant] = "grants"
	// Withdraw ends grants, all or none, as one step that one undo reverses.
	Withdraw Method[WithdrawParams, Receipt] = "withdraw"
)

// WithdrawParams names grants by their ids.
type WithdrawParams struct {
	IDs []string `json:"ids"`
}
