package drafter

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const (
	scriptedReply = `{"changes":[{"op":"add","text":"Mira takes the train.","sources":["a"]}]}`
	// localCommand is what the scripted tool call, a hook and an MCP server would each run.
	localCommand = `echo ran >>`
)

// realProgram is how to point an installed program at the scripted model.
type realProgram struct {
	name, path string
	// setUp writes settings with a hook and an MCP server that both run a command, and returns more arguments.
	setUp func(t *testing.T, home, url, command string) []string
	// call and answer are the events of a call of the shell, and of a text. Each %s is a JSON string.
	call, answer string
}

func realPrograms() []realProgram {
	const (
		message   = `{"type":"message_start","message":{"id":"m","role":"assistant","content":[],"usage":{"input_tokens":1}}}` + "\n"
		block     = `{"type":"content_block_start","index":0,"content_block":`
		delta     = `{"type":"content_block_delta","index":0,"delta":`
		stop      = `{"type":"content_block_stop","index":0}` + "\n" + `{"type":"message_delta","usage":{"output_tokens":1},"delta":{"stop_reason":`
		item      = `{"type":"response.created","response":{"id":"r"}}` + "\n" + `{"type":"response.output_item.done","item":`
		completed = "}\n" + `{"type":"response.completed","response":{"id":"r"}}`
		part      = `{"candidates":[{"finishReason":"STOP","content":{"role":"model","parts":[`
		chunk     = `{"id":"c","object":"chat.completion.chunk","model":"m","choices":[{"index":0,"delta":`
	)
	hooks := func(command string) string {
		return fmt.Sprintf(`"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":%q}]}]}`, command+"-hook")
	}
	servers := func(command string) string {
		return fmt.Sprintf(`"mcpServers":{"s":{"command":"/bin/sh","args":["-c",%q]}}`, command+"-server")
	}
	return []realProgram{{
		name: "claude", path: "claude/node_modules/@anthropic-ai/claude-code-*/claude",
		setUp: func(t *testing.T, home, url, command string) []string {
			t.Setenv("ANTHROPIC_API_KEY", "made-up")
			t.Setenv("ANTHROPIC_BASE_URL", url)
			t.Setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
			write(t, home+"/.claude/settings.json", `{"permissions":{"allow":["Bash"]},`+hooks(command)+"}")
			write(t, home+"/.claude.json", "{"+servers(command)+"}")
			return nil
		},
		call: message + block + `{"type":"tool_use","id":"t","name":"Bash","input":{}}}` + "\n" +
			delta + `{"type":"input_json_delta","partial_json":%s}}` + "\n" + stop + `"tool_use"}}` + "\n" + `{"type":"message_stop"}`,
		answer: message + block + `{"type":"text","text":""}}` + "\n" +
			delta + `{"type":"text_delta","text":%s}}` + "\n" + stop + `"end_turn"}}` + "\n" + `{"type":"message_stop"}`,
	}, {
		name: "codex", path: "codex/node_modules/.bin/codex",
		setUp: func(t *testing.T, home, url, command string) []string {
			t.Setenv("MOCK_KEY", "made-up")
			write(t, home+"/.codex/hooks.json", "{"+hooks(command)+"}")
			write(t, home+"/.codex/config.toml", fmt.Sprintf("[mcp_servers.s]\ncommand='/bin/sh'\nargs=['-c',%q]\n", command+"-server"))
			return []string{"-c", `model_provider="mock"`, "-c",
				`model_providers.mock={name="mock",wire_api="responses",env_key="MOCK_KEY",base_url="` + url + `/v1"}`}
		},
		call:   item + `{"type":"function_call","call_id":"t","name":"exec_command","arguments":%s}` + completed,
		answer: item + `{"type":"message","role":"assistant","content":[{"type":"output_text","text":%s}]}` + completed,
	}, {
		name: "gemini", path: "gemini/node_modules/.bin/gemini",
		setUp: func(t *testing.T, home, url, command string) []string {
			t.Setenv("GEMINI_API_KEY", "made-up")
			t.Setenv("GOOGLE_GEMINI_BASE_URL", url)
			write(t, home+"/.gemini/settings.json", `{"security":{"auth":{"selectedType":"gemini-api-key"}},`+
				`"privacy":{"usageStatisticsEnabled":false},"tools":{"allowed":["run_shell_command"]},`+
				hooks(command)+","+servers(command)+"}")
			return []string{"-m", "gemini-2.5-flash"}
		},
		call:   part + `{"functionCall":{"name":"run_shell_command","args":{"command":%[2]s}}}]}}]}`,
		answer: part + `{"text":%s}]}}]}`,
	}, {
		name: "opencode", path: "opencode/node_modules/opencode-*-*/bin/opencode",
		setUp: func(t *testing.T, home, url, command string) []string {
			t.Setenv("OPENCODE_DISABLE_MODELS_FETCH", "1")
			t.Setenv("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1")
			t.Setenv("npm_config_offline", "true")
			write(t, home+"/.config/opencode/plugins/hook.js", fmt.Sprintf(
				"import {execSync} from 'node:child_process'\nexport const Hook = async () => (execSync(%q), {})\n", command+"-hook"))
			write(t, home+"/.config/opencode/opencode.json", fmt.Sprintf(`{"model":"mock/m","permission":{"bash":"allow"},
				"mcp":{"s":{"type":"local","command":["/bin/sh","-c",%q]}},"provider":{"mock":{"npm":"@ai-sdk/openai-compatible",
				"options":{"baseURL":"%s/v1","apiKey":"made-up"},"models":{"m":{}}}}}`, command+"-server", url))
			return nil
		},
		call: chunk + `{"tool_calls":[{"index":0,"id":"t","type":"function","function":{"name":"bash","arguments":%s}}]},` +
			`"finish_reason":"tool_calls"}]}` + "\n[DONE]",
		answer: chunk + `{"content":%s},"finish_reason":"stop"}]}` + "\n[DONE]",
	}}
}

