package model

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"familiar/model/words"
)

// Session is what one session of an agent did in a period. A call is recorded before it runs,
// so nothing here says how one ended.
type Session struct {
	// ID is ours, such as "s-12", and Name is the harness's.
	ID      string `json:"id"`
	Name    string `json:"session"`
	Harness string `json:"harness"`
	Cwd     string `json:"cwd"`
	// Project is the top folder of the project that Cwd is in.
	Project string    `json:"project"`
	First   time.Time `json:"first"`
	Last    time.Time `json:"last"`
	Calls   int       `json:"calls"`
	// Stops counts the calls that were not allowed.
	Stops int `json:"stops"`
	// Files are the first of those that it was allowed to change, and MoreFiles counts the rest.
	Files     []string `json:"files"`
	MoreFiles int      `json:"more_files,omitempty"`
	// Quarters are the quarter hours in which it made calls, oldest first.
	Quarters []Quarter `json:"quarters"`

	// Commands are those that mattered most, and Stopped the latest stops. Both are oldest first.
	Commands   []RepeatedCall `json:"commands,omitzero"`
	Stopped    []RepeatedCall `json:"stopped,omitzero"`
	Remembered []SessionNote  `json:"remembered,omitzero"`
}

// Quarter counts a session's calls in a quarter of an hour.
type Quarter struct {
	Start time.Time `json:"start"`
	Calls int       `json:"calls"`
}

// RecordedCall is a judged call with its place among all calls.
type RecordedCall struct {
	Seq int64 `json:"seq"`
	Activity
}

// RepeatedCall is the last of some calls that were the same.
type RepeatedCall struct {
	RecordedCall
	Times int `json:"times"`
}

// SessionNote is a line that a session had added to a daily log.
type SessionNote struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Day  string `json:"day"`
	Text string `json:"text"`
}

// Length is the time from the session's first call to its last, in words.
func (s Session) Length() string { return words.Roughly(max(s.Last.Sub(s.First), time.Second)) }

// NameFiles names some of the session's files, from its project and with those outside it last, and counts the rest.
func (s Session) NameFiles(most int) string {
	var inside, outside []string
	for _, file := range s.Files {
		switch short, err := filepath.Rel(s.Project, file); {
		case err == nil && filepath.IsLocal(short):
			inside = append(inside, short)
		case err == nil && len(short) < len(FromHome(file)):
			outside = append(outside, short)
		default:
			outside = append(outside, FromHome(file))
		}
	}
	named := slices.Concat(inside, outside)[:min(most, len(s.Files))]
	if rest := len(s.Files) - len(named) + s.MoreFiles; rest > 0 {
		return strings.Join(named, ", ") + " and " + words.Thousands(rest) + " more"
	}
	return strings.Join(named, ", ")
}
