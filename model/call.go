package model

import "time"

// ToolKind is what a harness's tool does.
type ToolKind string

// The kinds of tool. Discovery only lists or looks up other tools.
const (
	ToolShell     ToolKind = "shell"
	ToolWrite     ToolKind = "write"
	ToolEdit      ToolKind = "edit"
	ToolPatch     ToolKind = "patch"
	ToolRead      ToolKind = "read"
	ToolDiscovery ToolKind = "discovery"
	// ToolFamiliar is one of our own MCP tools.
	ToolFamiliar ToolKind = "familiar"
	// ToolControl asks the person, stops or finishes. It is judged, but never counted or held.
	ToolControl ToolKind = "control"
	ToolOther   ToolKind = "other"
)

// Call is a tool call that an agent is about to make, in no harness's dialect.
type Call struct {
	Harness string `json:"harness,omitempty"`
	Session string `json:"session,omitempty"`
	// Agent tells a subagent from the others of its session. It is empty for the main agent.
	Agent string `json:"agent,omitempty"`
	// ID is the harness's call id. One action can fire the hook twice with it, and counts once.
	ID string `json:"id,omitempty"`
	// Cwd is what relative paths are relative to; the workspace if empty.
	Cwd     string   `json:"cwd,omitempty"`
	Tool    string   `json:"tool"`
	Kind    ToolKind `json:"kind"`
	Command string   `json:"command,omitempty"`
	Edits   []Edit   `json:"edits,omitempty"`
	// Paths are what a read, or a tool of another kind, names.
	Paths []string `json:"paths,omitempty"`
	// Input is the other text that the tool is given.
	Input string `json:"input,omitempty"`
	// Options is what Input leaves out of the arguments: numbers, nesting, and where a command runs.
	// No rule reads it, but the person is shown it, and an approval holds only for the same.
	Options string `json:"options,omitempty"`
}

// EditOp is how a tool changes a file.
type EditOp string

// The ways to change a file.
const (
	EditWrite   EditOp = "write"
	EditReplace EditOp = "replace"
	// EditPatch has hunks in Content, in the apply_patch form.
	EditPatch EditOp = "patch"
	// EditDiff has hunks in Content, in the unified form.
	EditDiff   EditOp = "diff"
	EditDelete EditOp = "delete"
	// EditOpaque changes the file in a way that the payload does not spell out.
	EditOpaque EditOp = "opaque"
)

// Edit is a tool's change to one file.
type Edit struct {
	Path         string        `json:"path"`
	Op           EditOp        `json:"op"`
	Content      string        `json:"content,omitempty"`
	Replacements []Replacement `json:"replacements,omitempty"`
	MoveTo       string        `json:"move_to,omitempty"`
	// Executable asks that a new file be made executable. One that starts with "#!" always is.
	Executable bool `json:"executable,omitempty"`
}

// Replacement swaps Old for New: its one occurrence, or all of them.
type Replacement struct {
	Old string `json:"old"`
	New string `json:"new"`
	All bool   `json:"all,omitempty"`
}

// Effect is what a verdict or a rule does to a call.
type Effect string

// Ask refuses the call now and puts it to the person.
const (
	Allow Effect = "allow"
	Deny  Effect = "deny"
	Ask   Effect = "ask"
)

// Layer is where a rule comes from.
type Layer string

// The layers, in the order in which a reason cites them.
const (
	LayerHabit        Layer = "habit"
	LayerConstitution Layer = "constitution"
	LayerPolicy       Layer = "policy"
	LayerWard         Layer = "ward"
	LayerBuiltin      Layer = "builtin"
)

// Verdict is the enforcer's answer to a call.
type Verdict struct {
	Effect Effect `json:"verdict"`
	Layer  Layer  `json:"layer"`
	Rule   string `json:"rule"`
	// Reason is written for the agent: why, and what to do next. It holds no secret.
	Reason string `json:"reason,omitempty"`
	// Item is the proposal, action or hold that the call became.
	Item string `json:"item,omitempty"`
	// Approved means that the person allowed this very call, so the harness need not ask again.
	Approved bool `json:"approved,omitempty"`
	// HandOver, with Ask, leaves the question to the harness's own prompt.
	HandOver bool `json:"hand_over,omitempty"`
}

// RuleCheck is how a rule is tested against a call.
type RuleCheck string

// The ways to test a rule.
const (
	// CheckPattern matches Pattern against the tool and each command.
	CheckPattern RuleCheck = "pattern"
	// CheckSecret finds a literal credential in the call.
	CheckSecret RuleCheck = "secret"
	// CheckProgram denies every call while the program in Pattern is missing.
	CheckProgram RuleCheck = "program"
	// CheckProse is a sentence for the agent's context; no machine checks it.
	CheckProse RuleCheck = "prose"
)

// Rule is one line of a habit, the constitution or the policy. Rules whose
// effect is Allow form the allow-list.
type Rule struct {
	Layer  Layer     `json:"layer"`
	Effect Effect    `json:"effect"`
	Check  RuleCheck `json:"check"`
	// Name is the habit's name, for a rule of a habit.
	Name    string `json:"name,omitempty"`
	Pattern string `json:"pattern"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
}

// Habit is one file of .agent/habits.
type Habit struct {
	Name     string   `json:"name"`
	File     string   `json:"file,omitempty"`
	Prompt   string   `json:"prompt"`
	Level    string   `json:"level"`
	Assert   string   `json:"assert,omitempty"`
	Evidence []string `json:"evidence,omitempty"`
	Logic    string   `json:"logic,omitempty"`
}

// Activity is the record of one judged call. Its text is masked and cut short.
type Activity struct {
	At      time.Time `json:"at"`
	Harness string    `json:"harness,omitempty"`
	Session string    `json:"session,omitempty"`
	Tool    string    `json:"tool"`
	Text    string    `json:"text"`
	Effect  Effect    `json:"verdict"`
	Layer   Layer     `json:"layer,omitempty"`
	Rule    string    `json:"rule,omitempty"`
	Cwd     string    `json:"cwd,omitempty"`
	Kind    ToolKind  `json:"kind,omitempty"`
	// Files are those that the call changes, if it is allowed.
	Files []string `json:"files,omitempty"`
	// Item is the proposal, action or hold that the call became.
	Item string `json:"item,omitempty"`
}

// Class is how the ward treats a file.
type Class int

// The classes of file, from the freest to the most guarded.
const (
	Ordinary Class = iota
	Editable
	Protected
)
