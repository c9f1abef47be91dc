package enforcer_test

import (
	"os"
	"testing"

	"familiar/ward/wire"
)

func TestTheContextDeliversWhatOpenClawSkips(t *testing.T) {
	r := plain(t, map[string]string{
		"dotfiles/soul.md": "I am Wren\n", "USER.md": "Mara is my person\n", "memory/MEMORY.md": "- Sam likes tea\n",
	})
	r.ok(os.Symlink("dotfiles/soul.md", r.abs("SOUL.md")))
	t.Setenv("OPENCLAW_WORKSPACE_DIR", r.Paths.Workspace)
	r.start()
	text := call(r, r.agent, wire.Context, wire.ContextParams{Harness: "openclaw"}).Text
	r.has(text, "I am Wren", "Sam likes tea")
	r.lacks(text, "Mara is my person")

	text = call(r, r.agent, wire.Context, wire.ContextParams{Harness: "openclaw", Shared: true}).Text
	r.has(text, "I am Wren")
	r.lacks(text, "Sam likes tea")

	r.has(call(r, r.person, wire.Budget, wire.None{}).Source, "OpenClaw does not load it")
}
