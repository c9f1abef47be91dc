package curate

import "testing"

func TestTheWeekdayOfAHabitIsNoDate(t *testing.T) {
	for text, dates := range map[string]int{"Never push on Friday": 0, "We ship on Friday": 1} {
		if found := findRelativeDates(text, "2026-03-04"); len(found) != dates {
			t.Errorf("%s: %+v", text, found)
		}
	}
}
