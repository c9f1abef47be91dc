package harness

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	"familiar/model/openclaw"
)

// openClaw is OpenClaw's Gateway. It has no hook files, so a plugin of ours runs the hook.
type openClaw struct{}

func (openClaw) facts() Harness {
	return Harness{
		Name:          "openclaw",
		Title:         "OpenClaw",
		Program:       "openclaw",
		ProgramArgs:   []string{"gateway"},
		Timeout:       pluginTimeout,
		ContextCap:    10_000,
		LoadsMarkdown: true,
		UserHookFiles: []string{
			".openclaw/openclaw.json",
			".openclaw/familiar-plugin/index.js",
			".openclaw/familiar-plugin/package.json",
			".openclaw/familiar-plugin/openclaw.plugin.json",
		},
		WorkspaceVariable: openclaw.WorkspaceVariable,
	}
}

func (o openClaw) wiring(s Site) Wiring {
	config := openclaw.Load()
	plugin := filepath.Join(config.State, "familiar-plugin")
	settings := JSONPart{
		For: func(file JSONFile) string {
			return o.settings(config.ListsPlugins || file.HasItems("plugins", "allow"), plugin, s.serverEntry())
		},
		JSON5:        true,
		OffUnderWard: []string{config.DreamingKey},
	}
	constants := fmt.Sprintf("\nconst WORKSPACE = %s;\nconst TIMEOUT_MS = %d;\n",
		Quote(s.Workspace), s.timeout.Milliseconds())
	return Wiring{
		Files: []File{
			{filepath.Join(plugin, "index.js"), Plugin(constants + openClawPlugin)},
			{filepath.Join(plugin, "package.json"), WholeFile(openClawPackage)},
			{filepath.Join(plugin, "openclaw.plugin.json"), WholeFile(openClawManifest)},
			{config.File, settings},
		},
		Folders: []string{filepath.Dir(config.File)},
		OffSwitches: []Setting{
			{filepath.Base(config.File), "plugins.enabled", false},
			{filepath.Base(config.File), "plugins.deny", "familiar"},
		},
		TrustStep: "restart the Gateway (`openclaw gateway restart`) so that it loads the plugin; " +
			"it asks for no trust",
		Caveats: []string{
			"OpenClaw reads SOUL.md, IDENTITY.md, USER.md and MEMORY.md from disk itself, " +
				"so drift is live there until you restore it.",
			"Only the agents whose `workspace` is this folder are judged. OpenClaw's others are left alone.",
			"Its nightly dreaming writes MEMORY.md unasked, so under a ward it is turned off until you disconnect.",
			"If SOUL.md invites the agent to edit it, as the stock one does, take that line out.",
		},
	}
}

func (openClaw) settings(listsPlugins bool, plugin, server string) string {
	allow := ""
	// Starting an allow-list would switch off every other plugin.
	if listsPlugins {
		allow = `"allow":["familiar"],`
	}
	return fmt.Sprintf(`{"plugins":{%s"load":{"paths":[%s]},
		"entries":{"familiar":{"enabled":true,"hooks":{"allowConversationAccess":true}}}},
		"mcp":{"servers":{"familiar":{%s}}}}`, allow, Quote(plugin), server)
}

const openClawPackage = `{"name": "familiar", "version": "1.0.0", "type": "module", ` +
	`"openclaw": {"extensions": ["./index.js"]}}` + "\n"

const openClawManifest = `{"id": "familiar", "activation": {"onStartup": true}, ` +
	`"configSchema": {"type": "object", "additionalProperties": false}}` + "\n"

//go:embed openclaw.js
var openClawPlugin string

func (openClaw) confinement() Confinement {
	home, _ := os.UserHomeDir()
	folder, _ := filepath.Rel(home, openclaw.Load().State)
	return Confinement{
		Homes: []Home{{
			Folder:   cmp.Or(folder, ".openclaw"),
			Variable: openclaw.StateVariable,
			Config:   []string{"openclaw.json", ".env", "extensions/", "familiar-plugin/", "hooks/", "npm/", "skills/"},
			State: []string{
				"agents/", "credentials/", "cron/", "devices/", "identity/", "logs/", "media/", "memory/", "state/",
			},
		}},
		Credentials: "OPENCLAW_* TELEGRAM_BOT_TOKEN DISCORD_BOT_TOKEN SLACK_BOT_TOKEN SLACK_APP_TOKEN " + modelKeys,
	}
}

func (openClaw) loads() Loads {
	return Loads{
		Project: []string{
			"BOOT.md", "BOOTSTRAP.md", "hooks/", "skills/*/SKILL.md", ".openclaw/extensions/", sharedSkills,
		},
		Once:   []string{"BOOTSTRAP.md"},
		Folder: func(string) string { return openclaw.Load().State },
		// Its self-learning writes the workshop's skills. The usual agent's are named before they exist.
		User: []string{
			"extensions/", "hooks/", "skills/", "~/" + sharedSkills,
			"agents/*/agent/workshop-skills/", "agents/main/agent/workshop-skills/",
		},
	}
}
