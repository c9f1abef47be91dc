package model

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Kind says what a waiting item is, or what an event was about.
type Kind string

// The kinds of waiting item.
const (
	KindProposal Kind = "proposal"
	KindAction   Kind = "action"
	KindDrift    Kind = "drift"
	KindBlocked  Kind = "blocked"
	KindHold     Kind = "hold"
	// KindLoss is logs or topic files that were deleted or mostly cut, and of which the enforcer has copies.
	KindLoss Kind = "loss"
)

// ItemKinds lists the kinds of waiting item.
func ItemKinds() []Kind {
	return []Kind{KindProposal, KindAction, KindDrift, KindBlocked, KindHold, KindLoss}
}

// Tier is an approval tier, by its RFC name.
type Tier string

// The tiers, from the most lenient to the strictest.
const (
	TierAuto           Tier = "auto"
	TierFamiliarReview Tier = "familiar_review"
	TierHumanReview    Tier = "human_review"
	TierHumanRequired  Tier = "human_required"
)

// Tiers lists the tiers from the most lenient to the strictest.
func Tiers() []Tier {
	return []Tier{TierAuto, TierFamiliarReview, TierHumanReview, TierHumanRequired}
}

// Stricter returns whichever tier asks more of the person.
func Stricter(a, b Tier) Tier {
	if slices.Index(Tiers(), b) > slices.Index(Tiers(), a) {
		return b
	}
	return a
}

// State is where an item stands.
type State string

// An item is waiting until it ends in one of the other states.
const (
	Waiting  State = "waiting"
	Approved State = "approved"
	Vetoed   State = "vetoed"
	// Blocked is a proposal that touched the protected surface; Rejected is any other refusal.
	Blocked  State = "blocked"
	Rejected State = "rejected"
	// Closed needed no decision: the drift went away, the hold lifted, the session died.
	Closed State = "closed"
)

// Item is something that waits for the person. Its text is the agent's, so untrusted.
type Item struct {
	ID    string `json:"id"`
	Kind  Kind   `json:"kind"`
	State State  `json:"state"`
	Title string `json:"title"`
	// Why is the agent's reason for a proposal, and the enforcer's for any other kind.
	Why string `json:"why,omitempty"`
	// Revision rises whenever what would be decided changes.
	Revision int  `json:"revision"`
	Tier     Tier `json:"tier"`
	// Deadline is when a veto window ends and the proposal applies by itself.
	Deadline *time.Time `json:"deadline"`
	Files    []string   `json:"files"`
	Created  time.Time  `json:"created"`
	Updated  time.Time  `json:"updated"`
	Harness  string     `json:"harness,omitempty"`
	Session  string     `json:"session,omitempty"`
	// Repeats counts attempts that collapsed into this item, or returns of a restored drift.
	Repeats int `json:"repeats,omitempty"`
	// Stale means a target changed after the proposal was made, so it cannot apply.
	Stale bool `json:"stale,omitempty"`
	// Checking means Gate 3 is still running.
	Checking bool `json:"checking,omitempty"`
	// NeedsRun means its commands cannot be confined here and wait for the person's key.
	NeedsRun bool `json:"needs_run,omitempty"`
	// Alerts are what the person should know before deciding.
	Alerts []string `json:"alerts,omitempty"`
	// Call is the tool call of an action, a hold or a blocked attempt, with secrets masked.
	// Lists cut it short; an item's detail has all of it.
	Call string `json:"call,omitempty"`
	Cwd  string `json:"cwd,omitempty"`
	// Project is the top folder of the project that an action was made in.
	Project string `json:"project,omitempty"`
	// Stopped is since when an agent has been waiting for the answer to an action. Gone means that none is.
	Stopped *time.Time `json:"stopped,omitempty"`
	Gone    bool       `json:"gone,omitempty"`
	// Scope is how far the approval of an action reaches.
	Scope Scope `json:"scope,omitempty"`
	// Pattern is what approving an action "from now on" would allow; empty if it cannot be.
	Pattern string `json:"pattern,omitempty"`
	// Credential is allowed along with Pattern, if the call also holds one. See CredentialEntry.
	Credential string `json:"credential,omitempty"`
	Hold       *Hold  `json:"hold,omitempty"`
	// Note is what the person, or the gate that refused it, said at the end.
	Note string `json:"note,omitempty"`
}

// HasID reports whether id names this item: "p-12" may be written "P-12" or "12", and no other way.
func (i Item) HasID(id string) bool {
	_, number, _ := strings.Cut(i.ID, "-")
	id = strings.TrimSpace(id)
	return strings.EqualFold(id, i.ID) || id == number
}

// IsBurst reports whether the item is changes to several files, which can be decided one by one.
func (i Item) IsBurst() bool { return (i.Kind == KindDrift || i.Kind == KindLoss) && len(i.Files) > 1 }

// StopsAgent reports whether an agent can do nothing until the item is decided.
func (i Item) StopsAgent() bool { return i.Stopped != nil }

// ProjectName is the short name of an action's project, or empty.
func (i Item) ProjectName() string {
	_, name := filepath.Split(i.Project)
	return name
}

// Entries are what approving an action for more than once would allow, as allow_without_asking has them.
func (i Item) Entries() []string {
	return slices.DeleteFunc([]string{i.Pattern, i.Credential}, func(entry string) bool { return entry == "" })
}

// Grantable says what an approval for a session or a project would allow: its Entries, or the one call.
func (i Item) Grantable() string { return cmp.Or(strings.Join(i.Entries(), " and "), "this very call") }

// HoldGrace is how long an agent has to lift a hold before it calls for the person.
const HoldGrace = 2 * time.Minute

// NeedsAttention reports whether the item should count in badges and notifications.
func (i Item) NeedsAttention(now time.Time) bool {
	return i.Kind != KindHold || now.Sub(i.Created) >= HoldGrace
}

// Hold is the progress of a habit hold.
type Hold struct {
	Acknowledged []string  `json:"acknowledged"`
	Required     int       `json:"required"`
	Eligible     []string  `json:"eligible"`
	Attempts     []Attempt `json:"attempts"`
}

// Attempt is one acknowledgment and its verdict.
type Attempt struct {
	At        time.Time `json:"at"`
	Statement string    `json:"statement"`
	Habit     string    `json:"habit,omitempty"`
	Accepted  bool      `json:"accepted"`
	// Reason says which rule a rejected statement failed, and how to mend it.
	Reason   string `json:"reason,omitempty"`
	ByPerson bool   `json:"by_person,omitempty"`
}

// Result is how a gate's check came out.
type Result string

// Missing evidence never passes: it sends the proposal to the person.
const (
	Passed  Result = "passed"
	Failed  Result = "failed"
	Missing Result = "missing"
	Pending Result = "pending"
)

// Evidence is one check of one of the four gates.
type Evidence struct {
	Gate   int    `json:"gate"`
	Check  string `json:"check"`
	Result Result `json:"result"`
	Detail string `json:"detail,omitempty"`
}

// Change takes one file from one content to another. Nil content means no
// file; an empty file is empty but not nil.
type Change struct {
	Path   string `json:"path"`
	Before []byte `json:"before"`
	After  []byte `json:"after"`
	// Executable means that a proposal's new file is a program.
	Executable bool `json:"executable,omitempty"`
	// Binary is set when the enforcer shows a binary file. A side that exists is then empty.
	Binary *Sizes `json:"binary,omitempty"`
	// Altered is set when the enforcer shows what `familiar forget` has left of a change.
	Altered *Altered `json:"altered,omitempty"`
}
