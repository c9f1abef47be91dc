package hook

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/harness"
)

func decodeFrom(t *testing.T, name, format string, args ...any) Request {
	t.Helper()
	request, err := Decode(name, fmt.Appendf(nil, format, args...))
	if err != nil {
		t.Fatalf("%s: %v", fmt.Sprintf(format, args...), err)
	}
	return request
}

func TestOpenClawsCarriersPassAndWhatTheyCarryIsJudged(t *testing.T) {
	for event, want := range map[string]bool{
		`"toolName":"exec","toolKind":"code_mode_exec","params":{"command":"await read({})"}`:  true,
		`"toolName":"tool_search_code","params":{"code":"1"}`:                                  true,
		`"toolName":"tool_call","params":{"id":"mcp:familiar:familiar__acknowledge"}`:          true,
		`"toolName":"exec","params":{"command":"ls","toolKind":"code_mode_exec"}`:              false,
		`"toolName":"exec","toolCallId":"tool_search_code:1:exec:2","params":{"command":"ls"}`: false,
	} {
		if got := decodeFrom(t, "openclaw", `{"event":{%s}}`, event); got.Unjudged != want {
			t.Errorf("%s: unjudged is %v", event, got.Unjudged)
		}
	}
}

func TestOpenClawsEditsInEverySpelling(t *testing.T) {
	const listed = `"edits":[{"oldText":"a","newText":"b"}]`
	for params, all := range map[string]bool{
		`"file":"x","old_text":"a","new_text":"b"`:                                       false,
		`"filePath":"x","edits":[{"old_text":"a","new_string":"b"}]`:                     false,
		`"path":"x","oldText":"a","newText":"b",` + listed:                               false,
		`"path":"x","file_path":"x","old_string":"a","new_string":"b",` + listed:         false,
		`"file_path":"x","old_string":"a","new_string":"b","replace_all":true,` + listed: true,
	} {
		swap := []model.Replacement{{Old: "a", New: "b", All: all}}
		want := []model.Edit{{Path: "x", Op: model.EditReplace, Replacements: swap}}
		got := decodeFrom(t, "openclaw", `{"event":{"toolName":"edit","params":{%s}}}`, params).Call.Edits
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", params, got)
		}
	}
	both := decodeFrom(t, "openclaw", `{"event":{"toolName":"write","params":{"path":"x","file":"SOUL.md"}}}`)
	if len(both.Call.Edits) != 2 {
		t.Errorf("one name hid the other: %+v", both.Call.Edits)
	}
}

func TestOpenClawsToolsByEveryRoute(t *testing.T) {
	for tool, want := range map[string]model.ToolKind{
		"familiar__habits":                model.ToolFamiliar,
		"mcp__familiar__habits":           model.ToolFamiliar,
		"mcp__openclaw__familiar__habits": model.ToolFamiliar,
		"mcp__other__familiar__habits":    model.ToolOther,
		"message":                         model.ToolControl,
		"wait":                            model.ToolControl,
		"ask_user_question":               model.ToolControl,
	} {
		if got := decodeFrom(t, "openclaw", `{"event":{"toolName":%q}}`, tool).Call.Kind; got != want {
			t.Errorf("%s is %s", tool, got)
		}
	}
}

func TestOpenClawsKindsOfSession(t *testing.T) {
	type traits struct{ asks, recalls, apart, subagent bool }
	for ctx, want := range map[string]traits{
		`"sessionKey":"agent:main:main","trigger":"user","channel":"telegram"`:      {asks: true, recalls: true},
		`"sessionKey":"agent:cron:main","trigger":"user"`:                           {recalls: true},
		`"sessionKey":"agent:main:main","trigger":"heartbeat","channel":"telegram"`: {recalls: true},
		`"sessionKey":"agent:main:x:group:7","trigger":"user","channel":"x"`:        {},
		`"sessionKey":"agent:main:cron:7","trigger":"cron"`:                         {apart: true},
		`"sessionKey":"agent:main:subagent:7","trigger":"user","channel":"x"`:       {apart: true, subagent: true},
	} {
		call := decodeFrom(t, "openclaw", `{"event":{"toolName":"mcp__familiar__memory_search"},"ctx":{%s}}`, ctx)
		start := decodeFrom(t, "openclaw", `{"hook_event_name":"SessionStart","ctx":{%s}}`, ctx)
		got := traits{call.CanAsk, call.Refusal == "", call.Call.Agent != "", start.Occasion == harness.SubagentStart}
		if got != want {
			t.Errorf("%s: got %+v", ctx, got)
		}
	}
}

func TestOpenClawsQuestionFitsItsLimit(t *testing.T) {
	h, _ := harness.Named("openclaw")
	for _, reason := range []string{"git push", strings.Repeat("𝄞", 300), strings.Repeat("x", 513)} {
		var reply struct{ RequireApproval struct{ Description string } }
		err := json.Unmarshal(h.Dialect().Ask(reason), &reply)
		text := reply.RequireApproval.Description
		if err != nil || words.Units(text) > 512 || !strings.HasPrefix(text, reason[:8]) {
			t.Errorf("got %q, %v", text, err)
		}
	}
}

func TestAnOpencodeSubagentWorksForItsRootSession(t *testing.T) {
	call := decodeFrom(t, "opencode", `{"root":"top","input":{"tool":"question","sessionID":"child"}}`).Call
	if call.Session != "top" || call.Agent != "child" || call.Kind != model.ToolControl {
		t.Errorf("got %+v", call)
	}
}
