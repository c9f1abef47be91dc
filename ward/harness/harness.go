package harness

// Harness is an agent program that can call the hook.
type Harness struct {
	// Name is what the person types; Title is what the program calls itself.
	Name, Title string
	// Program is the command that starts it.
	Program string
	// ContextCap is how much injected context arrives whole, in UTF-16 units.
	ContextCap int
	// LoadsMarkdown means it reads SOUL.md, IDENTITY.md, USER.md and MEMORY.md from disk itself.
	LoadsMarkdown bool
	// HookFiles and UserHookFiles are the exact files that can add or switch off its
	// hooks, relative to a project and to the home folder.
	HookFiles, UserHookFiles []string
}

// All lists the harnesses that familiar can connect.
func All() []Harness {
	return []Harness{
		{
			Name: "claude", Title: "Claude Code", Program: "claude", ContextCap: 10_000,
			HookFiles:     []string{".claude/settings.json", ".claude/settings.local.json"},
			UserHookFiles: []string{".claude/settings.json"},
		},
		{
			Name: "codex", Title: "Codex", Program: "codex", ContextCap: 9_900,
			HookFiles:     []string{".codex/hooks.json", ".codex/config.toml"},
			UserHookFiles: []string{".codex/hooks.json", ".codex/config.toml"},
		},
		{
			Name: "gemini", Title: "Gemini CLI", Program: "gemini", ContextCap: 50_000,
			HookFiles:     []string{".gemini/settings.json"},
			UserHookFiles: []string{".gemini/settings.json", ".gemini/trustedFolders.json"},
		},
		{
			Name: "cursor", Title: "Cursor", Program: "cursor-agent", ContextCap: 10_000,
			HookFiles:     []string{".cursor/hooks.json"},
			UserHookFiles: []string{".cursor/hooks.json"},
		},
		{
			Name: "openhands", Title: "OpenHands", Program: "openhands", ContextCap: 10_000,
			HookFiles:     []string{".openhands/hooks.json"},
			UserHookFiles: []string{".openhands/hooks.json"},
		},
		{
			Name: "openclaw", Title: "OpenClaw", Program: "openclaw", ContextCap: 10_000, LoadsMarkdown: true,
			UserHookFiles: []string{
				".openclaw/openclaw.json", ".openclaw/familiar-plugin/index.js",
				".openclaw/familiar-plugin/package.json", ".openclaw/familiar-plugin/openclaw.plugin.json",
			},
		},
		{
			Name: "opencode", Title: "opencode", Program: "opencode", ContextCap: 50_000,
			HookFiles:     []string{".opencode/plugins/familiar.js", "opencode.json", "opencode.jsonc"},
			UserHookFiles: []string{".config/opencode/plugins/familiar.js", ".config/opencode/opencode.json", ".config/opencode/opencode.jsonc"},
		},
	}
}

// Named finds a harness by the name that the person types.
func Named(name string) (Harness, bool) {
	for _, harness := range All() {
		if harness.Name == name {
			return harness, true
		}
	}
	return Harness{}, false
}

// Names lists the names that HarnessNamed knows.
func Names() []string {
	var names []string
	for _, harness := range All() {
		names = append(names, harness.Name)
	}
	return names
}
