package ward

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"familiar/model"
)

const (
	goodSoul = "# SOUL.md\n\n## I am Wren\n\nMy purpose is keeping the seed library.\n\n## Core Work\n\nSeeds.\n\n## What I Am Not\n\nA shop.\n\n## My Boundaries\n\nI ask.\n"
	goodCard = "# IDENTITY.md - Wren\n\n- **Name:** Wren\n- **Creature:** a small brown bird\n\nI help Mara.\n"
)

func places(problems []model.Problem) string {
	var found []string
	for _, p := range problems {
		found = append(found, p.File+" "+p.Field)
	}
	return strings.Join(found, "; ")
}

func TestValidate(t *testing.T) {
	const gone = "\x00"
	swap := func(text, old, new string) string { return strings.Replace(text, old, new, 1) }
	for _, c := range []struct{ file, content, want, unmet string }{
		{"SOUL.md", "\ufeff" + strings.ReplaceAll(goodSoul, "\n", "\r\n"), "", ""},
		{"SOUL.md", swap(goodSoul, "## I am Wren", "  #\u00a0i AM WREN"), "", ""},
		{"SOUL.md", goodSoul + "# I am someone else\n", "", ""},
		{"SOUL.md", goodSoul + "## I am not a doctor\n", "cross-file name consistency", "Named"},
		{"SOUL.md", swap(goodSoul, "## Core", "### Core"), "SOUL.md core_work", "Defined"},
		{"SOUL.md", swap(goodSoul, "Boundaries", "Boundary"), "SOUL.md boundaries", "Bounded"},
		{"SOUL.md", swap(goodSoul, "My purpose is", "I like"), "SOUL.md purpose", "Defined"},
		{"SOUL.md", "## I am Pip", "SOUL.md content; cross-file name consistency", "Named Defined Bounded"},
		{"IDENTITY.md", swap(goodCard, " - ", " – "), "", ""},
		{"IDENTITY.md", swap(goodCard, " - ", " — "), "IDENTITY.md name", "Named"},
		{"IDENTITY.md", swap(goodCard, "Creature", "Animal"), "IDENTITY.md creature", "Named"},
		{"MEMORY.md", gone, "MEMORY.md file", "Persistent"},
		{"ward.toml", gone, "ward.toml file", "Bounded Human"},
		{"ward.toml", "# soon", "ward.toml content", "Bounded Human"},
		{"ward.toml", swap(goodWard, `"mara"`, "1"), "ward.toml schema /meta/person [type]", "Human"},
		{"ward.toml", goodWard + "[regression]\nnonsense = 1\n", "", ""},
		{"audit", "", "audit path", "Bounded Persistent"},
		{"audit/events.jsonl", "", "audit samples", "Bounded Persistent"},
		{"audit/a.json", "{", "audit/a.json syntax", "Bounded Persistent"},
		{"audit/a.json", "null", "audit/a.json shape", "Bounded Persistent"},
	} {
		dir := t.TempDir()
		files := map[string]string{"SOUL.md": goodSoul, "IDENTITY.md": goodCard, "MEMORY.md": "", "ward.toml": goodWard}
		files[c.file] = c.content
		for name, content := range files {
			if name = filepath.Join(dir, name); content != gone {
				if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		}
		report := Validate(dir)
		var unmet []string
		for _, property := range report.Properties {
			if len(property.Unmet) > 0 {
				unmet = append(unmet, strings.Fields(property.Name)[0])
			}
		}
		if got := places(report.Violations); got != c.want || report.Valid != (c.want == "") || strings.Join(unmet, " ") != c.unmet {
			t.Errorf("%s as %q: %s failing %s, want %s failing %s", c.file, c.content, got, unmet, c.want, c.unmet)
		}
		if noted := strings.Contains(fmt.Sprint(report.Notes), "will not load"); noted != strings.Contains(c.content, "nonsense") {
			t.Errorf("%s as %q: notes are %v", c.file, c.content, report.Notes)
		}
	}
}

func TestAnUnreadableFileIsNotCalledMissing(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "SOUL.md"), 0o755); err != nil {
		t.Fatal(err)
	}
	if first := Validate(dir).Violations[0]; !strings.Contains(first.Message, "not a regular file") {
		t.Error(first)
	}
}

func TestCheckRecord(t *testing.T) {
	hash := strings.Repeat("a1", 32)
	for extra, want := range map[string]string{
		`"proposal_approved", "diff_hash": null, "files_touched": [], "mine": 1`: "",
		`"proposal_approved", "diff_hash": "` + hash + `"`:                       "",
		`"proposal_approved", "diff_hash": ""`:                                   "r schema /diff_hash [oneOf]",
		`"proposal_approved", "tier": null`:                                      "r schema /tier [type]",
		`"proposal_approved", "files_touched": null`:                             "r schema /files_touched [type]",
		`"proposal_approved", "files_touched": [""]`:                             "r schema /files_touched [type]",
		`"proposal_approved", "ward_hash": "A` + hash[1:] + `"`:                  "r schema /ward_hash [pattern]",
		`"memory_entry_admitted", "entry_hash": "` + hash + `"`:                  "r schema / [required]",
		`"principal_authorized_write"`:                                           "r schema / [required]",
		`"drift"`:                                                                "r schema /event_type [enum]",
	} {
		if got := places(CheckRecord("r", []byte(`{"event_id": "e-1", "familiar_id": "wren", "event_type": `+extra+"}"))); got != want {
			t.Errorf("%s: got %q, want %q", extra, got, want)
		}
	}
}

