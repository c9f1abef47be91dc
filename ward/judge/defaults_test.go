package judge_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/hook"
	"familiar/ward/judge"
	"familiar/ward/judge/defaults"
)

var toolExample = regexp.MustCompile(`(?s)^([\w.:-]+) (\{(?:".*)?\})$`)

// exampleCall reads an example; defaults/groups/README.md has the format.
func (f *fixture) exampleCall(t testing.TB, text string) model.Call {
	t.Helper()
	cwd := "~/code/app"
	if rest, elsewhere := strings.CutPrefix(f.fill(text), "@"); elsewhere {
		cwd, text, _ = strings.Cut(rest, " ")
	}
	call := shell(f.fill(text))
	if parts := toolExample.FindStringSubmatch(call.Command); parts != nil {
		payload, err := json.Marshal(map[string]any{
			"hook_event_name": "PreToolUse", "tool_name": parts[1], "tool_input": json.RawMessage(parts[2]),
		})
		must(t, err)
		request, err := hook.Decode("claude", payload)
		must(t, err)
		call = request.Call
	}
	call.Cwd = cwd
	return call
}

func newProjectFixture(t testing.TB) *fixture {
	t.Helper()
	f := newFixture(t)
	for _, name := range []string{".git/HEAD", ".git/refs/heads/main", "README.md", "src/page.tsx"} {
		f.write(t, "code/app/"+name, "text\n")
	}
	return f
}

func TestDefaults(t *testing.T) {
	f := newProjectFixture(t)
	j := judge.New(f.config(t, true, map[string]string{model.PolicyFile: "{}"}))
	seen := map[string]bool{}
	for _, line := range defaults.Lines() {
		t.Run(line.Name, func(t *testing.T) {
			if seen[line.Name] || !strings.HasSuffix(line.Reason, ".") || len(line.Asks) == 0 || len(line.Passes) == 0 {
				t.Error("a line needs a name of its own, a sentence as its reason, and examples of both kinds")
			}
			seen[line.Name] = true
			for _, example := range line.Asks {
				r := j.Judge(f.exampleCall(t, example))
				checkRuling(t, r)
				if r.Effect != model.Ask || r.Rule != line.Name {
					t.Errorf("got %s (%s): %s", r.Effect, r.Rule, example)
				}
			}
			for _, example := range line.Passes {
				if r := j.Judge(f.exampleCall(t, example)); r.Effect != model.Allow {
					t.Errorf("a near miss got %s (%s): %s", r.Effect, r.Rule, example)
				}
			}
		})
	}
}
