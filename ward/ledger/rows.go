package ledger

import (
	"io/fs"
	"time"

	"familiar/model"
)

// These types are the stored form of records. Their JSON keys are part of the format, and owe
// nothing to the public JSON. A new key needs no migration, if its zero value suits the old rows.
//
// An event is the exception: its public JSON is what the chain's hash covers, so it is stored as that.

// itemRow is items.record.
type itemRow struct {
	ID           string              `json:"id"`
	Kind         model.Kind          `json:"kind"`
	State        model.State         `json:"state"`
	Title        string              `json:"title"`
	Why          string              `json:"why,omitempty"`
	Revision     int                 `json:"revision"`
	Tier         model.Tier          `json:"tier"`
	Deadline     *time.Time          `json:"deadline,omitempty"`
	Files        []string            `json:"files"`
	Created      time.Time           `json:"created"`
	Updated      time.Time           `json:"updated"`
	Harness      string              `json:"harness,omitempty"`
	Session      string              `json:"session,omitempty"`
	Repeats      int                 `json:"repeats,omitempty"`
	Stale        bool                `json:"stale,omitempty"`
	Checking     bool                `json:"checking,omitempty"`
	NeedsRun     bool                `json:"needs_run,omitempty"`
	Alerts       []string            `json:"alerts,omitempty"`
	Call         string              `json:"call,omitempty"`
	Cwd          string              `json:"cwd,omitempty"`
	Pattern      string              `json:"pattern,omitempty"`
	Hold         *holdRow            `json:"hold,omitempty"`
	Note         string              `json:"note,omitempty"`
	Key          string              `json:"key,omitempty"`
	Versions     []changeRow         `json:"versions,omitempty"`
	Evidence     []evidenceRow       `json:"evidence,omitempty"`
	GrantedUntil time.Time           `json:"granted_until,omitzero"`
	UsedBy       string              `json:"used_by,omitempty"`
	Project      string              `json:"project,omitempty"`
	Scope        model.Scope         `json:"scope,omitempty"`
	Asker        string              `json:"asker,omitempty"`
	Credential   string              `json:"credential,omitempty"`
	Served       bool                `json:"served,omitempty"`
	Expired      bool                `json:"expired,omitempty"`
	PersonOnly   bool                `json:"person_only,omitempty"`
	LastEdit     string              `json:"last_edit,omitempty"`
	Executable   []string            `json:"executable,omitempty"`
	Arrived      time.Time           `json:"arrived,omitzero"`
	FileAlerts   map[string][]string `json:"file_alerts,omitempty"`
	Link         string              `json:"link,omitempty"`
	Oversized    bool                `json:"oversized,omitempty"`
}

func itemRowOf(i Item) itemRow {
	return itemRow{
		ID: i.ID, Kind: i.Kind, State: i.State, Title: i.Title, Why: i.Why, Revision: i.Revision,
		Tier: i.Tier, Deadline: i.Deadline, Files: i.Files, Created: i.Created, Updated: i.Updated,
		Harness: i.Harness, Session: i.Session, Repeats: i.Repeats, Stale: i.Stale, Checking: i.Checking,
		NeedsRun: i.NeedsRun, Alerts: i.Alerts, Call: i.Call, Cwd: i.Cwd, Pattern: i.Pattern, Note: i.Note,
		Key: i.Key, GrantedUntil: i.GrantedUntil, UsedBy: i.UsedBy, Expired: i.Expired, LastEdit: i.LastEdit,
		Executable: i.Executable, Arrived: i.Arrived, FileAlerts: i.FileAlerts, Link: i.Link, Oversized: i.Oversized,
		Hold: holdRowOf(i.Hold), PersonOnly: i.PersonOnly,
		Project: i.Project, Scope: i.Scope, Asker: i.Asker, Served: i.Served, Credential: i.Credential,
		Versions: convert(i.Versions, changeRowOf),
		Evidence: convert(i.Evidence, func(e model.Evidence) evidenceRow { return evidenceRow(e) }),
	}
}

