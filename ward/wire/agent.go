package wire

import "familiar/model"

// The agent socket's methods. None of them decides anything. kit.go has the rest.
const (
	// Check judges a call. It may file a proposal or an action, or raise a hold.
	Check Method[model.Call, model.Verdict] = "check"
	// Wait holds a call that Check put to the person, and returns its last verdict.
	Wait Method[WaitParams, model.Verdict] = "wait"
	// TakeApproval reports, once, that the person has just approved a command that its harness would ask about.
	TakeApproval Method[model.Call, bool] = "take_approval"
	// Remember appends to today's log.
	Remember Method[RememberParams, Remembered] = "remember"
	// EndTurn returns what to ask of an agent that is about to end its turn, which is mostly nothing.
	EndTurn Method[EndTurnParams, ContextReply] = "end_turn"
	// Context returns what the model is told at the start of a session.
	Context Method[ContextParams, ContextReply] = "context"
	// Propose answers once Gate 3 has run.
	Propose Method[ProposeParams, Outcome] = "propose"
	// Await returns where an item stands, after a bounded wait for its decision.
	Await Method[AwaitParams, Outcome] = "await"
	// Outcomes lists what waits and the latest decisions, newest first.
	Outcomes    Method[None, []Outcome]          = "outcomes"
	Acknowledge Method[AckParams, AckReply]      = "submit_ack"
	Habits      Method[None, HabitsReply]        = "habits"
	Identity    Method[None, IdentityReply]      = "identity"
	Recall      Method[RecallParams, []Recalled] = "memory_search"
)

// SelfTest is the session of the read that proves a hook. It does not count as its harness calling in.
const SelfTest = "familiar-self-test"

// WaitParams is a call, and the item that Check made of it.
type WaitParams struct {
	Call    model.Call `json:"call"`
	Item    string     `json:"item"`
	Seconds int        `json:"seconds"`
	// CanAsk means that the harness would put the question to a person, and not answer it itself.
	CanAsk bool `json:"can_ask,omitempty"`
}

// RememberParams is a note, and where it was made.
type RememberParams struct {
	Text    string `json:"text"`
	Harness string `json:"harness,omitempty"`
	Session string `json:"session,omitempty"`
	Cwd     string `json:"cwd,omitempty"`
}

// Remembered is where a note was put.
type Remembered struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// EndTurnParams says whose turn ends.
type EndTurnParams struct {
	Harness string `json:"harness"`
	Session string `json:"session,omitempty"`
}

// Moment is when a harness takes context.
type Moment string

// At a prompt, only a session that has had no context is given any.
const (
	AtStart    Moment = ""
	AtPrompt   Moment = "prompt"
	AtSubagent Moment = "subagent"
	// BetweenBatches says that the calls of one model reply are over. It is given no context.
	BetweenBatches Moment = "batch"
)

// ContextParams says whose session starts.
type ContextParams struct {
	Harness string `json:"harness"`
	Session string `json:"session,omitempty"`
	// Agent is as in model.Call.
	Agent  string `json:"agent,omitempty"`
	Cwd    string `json:"cwd,omitempty"`
	Moment Moment `json:"moment,omitempty"`
	// Shared means that the harness keeps memory from this session, as OpenClaw does in a group chat.
	Shared bool `json:"shared,omitempty"`
	Part   Part `json:"part,omitempty"`
}

// Part is the piece of the context that one of two hooks carries, where each has a limit of its own.
type Part string

// A lone hook asks for the whole.
const (
	WholeContext Part = ""
	MemoryPart   Part = "memory"
	RestPart     Part = "rest"
)

// ContextReply is the text to inject.
type ContextReply struct {
	Text string `json:"text"`
}

// ProposeParams is a proposal: all of its edits apply, or none. Paths are relative to the workspace.
type ProposeParams struct {
	Edits   []model.Edit `json:"edits"`
	Why     string       `json:"why"`
	Title   string       `json:"title,omitempty"`
	Harness string       `json:"harness,omitempty"`
	Session string       `json:"session,omitempty"`
}

