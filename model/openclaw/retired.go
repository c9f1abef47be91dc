package openclaw

import (
	"os"
	"path/filepath"
	"slices"
)

// FirstRunFile is in a workspace until its agent has had its first conversation.
const FirstRunFile = "BOOTSTRAP.md"

// LivesIn reports whether an agent of OpenClaw lives in dir, here or on the machine that it came from.
func LivesIn(dir string) bool {
	_, configured := Load().AgentIn(dir)
	traces := []string{FirstRunFile, "openclaw-workspace-state.json", ".openclaw/workspace-state.json"}
	return configured || slices.ContainsFunc(traces, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	})
}

// HasRetired reports whether OpenClaw no longer loads a file of the workspace, and its doctor deletes it.
func HasRetired(name string) bool { return name == "TOOLS.md" || name == "HEARTBEAT.md" }
