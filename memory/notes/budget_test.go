package notes_test

import (
	"strings"
	"testing"

	"familiar/memory/notes"
	"familiar/model"
)

func TestMeasureCountsAsJavaScriptDoes(t *testing.T) {
	tenLines := []byte(strings.Repeat("я🌱456789\n", 10) + "\n ")
	for _, c := range []struct {
		limit  int
		middle bool
		want   notes.Budget
	}{
		{99, true, notes.Budget{Used: 99, Limit: 99, FirstLost: 0, LastLost: 0}},
		{40, true, notes.Budget{Used: 99, Limit: 40, FirstLost: 2, LastLost: 10}},
		{40, false, notes.Budget{Used: 99, Limit: 40, FirstLost: 5, LastLost: 10}},
	} {
		c.want.Unit = model.CodeUnits
		if got := notes.BudgetOf(tenLines, model.Allowance{Limit: c.limit, DropsMiddle: c.middle}); got != c.want {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
	}
	if cost := notes.Cost([]byte("- a\n"), []byte("- a\n- 🌱\n")); cost != 5 {
		t.Errorf("cost %d", cost)
	}
}
