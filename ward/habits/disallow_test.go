package habits_test

import (
	"slices"
	"testing"

	"familiar/model"
	"familiar/ward/habits"
)

func TestDisallowPattern(t *testing.T) {
	t.Parallel()
	const rules = "# Mine\r\nask:\r\n  - git push\r\n"
	allowed, _ := habits.AllowPattern([]byte(rules), "make")
	both, _ := habits.AllowPattern(allowed, "git push")
	if got, err := habits.DisallowPattern(both, "git push"); err != nil || string(got) != string(allowed) {
		t.Errorf("got %q, %v; want %q", got, err, allowed)
	}
	for policy, want := range map[string][]string{
		string(allowed): nil,
		"ask: [git push]\nallow_without_asking: [make, git push]":  {"git push"},
		"ask: [git push]\nallow_without_asking:\n- make\n- 'make'": nil,
	} {
		edited, err := habits.DisallowPattern([]byte(policy), "make")
		got := habits.Load(map[string][]byte{model.PolicyFile: edited})
		if err != nil || len(got.Problems) > 0 || !slices.Equal(got.Allowed, want) {
			t.Errorf("%q became %q, %v", policy, edited, err)
		}
	}
}
