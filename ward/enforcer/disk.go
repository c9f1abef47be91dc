package enforcer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"familiar/model"
)

func (e *enforcer) abs(path string) string { return filepath.Join(e.Paths.Workspace, pathOf(path)) }

// read returns a file of the workspace, or nil if there is none. A file that
// cannot be read is an error, never empty.
func (e *enforcer) read(path string) ([]byte, error) {
	content, err := model.ReadFile(e.abs(path), model.MaxDocumentBytes)
	switch {
	case absent(err):
		return nil, nil
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("%s cannot be read, so it is left alone\nmake it readable: chmod u+r %s", path, path)
	}
	return content, err
}

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// linkOf returns the real path of a file that a symlink leads to, and nothing for any other.
func (e *enforcer) linkOf(path string) string {
	if real, err := filepath.EvalSymlinks(e.abs(path)); err == nil && real != e.abs(path) {
		return nameOf(real)
	}
	return ""
}

// danglingLinkOf is linkOf for a symlink whose target may be gone.
func (e *enforcer) danglingLinkOf(path string) string {
	target, err := os.Readlink(e.abs(path))
	if err != nil {
		return ""
	}
	if !filepath.IsAbs(target) {
		target = filepath.Dir(e.abs(path)) + "/" + target // Join would resolve ".." before symlinks
	}
	dir, name := filepath.Split(target)
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return ""
	}
	return nameOf(filepath.Join(dir, name))
}

// openFolder opens, creating it if need be, a folder of the workspace that is
// reached through no symlink. The handle stays on that folder whatever is renamed later.
func (e *enforcer) openFolder(dir string) (*os.Root, error) {
	folder, err := os.OpenRoot(e.Paths.Workspace)
	if dir == "." {
		return folder, err
	}
	for name := range strings.SplitSeq(dir, "/") {
		if err != nil {
			break
		}
		parent := folder
		folder, err = openChild(parent, name)
		_ = parent.Close()
	}
	return folder, err
}

func openChild(parent *os.Root, name string) (*os.Root, error) {
	if err := parent.Mkdir(name, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	notFolder := fmt.Errorf("%s is a symlink or a file where a folder belongs\nremove it and try again", filepath.Join(parent.Name(), name))
	named, err := parent.Lstat(name)
	if err != nil || !named.IsDir() {
		return nil, notFolder
	}
	child, err := parent.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	if opened, err := child.Stat("."); err != nil || !os.SameFile(named, opened) {
		_ = child.Close()
		return nil, notFolder
	}
	return child, nil
}
