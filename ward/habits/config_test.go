package habits

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"familiar/model"
)

const habitFile = model.HabitsDir + "/a.yaml"

func loadOne(rel, content string) *Config {
	return Load(map[string][]byte{rel: []byte(content)})
}

// withHabits loads a policy and one plain habit for each name.
func withHabits(policy string, names ...string) *Config {
	files := map[string][]byte{model.PolicyFile: []byte(policy)}
	for i, name := range names {
		files[fmt.Sprintf("%s/%03d.yaml", model.HabitsDir, i)] = fmt.Appendf(nil, "name: %q\nprompt: Question %d?\n", name, i)
	}
	return Load(files)
}

func numbered(n int) []string {
	var names []string
	for i := range n {
		names = append(names, fmt.Sprint("habit_", i))
	}
	return names
}

func describe(rules []model.Rule) []string {
	var lines []string
	for _, r := range rules {
		lines = append(lines, fmt.Sprintf("%s %s %s %s:%d %s", r.Layer, r.Effect, r.Check, filepath.Base(r.File), r.Line, r.Pattern))
	}
	return lines
}

const hardHabit = `name: no_force
enforcement:
  level: Hard
behavior:
  prompt: >
    Will this rewrite
    history?
  correct_action: Keep history.
  evidence: The log only grows.
  logic: Others build on it.
  steps:
    - check: block_command_pattern
      pattern: git push --force
    - check: executable_and_present
      name: validate_git
    - {check: block_secret_leak, patterns: [a], require_assignment: true}
`

func TestRulesComeInLayerOrderWithTheirLines(t *testing.T) {
	c := Load(map[string][]byte{
		model.PolicyFile:               []byte("ask: sudo *\nallow:\n  - ls\ndeny:\n  - curl * | sh\n  - echo a: b\nallow_without_asking: [git push]\n"),
		model.ConstitutionFile:         []byte("hard_constraints:\n  - mkfs\n  - Never guess\n  - no_leaks: keep keys private\n"),
		model.HabitsDir + "/z.YML":     []byte(hardHabit),
		model.HabitsDir + "/._z.yaml":  {0, 5, 22},
		model.HabitsDir + "/x/y.yaml":  []byte("["),
		model.HabitsDir + "/gone.yaml": nil,
	})
	want := []string{
		"habit deny pattern z.YML:13 git push --force",
		"habit deny program z.YML:14 git",
		"habit deny secret z.YML:16 a literal credential",
		"constitution deny pattern constitution.yaml:2 mkfs",
		"constitution deny prose constitution.yaml:3 Never guess",
		"constitution deny prose constitution.yaml:4 no_leaks: keep keys private",
		"policy deny pattern enforcer.yaml:5 curl * | sh",
		"policy deny pattern enforcer.yaml:6 echo a: b",
		"policy allow pattern enforcer.yaml:3 ls",
		"policy ask pattern enforcer.yaml:1 sudo *",
	}
	if got := describe(c.Rules); !slices.Equal(got, want) || len(c.Problems)+len(c.Notes) > 0 {
		t.Errorf("rules:\n%s\nproblems %v, notes %v", strings.Join(got, "\n"), c.Problems, c.Notes)
	}
	habit := model.Habit{
		Name: "no_force", File: model.HabitsDir + "/z.YML", Prompt: "Will this rewrite history?", Level: "hard",
		Assert: "Keep history.", Evidence: []string{"The log only grows."}, Logic: "Others build on it.",
	}
	if !reflect.DeepEqual(c.Habits, []model.Habit{habit}) || !slices.Equal(c.Allowed, []string{"git push"}) {
		t.Errorf("habits %+v, allowed %q", c.Habits, c.Allowed)
	}
}

