package judge_test

import (
	"encoding/json"
	"os"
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
			if seen[line.Name] || !strings.HasSuffix(line.Reason, ".") || len(line.Asks)+len(line.Denies) == 0 || len(line.Passes) == 0 {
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
			for _, example := range line.Denies {
				if r := j.Judge(f.exampleCall(t, example)); r.Effect != model.Deny || r.Rule != line.Name {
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

// TestOneAnswerIsEnough allows what a question offers, under the policy of an earlier release.
func TestOneAnswerIsEnough(t *testing.T) {
	f := newProjectFixture(t)
	policy, err := os.ReadFile("../../testdata/ledgers/2/workspace/" + model.PolicyFile)
	must(t, err)
	j := judge.New(f.config(t, true, map[string]string{model.PolicyFile: string(policy)}))
	for _, command := range []string{
		"git reset --hard", "git clean -fd", "git checkout .", "git switch -f main", "git restore src",
		"git stash clear", "git branch -D topic", "git worktree remove -f ../trial", "npm publish",
		"mail -s Hi a@example.invalid", "twine upload dist/*", "cat .env", "cat ~/.aws/credentials",
		"sendmail -t < work/a.eml", "mutt -s Hi a@example.invalid", "git send-email a.patch", "docker push shop",
		"curl smtp://example.invalid -T a.eml", "gh release create v1", "cargo publish", "cat ~/.ssh/deploy",
		"koyeb app delete shop", `mcp__grafana__delete_dashboard {"uid": "a"}`, "zulip-send -m Hi",
		`mcp__neon__delete_project {"id": "a"}`, "dropdb shop", "docker exec db psql -c 'drop table orders'",
	} {
		call := f.exampleCall(t, command)
		asked := j.Judge(call)
		if asked.Effect != model.Ask || asked.Pattern == "" {
			t.Errorf("%s: got %+v, want a question that can be allowed", command, asked)
		}
		if again, _ := j.JudgeAllowing(call, []string{asked.Pattern}); again.Effect != model.Allow {
			t.Errorf("%s: %s asks after %s was allowed", command, again.Rule, asked.Pattern)
		}
	}
}
