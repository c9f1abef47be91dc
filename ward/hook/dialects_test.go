package hook

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/harness"
)

func decoded(t *testing.T, name, payload string) Request {
	t.Helper()
	request, err := Decode(name, []byte(payload))
	if err != nil {
		t.Fatalf("%s: %v", payload, err)
	}
	return request
}

func TestEventsAreClassedInEachDialect(t *testing.T) {
	for _, test := range []struct {
		harness, members string
		want             harness.Occasion
		continuing       bool
	}{
		{"claude", `"hook_event_name":"SessionStart"`, harness.SessionStart, false},
		{"claude", `"hook_event_name":"UserPromptSubmit"`, harness.Prompt, false},
		{"claude", `"hook_event_name":"SubagentStart"`, harness.SubagentStart, false},
		{"claude", `"hook_event_name":"PostToolBatch"`, harness.BatchEnd, false},
		{"claude", `"hook_event_name":"Stop","stop_hook_active":false`, harness.TurnEnd, false},
		{"claude", `"hook_event_name":"Stop","tool_name":"Read"`, harness.ToolCall, false},
		{"claude", `"hook_event_name":"beforeSubmitPrompt","cursor_version":"3"`, harness.Prompt, false},
		{"codex", `"hook_event_name":"Stop","stop_hook_active":true`, harness.TurnEnd, true},
		{"gemini", `"hook_event_name":"BeforeAgent"`, harness.Prompt, false},
		{"gemini", `"hook_event_name":"BeforeModel"`, harness.BatchEnd, false},
		{"gemini", `"hook_event_name":"AfterAgent","stop_hook_active":true`, harness.TurnEnd, true},
		{"cursor", `"hook_event_name":"stop","status":"completed","loop_count":0`, harness.TurnEnd, false},
		{"cursor", `"hook_event_name":"stop","status":"completed","loop_count":1`, harness.TurnEnd, true},
		{"cursor", `"hook_event_name":"stop","status":"aborted","loop_count":0`, harness.TurnEnd, true},
		{"openhands", `"event_type":"UserPromptSubmit"`, harness.Prompt, false},
		{"openhands", `"event_type":"Stop"`, harness.TurnEnd, false},
	} {
		got := decoded(t, test.harness, "{"+test.members+"}")
		if got.Occasion != test.want || got.Continuing != test.continuing {
			t.Errorf("%s %s: occasion %d, continuing %v", test.harness, test.members, got.Occasion, got.Continuing)
		}
	}
}

func TestOnlyAPersonsPromptIsHandedAQuestion(t *testing.T) {
	canAsk := func(name, mode string) bool {
		return decoded(t, name, fmt.Sprintf(`{"permission_mode":%q,"tool_name":"Read"}`, mode)).CanAsk
	}
	t.Setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")
	t.Setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
	for _, mode := range []string{"default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions", ""} {
		if want := mode == "default" || mode == "acceptEdits"; canAsk("claude", mode) != want {
			t.Errorf("mode %q: want %v", mode, want)
		}
	}
	for _, name := range []string{"codex", "gemini", "cursor", "openhands"} {
		if canAsk(name, "default") {
			t.Errorf("%s has no safe way to ask", name)
		}
	}
	t.Setenv("CLAUDE_CODE_ENTRYPOINT", "sdk-ts")
	if canAsk("claude", "default") {
		t.Error("a program answers the prompts of an SDK session")
	}
	t.Setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
	t.Setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
	if canAsk("claude", "default") {
		t.Error("nobody answers in an unattended session")
	}
}

func TestApprovalSkipsNoPromptThatThePersonDidNotSee(t *testing.T) {
	const call = `{"hook_event_name":%q,"tool_name":"Bash","tool_input":{"command":"git push"%s}}`
	if plain := decoded(t, "claude", fmt.Sprintf(call, "PreToolUse", "")); plain.Dialect.Approve == "" {
		t.Error("an approved call would be asked about again")
	}
	for _, value := range []string{`true`, `"true"`} {
		payload := fmt.Sprintf(call, "PreToolUse", `,"dangerouslyDisableSandbox":`+value)
		if decoded(t, "claude", payload).Dialect.Approve != "" {
			t.Errorf("%s would leave the sandbox unasked", payload)
		}
	}
	skill := decoded(t, "claude", fmt.Sprintf(call, "PreSkillShellCommand", ""))
	if d := skill.Dialect; skill.Call.Command != "git push" || d.Approve != "" || d.Ask != nil || d.Refuse != nil {
		t.Errorf("a skill's command would get the reply to another event: %+v", skill)
	}
}

