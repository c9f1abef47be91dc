package harness

import (
	"cmp"
	"os"
	"path/filepath"
	"time"
)

// claude is Claude Code.
type claude struct{}

func (claude) facts() Harness {
	return Harness{
		Name:          "claude",
		Title:         "Claude Code",
		Program:       "claude",
		Timeout:       10 * time.Second,
		ContextCap:    10_000,
		Instructions:  []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"},
		HookFiles:     []string{".claude/settings.json", ".claude/settings.local.json"},
		UserHookFiles: []string{".claude/settings.json"},
		HookKeys: []string{
			"hooks", "disableAllHooks", "allowManagedHooksOnly",
			"env.CLAUDE_CODE_SHELL_PREFIX", "env.CLAUDE_CODE_SIMPLE",
		},
	}
}

func (claude) dialect() Dialect {
	return Dialect{
		Tools: Tools{
			Shell:     []string{"Bash", "PowerShell"},
			Typing:    []string{"Monitor"},
			Write:     []string{"Write"},
			Edit:      []string{"Edit", "MultiEdit", "NotebookEdit"},
			Read:      []string{"Read", "Grep", "Glob", "LS", "NotebookRead"},
			Discovery: []string{"ToolSearch", "ListMcpResourcesTool"},
			OurPrefix: "mcp__familiar__",
		},
		Read:       readCommon,
		Write:      writeCommon,
		StartEvent: "SessionStart",
		Context:    commonContext,
	}
}

func (claude) wiring(s Site) Wiring {
	moved := os.Getenv("CLAUDE_CONFIG_DIR")
	user := cmp.Or(moved, filepath.Join(s.Home, ".claude"))
	folder := s.folder(".claude", user)
	servers := filepath.Join(s.Project, ".mcp.json")
	if s.Project == "" {
		servers = filepath.Join(cmp.Or(moved, s.Home), ".claude.json")
	}
	hooks := fixedJSON(`{"hooks":{
		"PreToolUse":[{"matcher":"*","hooks":[{"type":"command",%[1]s,"onFailure":"block"}]}],
		"SessionStart":[{"hooks":[{"type":"command",%[1]s}]}]}}`, s.hookEntry())
	return Wiring{
		Files: []File{
			{filepath.Join(folder, "settings.json"), hooks},
			{servers, s.mcpServers()},
		},
		Folders: []string{user, folder},
		OffSwitches: []Setting{
			{"settings.json", "disableAllHooks", true},
			{"settings.local.json", "disableAllHooks", true},
		},
		TrustStep: "start Claude Code, trust the folder and approve the familiar MCP server; " +
			"until then it runs no hook. With -p, add --allowedTools mcp__familiar",
	}
}

func (claude) confinement() Confinement {
	return Confinement{
		Homes: []Home{{
			Folder:   ".claude",
			Variable: "CLAUDE_CONFIG_DIR",
			// This moves ~/.claude.json, which it rewrites all the time, out of the read-only home.
			SetsVariable: true,
			Config: []string{
				"settings.json", "settings.local.json", "keybindings.json", "CLAUDE.md",
				"agents/", "commands/", "hooks/", "local/", "output-styles/", "plugins/", "rules/", "skills/",
			},
			State: []string{
				".credentials.json", "history.jsonl", "file-history/", "plans/", "projects/", "tasks/", "todos/",
			},
			Copied: []string{".claude.json", "../.claude.json"},
		}},
		ProjectFiles: []string{".mcp.json"},
	}
}

func (claude) loads() Loads {
	return Loads{
		Project: []string{
			".claude/agents/", ".claude/commands/", ".claude/output-styles/", ".claude/rules/",
			".claude/skills/", ".mcp.json",
		},
		Importers:     []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/"},
		UserImporters: []string{"CLAUDE.md", "rules/"},
		Folder:        inHome(".claude", "CLAUDE_CONFIG_DIR"),
		User:          []string{"CLAUDE.md", "agents/", "commands/", "output-styles/", "rules/", "skills/"},
		Memory:        claudeMemory,
		Servers:       []string{".claude.json"},
	}
}
