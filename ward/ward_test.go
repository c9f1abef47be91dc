package ward

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"familiar/model"
)

const goodWard = `# Wren's ward
[meta]
version = "1.2.3"
familiar = "wren"
person = "mara"

[protected]
files = ["SOUL.md", "IDENTITY.md", "MEMORY.md", "ward.toml"]
invariants = [
  "familiar.name == 'Wren'",
  "familiar.person == 'mara'",
]

[editable]
paths = ["TOOLS.md", "skills/*/", "notes/"]
harness_blocks = [
  "tool_defaults",
  "tool_grants", # who may do what
]

[approval_tiers.auto]
blocks = ["tool_defaults"]
gate = "regression_suite"
human_veto_window_hours = 12

[approval_tiers.human_review]
blocks = ["tool_grants"]
gate = "human_approval"
`

// edited returns goodWard with each old text replaced by the new one after it. An empty old text appends.
func edited(t testing.TB, pairs ...string) []byte {
	t.Helper()
	text := goodWard
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("the ward has no %q", pair[0])
		}
		if pair[0] == "" {
			text += pair[1]
		} else {
			text = strings.Replace(text, pair[0], pair[1], 1)
		}
	}
	return []byte(text)
}

func mustLoad(t testing.TB, pairs ...string) *Ward {
	t.Helper()
	w, problems := Load(edited(t, pairs...))
	if w == nil {
		t.Fatal(problems)
	}
	return w
}

func TestLoadRefusesWithLineAndFix(t *testing.T) {
	for _, c := range []struct {
		old, new, field string
		line            int
	}{
		{`"1.2.3"`, `1.2`, "schema /meta/version [type]", 3},
		{`"1.2.3"`, `"1.2"`, "schema /meta/version [pattern]", 3},
		{`person = "mara"`, ``, "schema /meta [required]", 2},
		{`person = "mara"`, `person = ""`, "schema /meta/person [minLength]", 5},
		{`person = "mara"`, "person = \"mara\"\ncreated = 2026-06-11", "schema /meta/created [type]", 6},
		{`"ward.toml"]`, `"./ward.toml"]`, "protected.files", 8},
		{`"familiar.person == 'mara'",`, ``, "protected.invariants", 9},
		{`"familiar.person == 'mara'",`, `true,`, "schema /protected/invariants/1 [type]", 11},
		{`"TOOLS.md", "skills/*/", "notes/"`, ``, "editable.paths", 15},
		{`"notes/"`, `"notes/[a"`, "schema /editable/paths/2 [glob]", 15},
		{`"tool_grants", #`, `"tool_grants", "tool_grants", #`, "schema /editable/harness_blocks [uniqueItems]", 18},
		{`"tool_grants", #`, `"tool_grants", "mine", #`, "regions", 18},
		{`"tool_grants", #`, `#`, "approval_tiers.human_review.blocks", 27},
		{`["tool_grants"]`, `["tool_grants", "tool_defaults"]`, "approval_tiers.human_review.blocks", 27},
		{`["tool_grants"]`, `[" "]`, "schema /approval_tiers/human_review/blocks/0 [pattern]", 27},
		{`"regression_suite"`, `"human_approval"`, "schema /approval_tiers/auto/gate [const]", 23},
		{`"regression_suite"`, `["regression_suite"]`, "schema /approval_tiers/auto/gate [const]", 23},
		{`gate = "regression_suite"`, `Gate = "regression_suite"`, "schema /approval_tiers/auto [additionalProperties]", 23},
		{`= 12`, `= 0`, "schema /approval_tiers/auto/human_veto_window_hours [minimum]", 24},
		{`= 12`, `= 1.5`, "schema /approval_tiers/auto/human_veto_window_hours [type]", 24},
		{`= 12`, `= nan`, "schema /approval_tiers/auto/human_veto_window_hours [type]", 24},
		{`= 12`, `= 12,`, "syntax", 24},
		{``, `gate = "human_approval"`, "syntax", 29},
		{``, `human_veto_window_hours = 1`, "schema /approval_tiers/human_review [additionalProperties]", 29},
		{``, `[approval_tiers.trusted]`, "schema /approval_tiers [additionalProperties]", 29},
		{``, "[regions]\ntool_default = ['TOOLS.md']", "schema /regions/tool_default [block]", 30},
		{``, "[regions]\ntool_defaults = ['../TOOLS.md']", "schema /regions/tool_defaults/0 [path]", 30},
		{``, "[regions]\nsystem_prompt.recovery = ['A.md']", "schema /regions/system_prompt [type]", 30},
		{``, "[regression]\ncommand = [['make']]", "schema /regression [additionalProperties]", 30},
		{``, "[regression]\ncommands = ['make check']", "schema /regression/commands/0 [type]", 30},
		{``, "[regression]\ncommands = [[]]", "schema /regression/commands/0 [minItems]", 30},
		{``, "[[regression.expect]]\nfile = 'A'\nmatches = 'a'\n[[regression.expect]]\nfile = 'B'", "schema /regression/expect/1 [required]", 32},
		{``, "[[regression.expect]]\nfile = 'A'\nmatches = '('", "schema /regression/expect/0/matches [pattern]", 31},
		{``, "[probes]\n", "schema /probes [required]", 29},
	} {
		w, problems := Load(edited(t, c.old, c.new))
		if w != nil || problems[0].Field != c.field || problems[0].Line != c.line || problems[0].Fix == "" {
			t.Errorf("%q for %q: got %#v, want %s on line %d", c.new, c.old, problems, c.field, c.line)
		}
	}
}