func TestToolsAreDescribedByWhatTheyDo(t *testing.T) {
	swap := func(all bool) []model.Edit {
		change := model.Replacement{Old: "a", New: "b", All: all}
		return []model.Edit{{Path: "f", Op: model.EditReplace, Replacements: []model.Replacement{change}}}
	}
	for _, test := range []struct {
		harness, tool, args string
		want                model.Call
	}{
		{"claude", "AskUserQuestion", `{}`, model.Call{Kind: model.ToolControl}},
		{"codex", "request_user_input", `{}`, model.Call{Kind: model.ToolControl}},
		{"gemini", "complete_task", `{}`, model.Call{Kind: model.ToolControl}},
		{"openhands", "finish", `{"kind":"FinishAction"}`, model.Call{Kind: model.ToolControl}},
		{"cursor", "ListMcpResources", `{}`, model.Call{Kind: model.ToolDiscovery}},
		{"cursor", "List", `{"file_path":"d"}`, model.Call{Kind: model.ToolRead, Paths: []string{"d"}}},
		{"claude", "LSP", `{"filePath":"SOUL.md"}`, model.Call{Kind: model.ToolRead, Paths: []string{"SOUL.md"}}},
		{"claude", "SendUserFile", `{"files":[".env"]}`, model.Call{Kind: model.ToolOther, Paths: []string{".env"}}},
		{"claude", "mcp__hub__push", `{"files":[{"path":"a"}]}`, model.Call{Kind: model.ToolOther}},
		{"claude", "ExitWorktree", `{"action":"remove"}`, model.Call{Kind: model.ToolOther}},
		{"claude", "ExitWorktree", `{"action":"remove","discard_changes":true}`,
			model.Call{Kind: model.ToolShell, Command: "git worktree remove --force ."}},
		{"gemini", "read_many_files", `{"include":["~/.ssh/id_rsa","a.md"]}`,
			model.Call{Kind: model.ToolRead, Paths: []string{"a.md", "~/.ssh/id_rsa"}}},
		{"openhands", "write_file", `{"file_path":"f","content":"x"}`,
			model.Call{Kind: model.ToolWrite, Edits: []model.Edit{{Path: "f", Op: model.EditWrite, Content: "x"}}}},
		{"openhands", "edit", `{"file_path":"f","old_string":"a","new_string":"b","expected_replacements":2}`,
			model.Call{Kind: model.ToolEdit, Edits: swap(true)}},
		{"claude", "Edit", `{"file":"f","old_text":"a","new_text":"b"}`,
			model.Call{Kind: model.ToolEdit, Edits: swap(false)}},
	} {
		call := decoded(t, test.harness, fmt.Sprintf(`{"tool_name":%q,"tool_input":%s}`, test.tool, test.args)).Call
		got := model.Call{Kind: call.Kind, Command: call.Command, Paths: call.Paths, Edits: call.Edits}
		if !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s %s\n got %+v\nwant %+v", test.tool, test.args, got, test.want)
		}
	}
}

func TestASearchNamesTheFilesThatItsPatternsPick(t *testing.T) {
	const search = `{"tool_name":"Grep","tool_input":{"pattern":"x","path":"/p","glob":%q}}`
	for glob, want := range map[string]string{
		".env":             "/p/.env",
		"**/.env":          "/p/.env",
		"*.{go,{key,pem}}": "/p/*.pem",
		"*.go .env":        "/p/.env",
		"*.go,.env":        "/p/.env",
		"my keys/id_rsa":   "/p/my keys/id_rsa",
		"{unclosed":        "/p/{unclosed",
	} {
		if paths := decoded(t, "claude", fmt.Sprintf(search, glob)).Call.Paths; !slices.Contains(paths, want) {
			t.Errorf("%s gave %q, without %s", glob, paths, want)
		}
	}
	if paths := decoded(t, "claude", fmt.Sprintf(search, "!.env")).Call.Paths; len(paths) != 1 {
		t.Errorf("a file that is left out counts as read: %q", paths)
	}
	if _, err := Decode("claude", fmt.Appendf(nil, search, strings.Repeat("{a,b}", 60))); err == nil {
		t.Error("patterns past the limit pass unread")
	}
}

func TestASubagentIsToldApart(t *testing.T) {
	call := decoded(t, "claude", `{"session_id":"s","agent_id":"a1","tool_name":"Read"}`).Call
	if call.Session != "s" || call.Agent != "a1" {
		t.Errorf("got %+v", call)
	}
}