// MaxAwaitSeconds bounds AwaitParams.Seconds.
const MaxAwaitSeconds = 300

// AwaitParams names an item, and how long to wait while it is undecided.
type AwaitParams struct {
	ID      string `json:"id"`
	Seconds int    `json:"seconds,omitempty"`
}

// Outcome is what the agent may know of an item.
type Outcome struct {
	ID       string      `json:"id"`
	Kind     model.Kind  `json:"kind"`
	State    model.State `json:"state"`
	Tier     model.Tier  `json:"tier"`
	Revision int         `json:"revision"`
	Title    string      `json:"title"`
	// Note is the person's note, or why it was refused.
	Note string `json:"note,omitempty"`
	// Message is one sentence on where it stands and what happens next.
	Message string `json:"message"`
}

// AckParams is one acknowledgment, for a hold or for a session's hold.
type AckParams struct {
	Hold      string `json:"hold,omitempty"`
	Session   string `json:"session_id,omitempty"`
	Statement string `json:"statement"`
}

// AckReply is the verdict on an acknowledgment. A rejection is a reply, not an Error.
type AckReply struct {
	OK bool `json:"ok"`
	// Reason says which rule failed and how to mend it.
	Reason string `json:"error,omitempty"`
	Acked  int    `json:"acked,omitempty"`
	Lifted bool   `json:"cycle_complete,omitempty"`
	// Message says what an accepted one leaves to do.
	Message string `json:"message,omitempty"`
}

// HabitsReply is the committed habits, constitution and policy.
type HabitsReply struct {
	Habits []HabitUse   `json:"habits"`
	Rules  []model.Rule `json:"rules"`
	// HoldEvery is zero when there are too few habits for holds.
	HoldEvery    int `json:"hold_every"`
	RequiredAcks int `json:"required_acks"`
	// Problems are files that do not load; Notes are keys that have no effect.
	Problems []model.Problem `json:"problems,omitempty"`
	Notes    []model.Problem `json:"notes,omitempty"`
}

// HabitUse is a habit and how often it has been acknowledged.
type HabitUse struct {
	model.Habit
	Uses int `json:"uses"`
}

// IdentityReply is the committed identity.
type IdentityReply struct {
	model.Identity
	Soul        string `json:"soul_md"`
	IdentityDoc string `json:"identity_md"`
	User        string `json:"user_md"`
}

// RecallParams is a search of the logs, the topic files and the committed MEMORY.md.
type RecallParams struct {
	Query string `json:"query"`
	Limit int    `json:"limit,omitempty"`
	// Exact asks for literal matches, newest first, in place of the best answers.
	Exact bool `json:"exact,omitempty"`
}

// CheckQuery refuses a query that is too long to search for quickly.
func CheckQuery(query string) error {
	const mostBytes = 2000
	if len(query) > mostBytes {
		return model.Errorf("the query has %d bytes, and the limit is %d", len(query), mostBytes).
			WithHint("ask one question, or give a few keywords")
	}
	return nil
}

// Recalled is one match, with secrets masked. A long text is cut around the query's words.
type Recalled struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Day     string `json:"day,omitempty"`
	Heading string `json:"heading,omitempty"`
	Speaker string `json:"speaker,omitempty"`
	Text    string `json:"text"`
	// Source is log, memory or topic. Curated means that the person accepted the text.
	Source  string `json:"source"`
	Curated bool   `json:"curated"`
	// Before and After are the entries beside it in its section.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Repeats counts the other entries that say the same.
	Repeats int         `json:"repeats,omitempty"`
	Newer   *NewerMatch `json:"newer,omitempty"`
}

// NewerMatch is a later entry that says otherwise of the same thing as a match.
type NewerMatch struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Day  string `json:"day,omitempty"`
	Text string `json:"text"`
}
