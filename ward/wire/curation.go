package wire

import "familiar/model"

// The person socket's methods for memory.
const (
	Review Method[None, model.Review] = "review"
	// SetMarks skips entries or makes them new again. It records no event.
	SetMarks Method[MarkParams, Receipt]    = "mark"
	Promote  Method[PromoteParams, Receipt] = "promote"
	Prune    Method[PruneParams, Receipt]   = "prune"
	// Origins maps the ids of MEMORY.md's entries to where they came from.
	Origins Method[None, map[string]model.Provenance] = "origins"
	Budget  Method[None, Allowance]                   = "budget"
	// SetBudget stores the person's own limit; zero clears it.
	SetBudget Method[Allowance, Receipt] = "set_budget"
)

// MarkParams sets log entries to skipped or new. Promoted entries stay promoted.
type MarkParams struct {
	IDs  []string   `json:"ids"`
	Mark model.Mark `json:"mark"`
}

// PromoteParams adds one entry to MEMORY.md, from one log entry or several merged.
type PromoteParams struct {
	Sources []model.Citation `json:"sources"`
	Text    string           `json:"text"`
	// Section is created if missing. Empty means the likeliest one.
	Section string `json:"section,omitempty"`
	// Replace is the id of a near-duplicate that this entry takes the place of.
	Replace string `json:"replace,omitempty"`
	// Redact accepts the text with its secrets masked.
	Redact bool `json:"redact,omitempty"`
}

// PruneOp is an edit of entries that MEMORY.md already has.
type PruneOp string

// The edits of MEMORY.md's entries.
const (
	PruneRetire PruneOp = "retire"
	PruneReword PruneOp = "reword"
	PruneMove   PruneOp = "move"
	// PruneMachine clears every machine promotion with its markers, and takes no ids.
	PruneMachine PruneOp = "clear_machine"
)

// PruneParams edits MEMORY.md's entries, named by their whole ids.
type PruneParams struct {
	Op      PruneOp  `json:"op"`
	IDs     []string `json:"ids,omitempty"`
	Text    string   `json:"text,omitempty"`
	Section string   `json:"section,omitempty"`
	Redact  bool     `json:"redact,omitempty"`
}

// Allowance is how much of MEMORY.md the agent loads, in UTF-16 units.
type Allowance struct {
	Limit int `json:"limit"`
	// Source says in words where the limit comes from.
	Source string `json:"source,omitempty"`
	// DropsMiddle: past the limit the middle is lost, as OpenClaw does; otherwise the end.
	DropsMiddle bool `json:"drops_middle,omitempty"`
}
