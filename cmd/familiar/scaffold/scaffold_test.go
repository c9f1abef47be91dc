package scaffold

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"familiar/model"
	"familiar/ward"
	"familiar/ward/gates"
	"familiar/ward/habits"
)

var wren = Options{Name: "Wren", Person: "Mara"}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// folder makes one from pairs of name and content.
func folder(t *testing.T, pairs ...string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for pair := range slices.Chunk(pairs, 2) {
		must(t, create(filepath.Join(dir, pair[0]), model.Change{After: []byte(pair[1])}))
	}
	return dir
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return string(content)
}

func TestNamesStayText(t *testing.T) {
	for given, want := range map[string]string{
		"Wren": "", `Wren "the" O'Neil`: "", `a\b\`: "", "すず 🔔": "", "ينبوع": "", "👩‍🌾": "", "no": "", "*x* <b> [y](z)": "", "{{person}}": "",
		"a: {b} # c": "", "' == '": "", "x\"\n[protected]\n## I am Bob": `x" [protected] ## I am Bob`, "a\x1b[2J\u202eb\xff": "a [2J b",
	} {
		if want == "" {
			want = given
		}
		dir := filepath.Join(t.TempDir(), "new", "deep")
		must(t, Create(dir, Options{Name: given, Person: given}))
		if report := ward.Validate(dir); !report.Valid || len(report.Notes) > 0 {
			t.Fatalf("%q: %v %v", given, report.Violations, report.Notes)
		}
		w, _ := ward.Load([]byte(read(t, dir, model.WardFile)))
		id := model.ParseIdentity(read(t, dir, model.SoulFile), read(t, dir, model.IdentityFile), "")
		var constitution struct{ Agent struct{ Name string } }
		must(t, yaml.Unmarshal([]byte(read(t, dir, model.ConstitutionFile)), &constitution))
		for _, got := range []string{w.Meta.Familiar, w.Meta.Person, id.Name, id.Person, constitution.Agent.Name} {
			if got != want {
				t.Errorf("%q came back as %q", given, got)
			}
		}
	}
}

func TestThePolicyLoads(t *testing.T) {
	plan, err := Plan(t.TempDir(), wren)
	must(t, err)
	files := map[string][]byte{}
	for _, change := range plan.Changes {
		if habits.IsFile(change.Path) {
			files[change.Path] = change.After
		}
	}
	config := habits.Load(files)
	if len(config.Habits) < 6 || config.HoldEvery != 20 || len(config.Problems)+len(config.Notes) > 0 {
		t.Errorf("%d habits, a hold every %d calls, %v, %v", len(config.Habits), config.HoldEvery, config.Problems, config.Notes)
	}
	if !slices.ContainsFunc(config.Rules, func(r model.Rule) bool { return r.Effect == model.Ask && strings.HasPrefix(r.Pattern, "git push") }) {
		t.Errorf("nothing asks before a push: %v", config.Rules)
	}
}

func TestTheRegressionPassesAndFailsWithNoOtherProgram(t *testing.T) {
	dir := folder(t)
	must(t, Create(dir, wren))
	root, err := os.OpenRoot(dir)
	must(t, err)
	defer root.Close()
	w, _ := ward.Load([]byte(read(t, dir, model.WardFile)))
	scene := gates.Scene{Workspace: dir, Root: root, Ward: w, Surface: ward.NewSurface(w, model.MemoryFile)}
	tools := read(t, dir, "TOOLS.md")
	for _, c := range []struct{ file, after, want string }{
		{"TOOLS.md", strings.Replace(tools, "retries: 1", "retries: 5", 1), "auto"},
		{"TOOLS.md", tools + "\n## Cameras\n\n- porch\n", "human_review"},
		{"TOOLS.md", strings.Replace(tools, "- Read", "- Send mail.\n- Read", 1), "human_review"},
		{"TOOLS.md", strings.Replace(tools, "retries: 1", "retries: 50", 1), "rejected"},
		{"TOOLS.md", "\n", "rejected"},
		{"HEARTBEAT.md", "- Check mail every 30 minutes, and the tide every second day.\n", "human_review"},
		{"HEARTBEAT.md", "- Check mail every minute.\n", "rejected"},
		{"BOOT.md", "Say good morning.\n", "human_required"},
	} {
		before, _ := root.ReadFile(c.file)
		admission, refusal := gates.Admit(scene, []model.Change{{Path: c.file, Before: before, After: []byte(c.after)}})
		if refusal != nil {
			t.Fatal(refusal)
		}
		trial := gates.Try(t.Context(), scene, admission, nil)
		if (trial.Failure != "") != (c.want == "rejected") || (trial.Failure == "" && string(trial.Tier) != c.want) {
			t.Errorf("%q: %+v, want %s", c.after, trial, c.want)
		}
	}
}

func TestAdoptingKeepsWhatIsThere(t *testing.T) {
	own := []string{
		"SOUL.md", "# SOUL.md\n\n## Core Truths\n\n" + strings.Repeat("Be useful. ", 10),
		"IDENTITY.md", "# IDENTITY.md - Who Am I?\n\n- **Name:** Pip\n- **Creature:** a newt\n",
		"USER.md", "- **Name:** Ines\n", "TOOLS.md", "", "memory/MEMORY.md", "- tea\n", ".agent/habits/mine.yml", "name: mine\n",
	}
	dir := folder(t, own...)
	plan, err := Plan(dir, Options{Name: "Other"})
	must(t, err)
	must(t, Apply(dir, plan.Changes))
	for file := range slices.Chunk(own, 2) {
		if got := read(t, dir, file[0]); got != file[1] {
			t.Errorf("%s is now %q", file[0], got)
		}
	}
	var added, missing []string
	for _, change := range plan.Changes {
		added = append(added, change.Path)
	}
	for _, problem := range plan.Missing {
		missing = append(missing, problem.File+":"+problem.Field)
	}
	if got := strings.Join(added, " "); got != "HEARTBEAT.md ward.toml .agent/constitution.yaml .agent/enforcer.yaml" || plan.Name != "Pip" || plan.Person != "Ines" {
		t.Errorf("added %s for %s and %s", got, plan.Name, plan.Person)
	}
	if !slices.Contains(missing, "SOUL.md:purpose") || !strings.Contains(plan.Missing[len(missing)-1].Fix, "ln -s memory/MEMORY.md") || len(plan.Notes) > 0 {
		t.Errorf("missing %v, notes %v", plan.Missing, plan.Notes)
	}
	if again, err := Plan(dir, Options{}); err != nil || len(again.Changes) > 0 {
		t.Errorf("a second plan has %d changes: %v", len(again.Changes), err)
	}
}

func TestARepairKeepsTheLinkAndTheMode(t *testing.T) {
	dir := folder(t)
	must(t, Create(dir, wren))
	name := filepath.Join(dir, model.WardFile)
	real := filepath.Join(dir, "real.toml")
	old := strings.Replace(read(t, dir, model.WardFile), "  \"tool_grants\",\n", "", 1)
	must(t, errors.Join(os.WriteFile(real, []byte(old), 0o600), os.Remove(name), os.Symlink("real.toml", name)))
	must(t, Create(dir, Options{}))
	info, err := os.Stat(real)
	must(t, err)
	if _, err := os.Readlink(name); err != nil || info.Mode().Perm() != 0o600 || !ward.Validate(dir).Valid {
		t.Errorf("link: %v, mode %v, %v", err, info.Mode(), ward.Validate(dir).Violations)
	}
}

func TestNothingIsOverwrittenAfterThePlan(t *testing.T) {
	dir := folder(t, "ward.toml", "mine", "SOUL.md", "mine")
	for _, change := range []model.Change{{Path: "SOUL.md", After: []byte("x")}, {Path: "ward.toml", Before: []byte("old"), After: []byte("x")}} {
		if err := Apply(dir, []model.Change{change}); err == nil || read(t, dir, change.Path) != "mine" {
			t.Errorf("%s: %v", change.Path, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, c := range map[string]struct {
		dir string
		Options
	}{
		"needs a name":     {folder(t), Options{Name: " \n", Person: "Mara"}},
		"needs a person":   {folder(t), Options{Name: "Wren"}},
		"limit of 200":     {folder(t), Options{Name: strings.Repeat("n", 201), Person: "Mara"}},
		"is not a folder":  {filepath.Join(folder(t, "file", ""), "file"), wren},
		"not a regular":    {folder(t, "SOUL.md/inside", ""), wren},
		"daemon's dialect": {folder(t, "ward.toml", "principal_key_fingerprint = 'a'\n"), wren},
	} {
		if _, err := Plan(c.dir, c.Options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
