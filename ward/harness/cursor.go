package harness

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"time"
)

// cursor is the Cursor editor and its command line.
type cursor struct{}

func (cursor) facts() Harness {
	return Harness{
		Name:          "cursor",
		Title:         "Cursor",
		Program:       "cursor-agent",
		Timeout:       10 * time.Second,
		RunsHooksOf:   "claude",
		PayloadKey:    "cursor_version",
		ContextCap:    10_000,
		HookFiles:     []string{".cursor/hooks.json"},
		UserHookFiles: []string{".cursor/hooks.json"},
	}
}

func (c cursor) dialect() Dialect {
	return Dialect{
		Tools: Tools{
			Shell:     []string{"Shell"},
			Write:     []string{"Write"},
			Delete:    []string{"Delete"},
			Edit:      []string{"Edit", "StrReplace"},
			Read:      []string{"Read", "Grep", "Glob"},
			OurPrefix: "MCP:",
		},
		Read:         c.read,
		Write:        writeCommon,
		StartEvent:   "sessionStart",
		Context:      func(_, text string) []byte { return jsonLine(Object{"additional_context": text}) },
		HereDocument: true,
		// With failClosed, it takes silence for a failure.
		Pass: `{"permission":"allow"}` + "\n",
	}
}

func (cursor) read(payload Object) Message {
	m := readCommon(payload)
	m.Session = cmp.Or(payload.Text("conversation_id"), m.Session)
	if roots := appendTexts(nil, payload["workspace_roots"]); m.Cwd == "" && roots != nil {
		m.Cwd = roots[0]
	}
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
		"sessionStart":[{%[1]s}]}}`, s.hookEntry())
	return Wiring{
		Files: []File{
			{filepath.Join(folder, "hooks.json"), hooks},
			{filepath.Join(folder, "mcp.json"), s.mcpServers()},
		},
		TrustStep: "open the folder in Cursor, trust it, and enable the familiar MCP server",
	}
}

func (cursor) confinement() Confinement {
	return Confinement{Homes: []Home{{
		Folder: ".cursor",
		Config: []string{"hooks.json", "mcp.json", "commands/", "hooks/", "plugins/", "rules/", "skills/"},
		State:  []string{"chats/", "projects/"},
		Copied: []string{"cli-config.json"},
	}}}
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
