package harness

import (
	"os"
	"path/filepath"
	"strings"

	"familiar/model"
)

// claudeMemory lists the folders of Claude Code's auto-memory. It names one after the top of the
// project's repository, unless a setting moves it.
func claudeMemory(folder, project string) []string {
	places := []string{"projects/*/memory/"}
	settings := []string{filepath.Join(folder, "settings.json")}
	if project != "" {
		const longest = 200
		name := dashed(repositoryOf(project))
		if len(name) > longest {
			name = name[:longest] + "-*" // it adds a hash of its own
		}
		places = []string{"projects/" + name + "/memory/"}
		settings = append(settings, filepath.Join(project, ".claude", "settings.local.json"))
	}
	for _, file := range settings {
		moved := readSettings(file).Text("autoMemoryDirectory")
		if filepath.IsAbs(moved) || strings.HasPrefix(moved, "~/") {
			places = append(places, filepath.Join(moved, "*.md"))
		}
	}
	return places
}

// repositoryOf returns the top of the main working tree that holds a folder, or else the folder.
func repositoryOf(project string) string {
	for dir := project; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
			continue
		}
		pointer, _ := model.ReadFile(filepath.Join(dir, ".git"), model.MaxDocumentBytes) // a folder has none
		main, _, isWorktree := strings.Cut(strings.TrimPrefix(string(pointer), "gitdir: "), "/.git/worktrees/")
		if isWorktree && filepath.IsAbs(main) {
			return main
		}
		return dir
	}
	return project
}
