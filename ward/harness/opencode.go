package harness

import (
	"cmp"
	_ "embed"
	"os"
	"path/filepath"

	"familiar/model"
)

// opencode has no hooks of its own, so a plugin of ours runs the hook.
type opencode struct{}

func (opencode) facts() Harness {
	return Harness{
		Name:       "opencode",
		Title:      "opencode",
		Program:    "opencode",
		Timeout:    pluginTimeout,
		ContextCap: 50_000,
		HookFiles:  []string{".opencode/plugins/familiar.js", "opencode.json", "opencode.jsonc"},
		UserHookFiles: []string{
			".config/opencode/plugins/familiar.js",
			".config/opencode/opencode.json",
			".config/opencode/opencode.jsonc",
		},
		HookKeys:       []string{"plugin"},
		AllowsComments: true,
	}
}

func (o opencode) dialect() Dialect {
	return Dialect{
		Tools: Tools{
			Shell:     []string{"bash"},
			Write:     []string{"write"},
			Edit:      []string{"edit", "multiedit"},
			Patch:     []string{"apply_patch", "patch"},
			Read:      []string{"read", "glob", "grep", "list", "lsp"},
			Discovery: []string{"list_mcp_resources", "list_mcp_resource_templates"},
			// execute is its Code Mode, which can only call MCP tools. Those fire the hook themselves.
			Control:   []string{"question", "plan_exit", "StructuredOutput", "invalid", "execute"},
			OurPrefix: "familiar_",
		},
		Read:          o.read,
		Write:         o.write,
		StartEvent:    pluginStart,
		SubagentEvent: pluginSubagent,
		BatchEvent:    pluginBatch,
		EndEvent:      pluginEnd,
		Continue:      func(text string) []byte { return []byte(text) },
		Approve:       opencodeApproved,
		Context:       plainContext,
	}
}

func (opencode) read(payload Object) Message {
	input := payload.Child("input")
	m := Message{
		Event:   payload.Text("hook_event_name"),
		Session: input.Text("sessionID"),
		CallID:  input.Text("callID"),
		Cwd:     payload.Text("directory"),
		Tool:    input.Text("tool"),
		Args:    payload.Child("output").Child("args"),
	}
	// A subagent has a session of its own, and the plugin names the one that it works for.
	if root := payload.Text("root"); root != "" {
		m.Agent = m.Session
		m.Session = root
	}
	return m
}

func (opencode) write(m Message) Object {
	return Object{
		"directory": m.Cwd,
		"input":     Object{"tool": m.Tool, "sessionID": m.Session},
		"output":    Object{"args": m.Args},
	}
}

func (opencode) wiring(s Site) Wiring {
	user := filepath.Join(filepath.Dir(model.ConfigDir()), "opencode")
	settings := filepath.Join(cmp.Or(s.Project, user), "opencode.jsonc")
	if _, err := os.Stat(settings); err != nil {
		settings = filepath.Join(filepath.Dir(settings), "opencode.json")
	}
	plugin := Plugin("\nconst APPROVED = " + Quote(opencodeApproved) + ";\n" + opencodePlugin)
	return Wiring{
		Files: []File{
			{filepath.Join(s.folder(".opencode", user), "plugins", "familiar.js"), plugin},
			{settings, fixedJSON(`{"mcp":{"familiar":{"type":"local","command":%s}}}`, Quote(s.Server))},
		},
		TrustStep: restartStep,
	}
}

//go:embed opencode.js
var opencodePlugin string

// opencodeApproved tells the plugin to answer opencode's own prompt about the call.
const opencodeApproved = "approved"

func (opencode) confinement() Confinement {
	return Confinement{
		Homes: []Home{
			{
				Folder: ".config/opencode",
				Config: []string{
					"opencode.json", "opencode.jsonc", "config.json", "AGENTS.md", "agent/", "agents/",
					"command/", "commands/", "plugin/", "plugins/", "skills/", "tool/", "tools/",
				},
				Copied: []string{"package.json"},
			},
			{Folder: ".local/share/opencode", OnlyState: true},
			{Folder: ".local/state/opencode", OnlyState: true},
		},
		Credentials: "OPENCODE_* " + modelKeys,
		Creates: map[string]string{
			".opencode/.gitignore": "node_modules\npackage.json\npackage-lock.json\nbun.lock\n.gitignore\n",
		},
	}
}

func (opencode) loads() Loads {
	loads := Loads{
		Project: []string{sharedSkills},
		Folder:  func(string) string { return filepath.Join(filepath.Dir(model.ConfigDir()), "opencode") },
		User:    []string{"AGENTS.md", "~/.claude/CLAUDE.md", "~/.claude/skills/", "~/" + sharedSkills},
	}
	// It takes the name of each folder with or without an s.
	for _, kind := range []string{"agent", "command", "mode", "plugin", "skill", "tool"} {
		loads.Project = append(loads.Project, ".opencode/"+kind+"/", ".opencode/"+kind+"s/")
		loads.User = append(loads.User, kind+"/", kind+"s/")
	}
	return loads
}