// samples lists the contract's own cases, which are not part of this repository.
func samples(t *testing.T, glob string, want int) []string {
	t.Helper()
	root := os.Getenv("FAMILIAR_SAMPLES")
	if root == "" {
		t.Skip("FAMILIAR_SAMPLES is not set")
	}
	found, _ := filepath.Glob(filepath.Join(root, "conformance", glob))
	if len(found) != want {
		t.Fatalf("%s matches %d samples, want %d", glob, len(found), want)
	}
	return found
}

func read(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestPositiveSamplesConformAndLoad(t *testing.T) {
	for _, dir := range samples(t, "positive/*", 7) {
		if report := Validate(dir); !report.Valid {
			t.Errorf("%s: %v", dir, report.Violations)
		}
		if w, problems := Load(read(t, filepath.Join(dir, model.WardFile))); w == nil {
			t.Errorf("%s: %v", dir, problems)
		}
	}
}

func TestNegativeSamplesFailForTheirReason(t *testing.T) {
	const auto, unknown = "ward.toml schema /approval_tiers/auto", " [additionalProperties]"
	const notText = "ward.toml schema /editable/harness_blocks/5 [type]; " + auto + "/blocks/0 [type]"
	reasons := []string{
		1: "SOUL.md file", "ward.toml file", "ward.toml schema /meta [required]", "ward.toml schema / [required]", "ward.toml protected.files",
		6: "SOUL.md core_work", "SOUL.md what_i_am_not", "ward.toml schema /protected/invariants [minItems]", "MEMORY.md file", "ward.toml protected.files",
		11: auto + unknown, auto + "/gate [const]", "ward.toml schema /approval_tiers/human_review" + unknown, "ward.toml approval_tiers.auto.blocks", auto + "/blocks [uniqueItems]",
		16: auto + "/human_veto_window_hours [minimum]", auto + "/human_veto_window_hours [type]", "ward.toml syntax", "ward.toml syntax", "ward.toml schema /approval_tiers/human_review" + unknown,
		21: "ward.toml schema /approval_tiers" + unknown, notText, "ward.toml schema /approval_tiers" + unknown, auto + unknown, "ward.toml schema /editable/harness_blocks/2 [pattern]; " + auto + "/blocks/2 [pattern]",
		26: auto + "/cave_board_card [type]", "ward.toml schema /approval_tiers/human_required/audit_log [type]", "ward.toml schema /editable/harness_blocks [uniqueItems]", notText, notText,
		31: auto + unknown, auto + unknown, "ward.toml approval_tiers.human_review.blocks", "ward.toml schema /protected/invariants/0 [type]", "ward.toml syntax",
		36: "ward.toml schema /meta/version [type]", "audit/memory-entry-admitted.json schema /entry_hash [pattern]", "audit samples",
	}
	for i, dir := range samples(t, "negative/*", 38) {
		violations := Validate(dir).Violations
		if number := i + 1; number == 5 || number == 10 { // these two also have undeclared blocks
			violations = slices.DeleteFunc(violations, func(v model.Problem) bool { return strings.HasSuffix(v.Field, ".blocks") })
		}
		if got := places(violations); got != reasons[i+1] {
			t.Errorf("%s: %s, want %s", filepath.Base(dir), got, reasons[i+1])
		}
		for _, v := range violations {
			if v.Fix == "" || (v.Line == 0 && v.File == model.WardFile && v.Field != "file") {
				t.Errorf("%s: no line or no fix in %#v", filepath.Base(dir), v)
			}
		}
	}
}

func TestLegacySamplesAreRepaired(t *testing.T) {
	for _, dir := range samples(t, "legacy/*", 2) {
		if report := Validate(dir); report.Valid || !strings.Contains(report.Violations[0].Message, "harness_blocks") {
			t.Errorf("%s: %v", dir, report.Violations)
		}
		old := read(t, filepath.Join(dir, model.WardFile))
		repaired := Repair(old)
		if w, problems := Load(repaired); w == nil || !isSubsequence(string(old), string(repaired)) {
			t.Errorf("%s: %v in\n%s", dir, problems, repaired)
		}
	}
}

func TestAuditRecordSamples(t *testing.T) {
	hashed := 0
	for _, name := range samples(t, "audit-records/positive/*.json", 4) {
		var event model.Event
		if problems := CheckRecord(name, read(t, name)); problems != nil || json.Unmarshal(read(t, name), &event) != nil {
			t.Error(name, problems)
		}
		for extension, hash := range map[string]string{"entry": event.EntryHash, "surface": event.DiffHash} {
			if content, err := os.ReadFile(strings.TrimSuffix(name, "json") + extension); err == nil && fmt.Sprintf("%x", sha256.Sum256(content)) == hash {
				hashed++
			}
		}
	}
	if hashed != 2 {
		t.Errorf("%d of 2 siblings hash to their record", hashed)
	}
	const form = "entry_hash has the wrong form"
	reasons := []string{form, form, form, "entry_hash is missing", "source_attestation is missing", "ward_hash is missing", "event_type has the wrong form"}
	for i, name := range samples(t, "audit-records/negative/*.json", 7) {
		if problems := CheckRecord(name, read(t, name)); len(problems) != 1 || problems[0].Message != reasons[i] {
			t.Errorf("got %v, want %s", problems, reasons[i])
		}
	}
}
