package notes_test

import (
	"fmt"
	"strings"
	"testing"

	"familiar/memory/memtest"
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
		{40, true, notes.Budget{Used: 99, Limit: 40, FirstLost: 4, LastLost: 9}},
		{40, false, notes.Budget{Used: 99, Limit: 40, FirstLost: 5, LastLost: 10}},
	} {
		if got := notes.BudgetOf(tenLines, model.Allowance{Limit: c.limit, DropsMiddle: c.middle}); got != c.want {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
	}
	if cost := notes.Cost([]byte("- a\n"), []byte("- a\n- 🌱\n")); cost != 5 {
		t.Errorf("cost %d", cost)
	}
}

func TestOpenClawLimit(t *testing.T) {
	for _, c := range []struct{ config, folder, want string }{
		{`{}`, ".openclaw/workspace", "20000 true"},
		{`{}`, "elsewhere", "0 false"},
		{"{agents: {defaults: {workspace: '~/wren', bootstrapMaxChars: 12000,}}, url: \"a://b\"} // note: it's JSON5", "wren", "12000 true"},
		{`{"agents": {"entries": {"ops": {"bootstrapMaxChars": 900}}}}`, ".openclaw/workspace-ops", "900 true"},
		{`{"agents": {"defaults": {"bootstrapTotalMaxChars": 9000}}}`, ".openclaw/workspace", "5000 true"},
	} {
		home := t.TempDir()
		t.Setenv("HOME", home)
		t.Setenv("OPENCLAW_PROFILE", "")
		t.Setenv("OPENCLAW_WORKSPACE_DIR", "")
		memtest.Write(t, home, ".openclaw/openclaw.json", c.config)
		memtest.Write(t, home, c.folder+"/USER.md", strings.Repeat("x", 2*4000))
		limit, _, ok := notes.OpenClawLimit(home + "/" + c.folder)
		memtest.Expect(t, []string{fmt.Sprint(limit, ok)}, c.want)
	}
}
