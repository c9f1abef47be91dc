package model

import (
	"os"
	"path/filepath"
)

// ProjectOf returns the project that a folder belongs to: the top of its git checkout, or else the
// folder itself. A checkout of the home folder, as for dotfiles, is no project.
func ProjectOf(dir string) string {
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		dir = real
	}
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	for above := dir; above != home && above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Lstat(filepath.Join(above, ".git")); err == nil {
			return above
		}
	}
	return dir
}
