package memory

import (
	"fmt"
	"strings"
	"testing"
)

func TestMeasureCountsAsJavaScriptDoes(t *testing.T) {
	tenLines := []byte(strings.Repeat("я🌱456789\n", 10) + "\n ")
	for _, c := range []struct {
		limit  int
		middle bool
		want   Budget
	}{
		{99, true, Budget{99, 99, 0, 0}},
		{40, true, Budget{99, 40, 4, 9}},
		{40, false, Budget{99, 40, 5, 10}},
	} {
		if got := Measure(tenLines, c.limit, c.middle); got != c.want {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
	}
	if cost := Cost([]byte("- a\n"), []byte("- a\n- 🌱\n")); cost != 5 {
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
		write(t, home, ".openclaw/openclaw.json", c.config)
		write(t, home, c.folder+"/USER.md", strings.Repeat("x", 2*userLimit))
		limit, _, ok := OpenClawLimit(home + "/" + c.folder)
		expect(t, []string{fmt.Sprint(limit, ok)}, c.want)
	}
}