func TestLoadReadsTheFileHoweverItIsSaved(t *testing.T) {
	for name, text := range map[string]string{
		"plain": goodWard, "BOM": "\ufeff" + goodWard, "CRLF": strings.ReplaceAll(goodWard, "\n", "\r\n"),
		"no final newline": strings.TrimSpace(goodWard), "whole float": strings.Replace(goodWard, "12", "12.0", 1),
		"another table": goodWard + "[habits]\nx = 1\n",
	} {
		w, problems := Load([]byte(text))
		if w == nil || w.Meta != (Meta{"1.2.3", "wren", "mara"}) || w.Window(model.TierAuto) != 12*time.Hour {
			t.Errorf("%s: %+v %v", name, w, problems)
		}
	}
}

func TestWindows(t *testing.T) {
	unset := mustLoad(t, "human_veto_window_hours = 12", "")
	if unset.Window(model.TierAuto) != 48*time.Hour || unset.Window(model.TierHumanReview) != 0 {
		t.Errorf("unset: %v", unset.windows)
	}
	if huge := mustLoad(t, "= 12", "= 9007199254740992").Window(model.TierAuto); huge != longestWait {
		t.Errorf("a huge window became %v", huge)
	}
}

func TestSizeLimit(t *testing.T) {
	atLimit := goodWard + "#" + strings.Repeat("x", model.MaxConfigBytes-len(goodWard)-1)
	if w, problems := Load([]byte(atLimit)); w == nil {
		t.Error(problems)
	}
	if w, problems := Load([]byte(atLimit + "x")); w != nil || !strings.Contains(problems[0].Message, "1 MiB") {
		t.Errorf("over the limit: %v", problems)
	}
}

func TestCovenDialectIsNamed(t *testing.T) {
	_, problems := Load([]byte("principal_key_fingerprint = \"abc\"\n[[surface]]\npath = \"SOUL.md\"\ntier = 0\n"))
	if len(problems) != 1 || problems[0].Field != FieldDialect || !strings.Contains(problems[0].Message, "coven") {
		t.Errorf("got %v", problems)
	}
}

func TestInvariantsAreReportedWithoutStoppingTheWard(t *testing.T) {
	id := model.Identity{Name: "Wren", Pronouns: "she/her", Purpose: "keeping the seed library == alive"}
	for invariant, want := range map[string]string{
		`familiar.pronouns == she/her`:         "",
		`familiar.pronouns == "she\u002fher"`:  "",
		`familiar.purpose includes 'y == ali'`: "",
		`familiar.purpose includes 'Seed'`:     "is false: SOUL.md says",
		`familiar.pronouns == 'she'`:           "is false: IDENTITY.md says",
		`familiar.coven == 'Hedge'`:            "gives no coven",
		`familiar.tag == 'x'`:                  "is unknown",
		`pronouns == she/her`:                  "is unknown",
		`familiar.pronouns=='she/her'`:         "is unknown",
		`familiar.pronouns == ''`:              "is unknown",
	} {
		w := mustLoad(t, "invariants = [", "invariants = [\n"+Quote(invariant)+",")
		got := w.Broken(id)
		if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || got[0].Line != 10 || !strings.Contains(got[0].Message, want)) {
			t.Errorf("%s: got %v, want %q", invariant, got, want)
		}
		if binds := len(w.Binding(id)) == 3; binds != (want == "") {
			t.Errorf("%s: binding is %v", invariant, w.Binding(id))
		}
	}
	if got := mustLoad(t, `"notes/"`, `"../notes/"`).Broken(id); len(got) != 1 || !strings.Contains(got[0].Message, "no effect") {
		t.Errorf("an entry outside the workspace: %v", got)
	}
}

