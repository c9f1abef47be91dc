package soul_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"familiar/tui/tuitest"
	"familiar/ward/wire"
)

func TestWhatIsCutFromTheContextIsShown(t *testing.T) {
	r := tuitest.New(t, func(workspace string) {
		notes := strings.Repeat("- a note on a tool\n", 2000)
		tuitest.Must(t, os.WriteFile(filepath.Join(workspace, "TOOLS.md"), []byte(notes), 0o644))
	})
	_, err := wire.Context.Call(t.Context(), wire.Socket(r.Paths.AgentSocket), wire.ContextParams{Harness: "claude"})
	tuitest.Must(t, err)
	r.Sync()
	r.Sees("Context is cut")
	r.Press("] ] ]")
	r.Sees("Claude Code takes", "TOOLS.md")
}

func TestMemoryThatIsCutIsToldOfOnce(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, "MEMORY.md", strings.Repeat("- One more of many notes.\n", 1000)))
	_, err := wire.Context.Call(t.Context(), wire.Socket(r.Paths.AgentSocket), wire.ContextParams{Harness: "claude"})
	tuitest.Must(t, err)
	r.Sync()
	r.Sees("lines of memory are not loaded")
	r.Lacks("Context is cut")
	r.Press("C")
	r.Sees("Claude Code takes")
}
