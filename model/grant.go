package model

import "time"

// Scope is how far the approval of an action reaches.
type Scope string

// The scopes, from the narrowest to the widest.
const (
	Once       Scope = "once"
	ForSession Scope = "session"
	ForProject Scope = "project"
	Always     Scope = "always"
)

// IsStanding reports whether an approval of this scope is kept in the ledger, and serves many calls.
// One for always is kept in the policy file.
func (s Scope) IsStanding() bool { return s == ForSession || s == ForProject }

// Grant is an approval that can still let a call through.
type Grant struct {
	// ID is that of the approved action, or is made from the pattern if the scope is Always.
	ID    string `json:"id"`
	Scope Scope  `json:"scope"`
	// Allows is a pattern, or else the one call that was approved.
	Allows  string `json:"allows"`
	Project string `json:"project,omitempty"`
	Harness string `json:"harness,omitempty"`
	Session string `json:"session,omitempty"`
	// Until is when it ends by itself, if it does.
	Until time.Time `json:"until,omitzero"`
}

// Reach says in a few words where the grant holds.
func (g Grant) Reach() string {
	project := Item{Project: g.Project}.ProjectName()
	switch {
	case g.Scope == Always:
		return "always"
	case g.Scope == ForProject:
		return "project " + project
	case project == "":
		return string(g.Scope)
	}
	return string(g.Scope) + " in " + project
}
