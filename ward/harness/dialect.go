package harness

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"familiar/model"
)

// Dialect is how a harness and the hook talk. Every reply goes to standard output with exit status 0,
// and has no key but the harness's own, since some take any other for a failure.
type Dialect struct {
	Tools Tools
	// Read finds the parts of a payload. Write makes the payload of a call, for trying the hook.
	Read  func(payload Object) Message
	Write func(Message) Object

	// These are its names for each Occasion but a tool call. One that it lacks is empty.
	StartEvent, PromptEvent, SubagentEvent, BatchEvent, EndEvent string
	// Context gives the model text at a start, a prompt or the start of a subagent.
	Context func(event, text string) []byte
	// Continue, at the end of a turn, makes the agent go on with text. It is set if EndEvent is.
	Continue func(text string) []byte

	// Pass lets a call go on to the harness's own checks. Most harnesses want silence.
	Pass string
	// Approve lets a call run with no prompt from the harness. If it is empty, Pass must do.
	Approve string
	// SkipPrompt answers yes to the prompt that a harness announces. See Message.Prompting.
	SkipPrompt string
	// Ask, if set, has the harness put the call to its person. See Message.CanAsk.
	Ask func(reason string) []byte
	// Refuse, if set, refuses a call more plainly than exit status 2 with a reason, which all obey.
	Refuse func(reason string) []byte

	// HereDocument means that it gives the payload as a here-document at the end of the hook's line.
	HereDocument bool
	// PlainPath, if set, undoes other ways in which its file tools take a path.
	PlainPath func(path string) string
}

// Dialect returns how the harness and the hook talk.
func (h Harness) Dialect() Dialect { return h.definition.dialect() }

// Sender returns the harness that sent a payload to a hook that was wired for h.
func (h Harness) Sender(payload Object) Harness {
	for _, d := range definitions() {
		if other := harnessOf(d); other.RunsHooksOf == h.Name && payload[other.PayloadKey] != nil {
			return other
		}
	}
	return h
}

// Occasion is why a harness runs the hook.
type Occasion int

// The occasions. Only a tool call can be refused.
const (
	ToolCall Occasion = iota
	SessionStart
	Prompt
	SubagentStart
	// BatchEnd falls between the calls of one reply of the model and those of the next. It takes no reply.
	BatchEnd
	TurnEnd
	// OwnPrompt is the harness about to ask its person about a call that has passed. Silence lets it ask.
	OwnPrompt
)

// OccasionOf classes an event. Any harness's name for it counts, since they run one another's
// hook files. An event that none knows is taken for a tool call, so that it is judged or refused.
func OccasionOf(m Message) Occasion {
	if m.Prompting {
		return OwnPrompt
	}
	if m.Tool != "" || m.Event == "" {
		return ToolCall
	}
	for _, h := range All() {
		switch d := h.Dialect(); m.Event {
		case d.StartEvent:
			return SessionStart
		case d.PromptEvent:
			return Prompt
		case d.SubagentEvent:
			return SubagentStart
		case d.BatchEvent:
			return BatchEnd
		case d.EndEvent:
			return TurnEnd
		}
	}
	return ToolCall
}

// Message is a payload, with the harness's own layout taken off.
type Message struct {
	Event   string
	Session string
	// Agent tells a subagent from the others of its session. It is empty for the main agent.
	Agent string
	// CanAsk means that Dialect.Ask would reach a person or end in a refusal, and never in a silent yes.
	CanAsk bool
	// Continuing means that the turn which ends must not be prolonged: a hook asked for it, or it was cut short.
	Continuing bool
	// StatusOnly means that this call takes none of Approve, Ask and Refuse.
	StatusOnly bool
	// LeavesSandbox means that the call asks to run outside the harness's own sandbox. The person is
	// not shown that, so their approval does not answer the harness's prompt about it.
	LeavesSandbox bool
	// Prompting means that the call has been judged, and that the harness is about to ask about it itself.
	Prompting bool
	// Unjudged means that the call passes uncounted, with no word to the enforcer:
	// it only carries calls that fire the hook themselves.
	Unjudged bool
	// Refusal, if set, is why the call is refused with no word to the enforcer.
	Refusal string
	// Shared means that the harness keeps memory from this session, as from a group chat.
	Shared bool
	// CallID is the same each time that one action fires the hook.
	CallID string
	Cwd    string
	// Root is the folder in which the session started, if the payload says.
	Root string
	// Tool is empty for an event that is no tool call.
	Tool string
	Args Object
}

// Tools names a harness's tools by what they do.
type Tools struct {
	Shell, Write, Edit, Delete, Patch, Read []string
	// Typing tools are a shell when they are given text, and otherwise only look at a process.
	Typing []string
	// Discovery tools only find other tools.
	Discovery []string
	// Control tools ask the person, stop or finish, so a hold never falls on them.
	Control []string
	// EditVerbs is for an Edit tool that does more: it gives the kind for a value of its `command`.
	EditVerbs map[string]model.ToolKind
	// OurPrefix is what the harness puts before the name of one of our MCP tools.
	OurPrefix string
}

// Kind says what a call does. An unknown tool is ToolOther: it is counted, and its paths and text are checked.
func (t Tools) Kind(tool string, args Object) model.ToolKind {
	in := func(names []string) bool { return slices.Contains(names, tool) }
	switch {
	case in(t.Shell), in(t.Typing):
		return model.ToolShell
	case in(t.Write), in(t.Delete):
		return model.ToolWrite
	case in(t.Edit):
		return cmp.Or(t.EditVerbs[args.Text("command")], model.ToolEdit)
	case in(t.Patch):
		return model.ToolPatch
	case in(t.Read):
		return model.ToolRead
	case in(t.Discovery):
		return model.ToolDiscovery
	case in(t.Control):
		return model.ToolControl
	}
	return model.ToolOther
}

// readCommon reads the payload that Claude Code brought in, and that most others follow.
func readCommon(payload Object) Message {
	return Message{
		Event:      payload.Text("hook_event_name"),
		Session:    payload.Text("session_id"),
		CallID:     payload.Text("tool_use_id"),
		Cwd:        payload.Text("cwd"),
		Tool:       payload.Text("tool_name"),
		Args:       payload.Child("tool_input"),
		Agent:      payload.Text("agent_id"),
		Continuing: payload["stop_hook_active"] == true,
	}
}

func writeCommon(m Message) Object {
	return Object{"session_id": m.Session, "cwd": m.Cwd, "tool_name": m.Tool, "tool_input": m.Args}
}

// commonContext is the reply that goes with readCommon.
func commonContext(event, text string) []byte {
	return jsonLine(Object{"hookSpecificOutput": Object{"hookEventName": event, "additionalContext": text}})
}

// commonDecision is the reply to a tool call that goes with readCommon.
func commonDecision(decision, reason string) []byte {
	return jsonLine(Object{"hookSpecificOutput": Object{
		"hookEventName":            "PreToolUse",
		"permissionDecision":       decision,
		"permissionDecisionReason": reason,
	}})
}

func commonRefusal(reason string) []byte { return commonDecision("deny", reason) }

// flatDenial denies whatever the event announces: a tool call, or the end of a turn.
func flatDenial(reason string) []byte { return jsonLine(Object{"decision": "deny", "reason": reason}) }

// plainContext is the reply to a plugin of ours.
func plainContext(_, text string) []byte { return []byte(text) }

func jsonLine[T Object | string | []string](value T) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it is only ever given text, which always encodes
	return line.Bytes()
}
