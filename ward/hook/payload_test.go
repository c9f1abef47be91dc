package hook

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/harness"
	"familiar/ward/wire"
)

func TestDecode(t *testing.T) {
	swap := []model.Replacement{{Old: "a", New: "b"}}
	for _, test := range []struct {
		harness, payload string
		want             model.Call
	}{
		{"claude", `{"session_id":"s","tool_use_id":"1","cwd":"/w","tool_name":"Bash","tool_input":{"command":"make","Command":"ls"}}`,
			model.Call{Session: "s", ID: "1", Cwd: "/w", Tool: "Bash", Kind: model.ToolShell, Command: "make"}},
		{"claude", `{"tool_name":"Write","tool_input":{"file_path":"/w/a","content":""}}`,
			model.Call{Tool: "Write", Kind: model.ToolWrite, Edits: []model.Edit{{Path: "/w/a", Op: model.EditWrite}}}},
		{"claude", `{"tool_name":"Edit","tool_input":{"file_path":"a","old_string":"a","new_string":"b","replace_all":true}}`,
			model.Call{Tool: "Edit", Kind: model.ToolEdit, Edits: []model.Edit{{Path: "a", Op: model.EditReplace, Replacements: []model.Replacement{{Old: "a", New: "b", All: true}}}}}},
		{"claude", `{"tool_name":"NotebookEdit","tool_input":{"notebook_path":"n","new_source":"x"}}`,
			model.Call{Tool: "NotebookEdit", Kind: model.ToolEdit, Edits: []model.Edit{{Path: "n", Op: model.EditOpaque}}, Input: "new_source=x\nnotebook_path=n"}},
		{"claude", `{"tool_name":"mcp__fs__move","tool_input":{"source":"a","destination":"SOUL.md"}}`,
			model.Call{Tool: "mcp__fs__move", Kind: model.ToolOther, Paths: []string{"SOUL.md", "a"}, Input: "destination=SOUL.md\nsource=a"}},
		{"claude", `{"tool_name":"mcp__familiar__habits"}`, model.Call{Tool: "mcp__familiar__habits", Kind: model.ToolFamiliar}},
		{"claude", `{"tool_name":"mcp__familiar__x__habits"}`, model.Call{Tool: "mcp__familiar__x__habits", Kind: model.ToolOther}},
		{"codex", `{"tool_use_id":"2","parent_tool_use_id":"1","tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Delete File: a\n*** Delete File: b\n*** End Patch"}}`,
			model.Call{ID: "1", Tool: "apply_patch", Kind: model.ToolPatch, Edits: []model.Edit{{Path: "a", Op: model.EditDelete}, {Path: "b", Op: model.EditDelete}}}},
		{"gemini", `{"cwd":"/w","tool_name":"run_shell_command","tool_input":{"command":"ls","dir_path":"sub"}}`,
			model.Call{Cwd: "/w/sub", Tool: "run_shell_command", Kind: model.ToolShell, Command: "ls"}},
		{"cursor", "\ufeff" + `{"conversation_id":"s","user_email":"m@example.org","workspace_roots":["/w"],"tool_name":"Delete","tool_input":{"file_path":"a"}}`,
			model.Call{Session: "s", Cwd: "/w", Tool: "Delete", Kind: model.ToolWrite, Edits: []model.Edit{{Path: "a", Op: model.EditDelete}}}},
		{"cursor", `{"hook_event_name":"beforeShellExecution","command":"ls","cwd":"/w"}`, model.Call{Cwd: "/w", Tool: "Shell", Kind: model.ToolShell, Command: "ls"}},
		{"cursor", `{"hook_event_name":"beforeMCPExecution","tool_name":"status","tool_input":"{\"repo\":\"x\"}"}`,
			model.Call{Tool: "MCP:status", Kind: model.ToolOther, Input: "repo=x"}},
		{"claude", `{"cursor_version":"3","tool_name":"Shell","tool_input":{"command":"ls"}}`,
			model.Call{Harness: "cursor", Tool: "Shell", Kind: model.ToolShell, Command: "ls"}},
		{"openhands", `{"working_dir":"/w","tool_name":"file_editor","tool_input":{"command":"create","path":"a","file_text":"x","old_str":null}}`,
			model.Call{Cwd: "/w", Tool: "file_editor", Kind: model.ToolWrite, Edits: []model.Edit{{Path: "a", Op: model.EditWrite, Content: "x"}}}},
		{"openhands", `{"tool_name":"file_editor","tool_input":{"command":"str_replace","path":"a","old_str":"a","new_str":"b"}}`,
			model.Call{Tool: "file_editor", Kind: model.ToolEdit, Edits: []model.Edit{{Path: "a", Op: model.EditReplace, Replacements: swap}}}},
		{"openhands", `{"tool_name":"file_editor","tool_input":{"command":"view","path":"a"}}`,
			model.Call{Tool: "file_editor", Kind: model.ToolRead, Paths: []string{"a"}, Input: "command=view\npath=a"}},
		{"openhands", `{"tool_name":"acknowledge","tool_input":{"kind":"MCPToolAction","data":{"statement":"x"}}}`,
			model.Call{Tool: "acknowledge", Kind: model.ToolFamiliar, Input: "statement=x"}},
		{"openclaw", `{"event":{"toolName":"edit","params":{"path":"a","file_path":"@SOUL.md","edits":[{"oldText":"a","newText":"b"}]}},"ctx":{"sessionId":"s"}}`,
			model.Call{Session: "s", Tool: "edit", Kind: model.ToolEdit, Edits: []model.Edit{
				{Path: "SOUL.md", Op: model.EditReplace, Replacements: swap}, {Path: "a", Op: model.EditReplace, Replacements: swap}}}},
		{"openclaw", `{"event":{"toolName":"process","params":{"data":"ls"}}}`, model.Call{Tool: "process", Kind: model.ToolShell, Command: "ls", Input: "data=ls"}},
		{"openclaw", `{"event":{"toolName":"process","params":{"action":"poll"}}}`, model.Call{Tool: "process", Kind: model.ToolOther, Input: "action=poll"}},
		{"opencode", `{"directory":"/w","input":{"tool":"edit","sessionID":"s","callID":"1"},"output":{"args":{"filePath":"a","oldString":"a","newString":"b"}}}`,
			model.Call{Session: "s", ID: "1", Cwd: "/w", Tool: "edit", Kind: model.ToolEdit, Edits: []model.Edit{{Path: "a", Op: model.EditReplace, Replacements: swap}}}},
	} {
		if test.want.Harness == "" {
			test.want.Harness = test.harness
		}
		if got, err := Decode(test.harness, []byte(test.payload)); err != nil || !reflect.DeepEqual(got.Call, test.want) {
			t.Errorf("%s\n got %+v, %v\nwant %+v", test.payload, got.Call, err, test.want)
		}
	}
}

