package harness

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"familiar/model"
)

// openHands is the OpenHands CLI.
type openHands struct{}

func (openHands) facts() Harness {
	return Harness{
		Name:          "openhands",
		Title:         "OpenHands",
		Program:       "openhands",
		Timeout:       10 * time.Second,
		ContextCap:    10_000,
		HookFiles:     []string{".openhands/hooks.json"},
		UserHookFiles: []string{".openhands/hooks.json"},
	}
}

func (o openHands) dialect() Dialect {
	return Dialect{
		Tools: o.tools(),
		Read:  o.read,
		Write: writeCommon,
		// A prompt is the only event at which it takes context.
		StartEvent: "UserPromptSubmit",
		Context:    func(_, text string) []byte { return jsonLine(Object{"additionalContext": text}) },
	}
}

func (openHands) tools() Tools {
	return Tools{
		Shell:     []string{"terminal", "execute_bash"},
		Edit:      []string{"file_editor", "str_replace_editor"},
		EditVerbs: map[string]model.ToolKind{"view": model.ToolRead, "create": model.ToolWrite},
		Patch:     []string{"apply_patch"},
		Read:      []string{"glob", "grep"},
	}
}

func (o openHands) read(payload Object) Message {
	m := readCommon(payload)
	m.Event = cmp.Or(m.Event, payload.Text("event_type"))
	m.Cwd = cmp.Or(m.Cwd, payload.Text("working_dir"))
	// An MCP tool's arguments are one level down.
	if data := m.Args.Child("data"); data != nil && o.tools().Kind(m.Tool, m.Args) == model.ToolOther {
		m.Args = data
	}
	return m
}

func (o openHands) wiring(s Site) Wiring {
	user := filepath.Join(s.Home, ".openhands")
	hooks := JSONPart{For: func(file JSONFile) string { return o.hooks(file, s.hookEntry()) }}
	caveats := []string{"OpenHands keeps MCP servers for the whole user, so all its sessions will see this one."}
	if _, err := os.Lstat(filepath.Join(user, "hooks.json")); err == nil && s.Project != "" {
		caveats = append(caveats,
			"It reads one hooks file only: in this folder, your own in ~/.openhands no longer run.")
	}
	return Wiring{
		Files: []File{
			{filepath.Join(s.folder(".openhands", user), "hooks.json"), hooks},
			{filepath.Join(user, "mcp.json"), s.mcpServers()},
		},
		TrustStep: restartStep,
		Caveats:   caveats,
	}
}

// hooks follows the file's spelling, since OpenHands takes Claude Code's as well as its own.
func (openHands) hooks(file JSONFile, entry string) string {
	wrapped := file.Has("hooks")
	event := func(own, claudes string) string {
		name := own
		if wrapped && file.Has("hooks", claudes) || !wrapped && file.Has(claudes) {
			name = claudes
		}
		return fmt.Sprintf(`%q:[{"matcher":"*","hooks":[{%s}]}]`, name, entry)
	}
	events := "{" + event("pre_tool_use", "PreToolUse") + "," + event("user_prompt_submit", "UserPromptSubmit") + "}"
	if wrapped {
		return `{"hooks":` + events + "}"
	}
	return events
}

func (openHands) confinement() Confinement {
	return Confinement{Homes: []Home{{
		Folder: ".openhands",
		Config: []string{"hooks.json", "mcp.json", "SOUL.md", "hooks/", "microagents/", "plugins/", "skills/"},
		State:  []string{"conversations/"},
		Copied: []string{"agent_settings.json", "cli_config.json"},
	}}}
}

func (openHands) loads() Loads {
	return Loads{
		Project: []string{".openhands/microagents/", ".openhands/skills/", sharedSkills},
		Folder:  inHome(".openhands", ""),
		User:    []string{"SOUL.md", "microagents/", "skills/", "~/" + sharedSkills},
		Servers: []string{".openhands/mcp.json"},
	}
}
