package connect

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"familiar/model"
)

var (
	//go:embed plugins/ask.js
	askSource string
	//go:embed plugins/opencode.js
	opencodeSource string
	//go:embed plugins/openclaw.js
	openClawSource string
)

// guard turns a hook that crashed, was killed or is missing into a denial.
const guard = " || { echo 'familiar: not cleared' >&2; exit 2; }"

// Programs are the absolute paths of familiar and familiar-hook.
type Programs struct {
	Familiar string `json:"familiar"`
	Hook     string `json:"hook"`
}

// part is one file that a connection changes.
type part struct {
	path string
	editor
}

func (c Connection) hookArgs() []string {
	return []string{c.Programs.Hook, c.Harness, "--socket", c.Socket}
}

// HookLine is the shell command that the harness runs before each tool call.
func (c Connection) HookLine() string { return shellLine(c.hookArgs()...) + guard }

// userFolder is where the harness keeps the settings for all of this user's sessions.
func userFolder(harness string) string {
	home, _ := os.UserHomeDir()
	switch harness {
	case "claude":
		return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	case "codex":
		return cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	case "gemini":
		return filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini")
	case "opencode":
		return filepath.Join(filepath.Dir(model.ConfigDir()), "opencode")
	case "openclaw":
		return cmp.Or(os.Getenv("OPENCLAW_STATE_DIR"), model.OpenClawHome())
	}
	return filepath.Join(home, "."+harness)
}

// folder is where the harness looks for this connection's settings.
func (c Connection) folder() string {
	if c.Project == "" {
		return userFolder(c.Harness)
	}
	return filepath.Join(c.Project, "."+c.Harness)
}

// parts lists the files in an order that is safe to write in: a plugin comes before the file that loads it.
func (c Connection) parts() []part {
	in := func(name string) string { return filepath.Join(c.folder(), name) }
	hook := quote(c.HookLine())
	argv := literal(c.Programs.Familiar, "mcp", "--socket", c.Socket, "--harness", c.Harness)
	server := fmt.Sprintf(`"command":%s,"args":%s`, quote(argv[0]), quote(argv[1:]))
	servers := fixedJSON(`{"mcpServers":{"familiar":{%s}}}`, server)

	switch c.Harness {
	case "claude":
		return []part{{in("settings.json"), fixedJSON(`{"hooks":{
			"PreToolUse":[{"matcher":"*","hooks":[{"type":"command","command":%[1]s,"timeout":10,"onFailure":"block"}]}],
			"SessionStart":[{"hooks":[{"type":"command","command":%[1]s,"timeout":10}]}]}}`, hook)},
			{c.claudeServers(), servers}}
	case "codex":
		// Its own cap on context counts bytes, so text in other scripts would lose its middle.
		return []part{{in("hooks.json"), fixedJSON(`{"hooks":{
			"PreToolUse":[{"hooks":[{"type":"command","command":%[1]s,"timeout":10,"onFailure":"block"}]}],
			"SessionStart":[{"hooks":[{"type":"command","command":%[1]s,"timeout":10,"additionalContextLimit":0}]}]}}`, hook)},
			{in("config.toml"), tomlBlock{"mcp_servers.familiar", fmt.Sprintf(
				"command = %s\nargs = %s\nenv_vars = [\"ACK_AUTH_TOKEN\"]\ndefault_tools_approval_mode = \"approve\"\n", quote(argv[0]), quote(argv[1:]))}}}
	case "gemini":
		return []part{{in("settings.json"), fixedJSON(`{"hooks":{
			"BeforeTool":[{"matcher":".*","hooks":[{"name":"familiar","type":"command","command":%[1]s,"timeout":10000}]}],
			"SessionStart":[{"hooks":[{"name":"familiar-context","type":"command","command":%[1]s,"timeout":10000}]}]},
			"mcpServers":{"familiar":{%[2]s,"trust":true}}}`, hook, server)}}
	case "cursor":
		return []part{{in("hooks.json"), fixedJSON(`{"version":1,"hooks":{
			"preToolUse":[{"command":%[1]s,"timeout":10,"failClosed":true}],
			"sessionStart":[{"command":%[1]s,"timeout":10}]}}`, hook)},
			{in("mcp.json"), servers}}
	case "openhands":
		return []part{{in("hooks.json"), openHandsHooks(hook)}, {filepath.Join(userFolder(c.Harness), "mcp.json"), servers}}
	case "openclaw":
		plugin := in("familiar-plugin")
		return []part{
			{filepath.Join(plugin, "index.js"), c.plugin(openClawSource)},
			{filepath.Join(plugin, "package.json"), wholeFile(
				`{"name": "familiar", "version": "1.0.0", "type": "module", "openclaw": {"extensions": ["./index.js"]}}` + "\n")},
			{filepath.Join(plugin, "openclaw.plugin.json"), wholeFile(
				`{"id": "familiar", "activation": {"onStartup": true}, "configSchema": {"type": "object", "additionalProperties": false}}` + "\n")},
			{cmp.Or(os.Getenv("OPENCLAW_CONFIG_PATH"), in("openclaw.json")), openClawSettings(plugin, server)},
		}
	case "opencode":
		settings := filepath.Join(cmp.Or(c.Project, c.folder()), "opencode.json")
		if _, err := os.Stat(settings + "c"); err == nil {
			settings += "c"
		}
		return []part{{in("plugins/familiar.js"), c.plugin(opencodeSource)},
			{settings, fixedJSON(`{"mcp":{"familiar":{"type":"local","command":%s}}}`, quote(argv))}}
	}
	return nil
}

func (c Connection) plugin(source string) wholeFile {
	return wholeFile(strings.Replace(askSource, "HOOK_COMMAND", quote(c.hookArgs()), 1) + source)
}

func (c Connection) claudeServers() string {
	if c.Project != "" {
		return filepath.Join(c.Project, ".mcp.json")
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json")
}

// openHandsHooks follows the file's spelling, since OpenHands takes Claude Code's as well as its own.
func openHandsHooks(hook string) jsonPart {
	return jsonPart{wanted: func(d document) string {
		wrapper := "%s"
		within := []string(nil)
		if d.find("hooks") != nil {
			wrapper = `{"hooks":%s}`
			within = []string{"hooks"}
		}
		event := func(own, claudes string) string {
			if d.find(append(within, claudes)...) != nil {
				own = claudes
			}
			return fmt.Sprintf(`%q:[{"matcher":"*","hooks":[{"command":%s,"timeout":10}]}]`, own, hook)
		}
		return fmt.Sprintf(wrapper, "{"+event("pre_tool_use", "PreToolUse")+","+event("user_prompt_submit", "UserPromptSubmit")+"}")
	}}
}

func openClawSettings(plugin, server string) jsonPart {
	return jsonPart{json5: true, wanted: func(d document) string {
		allow := ""
		// Starting an allow-list would switch off every other plugin.
		if list := d.find("plugins", "allow"); list != nil && items(list) != nil {
			allow = `"allow":["familiar"],`
		}
		return fmt.Sprintf(`{"plugins":{%s"load":{"paths":[%s]},
			"entries":{"familiar":{"enabled":true,"hooks":{"allowConversationAccess":true}}}},
			"mcp":{"servers":{"familiar":{%s}}}}`, allow, quote(plugin), server)
	}}
}
