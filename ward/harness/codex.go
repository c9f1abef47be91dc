package harness

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"familiar/model"
)

// codex is OpenAI's Codex CLI.
type codex struct{}

func (codex) facts() Harness {
	return Harness{
		Name:            "codex",
		Title:           "Codex",
		Program:         "codex",
		Timeout:         patientTimeout,
		FindsHooksAbove: true,
		ContextCap:      9_900,
		Instructions:    []string{"AGENTS.override.md"},
		HookFiles:       []string{".codex/hooks.json", ".codex/config.toml"},
		UserHookFiles:   []string{".codex/hooks.json", ".codex/config.toml"},
		HookKeys:        []string{"hooks", "features.hooks", "features.codex_hooks"},
	}
}

func (c codex) dialect() Dialect {
	return Dialect{
		Tools: Tools{
			Shell:     []string{"Bash"},
			Typing:    []string{"write_stdin"},
			Patch:     []string{"apply_patch"},
			Read:      []string{"view_image"},
			Discovery: []string{"tool_search", "list_mcp_resources", "list_mcp_resource_templates"},
			Control: []string{
				"request_user_input", "request_user_input_async", "request_permissions",
				"wait_agent", "interrupt_agent", "close_agent",
			},
			OurPrefix: "mcp__familiar__",
		},
		Read:          c.read,
		Write:         writeCommon,
		StartEvent:    "SessionStart",
		PromptEvent:   "UserPromptSubmit",
		SubagentEvent: "SubagentStart",
		EndEvent:      "Stop",
		Context:       commonContext,
		Continue:      func(text string) []byte { return jsonLine(Object{"decision": "block", "reason": text}) },
		// It takes an allow or an ask for a failure of the hook.
		Refuse:     commonRefusal,
		SkipPrompt: `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}`,
	}
}

func (codex) read(payload Object) Message {
	m := readCommon(payload)
	m.Root = payload.Text("workspace_cwd")
	m.Prompting = m.Event == "PermissionRequest"
	// It reports a patch given to the shell twice, the second time as a child of the first.
	m.CallID = cmp.Or(payload.Text("parent_tool_use_id"), m.CallID)
	return m
}

func (c codex) wiring(s Site) Wiring {
	user := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(s.Home, ".codex"))
	folder := s.folder(".codex", user)
	// Its own cap on context is switched off: it counts bytes, so text in other scripts would lose its middle.
	hooks := fixedJSON(`{"hooks":{
		"PreToolUse":[{"hooks":[{"type":"command",%[1]s,"onFailure":"block"}]}],
		"PermissionRequest":[{"matcher":"^Bash$","hooks":[{"type":"command",%[2]s}]}],
		"SessionStart":[{"hooks":[{"type":"command",%[2]s,"additionalContextLimit":0}]}],
		"UserPromptSubmit":[{"hooks":[{"type":"command",%[2]s,"additionalContextLimit":0}]}],
		"SubagentStart":[{"hooks":[{"type":"command",%[2]s,"additionalContextLimit":0}]}],
		"Stop":[{"hooks":[{"type":"command",%[2]s}]}]}}`, s.hookEntry(), s.contextEntry())
	server := fmt.Sprintf(`command = %s
args = %s
env_vars = ["ACK_AUTH_TOKEN"]
default_tools_approval_mode = "approve"
`, Quote(s.Server[0]), Quote(s.Server[1:]))
	return Wiring{
		Files: []File{
			{filepath.Join(folder, "hooks.json"), hooks},
			{filepath.Join(folder, "config.toml"), TOMLTable{Name: "mcp_servers.familiar", Keys: server}},
		},
		Folders: []string{user, folder},
		OffSwitches: []Setting{
			{"config.toml", "features.hooks", false},
			{"config.toml", "features.codex_hooks", false},
		},
		TrustStep: c.trustStep(s.Project),
		TrustSign: &Sign{filepath.Join(user, "config.toml"), filepath.Join(folder, "hooks.json") + codexTrustKey},
		Trusted: func(q TrustQuery) bool {
			return c.trusts(q.Read(filepath.Join(user, "config.toml")), q.HookFile)
		},
	}
}

func (codex) trustStep(project string) string {
	repository := model.GitPointer(filepath.Join(project, ".git"))
	if project != "" && filepath.Base(filepath.Dir(repository)) == "worktrees" {
		return "run `familiar connect codex --global`; Codex does not load the hooks of a linked git worktree"
	}
	return "start Codex, trust the folder, then approve each familiar hook in /hooks, " +
		"and again whenever it changes; until then Codex skips it without a word"
}

// codexTrustKey follows the hook file in the name of an approval.
const codexTrustKey = ":pre_tool_use:"

// trusts looks for the approval that Codex stores in the user's settings for each hook.
func (codex) trusts(settings Object, hookFile string) bool {
	states := settings.Child("hooks").Child("state")
	for key := range states {
		state := states.Child(key)
		approved := state["trusted_hash"] != nil && state["enabled"] != false
		if approved && strings.HasPrefix(key, hookFile+codexTrustKey) {
			return true
		}
	}
	return false
}

func (codex) confinement() Confinement {
	return Confinement{
		Homes: []Home{{
			Folder:   ".codex",
			Variable: "CODEX_HOME",
			Config: []string{
				"config.toml", "hooks.json", ".env", "AGENTS.md", "AGENTS.override.md",
				"agents/", "hooks/", "packages/", "plugins/", "prompts/", "rules/", "skills/",
			},
			State:  []string{"auth.json", "history.jsonl", "archived_sessions/", "log/", "sessions/"},
			Copied: []string{"installation_id", "version.json"},
		}},
		Credentials: "OPENAI_* CODEX_*",
		MountPoints: []string{".git", ".codex", ".agents", ".aws"},
		RootWarning: "as root, Codex cannot start its own sandbox inside this one; " +
			"run as another user, or give it `-s danger-full-access`",
	}
}

func (codex) loads() Loads {
	return Loads{
		Project: []string{".codex/agents/", ".codex/skills/", sharedSkills},
		Folder:  inHome(".codex", "CODEX_HOME"),
		// It unpacks its own skills into skills/.system at each update.
		User: []string{
			"AGENTS.md", "AGENTS.override.md", "agents/", "prompts/", "skills/[!.]*/", "~/" + sharedSkills,
		},
		Memory: func(_, _ string) []string { return []string{"memories/MEMORY.md", "memories/memory_summary.md"} },
	}
}
