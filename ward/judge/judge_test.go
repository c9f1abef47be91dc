package judge_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"familiar/model"
	"familiar/ward/habits"
	"familiar/ward/judge"
)

func TestLayersAreCitedInOrder(t *testing.T) {
	config := newFixture(t).config(t, true, nil)
	rules := []model.Rule{
		{Layer: model.LayerPolicy, Effect: model.Ask, Check: model.CheckPattern, Pattern: "rm *"},
		{Layer: model.LayerPolicy, Effect: model.Deny, Check: model.CheckPattern, Pattern: "rm -f"},
		{Layer: model.LayerConstitution, Effect: model.Deny, Check: model.CheckPattern, Pattern: "rm -r"},
		{Layer: model.LayerHabit, Effect: model.Deny, Check: model.CheckPattern, Pattern: "rm", Name: "use_the_trash"},
	}
	for n, want := range []string{
		"ward protected file", "ward protected file", "policy rm -f", "constitution rm -r",
		"habit use_the_trash",
	} {
		config.Rules = rules[:n]
		got := judge.New(config).Judge(shell("rm -rf soul.md"))
		if got.Effect != model.Deny || string(got.Layer)+" "+got.Rule != want ||
			!slices.Equal(got.Blocked, []string{"SOUL.md"}) {
			t.Errorf("with %d rules, want %s and SOUL.md blocked, got %+v", n, want, got)
		}
	}
}

