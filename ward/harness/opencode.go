package harness

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"familiar/model"
)

// opencode has no hooks of its own, so a plugin of ours runs the hook.
type opencode struct{}

func (opencode) facts() Harness {
	return Harness{
		Name:       "opencode",
		Title:      "opencode",
		Program:    "opencode",
		Timeout:    10 * time.Second,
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
			Read:      []string{"read", "glob", "grep", "list"},
			OurPrefix: "familiar_",
		},
		Read:       o.read,
		Write:      o.write,
		StartEvent: "SessionStart",
		Context:    plainContext,
	}
}

func (opencode) read(payload Object) Message {
	input := payload.Child("input")
	return Message{
		Event:   payload.Text("hook_event_name"),
		Session: input.Text("sessionID"),
		CallID:  input.Text("callID"),
		Cwd:     payload.Text("directory"),
		Tool:    input.Text("tool"),
		Args:    payload.Child("output").Child("args"),
	}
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
	return Wiring{
		Files: []File{
			{filepath.Join(s.folder(".opencode", user), "plugins", "familiar.js"), Plugin(opencodePlugin)},
			{settings, fixedJSON(`{"mcp":{"familiar":{"type":"local","command":%s}}}`, Quote(s.Server))},
		},
		TrustStep: restartStep,
	}
}

const opencodePlugin = `
export const Familiar = async ({ directory }) => {
  const contexts = new Map();
  return {
    "tool.execute.before": async (input, output) => {
      const answer = await ask({ directory, input, output });
      if (!answer.ok) throw new Error(answer.text);
    },
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const answer = contexts.get(sessionID) ?? (await ask({ hook_event_name: "SessionStart", input: { sessionID } }));
      if (answer.ok) contexts.set(sessionID, answer);
      output.system.push(answer.text);
    },
  };
};
`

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
		Creates: map[string]string{
			".opencode/.gitignore": "node_modules\npackage.json\npackage-lock.json\nbun.lock\n.gitignore\n",
		},
	}
}
