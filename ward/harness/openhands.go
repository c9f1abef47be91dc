package harness

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"familiar/model"
)

// openHands is the OpenHands CLI.
type openHands struct{}

func (openHands) facts() Harness {
	return Harness{
		Name:            "openhands",
		Title:           "OpenHands",
		Program:         "openhands",
		Timeout:         patientTimeout,
		ProjectVariable: "OPENHANDS_PROJECT_DIR",
		ContextCap:      10_000,
		HookFiles:       []string{".openhands/hooks.json"},
		UserHookFiles:   []string{".openhands/hooks.json"},
	}
}

func (o openHands) dialect() Dialect {
	return Dialect{
		Tools: Tools{
			Shell:     []string{"terminal", "execute_bash"},
			Write:     []string{"write_file"},
			Edit:      []string{"file_editor", "str_replace_editor", "planning_file_editor", "edit"},
			EditVerbs: map[string]model.ToolKind{"view": model.ToolRead, "create": model.ToolWrite},
			Patch:     []string{"apply_patch"},
			Read:      []string{"glob", "grep", "read_file", "list_directory"},
			Control:   []string{"finish"},
		},
		Read:  o.read,
		Write: writeCommon,
		// What a hook says at the start of a session never reaches the model.
		PromptEvent: "UserPromptSubmit",
		EndEvent:    "Stop",
		Context:     func(_, text string) []byte { return jsonLine(Object{"additionalContext": text}) },
		Continue:    flatDenial,
		Refuse:      flatDenial,
	}
}

func (openHands) read(payload Object) Message {
	m := readCommon(payload)
	m.Event = cmp.Or(m.Event, payload.Text("event_type"))
	m.Cwd = cmp.Or(m.Cwd, payload.Text("working_dir"))
	// An MCP tool's arguments are one level down, with only the kind of action beside them.
	delete(m.Args, "kind")
	if data := m.Args.Child("data"); data != nil && len(m.Args) == 1 {
		m.Args = data
	}
	return m
}

func (o openHands) wiring(s Site) Wiring {
	user := filepath.Join(s.Home, ".openhands")
	hooks := JSONPart{For: func(file JSONFile) string { return o.hooks(file, s) }}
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
func (openHands) hooks(file JSONFile, s Site) string {
	wrapped := file.Has("hooks")
	event := func(own, claudes, entry string) string {
		name := own
		if wrapped && file.Has("hooks", claudes) || !wrapped && file.Has(claudes) {
			name = claudes
		}
		return fmt.Sprintf(`%q:[{"matcher":"*","hooks":[{%s}]}]`, name, entry)
	}
	events := fmt.Sprintf("{%s,%s,%s}",
		event("pre_tool_use", "PreToolUse", s.hookEntry()),
		event("user_prompt_submit", "UserPromptSubmit", s.contextEntry()),
		event("stop", "Stop", s.contextEntry()))
	if wrapped {
		return `{"hooks":` + events + "}"
	}
	return events
}

func (openHands) confinement() Confinement {
	return Confinement{
		Homes: []Home{{
			Folder: ".openhands",
			Config: []string{"hooks.json", "mcp.json", "SOUL.md", "hooks/", "microagents/", "plugins/", "skills/"},
			State:  []string{"conversations/"},
			Copied: []string{"agent_settings.json", "cli_config.json"},
		}},
		Credentials: "LLM_* OPENHANDS_* " + modelKeys,
	}
}

func (openHands) loads() Loads {
	return Loads{
		Project: []string{".openhands/microagents/", ".openhands/skills/", sharedSkills},
		Folder:  inHome(".openhands", ""),
		User:    []string{"SOUL.md", "microagents/", "skills/", "~/" + sharedSkills},
		Servers: []string{".openhands/mcp.json"},
	}
}
