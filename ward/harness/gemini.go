package harness

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
)

// gemini is Google's Gemini CLI.
type gemini struct{}

func (gemini) facts() Harness {
	return Harness{
		Name:            "gemini",
		Title:           "Gemini CLI",
		Program:         "gemini",
		Timeout:         patientTimeout,
		ReportsBatches:  true,
		ProjectVariable: "GEMINI_PROJECT_DIR",
		ContextCap:      50_000,
		Instructions:    []string{"GEMINI.md"},
		HookFiles:       []string{".gemini/settings.json"},
		UserHookFiles:   []string{".gemini/settings.json", ".gemini/trustedFolders.json"},
		HookKeys:        []string{"hooks", "hooksConfig", "tools.enableHooks"},
		AllowsComments:  true,
	}
}

func (gemini) dialect() Dialect {
	return Dialect{
		Tools: Tools{
			Shell:     []string{"run_shell_command"},
			Write:     []string{"write_file"},
			Edit:      []string{"replace"},
			Read:      []string{"read_file", "read_many_files", "list_directory", "glob", "grep_search"},
			Discovery: []string{"list_mcp_resources"},
			Control:   []string{"ask_user", "enter_plan_mode", "exit_plan_mode", "complete_task"},
			OurPrefix: "mcp_familiar_",
		},
		Read:        readCommon,
		Write:       writeCommon,
		StartEvent:  "SessionStart",
		PromptEvent: "BeforeAgent",
		BatchEvent:  "BeforeModel",
		EndEvent:    "AfterAgent",
		Context:     commonContext,
		Continue:    flatDenial,
		// Its "ask" is not used: that overrides the person's own deny rules, and runs a tool that has
		// no prompt. Nor does a payload say whether anyone is there.
		Refuse: flatDenial,
	}
}

func (g gemini) wiring(s Site) Wiring {
	user := filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), s.Home), ".gemini")
	folder := s.folder(".gemini", user)
	const entry = `"type":"command","command":%s,"timeout":%d`
	hook := fmt.Sprintf(entry, Quote(s.HookLine), s.timeout.Milliseconds())
	context := fmt.Sprintf(entry, Quote(s.ContextLine), ContextTimeout.Milliseconds())
	settings := fixedJSON(`{"hooks":{
		"BeforeTool":[{"matcher":".*","hooks":[{"name":"familiar",%[1]s}]}],
		"SessionStart":[{"hooks":[{"name":"familiar-context",%[2]s}]}],
		"BeforeAgent":[{"hooks":[{"name":"familiar-context",%[2]s}]}],
		"BeforeModel":[{"hooks":[{"name":"familiar-context",%[2]s}]}],
		"AfterAgent":[{"hooks":[{"name":"familiar-context",%[2]s}]}]},
		"mcpServers":{"familiar":{%[3]s,"trust":true}}}`, hook, context, s.serverEntry())
	return Wiring{
		Files:   []File{{filepath.Join(folder, "settings.json"), settings}},
		Folders: []string{user, folder},
		OffSwitches: []Setting{
			{"settings.json", "hooksConfig.enabled", false},
			{"settings.json", "hooksConfig.disabled", "familiar"},
		},
		TrustStep: "start Gemini CLI and trust the folder; in an untrusted one it runs no hook",
		Trusted: func(q TrustQuery) bool {
			trustsAll := q.Read(filepath.Join(user, "settings.json")).At("security", "folderTrust", "enabled") == false
			return trustsAll || g.trusts(q.Read(filepath.Join(user, "trustedFolders.json")), q.Folder)
		},
	}
}

// trusts follows the rule for the nearest folder at or above dir.
func (gemini) trusts(rules Object, dir string) bool {
	nearest := -1
	trusted := false
	for folder, rule := range rules {
		reach := folder
		if rule == "TRUST_PARENT" {
			reach = filepath.Dir(folder)
		}
		if rel, err := filepath.Rel(reach, dir); err == nil && filepath.IsLocal(rel) && len(folder) > nearest {
			nearest = len(folder)
			trusted = rule != "DO_NOT_TRUST"
		}
	}
	return trusted
}

func (gemini) confinement() Confinement {
	return Confinement{
		Homes: []Home{{
			Folder:         ".gemini",
			Variable:       "GEMINI_CLI_HOME",
			VariableIsHome: true,
			Config: []string{
				"settings.json", "trustedFolders.json", ".env", "GEMINI.md",
				"agents/", "commands/", "extensions/", "hooks/", "policies/", "skills/",
			},
			State: []string{"oauth_creds.json", "history/", "tmp/"},
			Copied: []string{
				"gemini-credentials.json", "google_accounts.json", "installation_id",
				"projects.json", "state.json", "trusted_hooks.json",
			},
		}},
		Credentials: "GEMINI_* GOOGLE_API_KEY GOOGLE_APPLICATION_CREDENTIALS GOOGLE_CLOUD_ACCESS_TOKEN",
		Worktrees:   ".gemini/worktrees",
	}
}

func (gemini) loads() Loads {
	return Loads{
		Project:       []string{".gemini/agents/", ".gemini/commands/", ".gemini/skills/", sharedSkills},
		Importers:     []string{"GEMINI.md"},
		UserImporters: []string{"GEMINI.md"},
		Folder:        func(home string) string { return inHome("", "GEMINI_CLI_HOME")(home) + "/.gemini" },
		User: []string{
			"GEMINI.md", "agents/", "commands/", "skills/", "extensions/*/GEMINI.md", "extensions/*/skills/",
			"~/" + sharedSkills,
		},
		Memory: geminiMemory,
	}
}