func TestSelfTestIsAReadInEveryDialect(t *testing.T) {
	for _, harness := range harness.Names() {
		got, err := Decode(harness, SelfTest(harness, "/w"))
		if call := got.Call; err != nil || call.Kind != model.ToolRead || call.Session != wire.SelfTest || call.Cwd != "/w" {
			t.Errorf("%s: %+v, %v", harness, call, err)
		}
	}
}

func TestCapturedPayloads(t *testing.T) {
	samples := os.Getenv("FAMILIAR_SAMPLES")
	if samples == "" {
		t.Skip("FAMILIAR_SAMPLES is not set")
	}
	files, _ := filepath.Glob(filepath.Join(samples, "hook-payloads", "*", "*.json"))
	if len(files) == 0 {
		t.Fatal("no payloads in", samples)
	}
	for _, file := range files {
		harness, _, _ := strings.Cut(filepath.Base(filepath.Dir(file)), "-")
		name := strings.TrimSuffix(filepath.Base(file), ".json")
		first, _, _ := strings.Cut(name, "-")
		want := model.ToolKind(first)
		switch {
		case name == "mcp-outer": // a wrapper: the call inside it is what is judged
			continue
		case first == "mcp":
			want = model.ToolFamiliar
		case first == "session":
			want = ""
		case strings.HasSuffix(name, "nested"):
			want = model.ToolPatch
		}
		payload, _ := os.ReadFile(file)
		got, err := Decode(harness, payload)
		if err != nil || got.Call.Kind != want || got.Call.Session == "" || strings.HasSuffix(name, "workdir") != strings.HasSuffix(got.Call.Cwd, "/sub") {
			t.Errorf("%s: %+v, %v", file, got, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	const toolCall = harness.ToolCall
	f.Add(`{"tool_name":"Edit","tool_input":{"file_path":"a","edits":[{"old_string":"a"}]}}`)
	f.Add(`{"event":{"toolName":"tool_call","params":{"id":"apply_patch","args":{"input":"*** Begin Patch\n*** Add File: a\n*** End Patch"}}}}`)
	f.Fuzz(func(t *testing.T, payload string) {
		for _, harness := range harness.Names() {
			got, err := Decode(harness, []byte(payload))
			changes := got.Call.Kind == model.ToolWrite || got.Call.Kind == model.ToolEdit || got.Call.Kind == model.ToolPatch
			if err == nil && (changes && got.Call.Edits == nil || got.Occasion == toolCall && got.Call.Kind == "") {
				t.Errorf("%s: the enforcer would have nothing to judge in %+v", harness, got)
			}
		}
	})
}

func TestAPayloadPastTheLimitIsRefused(t *testing.T) {
	if _, err := Decode("claude", make([]byte, model.MaxLineBytes+1)); err == nil || !strings.Contains(err.Error(), "16 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestAnOpenClawGroupChatIsShared(t *testing.T) {
	for key, want := range map[string]bool{"agent:main:main": false, "agent:main:telegram:group:7": true} {
		payload := `{"hook_event_name":"SessionStart","ctx":{"sessionId":"s","sessionKey":"` + key + `"}}`
		if request, err := Decode("openclaw", []byte(payload)); err != nil || request.Shared != want {
			t.Errorf("%s: got %+v, %v", key, request, err)
		}
	}
}
