package mcp

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"familiar/model"
	"familiar/ward/enforcer"
	"familiar/ward/wire"
)

// serve starts a real enforcer on a small workspace, and a client of a server that asks it.
func serve(t *testing.T) (client *sdk.ClientSession, paths model.Paths, stop func()) {
	workspace, _ := filepath.EvalSymlinks(t.TempDir())
	for name, text := range map[string]string{
		"SOUL.md": "# Wren\nI collect sea glass.\n", "AGENTS.md": "retries: 1\n",
		"memory/2026-03-04.md":    "- Mara takes her tea black\n",
		".agent/habits/tidy.yaml": "name: tidy\nprompt: Did I put things back?\n",
	} {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(workspace, name)), 0o755)
		if err := os.WriteFile(filepath.Join(workspace, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	paths = model.LocateIn(t.TempDir(), workspace)
	ctx, cancel := context.WithCancel(t.Context())
	listening := make(chan struct{})
	ended := make(chan error, 1)
	go func() {
		ended <- enforcer.Serve(ctx, enforcer.Options{Paths: paths, Mode: wire.Service, Listening: func() { close(listening) }})
		close(ended)
	}()
	stop = func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	}
	t.Cleanup(stop)
	select {
	case <-listening:
	case err := <-ended:
		t.Fatal(err)
	}
	near, far := sdk.NewInMemoryTransports()
	if _, err := newServer(Options{Enforcer: wire.Socket(paths.AgentSocket)}).Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client, paths, stop
}

// call returns the tool's text, after "failed: " if it is marked as an error.
func call(t *testing.T, client *sdk.ClientSession, tool, arguments string) string {
	result, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	switch {
	case err != nil:
		return err.Error()
	case result.IsError:
		return "failed: " + result.Content[0].(*sdk.TextContent).Text
	}
	return result.Content[0].(*sdk.TextContent).Text
}

func TestToolsAreAnnotatedAndNoneDecides(t *testing.T) {
	client, _, _ := serve(t)
	var names []string
	for tool, err := range client.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, tool.Name)
		if writes := tool.Name == "propose" || tool.Name == "acknowledge" || tool.Name == "remember"; tool.Annotations.ReadOnlyHint == writes || *tool.Annotations.DestructiveHint {
			t.Errorf("%s: %+v", tool.Name, tool.Annotations)
		}
	}
	if want := []string{"acknowledge", "habits", "identity", "memory_search", "propose", "remember", "status"}; !slices.Equal(names, want) {
		t.Errorf("tools %q", names)
	}
}

func TestEachToolAnswers(t *testing.T) {
	client, _, stop := serve(t)
	for _, test := range [][3]string{
		{"identity", `{}`, "sea glass"},
		{"habits", `{}`, "put things back"},
		{"memory_search", `{"query":"tea"}`, "memory/2026-03-04.md"},
		{"memory_search", `{"query":"zebra"}`, `{"matches":[],"hint":"Nothing matches. `},
		{"status", `{}`, `{"items":[]}`},
		{"status", `{"id":"p-99"}`, "failed: "},
		{"acknowledge", `{"hold":"h-9","statement":"x"}`, "failed: "},
		{"acknowledge", `{"statement":"Habit: tidy because I moved notes.md back"}`, "failed: give `hold`"},
		{"propose", `{"why":"x","files":[{"path":"SOUL.md","content":"y"}]}`, "failed: blocked"},
		{"propose", `{"why":"x","files":[{"path":"AGENTS.md"}]}`, "failed: AGENTS.md: give exactly one"},
		{"propose", `{"why":"x","files":[{"path":"AGENTS.md","old":"1"}]}`, "failed: AGENTS.md: give exactly one"},
	} {
		if got := call(t, client, test[0], test[1]); !strings.Contains(got, test[2]) {
			t.Errorf("%s %s: got %s, want %s", test[0], test[1], got, test[2])
		}
	}
	stop()
	if got := call(t, client, "identity", `{}`); !strings.Contains(got, "failed: the enforcer is not running; tell your person") {
		t.Errorf("with no enforcer: %s", got)
	}
}

func TestAWaitEndsWithTheDecision(t *testing.T) {
	client, paths, _ := serve(t)
	if got := call(t, client, "propose", `{"why":"Fetches fail","files":[{"path":"AGENTS.md","old":"1","new":"2"}]}`); !strings.Contains(got, `"id":"p-1"`) {
		t.Fatal(got)
	}
	if got := call(t, client, "status", `{"id":"p-1","wait_seconds":1}`); !strings.Contains(got, `"state":"waiting"`) {
		t.Errorf("an undecided wait ended with %s", got)
	}
	heard := make(chan string)
	go func() { heard <- call(t, client, "status", `{"id":"p-1","wait_seconds":9999}`) }()
	if _, err := wire.Decide.Call(t.Context(), wire.Socket(paths.PersonSocket), wire.DecideParams{ID: "p-1", Approve: true, Note: "Fine"}); err != nil {
		t.Error(err)
	}
	content, _ := os.ReadFile(filepath.Join(paths.Workspace, "AGENTS.md"))
	if got := <-heard; !strings.Contains(got, `"state":"approved"`) || !strings.Contains(got, "Fine") || string(content) != "retries: 2\n" {
		t.Errorf("heard %s; the file has %q", got, content)
	}
}

// The hook would otherwise count a call to one of these tools as work, and hold it.
func TestTheHookKnowsEveryToolAndArgument(t *testing.T) {
	client, _, _ := serve(t)
	listed, err := client.ListTools(t.Context(), nil)
	if err != nil || len(listed.Tools) == 0 {
		t.Fatal(listed, err)
	}
	for _, offered := range listed.Tools {
		tool, known := wire.ToolNamed(offered.Name)
		if !known {
			t.Fatalf("wire.ToolNamed lacks %s", offered.Name)
		}
		arguments, _ := offered.InputSchema.(map[string]any)["properties"].(map[string]any)
		for argument := range arguments {
			if !tool.Takes(argument) {
				t.Errorf("%s does not take %s", offered.Name, argument)
			}
		}
	}
}

func TestRememberWritesTodaysLog(t *testing.T) {
	client, paths, _ := serve(t)
	var reply wire.Remembered
	if err := json.Unmarshal([]byte(call(t, client, "remember", `{"text": "Ivo rows"}`)), &reply); err != nil {
		t.Fatal(err)
	}
	log, err := os.ReadFile(filepath.Join(paths.Workspace, reply.File))
	if err != nil || !strings.Contains(string(log), "remember: Ivo rows") {
		t.Errorf("%s: %q, %v", reply.File, log, err)
	}
}

func TestSchemasArePlain(t *testing.T) {
	client, _, _ := serve(t)
	for tool, err := range client.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		encoded, _ := json.Marshal(tool.InputSchema)
		schema := string(encoded)
		if strings.Contains(schema, `"type":[`) ||
			strings.Count(schema, `"type":"object"`) != strings.Count(schema, `"properties":`) {
			t.Errorf("%s: %s", tool.Name, schema)
		}
	}
}