func (r itemRow) item() Item {
	return Item{
		Item: model.Item{
			ID: r.ID, Kind: r.Kind, State: r.State, Title: r.Title, Why: r.Why, Revision: r.Revision,
			Tier: r.Tier, Deadline: r.Deadline, Files: r.Files, Created: r.Created, Updated: r.Updated,
			Harness: r.Harness, Session: r.Session, Repeats: r.Repeats, Stale: r.Stale, Checking: r.Checking,
			NeedsRun: r.NeedsRun, Alerts: r.Alerts, Call: r.Call, Cwd: r.Cwd, Pattern: r.Pattern, Note: r.Note,
			Hold: r.Hold.hold(), Project: r.Project, Scope: r.Scope, Credential: r.Credential,
		},
		Key: r.Key, GrantedUntil: r.GrantedUntil, UsedBy: r.UsedBy, Expired: r.Expired, LastEdit: r.LastEdit,
		Executable: r.Executable, Arrived: r.Arrived, FileAlerts: r.FileAlerts, Link: r.Link, Oversized: r.Oversized,
		PersonOnly: r.PersonOnly, Asker: r.Asker, Served: r.Served,
		Versions: convert(r.Versions, changeRow.version),
		Evidence: convert(r.Evidence, func(e evidenceRow) model.Evidence { return model.Evidence(e) }),
	}
}

type holdRow struct {
	Acknowledged []string     `json:"acknowledged"`
	Required     int          `json:"required"`
	Eligible     []string     `json:"eligible"`
	Attempts     []attemptRow `json:"attempts"`
}

func holdRowOf(h *model.Hold) *holdRow {
	if h == nil {
		return nil
	}
	return &holdRow{
		Acknowledged: h.Acknowledged, Required: h.Required, Eligible: h.Eligible,
		Attempts: convert(h.Attempts, func(a model.Attempt) attemptRow { return attemptRow(a) }),
	}
}

func (r *holdRow) hold() *model.Hold {
	if r == nil {
		return nil
	}
	return &model.Hold{
		Acknowledged: r.Acknowledged, Required: r.Required, Eligible: r.Eligible,
		Attempts: convert(r.Attempts, func(a attemptRow) model.Attempt { return model.Attempt(a) }),
	}
}

type attemptRow struct {
	At        time.Time `json:"at"`
	Statement string    `json:"statement"`
	Habit     string    `json:"habit,omitempty"`
	Accepted  bool      `json:"accepted"`
	Reason    string    `json:"reason,omitempty"`
	ByPerson  bool      `json:"by_person,omitempty"`
}

type evidenceRow struct {
	Gate   int          `json:"gate"`
	Check  string       `json:"check"`
	Result model.Result `json:"result"`
	Detail string       `json:"detail,omitempty"`
}

// changeRow is a model.Version.
type changeRow struct {
	Path      string  `json:"path"`
	Disk      stepRow `json:"disk,omitzero"`
	Committed stepRow `json:"committed,omitzero"`
	Offered   stepRow `json:"offered,omitzero"`
}

func changeRowOf(v model.Version) changeRow {
	return changeRow{Path: v.Path, Disk: stepRow(v.Disk), Committed: stepRow(v.Committed), Offered: stepRow(v.Offered)}
}

func (r changeRow) version() model.Version {
	return model.Version{
		Path: r.Path, Disk: model.Step(r.Disk), Committed: model.Step(r.Committed), Offered: model.Step(r.Offered),
	}
}

type stepRow struct {
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// detailsRow is contents.details.
type detailsRow struct {
	Sources []sourceRow            `json:"sources,omitempty"`
	Skipped []string               `json:"skipped,omitempty"`
	Marked  []string               `json:"marked,omitempty"`
	Links   map[string]stepRow     `json:"links,omitempty"`
	Modes   map[string]fs.FileMode `json:"modes,omitempty"`
}

func detailsRowOf(d Details) detailsRow {
	return detailsRow{
		Skipped: d.Skipped, Marked: d.Marked, Modes: d.Modes,
		Sources: convert(d.Sources, func(s model.Citation) sourceRow { return sourceRow(s) }),
		Links:   convertValues(d.Links, func(s model.Step) stepRow { return stepRow(s) }),
	}
}

func (r detailsRow) details() Details {
	return Details{
		Skipped: r.Skipped, Marked: r.Marked, Modes: r.Modes,
		Sources: convert(r.Sources, func(s sourceRow) model.Citation { return model.Citation(s) }),
		Links:   convertValues(r.Links, func(s stepRow) model.Step { return model.Step(s) }),
	}
}

type sourceRow struct {
	ID      string `json:"id"`
	Day     string `json:"day"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Text    string `json:"text"`
	Speaker string `json:"speaker,omitempty"`
}

// convert keeps nil apart from empty, as JSON does.
func convert[A, B any](from []A, one func(A) B) []B {
	if from == nil {
		return nil
	}
	to := make([]B, len(from))
	for i, value := range from {
		to[i] = one(value)
	}
	return to
}

func convertValues[A, B any](from map[string]A, one func(A) B) map[string]B {
	if from == nil {
		return nil
	}
	to := make(map[string]B, len(from))
	for key, value := range from {
		to[key] = one(value)
	}
	return to
}
