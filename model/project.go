package model

import (
	"os"
	"path/filepath"
)

// InProject reports whether a folder is part of a project. A project that is no checkout has the folders
// below it, but for checkouts. The home folder and those above it would have everything, so they have none.
func InProject(project, dir string) bool {
	own := ProjectOf(dir)
	return own == project || holds(project, own) && CheckoutOf(own) != own && !holds(project, realHome())
}

// ProjectOf returns the project that a folder belongs to: the top of its git checkout, or else the
// folder itself. A checkout of the home folder, as for dotfiles, is no project.
func ProjectOf(dir string) string {
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		dir = real
	}
	if top := CheckoutOf(dir); top != "" && !holds(top, realHome()) {
		return top
	}
	return dir
}

// holds reports whether a path is the folder, or lies below it.
func holds(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}

func realHome() string {
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	return home
}
