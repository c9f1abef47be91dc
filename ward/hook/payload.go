package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"familiar/model"
)

// Request is what a payload asks: a verdict on Call or, if StartEvent is set, context for Call's session.
type Request struct {
	Call       model.Call
	StartEvent string
}

// object is a JSON object whose keys depend on the harness and the tool. A struct
// would not do: encoding/json fills one from keys in any letter case, which no harness does.
type object map[string]any

func (o object) text(key string) string {
	text, _ := o[key].(string)
	return text
}

// first returns the value of the first of the keys that holds text.
func (o object) first(keys ...string) (text string, found bool) {
	for _, key := range keys {
		if text, found = o[key].(string); found {
			return text, true
		}
	}
	return "", false
}

// all returns each different text under the keys, those in lists too.
func (o object) all(keys ...string) []string {
	var texts []string
	for _, key := range keys {
		texts = appendTexts(texts, o[key])
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func (o object) child(key string) object {
	child, _ := o[key].(map[string]any)
	return child
}

func appendTexts(texts []string, value any) []string {
	switch value := value.(type) {
	case string:
		if value != "" {
			texts = append(texts, value)
		}
	case []any:
		for _, element := range value {
			texts = appendTexts(texts, element)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			// A value is only known for a credential by the name that it is given.
			if text, isText := value[key].(string); isText {
				texts = append(texts, key+"="+text)
			} else {
				texts = appendTexts(texts, value[key])
			}
		}
	}
	return texts
}

// Decode reads one harness's payload.
func Decode(harness string, payload []byte) (Request, error) {
	if len(payload) > model.MaxLineBytes {
		return Request{}, &model.TooLargeError{What: "the payload", Limit: model.MaxLineBytes}
	}
	var decoded any
	if err := json.Unmarshal(bytes.TrimPrefix(payload, []byte("\xef\xbb\xbf")), &decoded); err != nil {
		return Request{}, fmt.Errorf("the payload is not JSON: %w", err)
	}
	top, _ := decoded.(map[string]any)
	p := object(top)
	if harness == "claude" && p["cursor_version"] != nil { // Cursor runs Claude Code's hooks too
		harness = "cursor"
	}
	call, args := dialect(harness, p)
	call.Harness = harness
	if event := cmp.Or(p.text("hook_event_name"), p.text("event_type")); call.Tool == "" && startsSession(event) {
		return Request{Call: call, StartEvent: event}, nil
	}
	if call.Tool == "" {
		return Request{}, errors.New("the payload names no tool; check that the hook is given the right harness, with `familiar doctor`")
	}
	if err := describe(&call, args); err != nil {
		return Request{}, fmt.Errorf("%s: %w", call.Tool, err)
	}
	return Request{Call: call}, nil
}

// startsSession includes a prompt, the only event at which OpenHands takes context.
func startsSession(event string) bool {
	return event == "SessionStart" || event == "sessionStart" || event == "UserPromptSubmit"
}

// dialect finds the session, the tool and its arguments where the harness puts them.
func dialect(harness string, p object) (model.Call, object) {
	switch harness {
	case "opencode":
		in := p.child("input")
		return model.Call{Session: in.text("sessionID"), ID: in.text("callID"), Cwd: p.text("directory"), Tool: in.text("tool")},
			p.child("output").child("args")
	case "openclaw":
		return openClawDialect(p)
	case "cursor":
		return cursorDialect(p)
	}
	call := model.Call{
		Session: p.text("session_id"),
		ID:      p.text("tool_use_id"),
		Cwd:     cmp.Or(p.text("cwd"), p.text("working_dir")),
		Tool:    p.text("tool_name"),
	}
	if harness == "codex" { // it reports a patch given to the shell twice, the second time as a child of the first
		call.ID = cmp.Or(p.text("parent_tool_use_id"), call.ID)
	}
	args := p.child("tool_input")
	if data := args.child("data"); harness == "openhands" && data != nil && kindOf(harness, call.Tool) == model.ToolOther {
		args = data
	}
	return call, args
}

func openClawDialect(p object) (model.Call, object) {
	event := p.child("event")
	session := p.child("ctx")
	call := model.Call{
		Session: cmp.Or(session.text("sessionId"), session.text("sessionKey")),
		ID:      event.text("toolCallId"),
		Cwd:     p.text("directory"),
		Tool:    event.text("toolName"),
	}
	args := event.child("params")
	// tool_call only carries another tool, whose own event follows with the first's id inside its own.
	if call.Tool == "tool_call" && args.text("id") != "" {
		call.Tool = args.text("id")
		args = args.child("args")
	}
	if inner, nested := strings.CutPrefix(call.ID, "tool_search_code:"); nested && strings.HasSuffix(inner, ":"+call.Tool+":1") {
		call.ID = strings.TrimSuffix(inner, ":"+call.Tool+":1")
	}
	return call, args
}

func cursorDialect(p object) (model.Call, object) {
	call := model.Call{
		Session: cmp.Or(p.text("conversation_id"), p.text("session_id")),
		ID:      p.text("tool_use_id"),
		Cwd:     p.text("cwd"),
		Tool:    p.text("tool_name"),
	}
	if roots := appendTexts(nil, p["workspace_roots"]); call.Cwd == "" && roots != nil {
		call.Cwd = roots[0]
	}
	args := p.child("tool_input")
	if encoded := p.text("tool_input"); encoded != "" && json.Unmarshal([]byte(encoded), &args) != nil {
		args = object{"input": encoded}
	}
	switch p.text("hook_event_name") {
	case "beforeShellExecution":
		call.Tool = "Shell"
		args = object{"command": p["command"]}
	case "beforeReadFile":
		call.Tool = "Read"
		args = object{"file_path": p["file_path"]}
	case "beforeMCPExecution":
		call.Tool = "MCP:" + call.Tool
	}
	return call, args
}
