package wire

import (
	"cmp"
	"time"

	"familiar/model"
)

// The person socket's methods; it also answers Habits and Identity. An id must
// match exactly. File content arrives as it is: mask it before showing it.
const (
	Subscribe Method[None, Update]          = "subscribe"
	Overview  Method[None, Snapshot]        = "overview"
	Show      Method[Ref, Detail]           = "show"
	Decide    Method[DecideParams, Receipt] = "decide"
	// Stay is Subscribe for a program that only keeps the enforcer running, and answers no question.
	Stay Method[None, Update] = "stay"
	// ShowFiles is Show with the changes of the named files only.
	ShowFiles Method[Choice, Detail] = "show_files"
	// RunChecks runs, unconfined, the commands of a proposal that needs the person's key.
	RunChecks Method[DecideParams, Receipt] = "run_checks"
	// Vouch is an acknowledgment typed by the person; TryVouch only judges it.
	Vouch    Method[AckParams, AckReply] = "vouch"
	TryVouch Method[AckParams, AckReply] = "try_vouch"
	// Explain judges a call and changes nothing.
	Explain Method[model.Call, model.Verdict] = "explain"
	// Activity lists the latest judged calls, newest first.
	Activity Method[None, []model.Activity] = "activity"
	Injected Method[None, Injection]        = "injected"
	// Exposed lists the guarded files that hold a secret. It reads every one of them.
	Exposed Method[None, []model.Problem] = "exposed"

	Read Method[Ref, Document] = "read"
	// Write is the person's audited edit of protected or editable files.
	Write Method[WriteParams, Receipt] = "write"

	// Events lists events, newest first unless asked otherwise.
	Events    Method[EventsParams, []model.Event] = "events"
	ShowEvent Method[Ref, EventDetail]            = "show_event"
	// Undo reverses an event: with no id, the person's last that is not yet undone.
	Undo    Method[Ref, Receipt]           = "undo"
	Restore Method[RestoreParams, Receipt] = "restore"
	Verify  Method[None, Verification]     = "verify"

	// Retire asks an embedded enforcer to stop, so that a service can take over.
	Retire Method[None, None] = "retire"
)

// Ref names an item, an event or a file.
type Ref struct {
	ID string `json:"id"`
}

// Update says what changed since the last one. The first has every flag set.
type Update struct {
	// Overview: the Snapshot changed. Ledger: there are new events or marks.
	Overview bool `json:"overview,omitempty"`
	Ledger   bool `json:"ledger,omitempty"`
	Activity bool `json:"activity,omitempty"`
	// Events and Memory say which part of Ledger changed: there are new events, or the
	// review marks, the budget or the committed memory may differ.
	Events bool `json:"events,omitempty"`
	Memory bool `json:"memory,omitempty"`
}

// Mode is how the enforcer runs.
type Mode string

// The ways to run. Down is also what a command reports when it answers in its own process.
const (
	Service  Mode = "service"
	Embedded Mode = "embedded"
	Down     Mode = "down"
)

// WardState is whether a ward is in force.
type WardState string

// The states of a ward. WardDrifted means that the committed ward is in force and the file on disk differs.
const (
	WardNone    WardState = "none"
	WardSealed  WardState = "sealed"
	WardDrifted WardState = "drifted"
	WardBroken  WardState = "broken"
)

// Snapshot is who the familiar is and all that waits.
type Snapshot struct {
	Identity    model.Identity `json:"identity"`
	Workspace   string         `json:"workspace"`
	MemoryFile  string         `json:"memory_file"`
	Enforcer    Mode           `json:"enforcer"`
	PID         int            `json:"pid,omitempty"`
	AgentSocket string         `json:"agent_socket"`
	Ward        WardState      `json:"ward"`
	// Problems are files that do not load or cannot be read, and invariants that do not hold.
	Problems   []model.Problem  `json:"problems,omitempty"`
	Properties []model.Property `json:"properties"`
	// Items is all that waits, oldest first.
	Items   []model.Item `json:"items"`
	Callers []LastCall   `json:"callers,omitempty"`
	// Connected lists the harnesses that `connect` has wired to this workspace.
	Connected []string `json:"connected,omitempty"`
	// FirstSight is set when this enforcer took the files on disk as the committed ones.
	FirstSight bool `json:"first_sight,omitempty"`
}

// LastCall is when a harness last called in, and whether it ran confined.
type LastCall struct {
	Harness  string    `json:"harness"`
	At       time.Time `json:"at"`
	Confined bool      `json:"confined"`
}