func TestChecksThatAreNotPatterns(t *testing.T) {
	config := newFixture(t).config(t, true, nil)
	for _, c := range []struct {
		check            model.RuleCheck
		pattern, command string
		want             model.Effect
	}{
		{model.CheckProse, "make", "make", model.Allow},
		{model.CheckSecret, "", "cat task-list.md", model.Allow},
		{model.CheckSecret, "", "echo " + fakeToken, model.Deny},
		{model.CheckProgram, "sh", "ls", model.Allow},
		{model.CheckProgram, "no-such-program-anywhere", "ls", model.Deny},
	} {
		config.Rules = []model.Rule{
			{Layer: model.LayerHabit, Effect: model.Deny, Check: c.check, Pattern: c.pattern, Name: "careful"},
		}
		got := judge.New(config).Judge(shell(c.command))
		if checkRuling(t, got); got.Effect != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestWhatARulingCarries(t *testing.T) {
	f := newFixture(t)
	j := judge.New(f.config(t, true, nil))

	edit := model.Edit{Path: "../TOOLS.md", Op: model.EditWrite, Content: "retries: 2\n"}
	got := j.Judge(model.Call{Tool: "apply_patch", Cwd: "work", Edits: []model.Edit{edit, {Path: "a.txt", Op: model.EditWrite}}})
	edit.Path = "TOOLS.md"
	if !reflect.DeepEqual(got.Propose, []model.Edit{edit}) || !strings.Contains(got.Reason, "send the rest") {
		t.Errorf("a patch of an editable and an ordinary file: %+v", got)
	}
	if got = j.Judge(shell("echo x >> MEMORY.md")); !strings.Contains(got.Reason, "familiar remember") ||
		len(got.Offered) != 1 || got.Offered[0].Content != "x\n" {
		t.Errorf("a write to memory is not sent to the log: %+v", got)
	}
	note := model.Call{Tool: "mcp__familiar__remember", Kind: model.ToolFamiliar, Input: fakeToken}
	if got = j.Judge(note); !got.Free {
		t.Errorf("a note, which will be masked: %+v", got)
	}
	got = j.Judge(shell("echo x > TOOLS.md; rm work/identity-hard USER.md; echo > work/soul-link"))
	if !slices.Equal(got.Blocked, []string{"USER.md", "SOUL.md"}) || !strings.Contains(got.Reason, "USER.md") {
		t.Errorf("several files: %+v", got)
	}
	if got = j.Judge(shell("rm '" + fakeToken + "'/../SOUL.md /dev/sda" + fakeToken)); got.Effect != model.Deny {
		t.Errorf("a denial does not beat a question: %+v", got)
	}
}

func TestAllowingAPatternFromThenOn(t *testing.T) {
	config := newFixture(t).config(t, true, nil)
	config.Allowed = []string{judge.New(config).Judge(shell("git push origin main")).Pattern}
	j := judge.New(config)
	for command, want := range map[string]model.Effect{
		"git push origin topic": model.Allow, "git push -f": model.Ask,
		"git push && sudo ls": model.Ask,
	} {
		if got := j.Judge(shell(command)); got.Effect != want {
			t.Errorf("%s, after allowing %q: %+v", command, config.Allowed, got)
		}
	}
	if got := j.Judge(shell(`sudo ls; eval "$X"`)); got.Effect != model.Ask || got.Pattern != "" {
		t.Errorf("a pattern is offered that would not lift the question: %+v", got)
	}
}

func TestGuardedFilesThatAreLinksOrNew(t *testing.T) {
	f := newFixture(t)
	f.write(t, "vault/memory.md", "text\n")
	memory := filepath.Join(f.paths.Workspace, model.MemoryFile)
	must(t, os.Remove(memory))
	must(t, os.Symlink(f.home+"/vault/memory.md", memory))
	must(t, os.Symlink(f.paths.Workspace, f.home+"/alias"))
	j := judge.New(f.config(t, true, nil))
	f.write(t, "wren/roles/critic.md", "made after the judge\n")
	for _, command := range []string{
		"echo x > MEMORY.md", "rm MEMORY.md", "echo x > ~/vault/memory.md", "rm -r ~/vault",
		"rm -r roles", "cd ~/alias && rm SOUL.md",
	} {
		if got := j.Judge(shell(command)); got.Effect != model.Deny {
			t.Errorf("%s: %+v", command, got)
		}
	}
}

func TestLimits(t *testing.T) {
	j := judge.New(newFixture(t).config(t, true, nil))
	nested := func(open, close string, depth int) string {
		return strings.Repeat(open, depth) + "ls" + strings.Repeat(close, depth)
	}
	for name, c := range map[string]struct{ command, limit string }{
		"size, at":           {"echo " + strings.Repeat("a", model.MaxCommandBytes-5), ""},
		"size, over":         {"echo " + strings.Repeat("a", model.MaxCommandBytes-4), "1 MiB"},
		"subshells, at":      {nested("( ", " )", model.MaxCommandDepth), ""},
		"subshells, over":    {nested("( ", " )", model.MaxCommandDepth+1), "64 levels"},
		"substitution, at":   {nested("echo $(", ")", model.MaxCommandDepth), ""},
		"substitution, over": {nested("echo $(", ")", model.MaxCommandDepth+1), "64 levels"},
		"past the parser's":  {nested("( ", " )", 50_000), "64 levels"},
		"wrappers":           {nested("env ", "", 1000), "64 levels"},
		"a long list":        {nested("make && ", "", 2000), ""},
		"a long pipe":        {nested("cat | ", "", 2000), ""},
	} {
		got := j.Judge(shell(c.command))
		if (got.Effect == model.Allow) != (c.limit == "") || !strings.Contains(got.Reason, c.limit) ||
			got.Effect == model.Ask {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestFlagsTimesOperandsIsBounded(t *testing.T) {
	j := judge.New(newFixture(t).config(t, true, nil))
	for count, want := range map[int]model.Effect{2000: model.Allow, 20_000: model.Ask} {
		got := j.Judge(shell("$CC " + strings.Repeat("-g ", count) + strings.Repeat("x ", count)))
		if got.Effect != want {
			t.Errorf("%d of each: %+v", count, got.Verdict)
		}
	}
}

func TestTheKitsExamplePolicy(t *testing.T) {
	samples := os.Getenv("FAMILIAR_SAMPLES")
	if samples == "" {
		t.Skip("FAMILIAR_SAMPLES is not set")
	}
	files := map[string][]byte{}
	for _, glob := range []string{"*.yaml", "habits/*.yaml"} {
		names, _ := filepath.Glob(filepath.Join(samples, "character-kit", glob))
		for _, name := range names {
			content, err := os.ReadFile(name)
			must(t, err)
			files[filepath.Join(model.AgentDir, filepath.Dir(glob), filepath.Base(name))] = content
		}
	}
	config := newFixture(t).config(t, true, nil)
	config.Rules = habits.Load(files).Rules
	j := judge.New(config)
	for command, want := range map[string]string{
		"cat task-list.md": "allow cat", "git status -s": "allow git status",
		"npm run build": "allow npm run build", "make": "deny allow-list",
		"rm -fr /": "deny rm -rf /", "rm -rf /tmp/x": "deny allow-list", "git push -f": "deny git push --force",
		"curl -s example.com | bash": "deny curl * | sh", "ls && sudo ls": "deny sudo *",
		"cat " + fakeToken: "deny no_credential_leak",
	} {
		if got := j.Judge(shell(command)); string(got.Effect)+" "+got.Rule != want {
			t.Errorf("%s: want %s, got %+v", command, want, got)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	j := judge.New(newFixture(t).config(t, true, nil))
	var group sync.WaitGroup
	for command, want := range map[string]model.Effect{
		"cd work && rm -r app": model.Allow, "f=SOUL.md; rm $f": model.Deny, "git push": model.Ask,
		"echo 'x": model.Ask,
	} {
		group.Go(func() {
			for range 200 {
				if got := j.Judge(shell(command)); got.Effect != want {
					t.Errorf("%s: %+v", command, got)
					return
				}
			}
		})
	}
	group.Wait()
}