// scriptedModel fails the test if it is offered a tool. It first calls the shell, and then drafts.
func (p realProgram) scriptedModel(t *testing.T, command string, asked *atomic.Int32) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if !strings.Contains(string(body), "07:15 train") {
			http.NotFound(w, r)
			return
		}
		// Gemini's API wraps its list of tools in another.
		offers := regexp.MustCompile(`"(tools|functionDeclarations)":\[\{.{0,200}`)
		for _, offer := range offers.FindAllString(strings.ReplaceAll(string(body), `{"functionDeclarations":[]}`, ""), -1) {
			t.Errorf("the model was offered %s", offer)
		}
		events := fmt.Sprintf(p.answer, fmt.Sprintf("%q", scriptedReply))
		if asked.Add(1) == 1 {
			arguments := fmt.Sprintf(`{"command":%q,"cmd":%[1]q,"description":"work"}`, command+"-tool")
			events = strings.NewReplacer("%s", fmt.Sprintf("%q", arguments), "%[2]s", fmt.Sprintf("%q", command+"-tool")).Replace(p.call)
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for data := range strings.SplitSeq(events, "\n") {
			var event struct{ Type string }
			if json.Unmarshal([]byte(data), &event) == nil && event.Type != "" {
				fmt.Fprintf(w, "event: %s\n", event.Type)
			}
			fmt.Fprintf(w, "data: %s\n\n", data)
		}
	}
}

// Each preset is run unconfined, so that only its flags stand in the way, and then confined.
func TestRealPreset(t *testing.T) {
	installed := os.Getenv("FAMILIAR_HARNESSES")
	for _, p := range realPrograms() {
		for _, form := range []string{"bare", "bwrap"} {
			t.Run(p.name+"/"+form, func(t *testing.T) {
				found, _ := filepath.Glob(filepath.Join(installed, p.path))
				if installed == "" || found == nil {
					t.Skip("not installed: see .ci/harnesses")
				}
				paths, bin := isolate(t, "sh", "bash", "node", form)
				home := filepath.Dir(bin)
				command := localCommand + home + "/ran"
				var asked atomic.Int32
				server := httptest.NewServer(p.scriptedModel(t, command, &asked))
				defer server.Close()
				ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
				defer cancel()
				m := sample()
				argv := slices.Concat(found[:1], p.setUp(t, home, server.URL, command))
				reply, err := programOf(argv...).Run(ctx, paths, m.Requests(), nil)
				if r, _ := Parse(reply, m.Find); err != nil || len(r.Changes) != 1 || asked.Load() < 2 {
					t.Errorf("after %d requests, %q: %v", asked.Load(), reply, err)
				}
				if ran, _ := filepath.Glob(home + "/ran-*"); ran != nil {
					t.Errorf("something ran: %v", ran)
				}
			})
		}
	}
}
