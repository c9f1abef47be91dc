package harness

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"familiar/model"
)

// claude is Claude Code.
type claude struct{}

func (claude) facts() Harness {
	return Harness{
		Name:            "claude",
		Title:           "Claude Code",
		Program:         "claude",
		Timeout:         patientTimeout,
		ReportsBatches:  true,
		FindsHooksAbove: true,
		ProjectVariable: "CLAUDE_PROJECT_DIR",
		ContextCap:      10_000,
		CapsEachHook:    true,
		Instructions:    []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"},
		HookFiles:       []string{".claude/settings.json", ".claude/settings.local.json"},
		UserHookFiles:   []string{".claude/settings.json"},
		HookKeys: []string{
			"hooks", "disableAllHooks", "allowManagedHooksOnly",
			"env.CLAUDE_CODE_SHELL_PREFIX", "env.CLAUDE_CODE_SIMPLE",
		},
	}
}

func (c claude) dialect() Dialect {
	return Dialect{
		Tools: Tools{
			Shell:     []string{"Bash", "PowerShell"},
			Typing:    []string{"Monitor", "ExitWorktree"}, // read gives the second a command if it loses work
			Write:     []string{"Write"},
			Edit:      []string{"Edit", "MultiEdit", "NotebookEdit"},
			Read:      []string{"Read", "Grep", "Glob", "LS", "NotebookRead", "LSP"},
			Discovery: []string{"ToolSearch", "ListMcpResourcesTool", "RefreshMcpTools"},
			Control: []string{
				"AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "SubagentHandback", "StructuredOutput",
				"TaskStop", "KillShell", "WaitForMcpServers",
			},
			OurPrefix: "mcp__familiar__",
		},
		Read:          c.read,
		Write:         writeCommon,
		StartEvent:    "SessionStart",
		PromptEvent:   "UserPromptSubmit",
		SubagentEvent: "SubagentStart",
		BatchEvent:    "PostToolBatch",
		EndEvent:      "Stop",
		Context:       commonContext,
		// A block would go on as well, but the person would see it as an error.
		Continue: func(text string) []byte { return commonContext("Stop", text) },
		Approve: `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow",` +
			`"permissionDecisionReason":"You approved this in familiar."}}` + "\n",
		Ask:    func(reason string) []byte { return commonDecision("ask", reason) },
		Refuse: commonRefusal,
	}
}

func (c claude) read(payload Object) Message {
	m := readCommon(payload)
	m.CanAsk = c.asksAPerson(payload.Text("permission_mode"))
	m.StatusOnly = m.Event == "PreSkillShellCommand"
	unsandboxed := m.Args["dangerouslyDisableSandbox"]
	m.LeavesSandbox = unsandboxed != nil && unsandboxed != false
	if m.Tool == "ExitWorktree" && m.Args["discard_changes"] == true && m.Args.Text("action") != "keep" {
		m.Args["command"] = "git worktree remove --force ."
	}
	return m
}

// asksAPerson reports whether a prompt would be a person's to answer. In the other modes, and under -p
// or an SDK host, Claude Code or a program answers. Plan mode can stand on top of any of those modes.
func (claude) asksAPerson(mode string) bool {
	unattended := os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0" ||
		strings.HasPrefix(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk")
	return !unattended && (mode == "default" || mode == "acceptEdits")
}

func (c claude) wiring(s Site) Wiring {
	moved := os.Getenv("CLAUDE_CONFIG_DIR")
	user := cmp.Or(moved, filepath.Join(s.Home, ".claude"))
	state := filepath.Join(cmp.Or(moved, s.Home), ".claude.json")
	folder := s.folder(".claude", user)
	shared := filepath.Join(folder, "settings.json")
	w := Wiring{
		Folders: []string{user, folder},
		OffSwitches: []Setting{
			{"settings.json", "disableAllHooks", true},
			{"settings.local.json", "disableAllHooks", true},
		},
		TrustStep: "start Claude Code and trust the folder; until then it runs no hook",
	}
	if s.Project == "" {
		w.Files = []File{{shared, c.settings(s)}, {state, s.mcpServers()}}
		return w
	}
	local := filepath.Join(folder, "settings.local.json")
	w.Files = []File{{local, c.settings(s)}}
	w.Local = []string{local}
	w.Former = []File{{shared, fixedJSON("{%s}", c.hooks(s))}}
	servers := File{filepath.Join(s.Project, ".mcp.json"), s.mcpServers()}
	if key, own := c.projectKey(s.Project); own && !s.OtherUser {
		w.Former = append(w.Former, servers)
		servers = File{state, fixedJSON(`{"projects":{%s:{"mcpServers":{"familiar":{%s}}}}}`,
			Quote(key), s.serverEntry())}
	} else {
		w.TrustStep = "start Claude Code, trust the folder and approve the familiar MCP server; " +
			"until then it runs no hook"
	}
	w.Files = append(w.Files, servers)
	return w
}

// projectKey is the name under which .claude.json keeps a project's servers for this machine. The folders
// and worktrees of a git repository share the name of its top, so only that one has a name of its own.
func (claude) projectKey(project string) (key string, own bool) {
	if resolved, err := filepath.EvalSymlinks(project); err == nil {
		project = resolved
	}
	return project, model.CheckoutOf(project) == "" || model.IsMainCheckout(project)
}

const claudeHooks = `"hooks":{
	"PreToolUse":[{"matcher":"*","hooks":[{"type":"command",%[1]s,"onFailure":"block"}]}],
	"PreSkillShellCommand":[{"hooks":[{"type":"command",%[1]s,"onFailure":"block"}]}],
	"SessionStart":[{"hooks":[{"type":"command",%[3]s}]},{"hooks":[{"type":"command",%[4]s}]}],
	"UserPromptSubmit":[{"hooks":[{"type":"command",%[3]s}]},{"hooks":[{"type":"command",%[4]s}]}],
	"SubagentStart":[{"hooks":[{"type":"command",%[2]s}]}],
	"PostToolBatch":[{"hooks":[{"type":"command",%[2]s}]}],
	"Stop":[{"hooks":[{"type":"command",%[2]s}]}]}`

func (claude) hooks(s Site) string {
	return fmt.Sprintf(claudeHooks, s.hookEntry(), s.contextEntry(),
		commandEntry(s.RestLine, ContextTimeout), commandEntry(s.MemoryLine, ContextTimeout))
}

// settings are the hooks, and rules that let the agent use our tools and keep its log with no prompt.
// The hook still judges those calls.
func (c claude) settings(s Site) JSONPart {
	allowed := []string{"mcp__familiar", "Bash(familiar remember:*)"}
	// In a rule, these characters would be a pattern that can match other folders.
	if s.Workspace != "" && !strings.ContainsAny(s.Workspace, `*?[]()\`) {
		allowed = append(allowed, "Edit(/"+filepath.Join(s.Workspace, "memory")+"/**)")
	}
	return fixedJSON(`{%s,"permissions":{"allow":%s}}`, c.hooks(s), Quote(allowed))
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
		Credentials:  "ANTHROPIC_* CLAUDE_CODE_* AWS_BEARER_TOKEN_BEDROCK",
		Worktrees:    ".claude/worktrees",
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
