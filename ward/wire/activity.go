package wire

import (
	"time"

	"familiar/model"
)

// The person socket's methods for what the agents did.
const (
	// Sessions lists the sessions that made calls in a period.
	Sessions Method[SessionsParams, SessionList] = "sessions"
	// Calls returns a page of judged calls.
	Calls Method[CallsParams, CallPage] = "calls"
)

// SessionsParams names a period, which is widened to whole quarter hours. A zero end is open.
type SessionsParams struct {
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
	// Session, if set, picks one: by its id, or by the start of the harness's.
	Session string `json:"session,omitempty"`
	// Brief leaves out the commands, the stopped calls and the notes, and so reads no call and no log.
	Brief bool `json:"brief,omitempty"`
}

// SessionList is the sessions of a period, by their first calls.
type SessionList struct {
	Sessions []model.Session `json:"sessions"`
	// Earlier and Later are the nearest times outside the period at which calls were made, if any were.
	Earlier time.Time `json:"earlier,omitzero"`
	Later   time.Time `json:"later,omitzero"`
}

// CallsParams picks calls. Zero values mean no filter.
type CallsParams struct {
	From    time.Time `json:"from,omitzero"`
	To      time.Time `json:"to,omitzero"`
	Session string    `json:"session,omitempty"`
	// Stopped leaves out the calls that were allowed.
	Stopped bool `json:"stopped,omitempty"`
	// Match is words that a call must all have, in any letter case.
	Match string `json:"match,omitempty"`
	// Before and After are the seq of calls, themselves left out.
	Before      int64 `json:"before,omitempty"`
	After       int64 `json:"after,omitempty"`
	OldestFirst bool  `json:"oldest_first,omitempty"`
	Limit       int   `json:"limit,omitempty"`
}

// CallPage is some calls, newest first unless the request said otherwise. A filter looks at only so many
// for one page, so a page that is short, or empty, may not be the last.
type CallPage struct {
	Calls []model.RecordedCall `json:"calls"`
	// Start is the seq of the first call that was looked at.
	Start int64 `json:"start,omitempty"`
	// Next is the Before of the next page, or with OldestFirst its After. It is zero on the last page.
	Next int64 `json:"next,omitempty"`
}