// Detail is the whole of an item.
type Detail struct {
	model.Item
	// Listing has a row for each of the item's changed files.
	Listing []ListedFile `json:"listing"`
	// Changes has the content of the first files, up to a proposal's limits. ShowFiles fetches any other.
	Changes  []model.Change   `json:"changes"`
	Evidence []model.Evidence `json:"evidence"`
}

// ListedFile says what happened, or would happen, to a file.
type ListedFile struct {
	Path string `json:"path"`
	// Verb is "created", "changed" or "deleted".
	Verb string `json:"verb"`
}

// Choice is an item as the person saw it, or some of its files.
type Choice struct {
	ID string `json:"id"`
	// Revision binds a decision to what was shown. Zero stands for the first, so a revised item needs it.
	Revision int `json:"revision,omitempty"`
	// Files picks files or folders of a drift item; its other files go on waiting, at the same revision.
	Files []string `json:"files,omitempty"`
}

// DecideParams approves or vetoes items, all or none, as one step that one undo reverses.
type DecideParams struct {
	// ID, Revision and Files are a Choice of one item. Items takes their place for several.
	ID       string   `json:"id"`
	Revision int      `json:"revision,omitempty"`
	Files    []string `json:"files,omitempty"`
	Items    []Choice `json:"items,omitempty"`

	Approve bool   `json:"approve"`
	Note    string `json:"note,omitempty"`
	// Scope is how far the approval of an action reaches; once, if it is empty.
	Scope model.Scope `json:"scope,omitempty"`
	// Always is short for the scope that allows an action's Pattern from now on.
	Always bool `json:"always,omitempty"`
}

// Reach returns the scope of an approval.
func (d DecideParams) Reach() model.Scope {
	if d.Always {
		return model.Always
	}
	return cmp.Or(d.Scope, model.Once)
}

// Choices returns all that the decision is about.
func (d DecideParams) Choices() []Choice {
	if d.ID == "" && len(d.Items) > 0 {
		return d.Items
	}
	return append([]Choice{{ID: d.ID, Revision: d.Revision, Files: d.Files}}, d.Items...)
}

// Receipt says what was done.
type Receipt struct {
	// Event is what Undo takes. It is empty when nothing changed.
	Event   string `json:"event,omitempty"`
	Item    string `json:"id,omitempty"`
	Message string `json:"message"`
	// HeldSecret means the text that was removed holds a secret: offer Forget.
	HeldSecret bool `json:"held_secret,omitempty"`
}

// Injection is the context that a session was last given.
type Injection struct {
	Harness string    `json:"harness"`
	At      time.Time `json:"at"`
	Text    string    `json:"text"`
}

// Document is a file on disk and as committed. Nil content means no file.
type Document struct {
	Path      string `json:"path"`
	Disk      []byte `json:"disk"`
	Committed []byte `json:"committed"`
}

// WriteParams changes files, all or none. Each Before is what the person saw on disk.
type WriteParams struct {
	Changes []model.Change `json:"changes"`
	Note    string         `json:"note,omitempty"`
}

// EventsParams filters and pages the events. Zero values mean no filter.
type EventsParams struct {
	// Before, or After with OldestFirst, is the id of the last event of the page before.
	Before      string `json:"before,omitempty"`
	After       string `json:"after,omitempty"`
	OldestFirst bool   `json:"oldest_first,omitempty"`
	Limit       int    `json:"limit,omitempty"`
	// Kind is a model.Kind or a model.EventType.
	Kind string `json:"kind,omitempty"`
	// File is part of a path, in any letter case.
	File string `json:"file,omitempty"`
}

// EventDetail is an event with its content.
type EventDetail struct {
	Event   model.Event    `json:"event"`
	Changes []model.Change `json:"changes"`
	// Title and Why are those of the event's item.
	Title     string           `json:"title,omitempty"`
	Why       string           `json:"why,omitempty"`
	Sources   []model.Citation `json:"sources,omitempty"`
	UndoneBy  string           `json:"undone_by,omitempty"`
	Undoable  bool             `json:"undoable"`
	Forgotten bool             `json:"forgotten,omitempty"`
}

// RestoreParams brings back files as an event left them, or as it found them.
type RestoreParams struct {
	Event string `json:"event"`
	// File is one of the event's files; all of them if empty.
	File   string `json:"file,omitempty"`
	Before bool   `json:"before,omitempty"`
	// Partial accepts a version from which forget has erased lines.
	Partial bool `json:"partial,omitempty"`
}

// Verification is the result of checking the whole ledger.
type Verification struct {
	OK     bool `json:"ok"`
	Events int  `json:"events"`
	// BadEvent is the first event that fails, and Problem why.
	BadEvent string `json:"bad_event,omitempty"`
	Problem  string `json:"problem,omitempty"`
}