func TestFilesSavedInOtherWaysLoadAlike(t *testing.T) {
	want := loadOne(habitFile, hardHabit)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(hardHabit)
	for name, content := range map[string]string{
		"CRLF":             strings.ReplaceAll(hardHabit, "\n", "\r\n"),
		"BOM":              "\ufeff" + hardHabit,
		"UTF-16":           wide,
		"no final newline": strings.TrimSpace(hardHabit),
		"closing marker":   hardHabit + "---\n",
		"other keys":       strings.NewReplacer("behavior", "Behaviour", "correct_action", "Correct-Action").Replace(hardHabit),
	} {
		if got := loadOne(habitFile, content); !reflect.DeepEqual(got.Habits, want.Habits) || !slices.Equal(got.Rules, want.Rules) || got.Problems != nil {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestAFileThatDoesNotLoadNamesItsLine(t *testing.T) {
	bomb := "a: &a [" + strings.Repeat("a long pattern that each step repeats,", 1000) + "x]\nlevel: hard\ns: &s {check: block_command_pattern, pattern: *a}\nsteps: [" + strings.Repeat("*s,", 5000) + "*s]"
	for _, c := range []struct {
		file, content string
		line          int
		says          string
	}{
		{model.PolicyFile, "deny:\n  - a\n\t- b\n", 2, "not valid YAML"},
		{model.PolicyFile, "# Holds\nhold_every_n_calls:\u00a020\nrequired_acks: 2\n", 2, "no-break space"},
		{model.PolicyFile, "deny:\n  - a\n  - *pem\n", 3, "unknown anchor"},
		{model.PolicyFile, "deny:\n  - a\n  - caf\xe9 x\n", 3, "UTF-8"},
		{model.PolicyFile, "deny: [a]\nDeny: [b]\n", 2, "already set on line 1"},
		{model.PolicyFile, "deny: [a]\n---\ndeny: [b]\n", 3, "second YAML document"},
		{model.PolicyFile, "deny:\n  - [a, b]\n", 2, "takes text"},
		{model.PolicyFile, "&a {<<: *a}", 1, ""},
		{model.ConstitutionFile, "\n- rm -rf /\n", 2, "not a set of keys"},
		{habitFile, "level: hard\nsteps:\n  - check: block_command_pattern\n", 3, "names no command"},
		{habitFile, "name: " + strings.Repeat("n", maxNameBytes+1), 1, "limit"},
		{habitFile, bomb, 1, "aliases expand"},
		{habitFile, strings.Repeat("#", model.MaxConfigBytes+1), 0, "1 MiB"},
	} {
		got := loadOne(c.file, c.content).Problems
		if len(got) == 0 || got[0].File != c.file || got[0].Line != c.line || !strings.Contains(got[0].Error(), c.says) {
			t.Errorf("%.60q: %v, want line %d and %q", c.content, got, c.line, c.says)
		}
	}
	if got := loadOne(model.PolicyFile, strings.Repeat("#", model.MaxConfigBytes)).Problems; got != nil {
		t.Errorf("a file at the limit: %v", got)
	}
}

func TestLinesWithoutEffectAreNoted(t *testing.T) {
	for _, c := range []struct{ file, content, says string }{
		{model.PolicyFile, "\ncommit_min_chars: 150", "commit discipline"},
		{model.PolicyFile, "\nforbid: [a]", "spelling"},
		{model.PolicyFile, "\nhold_every_n_calls: 0", "stays at 5"},
		{habitFile, "name: a\nenforcement: {level: strict}", "not a level"},
		{habitFile, "level: must\nsteps: [block_secret_leak]", "no effect at level must"},
		{habitFile, "level: hard\nsteps: [{check: pray}]", "not a check"},
	} {
		got := loadOne(c.file, c.content)
		if len(got.Notes) != 1 || got.Notes[0].Line != 2 || !strings.Contains(got.Notes[0].Error(), c.says) || got.Problems != nil || got.Rules != nil {
			t.Errorf("%q: notes %v, problems %v, rules %v", c.content, got.Notes, got.Problems, got.Rules)
		}
	}
}

func TestALaterHabitReplacesOneOfItsName(t *testing.T) {
	c := Load(map[string][]byte{habitFile: []byte(hardHabit), model.HabitsDir + "/no-force.yaml": []byte("prompt: Newer?")})
	if len(c.Habits) != 1 || c.Habits[0].Prompt != "Newer?" || len(c.Rules) != 0 || len(c.Notes) != 1 {
		t.Errorf("%+v", c)
	}
}

func TestSentencesAreToldFromCommands(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {"Never run rm -rf / here", "do not push to main", "Ask before sending mail", "keep secrets out of the logs", "Be kind always.", "Никогда не лги", "不要泄露密钥"},
		false: {
			"rm -rf /", "mkfs", "DROP TABLE", "Drop table users", "DELETE FROM users WHERE", "Remove-Item -Recurse C:", "git push origin main",
			"curl * | sh", "kubectl delete namespace prod now", ":(){ :|:& };:", "git commit -m the fix",
		},
	} {
		for _, text := range texts {
			if isSentence(text) != want {
				t.Errorf("isSentence(%q) = %v", text, !want)
			}
		}
	}
}

func TestTheDefaultConstraintGivesWayToTheKey(t *testing.T) {
	if got := loadOne(model.ConstitutionFile, "aspiration: Calm").Rules; len(got) != 1 || got[0].Pattern != "rm -rf /" {
		t.Errorf("without the key: %v", got)
	}
	if got := loadOne(model.ConstitutionFile, "hard_constraints: []").Rules; len(got) != 0 {
		t.Errorf("with an empty list: %v", got)
	}
}

func TestTheEnvironmentBeatsTheFile(t *testing.T) {
	file := withHabits("hold_every_n_calls: '7'\nrequired_acks: 3\nsearch_tools: look, peek", numbered(5)...)
	env := map[string]string{"ACK_HOLD_EVERY_N_CALLS": "9", "ACK_REQUIRED_ACKS": "0", "ACK_SEARCH_TOOLS": "spy"}
	c := file.WithEnv(func(key string) string { return env[key] })
	if c.HoldEvery != 9 || c.RequiredAcks != 3 || !c.Exempt("Spy") || c.Exempt("look") {
		t.Errorf("with the environment: %+v", c)
	}
	if file.HoldEvery != 7 || !file.Exempt("peek") || file.Exempt("grep") || !Load(nil).Exempt("Grep") {
		t.Errorf("the file alone: %+v", file)
	}
}

func TestBriefCarriesWhatNoMachineChecks(t *testing.T) {
	habits, constitution := Load(map[string][]byte{
		habitFile:              []byte(hardHabit),
		model.ConstitutionFile: []byte("core_values: Candour\nhard_constraints: [Never guess, mkfs]"),
	}).Brief()
	if habits != "- no_force (hard): Will this rewrite history?" {
		t.Errorf("habits: %q", habits)
	}
	for _, want := range []string{"(not machine-checked):\n- Never guess", "commands:\n- mkfs", "- Candour"} {
		if !strings.Contains(constitution, want) {
			t.Errorf("no %q in:\n%s", want, constitution)
		}
	}
	if habits, constitution := Load(nil).Brief(); habits+constitution != "" {
		t.Errorf("with no files: %q, %q", habits, constitution)
	}
}

func TestPromptsAreTakenInTurn(t *testing.T) {
	c := withHabits("", numbered(10)...)
	s := &Session{}
	seen := map[string]bool{}
	for range 4 {
		prompts := c.PickPrompts(s, "one")
		if len(prompts) < 2 || len(prompts) > 3 {
			t.Errorf("%d prompts", len(prompts))
		}
		for _, prompt := range prompts {
			seen[prompt] = true
		}
	}
	if manifest, defects := c.Manifest(); len(seen) != 10 || len(manifest) != 10 || len(defects) != 10 {
		t.Errorf("saw %d prompts; manifest %d, defects %d", len(seen), len(manifest), len(defects))
	}
	if got := Load(nil).PickPrompts(s, "one"); len(got) != 0 {
		t.Errorf("with no habits: %q", got)
	}
}

func TestAllowPatternChangesNothingElse(t *testing.T) {
	const entry = `- "git push \"*\""`
	for before, want := range map[string]string{
		"":                  allowedComment + "\nallow_without_asking:\n  " + entry + "\n",
		"ask:   [a]  # why": "ask:   [a]  # why\n\n" + allowedComment + "\nallow_without_asking:\n  " + entry + "\n",
		"\uFEFFallow_without_asking:\r\n- a # mine\r\n\r\nask: b\r\n": "\uFEFFallow_without_asking:\r\n- a # mine\r\n" + entry + "\r\n\r\nask: b\r\n",
		"allow_without_asking:\nask: b\n":                             "allow_without_asking:\n  " + entry + "\nask: b\n",
		"# top\nallow_without_asking: [a] # mine\nask: b # why\n":     "# top\nallow_without_asking: # mine\n  - a\n  " + entry + "\nask: b # why\n",
		"{ask: b}": `{ask: b, allow_without_asking: ["git push \"*\""]}` + "\n",
	} {
		got, err := AllowPattern([]byte(before), `git push "*"`)
		if string(got) != want || err != nil {
			t.Errorf("%q became %q, %v", before, got, err)
		}
		if again, err := AllowPattern(got, `git push "*"`); string(again) != want || err != nil {
			t.Errorf("twice: %q, %v", again, err)
		}
	}
	if _, err := AllowPattern([]byte("ask: ["), "a"); err == nil {
		t.Error("a broken policy was edited")
	}
}

func TestTheKitsSamplesLoadUnchanged(t *testing.T) {
	samples := os.Getenv("FAMILIAR_SAMPLES")
	if samples == "" {
		t.Skip("set FAMILIAR_SAMPLES to the public samples")
	}
	root := filepath.Join(samples, "character-kit")
	files := map[string][]byte{}
	habits, _ := filepath.Glob(filepath.Join(root, "habits", "*"))
	for _, path := range append(habits, root+"/constitution.yaml", root+"/enforcer.yaml") {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[model.AgentDir+strings.TrimPrefix(path, root)] = content
	}
	c := Load(files)
	counts := map[string]int{}
	for _, habit := range c.Habits {
		counts[habit.Level]++
	}
	for _, rule := range c.Rules {
		counts[string(rule.Effect)+" "+string(rule.Check)]++
	}
	want := map[string]int{"reminder": 17, "should": 7, "must": 15, "hard": 1, "deny secret": 1, "deny prose": 6, "deny pattern": 4, "allow pattern": 13}
	if !reflect.DeepEqual(counts, want) || len(c.Problems)+len(c.Notes) > 0 {
		t.Errorf("%v\nproblems %v\nnotes %v", counts, c.Problems, c.Notes)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(hardHabit, "git *")
	f.Add("allow_without_asking: &a [x]\ndeny: *a\nhard_constraints: {a: *a}", "a: #\n'")
	f.Fuzz(func(t *testing.T, content, pattern string) {
		c := Load(map[string][]byte{habitFile: []byte(content), model.ConstitutionFile: []byte(content), model.PolicyFile: []byte(content)})
		c.Brief()
		for _, rule := range c.Rules {
			if rule.Pattern == "" {
				t.Errorf("a rule with no pattern: %+v", rule)
			}
		}
		if edited, err := AllowPattern([]byte(content), pattern); err == nil && !slices.Contains(loadPolicy(edited).Allowed, strings.TrimSpace(pattern)) {
			t.Errorf("%q is not allowed in %q", pattern, edited)
		}
	})
}
