package model

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"familiar/model/words"
)

// RuleReading is the rule that is recorded for an allowed call that changes nothing.
const RuleReading = "only reads"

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

// FromHome writes the home folder at the start of a path as "~".
func FromHome(path string) string {
	home, _ := os.UserHomeDir()
	if rest, inside := strings.CutPrefix(path+"/", home+"/"); inside && home != "" {
		return strings.TrimSuffix("~/"+rest, "/")
	}
	return path
}

// Outcome is one word for what the enforcer did with the call.
func (a Activity) Outcome() string {
	switch {
	case a.Effect == Allow && a.Item != "":
		return "approved"
	case a.Effect == Allow:
		return "allowed"
	case a.Effect == Ask:
		return "asked"
	case a.IsHeld():
		return "held"
	case a.IsProposed():
		return "proposed"
	}
	return "denied"
}

// IsHeld reports whether the call was stopped by a hold, and not for what it does.
func (a Activity) IsHeld() bool { return a.Layer == LayerHabit && a.Rule == "hold" }

// IsProposed reports whether the call was an edit that was filed as a proposal.
func (a Activity) IsProposed() bool { return a.Rule == "editable file" && a.Item != "" }

// Why names the item that the call became, or else the rule that stopped it. It is empty if it simply passed.
func (a Activity) Why() string {
	if a.Item != "" || a.Effect == Allow {
		return a.Item
	}
	return a.Rule
}

// Line is the call made short for a list, with its paths named from the folder that it was made in or from home.
func (a Activity) Line() string {
	text := a.Text
	var short []string
	shorten := func(folder, name string) {
		for _, before := range []string{" ", `"`, "'"} {
			if len(folder) > 1 {
				short = append(short, before+folder+"/", before+name)
			}
		}
	}
	if a.Kind != ToolShell {
		shorten(a.Cwd, "")
	} else if text = strings.TrimPrefix(text, "cd "+a.Cwd+" && "); !strings.Contains(text, "cd ") {
		shorten(a.Cwd, "./")
	}
	home, _ := os.UserHomeDir()
	shorten(home, "~/")
	return strings.NewReplacer(short...).Replace(text)
}

// DayOf returns the midnights before and after a moment, in its own time zone.
func DayOf(at time.Time) (from, to time.Time) {
	year, month, day := at.Date()
	return startOfDay(year, month, day, at.Location()), startOfDay(year, month, day+1, at.Location())
}

// startOfDay allows for the zones in which summer time skips midnight.
func startOfDay(year int, month time.Month, day int, zone *time.Location) time.Time {
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if start.Hour() > 12 {
		_, start = start.ZoneBounds()
	}
	return start
}
