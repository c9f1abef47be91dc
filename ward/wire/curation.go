package wire

import "familiar/model"

// The person socket's methods for memory.
const (
	Review Method[None, model.Review] = "review"
	// SetMarks skips entries or makes them new again. It records no event.
	SetMarks Method[MarkParams, Receipt]    = "mark"
	Promote  Method[PromoteParams, Receipt] = "promote"
	Prune    Method[PruneParams, Receipt]   = "prune"
	Curate   Method[CurateParams, Receipt]  = "curate"
	// Origins maps the ids of the entries of all kept files to where they came from.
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

// PromoteParams adds one entry to memory, from one log entry or several merged.
type PromoteParams struct {
	Sources []model.Citation `json:"sources"`
	Text    string           `json:"text"`
	// File is the kept file to add to, and is created if missing. Empty means the memory file.
	File string `json:"file,omitempty"`
	// Section is created if missing. Empty means the likeliest one.
	Section string `json:"section,omitempty"`
	// Replace is the id of a near-duplicate that this entry takes the place of.
	Replace string `json:"replace,omitempty"`
	// Redact accepts the text with its secrets masked.
	Redact bool `json:"redact,omitempty"`
}

// PruneOp is an edit of entries that memory already has.
type PruneOp string

// The edits of entries.
const (
	PruneRetire PruneOp = "retire"
	PruneReword PruneOp = "reword"
	PruneMove   PruneOp = "move"
	// PruneArchive moves entries to a topic file, and leaves a pointer to it.
	PruneArchive PruneOp = "archive"
	// PruneMachine clears every machine promotion with its markers, and takes no ids.
	PruneMachine PruneOp = "clear_machine"
)

// PruneParams edits entries of any kept file, named by their whole ids.
type PruneParams struct {
	Op      PruneOp  `json:"op"`
	IDs     []string `json:"ids,omitempty"`
	Text    string   `json:"text,omitempty"`
	Section string   `json:"section,omitempty"`
	Redact  bool     `json:"redact,omitempty"`
	// File is where a move or an archive goes. For the other edits, it is where the entries are looked for first.
	File string `json:"file,omitempty"`
}

// CurateParams is several changes to memory, in any of its files, as one step that one undo takes back.
// Each is made on top of the one before. If one is refused, none is made.
type CurateParams struct {
	Changes []MemoryChange `json:"changes"`
}

// MemoryChange has exactly one of its fields set.
type MemoryChange struct {
	Promote *PromoteParams `json:"promote,omitempty"`
	Prune   *PruneParams   `json:"prune,omitempty"`
}

// Allowance is how much of the memory file the agent loads.
type Allowance model.Allowance
