package model

import "time"

// EventType is one of the RFC's seven.
type EventType string

// The RFC's event types. Event.Kind tells apart what shares a type.
const (
	ProposalSubmitted EventType = "proposal_submitted"
	ProposalApproved  EventType = "proposal_approved"
	ProposalRejected  EventType = "proposal_rejected"
	ProposalVetoed    EventType = "proposal_vetoed"
	WardUpdated       EventType = "ward_updated"
	MemoryAdmitted    EventType = "memory_entry_admitted"
	PrincipalWrite    EventType = "principal_authorized_write"
)

// EventTypes lists the RFC's event types.
func EventTypes() []EventType {
	return []EventType{
		ProposalSubmitted, ProposalApproved, ProposalRejected, ProposalVetoed,
		WardUpdated, MemoryAdmitted, PrincipalWrite,
	}
}

// The kinds of event that are not about a waiting item.
const (
	KindFirstSight Kind = "first_sight"
	KindPromotion  Kind = "promotion"
	KindPrune      Kind = "prune"
	KindEdit       Kind = "edit"
	KindRestore    Kind = "restore"
	KindUndo       Kind = "undo"
	KindDigest     Kind = "digest"
	KindForget     Kind = "forget"
	// KindObserved is the agent's own write to MEMORY.md where no ward forbids it.
	KindObserved Kind = "observed"
)

// Event is one record of the ledger, in the RFC's JSON form. It carries hashes, never file content.
type Event struct {
	ID                string    `json:"event_id"`
	Type              EventType `json:"event_type"`
	Familiar          string    `json:"familiar_id"`
	Item              string    `json:"proposal_id,omitempty"`
	WardVersion       string    `json:"ward_version,omitempty"`
	WardHash          string    `json:"ward_hash,omitempty"`
	Tier              Tier      `json:"tier,omitempty"`
	Decision          Decision  `json:"decision,omitempty"`
	Approver          string    `json:"approver,omitempty"`
	DiffHash          string    `json:"diff_hash,omitempty"`
	Files             []string  `json:"files_touched,omitempty"`
	EntryHash         string    `json:"entry_hash,omitempty"`
	SourceAttestation string    `json:"source_attestation,omitempty"`
	Authorization     string    `json:"principal_authorization,omitempty"`

	At      time.Time `json:"recorded_at"`
	Kind    Kind      `json:"kind"`
	Summary string    `json:"summary"`
	// Note is the person's note or rationale.
	Note string `json:"note,omitempty"`
	// With is the first event of the step that this one belongs to. Undo reverses a step whole.
	With     string    `json:"with,omitempty"`
	Undoes   string    `json:"undoes,omitempty"`
	Forgets  string    `json:"forgets,omitempty"`
	Versions []Version `json:"versions,omitempty"`
	PrevHash string    `json:"prev_hash,omitempty"`
	// Hash is the SHA-256 of the record up to here.
	Hash string `json:"hash,omitempty"`
	// Label is the item's title or the start of the entry. It is content: kept apart, and erased by forget.
	Label string `json:"label,omitempty"`
}

// Version says what an event did to one file, on disk and in the committed
// version. The two differ during drift.
type Version struct {
	Path      string `json:"path"`
	Disk      Step   `json:"disk,omitzero"`
	Committed Step   `json:"committed,omitzero"`
	// Offered is a change that was proposed or noticed, but not made or accepted.
	Offered Step `json:"offered,omitzero"`
}

// Step is the SHA-256 of a file before and after. An empty hash means no file.
type Step struct {
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// Changed reports whether the step made a difference.
func (s Step) Changed() bool { return s.Before != s.After }

// Reversed returns the step that leads back.
func (s Step) Reversed() Step { return Step{Before: s.After, After: s.Before} }
