package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDoctorSaysWhatTheContextLoses(t *testing.T) {
	t.Parallel()
	n := newNewcomer(t)
	n.must(os.RemoveAll(n.paths.State))
	n.put(filepath.Join(n.paths.Workspace, "TOOLS.md"), strings.Repeat("- a note on a tool\n", 2000))
	n.run(0, "connect claude --yes")
	n.run(0, "doctor", "Claude Code takes 10,000 characters", "of TOOLS.md")
}
