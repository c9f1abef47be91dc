package harness

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"familiar/model/openclaw"
)

// openClaw is OpenClaw's Gateway. It has no hook files, so a plugin of ours runs the hook.
type openClaw struct{}

func (openClaw) facts() Harness {
	return Harness{
		Name:        "openclaw",
		Title:       "OpenClaw",
		Program:     "openclaw",
		ProgramArgs: []string{"gateway"},
		Timeout:     10 * time.Second,
		// A call through tool_call fires once for the wrapper, and once for the tool inside.
		FiresTwice:    true,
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

func (o openClaw) dialect() Dialect {
	return Dialect{
		Tools: Tools{
			Shell:     []string{"exec", "bash"},
			Typing:    []string{"process", "terminal"},
			Write:     []string{"write"},
			Edit:      []string{"edit"},
			Patch:     []string{"apply_patch"},
			Read:      []string{"read", "ls", "memory_search", "memory_get"},
			Discovery: []string{"tool_search", "tool_describe"},
			OurPrefix: "familiar__",
		},
		Read:       o.read,
		Write:      o.write,
		StartEvent: "SessionStart",
		Context:    plainContext,
		PlainPath: func(path string) string {
			return strings.TrimPrefix(strings.TrimPrefix(path, "@"), "file://")
		},
	}
}

func (openClaw) read(payload Object) Message {
	event := payload.Child("event")
	session := payload.Child("ctx")
	m := Message{
		Event:   payload.Text("hook_event_name"),
		Session: cmp.Or(session.Text("sessionId"), session.Text("sessionKey")),
		Shared:  openclaw.IsShared(session.Text("sessionKey")),
		CallID:  event.Text("toolCallId"),
		Cwd:     payload.Text("directory"),
		Tool:    event.Text("toolName"),
		Args:    event.Child("params"),
	}
	// tool_call only carries another tool, and is judged as that one.
	if m.Tool == "tool_call" && m.Args.Text("id") != "" {
		m.Tool = m.Args.Text("id")
		m.Args = m.Args.Child("args")
	}
	// The carried tool's own event follows, with the id tool_search_code:WRAPPER_ID:TOOL:1.
	if rest, found := strings.CutPrefix(m.CallID, "tool_search_code:"); found {
		if wrapperID, found := strings.CutSuffix(rest, ":"+m.Tool+":1"); found {
			m.CallID = wrapperID
		}
	}
	return m
}

func (openClaw) write(m Message) Object {
	return Object{
		"directory": m.Cwd,
		"event":     Object{"toolName": m.Tool, "params": m.Args},
		"ctx":       Object{"sessionId": m.Session},
	}
}

func (o openClaw) wiring(s Site) Wiring {
	config := openclaw.Load()
	plugin := filepath.Join(config.State, "familiar-plugin")
	settings := JSONPart{
		For: func(file JSONFile) string {
			return o.settings(config.ListsPlugins || file.HasItems("plugins", "allow"), plugin, s.serverEntry())
		},
		JSON5: true,
	}
	return Wiring{
		Files: []File{
			{filepath.Join(plugin, "index.js"), Plugin(fmt.Sprintf(openClawPlugin, s.timeout.Milliseconds()))},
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
			"The plugin sees every agent of this OpenClaw. " +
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

const openClawPlugin = `
export default {
  id: "familiar",
  name: "familiar",
  register(api) {
    // A tool call does not say which folder its paths are relative to; a prompt does.
    const folders = new Map();
    const session = ({ sessionId, sessionKey }) => ({ sessionId, sessionKey });
    api.on("before_prompt_build", async (_, ctx) => {
      if (ctx.workspaceDir) folders.set(ctx.agentId, ctx.workspaceDir);
      const answer = await ask({ hook_event_name: "SessionStart", ctx: session(ctx) });
      return { appendSystemContext: answer.text };
    });
    api.on("before_tool_call", async (event, ctx) => {
      const answer = await ask({ directory: folders.get(ctx.agentId), event, ctx: session(ctx) });
      if (!answer.ok) return { block: true, blockReason: answer.text };
    }, { timeoutMs: %d });
  },
};
`

func (openClaw) confinement() Confinement {
	home, _ := os.UserHomeDir()
	folder, _ := filepath.Rel(home, openclaw.Load().State)
	return Confinement{Homes: []Home{{
		Folder:   cmp.Or(folder, ".openclaw"),
		Variable: openclaw.StateVariable,
		Config:   []string{"openclaw.json", ".env", "extensions/", "familiar-plugin/", "hooks/", "npm/", "skills/"},
		State: []string{
			"agents/", "credentials/", "cron/", "devices/", "identity/", "logs/", "media/", "memory/", "state/",
		},
	}}}
}
