package notes

import (
	"cmp"
	"os"
	"path/filepath"

	"golang.org/x/text/unicode/norm"

	"familiar/model"
	"familiar/model/claudecode"
)

// ClaudeCodeMemory returns the folder in which Claude Code keeps memory for the project that dir is in.
func ClaudeCodeMemory(dir string) (folder string, ok bool) {
	home, _ := os.UserHomeDir()
	config := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", false
	}
	_, project := claudecode.ProjectOf(dir)
	usual := claudecode.DefaultFolders(config, norm.NFC.String(project))
	for _, folder := range append(claudecode.MovedFolders(config, dir), usual...) {
		if _, err := os.Stat(filepath.Join(folder, model.MemoryFile)); err == nil && filepath.IsAbs(folder) {
			return folder, true
		}
	}
	return "", false
}
