package wire

// The Agent Character Kit's methods, on the agent socket. With Acknowledge,
// they are all that its clients call. The person socket answers Reload too.
const (
	KitStatus         Method[None, KitStatusReply]         = "status"
	ExecuteTool       Method[*ExecuteParams, ExecuteReply] = "execute_tool"
	ToolTick          Method[TickParams, TickReply]        = "tool_tick"
	GetHabit          Method[HabitName, KitHabit]          = "get_habit"
	PickPrompt        Method[TickParams, PromptsReply]     = "pick_prompt"
	Heartbeat         Method[None, HeartbeatReply]         = "heartbeat"
	ValidateWorkspace Method[None, []string]               = "validate_workspace"
	// Reload looks at the workspace and the clock again before it answers.
	Reload Method[None, ReloadReply] = "reload"
)

// KitStatusReply is the one reply that needs no token.
type KitStatusReply struct {
	OK        bool   `json:"ok"`
	PID       int    `json:"pid"`
	Version   string `json:"version"`
	Workspace string `json:"workspace"`
	Socket    string `json:"socket"`
	Habits    int    `json:"habits"`
	Sessions  int    `json:"sessions"`
	// Current means that it follows its program: when that is replaced, it hands over to the new one.
	Current bool `json:"current"`
	// Protocol is the enforcer's version of the protocol.
	Protocol int `json:"protocol,omitempty"`
}

// ExecuteParams is a call as the kit's clients describe it.
type ExecuteParams struct {
	Tool    string `json:"tool"`
	Command string `json:"command,omitempty"`
	Cmd     string `json:"cmd,omitempty"`
	Code    string `json:"code,omitempty"`
	Session string `json:"session_id,omitempty"`
	// CharacterHash is where the kit's clients put the session id.
	CharacterHash string `json:"character_hash,omitempty"`
}

// ExecuteReply never has an error key, which those clients read as an outage.
type ExecuteReply struct {
	Denied     bool          `json:"denied"`
	Reason     string        `json:"reason,omitempty"`
	Reflection string        `json:"reflection,omitempty"`
	Manifest   []HabitPrompt `json:"manifest,omitempty"`
	Defects    []string      `json:"self_verify_defects,omitempty"`
}

// HabitPrompt is a habit's question.
type HabitPrompt struct {
	Habit  string `json:"habit,omitempty"`
	Prompt string `json:"prompt"`
}

// TickParams counts a call that ExecuteTool allowed.
type TickParams struct {
	Session  string `json:"session_id"`
	Tool     string `json:"tool,omitempty"`
	FilePath string `json:"file_path,omitempty"`
}

// TickReply also carries a path rule's denial, since only the tick has the path.
type TickReply struct {
	Hold   bool   `json:"hold"`
	Reason string `json:"reason,omitempty"`
	// Format and Habits say how to acknowledge; the Hermes plugin shows them in place of Reason.
	Format string   `json:"format,omitempty"`
	Habits []string `json:"habits,omitempty"`
}

// HabitName is a habit's exact name.
type HabitName struct {
	Name string `json:"name"`
}

// KitHabit is a habit in the kit's shape.
type KitHabit struct {
	Name        string   `json:"name"`
	Prompt      string   `json:"prompt"`
	Assert      string   `json:"assert"`
	Evidence    []string `json:"evidence"`
	Logic       string   `json:"logic"`
	Enforcement struct {
		Level string `json:"level"`
	} `json:"enforcement"`
}

// PromptsReply is a few habits' questions, without their names.
type PromptsReply struct {
	Prompts []HabitPrompt `json:"prompts"`
}

// HeartbeatReply has its times in milliseconds.
type HeartbeatReply struct {
	Status        string   `json:"status"`
	Version       string   `json:"version"`
	CharacterHash string   `json:"character_hash"`
	Violations    []string `json:"violations"`
	Uptime        int64    `json:"uptime"`
	LastHeartbeat int64    `json:"last_heartbeat"`
}

// ReloadReply names the committed habits, constitution and policy by a hash.
type ReloadReply struct {
	OK            bool   `json:"ok"`
	CharacterHash string `json:"character_hash"`
}
