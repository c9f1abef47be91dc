package model

import (
	"os"
	"path/filepath"
)

// InProject reports whether a folder is part of a project. A project that is no checkout has the folders
// below it, but for checkouts. The home folder and those above it would have everything, so they have none.
func InProject(project, dir string) bool {
	own := ProjectOf(dir)
	isBelow := func(path string) bool {
		rel, err := filepath.Rel(project, path)
		return err == nil && filepath.IsLocal(rel)
	}
	return own == project || isBelow(own) && !isCheckout(own) && !isBelow(realHome())
}

// ProjectOf returns the project that a folder belongs to: the top of its git checkout, or else the
// folder itself. A checkout of the home folder, as for dotfiles, is no project.
func ProjectOf(dir string) string {
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		dir = real
	}
	home := realHome()
	for above := dir; above != home && above != filepath.Dir(above); above = filepath.Dir(above) {
		if isCheckout(above) {
			return above
		}
	}
	return dir
}

func isCheckout(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

func realHome() string {
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	return home
}
