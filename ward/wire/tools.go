package wire

import (
	"reflect"
	"strings"
)

// Tool names a tool of `familiar mcp` whose arguments are an In. The server offers
// these, and the hook knows a call to one by its name and its arguments.
type Tool[In any] string

// The MCP tools. Add a new one to ToolNamed too.
const (
	ProposeTool     Tool[ProposeArgs]     = "propose"
	StatusTool      Tool[StatusArgs]      = "status"
	AcknowledgeTool Tool[AcknowledgeArgs] = "acknowledge"
	HabitsTool      Tool[None]            = "habits"
	IdentityTool    Tool[None]            = "identity"
	SearchTool      Tool[SearchArgs]      = "memory_search"
	RememberTool    Tool[RememberArgs]    = "remember"
)

// kitAcknowledgeTool is the Agent Character Kit's name for AcknowledgeTool.
const kitAcknowledgeTool = "ack_habit"

// AnyTool is a Tool, whatever its arguments are.
type AnyTool interface {
	Takes(argument string) bool
}

// ToolNamed finds one of the MCP tools.
func ToolNamed(name string) (AnyTool, bool) {
	switch name {
	case string(ProposeTool):
		return ProposeTool, true
	case string(StatusTool):
		return StatusTool, true
	case string(AcknowledgeTool), kitAcknowledgeTool:
		return AcknowledgeTool, true
	case string(HabitsTool):
		return HabitsTool, true
	case string(IdentityTool):
		return IdentityTool, true
	case string(SearchTool):
		return SearchTool, true
	case string(RememberTool):
		return RememberTool, true
	}
	return nil, false
}

// Takes reports whether the tool has an argument of exactly this name.
func (Tool[In]) Takes(argument string) bool {
	for field := range reflect.TypeFor[In]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == argument {
			return true
		}
	}
	return false
}

// ProposeArgs is a proposal, as a model writes it.
type ProposeArgs struct {
	Why   string       `json:"why" jsonschema:"what went wrong or could be better, for your person to read"`
	Title string       `json:"title,omitempty" jsonschema:"a few words that name the change"`
	Files []FileChange `json:"files" jsonschema:"the changes; give each one of: content, old and new, or delete"`
}

// FileChange is one file of a ProposeArgs. Nil tells a missing text from an empty one.
type FileChange struct {
	Path    string  `json:"path" jsonschema:"relative to the workspace"`
	Content *string `json:"content,omitempty" jsonschema:"the whole new content"`
	Old     string  `json:"old,omitempty" jsonschema:"text that the file has exactly once"`
	New     *string `json:"new,omitempty" jsonschema:"what replaces old"`
	Delete  bool    `json:"delete,omitempty"`
}

// StatusArgs asks about one item, or with no ID about all.
type StatusArgs struct {
	ID          string `json:"id,omitempty" jsonschema:"such as p-12"`
	WaitSeconds int    `json:"wait_seconds,omitempty" jsonschema:"how long to wait while it is undecided; at most 50"`
}

// AcknowledgeArgs is the acknowledgments for one hold.
type AcknowledgeArgs struct {
	Hold       string   `json:"hold,omitempty" jsonschema:"the hold's id, such as h-6"`
	Statements []string `json:"statements,omitempty" jsonschema:"each as: Habit: NAME because REASON"`
	Statement  string   `json:"statement,omitempty" jsonschema:"one statement, in place of statements"`
}

// SearchArgs is a search of memory.
type SearchArgs struct {
	Query string `json:"query" jsonschema:"a question or a few keywords"`
	Limit int    `json:"limit,omitempty" jsonschema:"the most matches to return; 10 unless given"`
	Exact bool   `json:"exact,omitempty" jsonschema:"list the entries that have every word as typed, newest first"`
}

// RememberArgs is a note for today's log.
type RememberArgs struct {
	Text string `json:"text" jsonschema:"one fact, in a sentence or two that make sense by themselves"`
}