func TestHash(t *testing.T) {
	if got := Hash("principal:mara", [16]byte{}, nil); got != "c8fe4585008aa1d49980d18c5cc991bc6d42891bd2117dd24360dc05b36518d9" {
		t.Errorf("the empty tree is %s", got)
	}
	files := func(c string) map[string][]byte { return map[string][]byte{"A": []byte("a"), "B": nil, "C": []byte(c)} }
	// Recorded ledgers depend on this value.
	if got := Hash("principal:mara", [16]byte{1}, files("c")); got != "5c81809ca26126acfa8110bc48ff920b14b7df9105b8cca6602b916fe12ab382" {
		t.Errorf("three leaves give %s", got)
	}
	seen := setOf([]string{
		Hash("principal:mara", [16]byte{1}, files("c")), Hash("principal:mara", [16]byte{1}, files("d")),
		Hash("principal:mara", [16]byte{2}, files("c")), Hash("principal:ines", [16]byte{1}, files("c")),
	})
	if len(seen) != 4 {
		t.Errorf("content, manifest and writer must each move the hash: %v", seen)
	}
}

func TestRepairOnlyAdds(t *testing.T) {
	const declared = "harness_blocks = [\n  \"tool_defaults\",\n  \"tool_grants\", # who may do what\n]"
	for _, c := range []struct{ old, new, want string }{
		{"\n  \"tool_grants\", # who may do what", " # all", "  \"tool_defaults\", # all\n  \"tool_grants\",\n]"},
		{",\n  \"tool_grants\", # who may do what", " # a, ]", "  \"tool_defaults\", # a, ]\n  \"tool_grants\",\n]"},
		{declared, `harness_blocks = ['tool_defaults'] # x`, `['tool_defaults', "tool_grants"] # x`},
		{declared, `harness_blocks = [] # x`, `["tool_defaults", "tool_grants"] # x`},
		{declared, "# no blocks", "\"notes/\"]\nharness_blocks = [\"tool_defaults\", \"tool_grants\"]\n# no blocks"},
		{"\ngate = \"human_approval\"\n", " # last", "# last\ngate = \"human_approval\""},
		{`"MEMORY.md", `, "", `"ward.toml", "MEMORY.md"]`},
	} {
		for _, saved := range []func(string) string{
			func(s string) string { return s },
			func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		} {
			old := "\ufeff" + saved(string(edited(t, c.old, c.new)))
			repaired := string(Repair([]byte(old)))
			if w, problems := Load([]byte(repaired)); w == nil || !strings.Contains(repaired, saved(c.want)) || !isSubsequence(old, repaired) {
				t.Errorf("%v in\n%s", problems, repaired)
			}
			if string(Repair([]byte(repaired))) != repaired {
				t.Errorf("a second repair changed\n%s", repaired)
			}
		}
	}
}

func isSubsequence(part, whole string) bool {
	for i := range len(whole) {
		if part != "" && part[0] == whole[i] {
			part = part[1:]
		}
	}
	return part == ""
}

func FuzzLoad(f *testing.F) {
	f.Add(edited(f))
	f.Add(edited(f, `"tool_grants", #`, "#", "", "[regions]\ntool_defaults = ['a#b']\n[[regression.expect]]\nfile = 'a'\nabsent = 'b'"))
	f.Add([]byte("editable = {harness_blocks = [[], 1]}\napproval_tiers.auto.blocks = ['a']\n[protected]\nfiles = [{}]"))
	f.Fuzz(func(t *testing.T, content []byte) {
		w, problems := Load(content)
		if (w == nil) == (len(problems) == 0) {
			t.Fatalf("ward %v with problems %v", w, problems)
		}
		if NewSurface(w, model.MemoryFile).Class(model.WardFile) != model.Protected {
			t.Fatal("the ward does not protect itself")
		}
		repaired := Repair(content)
		if !isSubsequence(string(content), string(repaired)) || (w != nil && len(repaired) != len(content)) {
			t.Fatalf("repair gave %q", repaired)
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	var paths strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&paths, "\"notes/%d.md\",\n", i)
	}
	for name, content := range map[string][]byte{"small": edited(b), "near the limit": edited(b, `"notes/"`, paths.String())} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if w, problems := Load(content); w == nil {
					b.Fatal(problems)
				}
			}
		})
	}
}
