package harness

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"familiar/model/openclaw"
	"familiar/model/words"
)

// The limits of OpenClaw's own question to its person.
const (
	approvalMostUnits = 512
	approvalTimeoutMs = 600_000
)

func (o openClaw) dialect() Dialect {
	return Dialect{
		// Each list ends with the tools of its Claude CLI backend, whose names arrive in snake case.
		Tools: Tools{
			Shell:     []string{"exec", "bash", "power_shell", "monitor"},
			Typing:    []string{"process", "terminal"},
			Write:     []string{"write"},
			Edit:      []string{"edit", "multi_edit", "notebook_edit"},
			Patch:     []string{"apply_patch"},
			Read:      []string{"read", "ls", "memory_search", "memory_get", "glob", "grep"},
			Discovery: []string{"tool_search", "tool_describe"},
			Control: []string{
				"message", "ask_user", "heartbeat_respond", "wait", "agents_wait", "sessions_yield",
				"structured_output", "ask_user_question", "exit_plan_mode", "task_stop",
			},
			OurPrefix: "familiar__",
		},
		Read:          o.read,
		Write:         o.write,
		StartEvent:    pluginStart,
		SubagentEvent: pluginSubagent,
		BatchEvent:    pluginBatch,
		EndEvent:      pluginEnd,
		Context:       plainContext,
		Continue:      o.afterThePrompt,
		Ask:           o.requireApproval,
		PlainPath: func(path string) string {
			return strings.TrimPrefix(strings.TrimPrefix(path, "@"), "file://")
		},
	}
}

func (o openClaw) read(payload Object) Message {
	event := payload.Child("event")
	session := payload.Child("ctx")
	key := session.Text("sessionKey")
	m := Message{
		Event:   payload.Text("hook_event_name"),
		Session: cmp.Or(session.Text("sessionId"), key),
		Shared:  openclaw.IsShared(key),
		CallID:  event.Text("toolCallId"),
		Cwd:     payload.Text("directory"),
		Tool:    o.plainName(event.Text("toolName")),
		Args:    event.Child("params"),
	}
	if openclaw.IsSubagent(key) || openclaw.IsScheduled(key) {
		m.Agent = key
	}
	if m.Event == pluginStart && openclaw.IsSubagent(key) {
		m.Event = pluginSubagent
	}
	// It can ask only in a chat that a person began, and a group is no place for the question.
	m.CanAsk = session.Text("trigger") == "user" && session.Text("channel") != "" && !m.Shared
	// A Code Mode cell is named exec, like the shell. Only the host can set its kind.
	m.Unjudged = event.Text("toolKind") == "code_mode_exec" || m.Tool == "tool_call" || m.Tool == "tool_search_code"
	switch {
	case m.Tool == "read" || m.Tool == "write" || m.Tool == "edit":
		m.Args = o.plainFileArgs(m.Args)
	case m.Tool == "familiar__memory_search" && m.Shared:
		m.Refusal = "memory is kept from group chats, channels, subagents and scheduled jobs. Go on without it"
	}
	return m
}

// plainName undoes what the Claude CLI and Codex backends put before an MCP tool's name.
func (openClaw) plainName(tool string) string {
	for _, prefix := range []string{"mcp__openclaw__", "mcp__"} {
		if name := strings.TrimPrefix(tool, prefix); strings.HasPrefix(name, "familiar__") {
			return name
		}
	}
	return tool
}

// plainFileArgs respells the arguments that only OpenClaw's file tools take, and drops the copy of
// a replacement that is given twice, which OpenClaw makes once.
func (o openClaw) plainFileArgs(given Object) Object {
	args := o.plainReplacement(given)
	if file := args.Text("file"); file != "" {
		args["path"] = []any{args["path"], file}
		delete(args, "file")
	}
	if edits, listed := args["edits"].([]any); listed {
		var others []any
		for _, edit := range edits {
			fields, _ := edit.(map[string]any)
			one := o.plainReplacement(fields)
			same := func(key string) bool { return one.Text(key) == args.Text(key) }
			if args.Text("oldText") == "" || !same("oldText") || !same("newText") {
				others = append(others, map[string]any(one))
			}
		}
		args["edits"] = others
	}
	return args
}

// plainReplacement returns a copy with the old and the new text under one name each.
func (openClaw) plainReplacement(given Object) Object {
	fields := maps.Clone(given)
	for _, side := range []string{"old", "new"} {
		names := []string{side + "Text", side + "_string", side + "_text", side + "String"}
		if text, found := given.First(names...); found {
			maps.DeleteFunc(fields, func(name string, _ any) bool { return slices.Contains(names, name) })
			fields[names[0]] = text
		}
	}
	return fields
}

func (openClaw) write(m Message) Object {
	return Object{
		"directory": m.Cwd,
		"event":     Object{"toolName": m.Tool, "params": m.Args},
		"ctx":       Object{"sessionId": m.Session},
	}
}

// afterThePrompt words what the end of a turn asks for, which the plugin adds to the next prompt.
func (openClaw) afterThePrompt(text string) []byte {
	return []byte("familiar: First deal with the message above as usual. This is for afterwards.\n" + text)
}

// requireApproval is what the plugin returns to have OpenClaw ask in the chat.
// "Always" is not offered, since nothing would remember it.
func (openClaw) requireApproval(reason string) []byte {
	// A character is at most two units.
	if letters := []rune(reason); words.Units(reason) > approvalMostUnits {
		reason = string(letters[:approvalMostUnits/2-1]) + "…"
	}
	return jsonLine(Object{"requireApproval": Object{
		"title":            "familiar: let this call run?",
		"description":      reason,
		"severity":         "warning",
		"allowedDecisions": []string{"allow-once", "deny"},
		"timeoutMs":        approvalTimeoutMs,
	}})
}
