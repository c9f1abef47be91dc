package scaffold

import (
	"strings"
	"testing"

	"familiar/model"
	"familiar/model/openclaw"
	"familiar/ward"
)

func TestOpenClawGetsNoFileThatItHasRetired(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	configured := folder(t)
	t.Setenv(openclaw.WorkspaceVariable, configured)
	for _, dir := range []string{configured, folder(t, "openclaw-workspace-state.json", "{}")} {
		must(t, Create(dir, wren))
		if hasAny(dir, "TOOLS.md", "HEARTBEAT.md") || strings.Contains(read(t, dir, model.WardFile), "matches =") {
			t.Errorf("%s has a retired file, or a ward that needs one", dir)
		}
		if report := ward.Validate(dir); !report.Valid || len(report.Notes) > 0 {
			t.Errorf("%v %v", report.Violations, report.Notes)
		}
	}
}

func TestOpenClawsFirstRunIsLeftAlone(t *testing.T) {
	dir := folder(t, openclaw.FirstRunFile, "Who am I?\n", model.SoulFile, "# SOUL.md\n")
	if err := Create(dir, wren); err == nil || hasAny(dir, model.LogsDir, model.MemoryFile, model.WardFile) {
		t.Errorf("the first run was ended: %v", err)
	}
	leftOver := folder(t, openclaw.FirstRunFile, "Who am I?\n", model.MemoryFile, "- tea\n")
	must(t, Create(leftOver, wren))
}
