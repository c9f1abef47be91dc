package curate

import (
	"testing"

	"familiar/memory"
)

func TestADatedDraftKeepsAWeekdayThatMayRecur(t *testing.T) {
	for text, want := range map[string]string{
		"The recycling goes out on Wednesday":       "The recycling goes out on Wednesday",
		"Decided yesterday that Jo comes on Monday": "Decided 2026-03-03 that Jo comes on Monday",
		"The plumber comes next Friday":             "The plumber comes 2026-03-06",
	} {
		if got := DatedDraft(memory.Entry{Day: "2026-03-04", Text: text}); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
