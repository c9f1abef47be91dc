package harness

import (
	"cmp"
	"encoding/json"
	"path/filepath"
)

// cursor is the Cursor editor and its command line.
type cursor struct{}

func (cursor) facts() Harness {
	return Harness{
		Name:    "cursor",
		Title:   "Cursor",
		Program: "cursor-agent",
		Timeout: patientTimeout,
		// Where Claude Code is connected too, it runs both hooks side by side.
		FiresTwice:      true,
		ProjectVariable: "CURSOR_PROJECT_DIR",
		RunsHooksOf:     "claude",
		PayloadKey:      "cursor_version",
		ContextCap:      10_000,
		HookFiles:       []string{".cursor/hooks.json"},
		UserHookFiles:   []string{".cursor/hooks.json"},
	}
}

func (c cursor) dialect() Dialect {
	return Dialect{
		Tools: Tools{
			Shell:     []string{"Shell"},
			Write:     []string{"Write"},
			Delete:    []string{"Delete"},
			Edit:      []string{"Edit", "StrReplace"},
			Read:      []string{"Read", "Grep", "Glob", "List", "ReadLints"},
			Discovery: []string{"ListMcpResources"},
			OurPrefix: "MCP:",
		},
		Read:          c.read,
		Write:         writeCommon,
		StartEvent:    "sessionStart",
		PromptEvent:   "beforeSubmitPrompt",
		SubagentEvent: "subagentStart",
		EndEvent:      "stop",
		Context:       func(_, text string) []byte { return jsonLine(Object{"additional_context": text}) },
		Continue:      func(text string) []byte { return jsonLine(Object{"followup_message": text}) },
		HereDocument:  true,
		// With failClosed, it takes silence for a failure.
		Pass: `{"permission":"allow"}` + "\n",
		Refuse: func(reason string) []byte {
			return jsonLine(Object{"permission": "deny", "user_message": reason, "agent_message": reason})
		},
	}
}

func (cursor) read(payload Object) Message {
	m := readCommon(payload)
	m.Session = cmp.Or(payload.Text("conversation_id"), m.Session)
	m.Agent = payload.Text("subagent_id")
	if roots := appendTexts(nil, "", payload["workspace_roots"]); roots != nil {
		m.Root = roots[0]
	}
	m.Cwd = cmp.Or(m.Cwd, m.Root)
	loops, _ := payload["loop_count"].(float64)
	m.Continuing = loops > 0 || cmp.Or(payload.Text("status"), "completed") != "completed"
	// An MCP tool's arguments come as JSON inside a string.
	if encoded := payload.Text("tool_input"); encoded != "" && json.Unmarshal([]byte(encoded), &m.Args) != nil {
		m.Args = Object{"input": encoded}
	}
	// These events are each for one kind of tool, which they do not name.
	switch m.Event {
	case "beforeShellExecution":
		m.Tool = "Shell"
		m.Args = Object{"command": payload["command"]}
	case "beforeReadFile":
		m.Tool = "Read"
		m.Args = Object{"file_path": payload["file_path"]}
	case "beforeMCPExecution":
		m.Tool = "MCP:" + m.Tool
	}
	return m
}

func (cursor) wiring(s Site) Wiring {
	folder := s.folder(".cursor", filepath.Join(s.Home, ".cursor"))
	hooks := fixedJSON(`{"version":1,"hooks":{
		"preToolUse":[{%[1]s,"failClosed":true}],
		"sessionStart":[{%[2]s}],
		"beforeSubmitPrompt":[{%[2]s}],
		"subagentStart":[{%[2]s}],
		"stop":[{%[2]s,"loop_limit":1}]}}`, s.hookEntry(), s.contextEntry())
	return Wiring{
		Files: []File{
			{filepath.Join(folder, "hooks.json"), hooks},
			{filepath.Join(folder, "mcp.json"), s.mcpServers()},
		},
		TrustStep: "open the folder in Cursor, trust it, and enable the familiar MCP server",
	}
}

func (cursor) confinement() Confinement {
	return Confinement{
		Homes: []Home{{
			Folder: ".cursor",
			Config: []string{"hooks.json", "mcp.json", "commands/", "hooks/", "plugins/", "rules/", "skills/"},
			State:  []string{"chats/", "projects/"},
			Copied: []string{"cli-config.json"},
		}, {
			Folder: ".config/cursor",
			State:  []string{"auth.json"},
		}},
		Credentials: "CURSOR_*",
	}
}

func (cursor) loads() Loads {
	return Loads{
		Project: []string{
			".cursorrules", ".cursor/agents/", ".cursor/commands/", ".cursor/mcp.json", ".cursor/rules/",
			".cursor/skills/", sharedSkills,
		},
		Folder:  inHome(".cursor", ""),
		User:    []string{"agents/", "commands/", "rules/", "skills/", "~/" + sharedSkills},
		Servers: []string{".cursor/mcp.json"},
	}
}
