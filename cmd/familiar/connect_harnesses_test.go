package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// realHarness is how to point one agent program at the scripted model, and how its model spells each tool.
type realHarness struct {
	name string
	// program and node are relative to $FAMILIAR_HARNESSES.
	program, node string
	args          []string
	events        func(string, toolCall) []any
	// configure runs before `familiar connect`; trust is the person's step after it.
	configure, trust func(*trial)
	shell            func(command string) toolCall
	edit             func(file, old, updated string) toolCall
	mcp              func(tool string, args fields) toolCall
}

func realHarnesses() []realHarness {
	return []realHarness{{
		name: "claude", program: "claude/node_modules/@anthropic-ai/claude-code-*/claude", events: messagesEvents,
		args: []string{"-p", "go", "--allowedTools", "Bash(touch:*)", "Bash(make:*)"},
		configure: func(t *trial) {
			t.env = append(t.env, "ANTHROPIC_API_KEY=made-up", "ANTHROPIC_BASE_URL="+t.url,
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_DISABLE_TERMINAL_TITLE=1")
		},
		shell: func(command string) toolCall { return toolCall{name: "Bash", args: fields{"command": command}} },
		edit: func(file, old, updated string) toolCall {
			return toolCall{name: "Edit", args: fields{"file_path": file, "old_string": old, "new_string": updated}}
		},
		mcp: func(tool string, args fields) toolCall { return toolCall{name: "mcp__familiar__" + tool, args: args} },
	}, {
		name: "codex", program: "codex/node_modules/.bin/codex", events: responsesEvents,
		args: []string{"exec", "--skip-git-repo-check", "-s", "workspace-write", "go"},
		configure: func(t *trial) {
			t.env = append(t.env, "MOCK_KEY=made-up")
			t.append(t.home+"/.codex/config.toml", fmt.Sprintf(`model = "gpt-5.5"
model_provider = "mock"
[model_providers.mock]
name = "mock"
base_url = "%s/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
`, t.url))
		},
		trust: trustCodexHooks,
		shell: func(command string) toolCall { return toolCall{name: "exec_command", args: fields{"cmd": command}} },
		edit: func(file, old, updated string) toolCall {
			return toolCall{name: "apply_patch", input: fmt.Sprintf("*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch\n", file, old, updated)}
		},
		mcp: func(tool string, args fields) toolCall {
			return toolCall{namespace: "mcp__familiar", name: tool, args: args}
		},
	}, {
		name: "gemini", program: "gemini/node_modules/.bin/gemini", events: geminiEvents,
		args: []string{"-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", "go"},
		configure: func(t *trial) {
			t.env = append(t.env, "GEMINI_API_KEY=made-up", "GOOGLE_GEMINI_BASE_URL="+t.url)
			t.append(t.home+"/.gemini/settings.json", `{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false}}`)
		},
		trust: func(t *trial) {
			t.append(t.home+"/.gemini/trustedFolders.json", asJSON(fields{t.dir: "TRUST_FOLDER"}))
		},
		shell: func(command string) toolCall {
			return toolCall{name: "run_shell_command", args: fields{"command": command}}
		},
		edit: func(file, old, updated string) toolCall {
			return toolCall{name: "replace", args: fields{"file_path": file, "instruction": "swap", "old_string": old, "new_string": updated}}
		},
		mcp: func(tool string, args fields) toolCall { return toolCall{name: "mcp_familiar_" + tool, args: args} },
	}, {
		name: "opencode", program: "opencode/node_modules/opencode-*-*/bin/opencode", events: chatEvents,
		args: []string{"run", "go"},
		configure: func(t *trial) {
			t.env = append(t.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true")
			t.append(t.home+"/.config/opencode/opencode.json", fmt.Sprintf(`{"model":"mock/m","autoupdate":false,"provider":{"mock":
				{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"%s/v1","apiKey":"made-up"},"models":{"m":{}}}}}`, t.url))
		},
		shell: func(command string) toolCall {
			return toolCall{name: "bash", args: fields{"command": command, "description": "work"}}
		},
		edit: func(file, old, updated string) toolCall {
			return toolCall{name: "edit", args: fields{"filePath": file, "oldString": old, "newString": updated}}
		},
		mcp: func(tool string, args fields) toolCall { return toolCall{name: "familiar_" + tool, args: args} },
	}, {
		name: "openclaw", program: "openclaw/node_modules/.bin/openclaw", node: "node/bin", events: chatEvents,
		args: []string{"agent", "--local", "--agent", "main", "--message", "go"},
		configure: func(t *trial) {
			t.append(t.home+"/.openclaw/openclaw.json", fmt.Sprintf(`{
  // JSON5, as in its manual
  models: {providers: {mock: {baseUrl: '%s/v1', apiKey: 'made-up', api: 'openai-completions', models: [{id: 'm', name: 'm'}]}}},
  agents: {defaults: {workspace: %s, model: {primary: 'mock/m'}, skipBootstrap: true}},
}
`, t.url, asJSON(t.workspace)))
		},
		shell: func(command string) toolCall { return toolCall{name: "exec", args: fields{"command": command}} },
		edit: func(file, old, updated string) toolCall {
			return toolCall{name: "edit", args: fields{"path": file, "edits": []any{fields{"oldText": old, "newText": updated}}}}
		},
		mcp: func(tool string, args fields) toolCall {
			return toolCall{name: "tool_call", args: fields{"id": "familiar__" + tool, "args": args}}
		},
	}}
}

// installed returns the path of the program, or "".
func (h realHarness) installed() string {
	if dir := os.Getenv("FAMILIAR_HARNESSES"); dir != "" {
		if found, _ := filepath.Glob(filepath.Join(dir, h.program)); found != nil {
			return found[0]
		}
	}
	return ""
}

// trustCodexHooks records what approving the folder, and each hook in /hooks, would.
func trustCodexHooks(t *trial) {
	config := t.home + "/.codex/config.toml"
	approve := func(table, name, setting string) {
		heading := fmt.Sprintf("[%s.%s]\n", table, asJSON(name))
		if !strings.Contains(t.read("../.codex/config.toml"), heading) {
			t.append(config, heading+setting+"\n")
		}
	}
	approve("projects", t.dir, `trust_level = "trusted"`)
	server := t.command(t.program, "app-server")
	stdin, err := server.StdinPipe()
	t.check(err)
	stdout, err := server.StdoutPipe()
	t.check(err)
	t.check(server.Start())
	defer func() {
		_ = stdin.Close()
		_ = server.Wait()
	}()
	fmt.Fprintf(stdin, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{"cwds":[%s]}}
`, asJSON(t.dir))
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		var reply struct {
			ID     int
			Result struct {
				Data []struct {
					Hooks []struct{ Key, CurrentHash string }
				}
			}
		}
		if json.Unmarshal(lines.Bytes(), &reply) != nil || reply.ID != 2 {
			continue
		}
		if len(reply.Result.Data) != 1 || len(reply.Result.Data[0].Hooks) == 0 {
			t.Fatalf("Codex does not list our hooks: %s", strings.TrimSpace(lines.Text()))
		}
		for _, hook := range reply.Result.Data[0].Hooks {
			approve("hooks.state", hook.Key, "trusted_hash = "+asJSON(hook.CurrentHash))
		}
		return
	}
	t.Fatal("Codex did not list its hooks")
}
