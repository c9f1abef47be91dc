package harness

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"familiar/model"
)

// Dialect is how a harness and the hook talk. A refusal is the same for all: exit status 2, and a reason.
type Dialect struct {
	Tools Tools
	// Read finds the parts of a payload. Write makes the payload of a call, for trying the hook.
	Read  func(payload Object) Message
	Write func(Message) Object
	// StartEvent is the event at which it takes context.
	StartEvent string
	// Context is the reply to a start event. It has no key but the harness's own,
	// since some take any other for a failure.
	Context func(event, text string) []byte
	// Pass is the reply that lets a call run. Most harnesses want silence.
	Pass string
	// PlainPath, if set, undoes other ways in which its file tools take a path.
	PlainPath func(path string) string
}

// Dialect returns how the harness and the hook talk.
func (h Harness) Dialect() Dialect { return h.definition.dialect() }

// Sender returns the harness that sent a payload to a hook that was wired for h.
func (h Harness) Sender(payload Object) Harness {
	for _, other := range All() {
		if other.RunsHooksOf == h.Name && payload[other.PayloadKey] != nil {
			return other
		}
	}
	return h
}

// StartsSession reports whether an event asks for context. Any harness's name
// for it counts, since they run one another's hook files.
func StartsSession(event string) bool {
	return slices.ContainsFunc(All(), func(h Harness) bool { return h.Dialect().StartEvent == event })
}

// Message is a payload, with the harness's own layout taken off.
type Message struct {
	Event   string
	Session string
	// Shared means that the harness keeps memory from this session, as from a group chat.
	Shared bool
	// CallID is the same each time that one action fires the hook.
	CallID string
	Cwd    string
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
	}
	return model.ToolOther
}

// readCommon reads the payload that Claude Code brought in, and that most others follow.
func readCommon(payload Object) Message {
	return Message{
		Event:   payload.Text("hook_event_name"),
		Session: payload.Text("session_id"),
		CallID:  payload.Text("tool_use_id"),
		Cwd:     payload.Text("cwd"),
		Tool:    payload.Text("tool_name"),
		Args:    payload.Child("tool_input"),
	}
}

func writeCommon(m Message) Object {
	return Object{"session_id": m.Session, "cwd": m.Cwd, "tool_name": m.Tool, "tool_input": m.Args}
}

// commonContext is the reply that goes with readCommon.
func commonContext(event, text string) []byte {
	return jsonLine(Object{"hookSpecificOutput": Object{"hookEventName": event, "additionalContext": text}})
}

// plainContext is the reply to a plugin of ours.
func plainContext(_, text string) []byte { return []byte(text) }

func jsonLine[T Object | string | []string](value T) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it is only ever given text, which always encodes
	return line.Bytes()
}
