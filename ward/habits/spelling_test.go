package habits

import (
	"slices"
	"strings"
	"testing"

	"familiar/model"
)

func TestASlipNeverSwitchesAGuardOff(t *testing.T) {
	const steps = "steps: [{check: block_command_pattern, pattern: git push}]\n"
	for _, c := range []struct{ file, content, says string }{
		{habitFile, steps + "level: hard.", "read as hard"},
		{habitFile, steps + "level: ｈａｒｄ", "full-width character (U+FF48)"},
		{habitFile, steps + "level: h\u0430rd", "read as hard"},
		{habitFile, steps + "level: ha\u200brd", "invisible character (U+200B)"},
		{habitFile, steps + "level: hrad", "read as hard"},
		{habitFile, steps + "level: strict", "not a level"},
		{habitFile, steps + "leevl: hard", "read as level"},
		{habitFile, steps + "enforcment: {level: hard}", "read as enforcement"},
		{habitFile, steps + "enforcement: {lvl: hard}", "no level"},
		{habitFile, steps + "enforcement: level:\u00a0hard", "U+00A0"},
		{habitFile, "level: hard\nbehavor: {" + strings.TrimSpace(steps) + "}", "read as behavior"},
		{habitFile, "level: hard\n" + strings.Replace(steps, "steps", "step", 1), "read as steps"},
		{habitFile, "level: hard\n" + strings.Replace(steps, "command", "comand", 1), "read as block_command_pattern"},
		{habitFile, "level: hard\n" + strings.Replace(steps, "check", "chek", 1), "read as check"},
		{model.PolicyFile, "\ndenny: [git push]", "read as deny"},
		{model.PolicyFile, "deny:\n  - git\u00a0push", "no-break space (U+00A0)"},
		{model.PolicyFile, "deny:\n  -\u00a0ls\n  -\u00a0git push", "no-break space (U+00A0)"},
		{model.PolicyFile, "deny:\n  - “git push”", "quotation mark (U+201C)"},
		{model.ConstitutionFile, "\nhard_constraint: [git push]", "read as hard_constraints"},
		{model.ConstitutionFile, "hard_constraints:\n  - git\u00a0push", "U+00A0"},
	} {
		got := loadOne(c.file, c.content)
		denies := slices.ContainsFunc(got.Rules, func(r model.Rule) bool {
			return r.Effect == model.Deny && r.Pattern == "git push"
		})
		if !denies || len(got.Slips) != 1 || got.Slips[0].Line != 2 || !strings.Contains(got.Slips[0].Error(), c.says) {
			t.Errorf("%q: rules %v, slips %v, problems %v", c.content, got.Rules, got.Slips, got.Problems)
		}
	}
}

func TestAnOddCharacterThatBreaksYAMLIsNamed(t *testing.T) {
	for content, says := range map[string]string{
		"a: 1\nb:\u30002\nc: 3\n":      "U+3000",
		"a: 1\nb：2\nc: 3\n":            "U+FF1A",
		"a: 1\nb:\u200b 2\nc: 3\n":     "U+200B",
		"a: 1\nb: \x1b2\nc: 3\n":       "U+001B",
		"a: it’s\nb:\u00a02\nc: 3\n":   "U+00A0",
		"# Policy\ndeny:\u00a0[git]\n": "U+00A0",
	} {
		got := loadOne(model.PolicyFile, content).Problems
		if len(got) != 1 || got[0].Line != 2 || !strings.Contains(got[0].Error(), says) {
			t.Errorf("%q: %v", content, got)
		}
	}
}
