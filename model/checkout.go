package model

import (
	"os"
	"path/filepath"
	"strings"
)

// CheckoutOf returns the nearest folder, at or above dir, that has a .git. It is empty if none has.
func CheckoutOf(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return ""
}

// IsMainCheckout is true of the top of a checkout, unless it is a linked worktree or a submodule.
func IsMainCheckout(dir string) bool {
	git, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil && git.IsDir()
}

// GitPointer returns the path that one of git's one-line files names, such as a worktree's .git.
// It is empty if the file cannot be read.
func GitPointer(file string) string {
	content, _ := ReadFile(file, MaxConfigBytes)
	named := strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:"))
	if named == "" || filepath.IsAbs(named) {
		return named
	}
	return filepath.Join(filepath.Dir(file), named)
}
