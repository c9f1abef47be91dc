package disk

import (
	"iter"
	"os"
	"path/filepath"
	"slices"

	"familiar/ward/ledger"
)

// LinkOf returns the real path of a file that a symlink leads to, and nothing for any other.
func (w Workspace) LinkOf(path string) string {
	if real, err := filepath.EvalSymlinks(w.Abs(path)); err == nil && real != w.Abs(path) {
		return EscapeName(real)
	}
	return ""
}

// DanglingLinkOf is LinkOf for a symlink whose target may be gone.
func (w Workspace) DanglingLinkOf(path string) string {
	target, err := os.Readlink(w.Abs(path))
	if err != nil {
		return ""
	}
	if !filepath.IsAbs(target) {
		target = filepath.Dir(w.Abs(path)) + "/" + target // Join would resolve ".." before symlinks
	}
	dir, name := filepath.Split(target)
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return ""
	}
	return EscapeName(filepath.Join(dir, name))
}

// FirstLink returns the first symlink on the way to a file, which may be the file itself.
func (w Workspace) FirstLink(path string) ledger.Symlink {
	for _, place := range slices.Backward(slices.Collect(UpFrom(path))) {
		if target, err := os.Readlink(w.Abs(place)); err == nil {
			return ledger.Symlink{Path: place, Target: EscapeName(target)}
		}
	}
	return ledger.Symlink{}
}

// UpFrom yields a path, and then each folder above it, short of the workspace or the root.
func UpFrom(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for path != "." && path != "/" && yield(path) {
			path = filepath.Dir(path)
		}
	}
}
