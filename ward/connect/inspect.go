package connect

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
)

// Fault is something that keeps a harness from calling the hook, and its mend. With no Fix, connecting again mends it.
type Fault struct {
	Message, Fix string
}

// Faults checks that the connection's programs and files are as it left them.
func (c Connection) Faults(paths model.Paths) []Fault {
	var faults []Fault
	for _, program := range []string{c.Programs.Hook, c.Programs.Familiar} {
		if _, err := exec.LookPath(program); err != nil {
			faults = append(faults, Fault{Message: program + " is gone or cannot be run"})
		}
	}
	if !c.Shared && c.Socket != paths.AgentSocket {
		faults = append(faults, Fault{Message: "it calls " + c.Socket + ", which is not this workspace's socket"})
	}
	for _, p := range c.recordedParts() {
		content, err := readSettings(p.path)
		wired := ""
		if err == nil {
			wired, err = p.add(string(content))
		}
		switch {
		case err != nil:
			faults = append(faults, Fault{Message: fmt.Sprintf("%s: %v", p.path, err), Fix: "mend the file, then connect again"})
		case content == nil:
			faults = append(faults, Fault{Message: p.path + " is missing"})
		case wired != string(content):
			faults = append(faults, Fault{Message: "our part of " + p.path + " is missing or altered"})
		}
	}
	return faults
}

// Obstacles finds the person's own settings that would make the harness skip the hook. They are theirs to change.
func (c Connection) Obstacles() []Fault {
	var faults []Fault
	refuse := func(file string, bad any, keys ...string) {
		for _, dir := range slices.Compact([]string{userFolder(c.Harness), c.folder()}) {
			path := filepath.Join(dir, file)
			value := lookUp(settingsAt(path), keys...)
			if list, isList := value.([]any); isList && slices.Contains(list, bad) || !isList && value == bad {
				faults = append(faults, Fault{
					Message: fmt.Sprintf("%s switches the hook off: %s has %v", path, strings.Join(keys, "."), bad),
					Fix:     "take that setting out",
				})
			}
		}
	}
	switch c.Harness {
	case "claude":
		refuse("settings.json", true, "disableAllHooks")
		refuse("settings.local.json", true, "disableAllHooks")
	case "codex":
		refuse("config.toml", false, "features", "hooks")
		refuse("config.toml", false, "features", "codex_hooks")
	case "gemini":
		refuse("settings.json", false, "hooksConfig", "enabled")
		refuse("settings.json", ourName, "hooksConfig", "disabled")
	case "openclaw":
		refuse("openclaw.json", false, "plugins", "enabled")
		refuse("openclaw.json", ourName, "plugins", "deny")
	}
	return faults
}

// settingsAt is nil for a file that cannot be read; Faults reports those that matter.
func settingsAt(path string) map[string]any {
	content, _ := readSettings(path)
	var settings map[string]any
	if filepath.Ext(path) == ".toml" {
		settings, _ = decodeSettings(path, content)
	} else if doc, err := parseDocument(string(content), true); err == nil {
		_ = json.Unmarshal([]byte(compact(&doc.root)), &settings)
	}
	return settings
}

// Untrusted reports whether the harness's own files show that the trust step is still to do.
func (c Connection) Untrusted(workspace string) bool {
	switch c.Harness {
	case "codex":
		states, _ := lookUp(settingsAt(filepath.Join(userFolder(c.Harness), "config.toml")), "hooks", "state").(map[string]any)
		for key, state := range states {
			if strings.HasPrefix(key, c.recordedParts()[0].path+":pre_tool_use:") && lookUp(state, "trusted_hash") != nil && lookUp(state, "enabled") != false {
				return false
			}
		}
		return true
	case "gemini":
		if lookUp(settingsAt(filepath.Join(userFolder(c.Harness), "settings.json")), "security", "folderTrust", "enabled") == false {
			return false
		}
		return !geminiTrusts(settingsAt(filepath.Join(userFolder(c.Harness), "trustedFolders.json")), cmp.Or(c.Project, workspace))
	}
	return false
}

// geminiTrusts follows the rule for the nearest folder at or above dir.
func geminiTrusts(rules map[string]any, dir string) bool {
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

// TrustStep is what only the person can do before the harness runs the hook.
func (c Connection) TrustStep() string {
	switch c.Harness {
	case "claude":
		return "start Claude Code, trust the folder and approve the familiar MCP server; until then it runs no hook. " +
			"With -p, add --allowedTools mcp__familiar"
	case "codex":
		return "start Codex, trust the folder, then approve both familiar hooks in /hooks, and again whenever they change; " +
			"until then it skips them without a word"
	case "gemini":
		return "start Gemini CLI and trust the folder; in an untrusted one it runs no hook"
	case "cursor":
		return "open the folder in Cursor, trust it, and enable the familiar MCP server"
	case "openclaw":
		return "restart the Gateway (`openclaw gateway restart`) so that it loads the plugin; it asks for no trust"
	}
	return "restart it so that it loads the hook; it asks for no trust"
}

// Caveats are the ways in which this connection does less, or more, than the person would expect.
func (c Connection) Caveats() []string {
	switch c.Harness {
	case "openclaw":
		return []string{
			"OpenClaw reads SOUL.md, IDENTITY.md, USER.md and MEMORY.md from disk itself, so drift is live there until you restore it.",
			"The plugin sees every agent of this OpenClaw. If SOUL.md invites the agent to edit it, as the stock one does, take that line out.",
		}
	case "openhands":
		caveats := []string{"OpenHands keeps MCP servers for the whole user, so all its sessions will see this one."}
		if c.Project != "" && exists(filepath.Join(userFolder(c.Harness), "hooks.json")) {
			caveats = append(caveats, "It reads one hooks file only: in this folder, your own in ~/.openhands no longer run.")
		}
		return caveats
	}
	return nil
}
