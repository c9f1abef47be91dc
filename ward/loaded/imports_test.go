package loaded

import (
	"slices"
	"testing"
)

func TestMentions(t *testing.T) {
	for text, want := range map[string][]string{
		"@a.md":                                {"a.md"},
		"\ufeff@a.md\r\n- **@b/c.md#top**\r\n": {"a.md", "b/c.md"},
		`See @my\ notes.md and @~/名前.md`:       {"my notes.md", "~/名前.md"},
		"Read @README.":                        {"README.", "README"},
		"@a.md @a.md":                          {"a.md"},
		"mara@example.org @ @@x @#1 `@a.md`":   nil,
		"```\n@a.md\n```\n<!--\n@b.md\n-->\n":  nil,
	} {
		if got := Mentions([]byte(text)); !slices.Equal(got, want) {
			t.Errorf("%q mentions %q, want %q", text, got, want)
		}
	}
}

func TestImportsInACircleEnd(t *testing.T) {
	places := Places{importers: []string{"CLAUDE.md"}, workspace: "/wren"}
	texts := map[string][]string{
		"CLAUDE.md": {"docs/a.md"}, "docs/a.md": {"../b.md"}, "b.md": {"/wren/docs/a.md"}, "TOOLS.md": {"c.md"},
	}
	all := places.WithImports(slices.Values([]string{"CLAUDE.md", "TOOLS.md"}), func(name string) []string {
		return texts[name]
	})
	if !slices.Equal(all.Imports, []string{"b.md", "docs/a.md"}) {
		t.Errorf("imports are %q", all.Imports)
	}
}
