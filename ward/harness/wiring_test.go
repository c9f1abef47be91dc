package harness_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"familiar/ward/harness"
)

type emptyFile struct{}

func (emptyFile) Has(...string) bool      { return false }
func (emptyFile) HasItems(...string) bool { return false }

func site(t *testing.T, project string) harness.Site {
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	return harness.Site{
		Home: t.TempDir(), Workspace: "/w/wren", Project: project,
		HookLine: "guarded", ContextLine: "harmless", MemoryLine: "harmless", RestLine: "harmless", Server: []string{"familiar", "mcp"},
	}
}

func parsed(t *testing.T, part harness.JSONPart) (object harness.Object) {
	t.Helper()
	if err := json.Unmarshal([]byte(part.For(emptyFile{})), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

// A refusal at any other event would discard a prompt or keep a turn from ending.
func TestOnlyToolCallsGetTheLineThatCanRefuse(t *testing.T) {
	for _, h := range harness.All() {
		part, hasHookFile := h.Wiring(site(t, t.TempDir())).Files[0].Part.(harness.JSONPart)
		if !hasHookFile {
			continue
		}
		events := parsed(t, part)
		if wrapped := events.Child("hooks"); wrapped != nil {
			events = wrapped
		}
		d := h.Dialect()
		others := []string{d.StartEvent, d.PromptEvent, d.SubagentEvent, d.BatchEvent, d.EndEvent}
		others = slices.DeleteFunc(others, func(name string) bool { return name == "" })
		if d.SkipPrompt != "" {
			others = append(others, "PermissionRequest")
		}
		harmless := 0
		for event, entries := range events {
			want := "command=guarded"
			sameName := func(name string) bool { return strings.EqualFold(name, strings.ReplaceAll(event, "_", "")) }
			if slices.ContainsFunc(others, sameName) {
				want = "command=harmless"
				harmless++
			}
			if texts := (harness.Object{event: entries}).Texts(); !slices.Contains(texts, want) {
				t.Errorf("%s, %s: got %q, want %s", h.Name, event, texts, want)
			}
		}
		if harmless != len(others) || h.ReportsBatches != (d.BatchEvent != "") {
			t.Errorf("%s is wired for %d of %q", h.Name, harmless, others)
		}
		if h.Wait() <= 0 || h.Wait() >= h.Timeout {
			t.Errorf("%s waits %v of %v", h.Name, h.Wait(), h.Timeout)
		}
	}
}

func TestClaudeIsWiredInFilesOfThisMachine(t *testing.T) {
	claude, _ := harness.Named("claude")
	top, _ := filepath.EvalSymlinks(t.TempDir())
	if err := os.Mkdir(top+"/.git", 0o755); err != nil {
		t.Fatal(err)
	}
	s := site(t, top)
	files := claude.Wiring(s).Files
	if files[0].Path != top+"/.claude/settings.local.json" || files[1].Path != s.Home+"/.claude.json" {
		t.Fatalf("got %+v", files)
	}
	allowed := parsed(t, files[0].Part.(harness.JSONPart)).Child("permissions").All("allow")
	if !slices.Contains(allowed, "mcp__familiar") || !slices.Contains(allowed, "Edit(//w/wren/memory/**)") {
		t.Errorf("it allows %q", allowed)
	}
	if parsed(t, files[1].Part.(harness.JSONPart)).At("projects", top, "mcpServers", "familiar") == nil {
		t.Error("the project has no server")
	}
	// Under the repository's name, the server would reach every other folder of it.
	if files := claude.Wiring(site(t, top+"/wren")).Files; files[1].Path != top+"/wren/.mcp.json" {
		t.Errorf("a subfolder's server is in %s", files[1].Path)
	}
	s.OtherUser = true
	if files := claude.Wiring(s).Files; files[1].Path != top+"/.mcp.json" {
		t.Errorf("another user's server is in %s", files[1].Path)
	}
}

func TestCodexInAWorktreeIsSentToTheGlobalHook(t *testing.T) {
	codex, _ := harness.Named("codex")
	s := site(t, t.TempDir())
	if step := codex.Wiring(s).TrustStep; strings.Contains(step, "--global") {
		t.Errorf("an ordinary folder: %s", step)
	}
	if err := os.WriteFile(s.Project+"/.git", []byte("gitdir: /code/app/.git/worktrees/tree\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if step := codex.Wiring(s).TrustStep; !strings.Contains(step, "--global") {
		t.Errorf("a worktree: %s", step)
	}
}
