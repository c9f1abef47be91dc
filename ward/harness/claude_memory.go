package harness

import (
	"path/filepath"

	"familiar/model/claudecode"
)

// claudeMemory lists the folders of Claude Code's auto-memory.
func claudeMemory(folder, project string) []string {
	var places []string
	for _, moved := range claudecode.MovedFolders(folder, project) {
		places = append(places, filepath.Join(moved, "*.md"))
	}
	if project == "" {
		return append(places, "projects/*/memory/")
	}
	_, repository := claudecode.ProjectOf(project)
	for _, usual := range claudecode.DefaultFolders(folder, repository) {
		places = append(places, "projects/"+filepath.Base(filepath.Dir(usual))+"/memory/")
	}
	return places
}
