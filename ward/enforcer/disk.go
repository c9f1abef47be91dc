package enforcer

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"familiar/model"
	"familiar/ward/ledger"
)

func (e *enforcer) abs(path string) string { return filepath.Join(e.Paths.Workspace, pathOf(path)) }

// read returns a file of the workspace, or nil if there is none. A file that
// cannot be read is an error, never empty.
func (e *enforcer) read(path string) ([]byte, error) {
	content, err := model.ReadFile(e.abs(path), model.MaxDocumentBytes)
	return content, readError(path, err)
}

func readError(path string, err error) error {
	switch {
	case absent(err):
		return nil
	case errors.Is(err, fs.ErrPermission):
		return model.Errorf("%s cannot be read, so it is left alone", path).
			WithHint("make it readable: chmod u+r %s", path)
	}
	return err
}

// stream is read for a file that need not be held whole. With no file, use is not called.
func (e *enforcer) stream(path string, use func(content io.Reader, size int64) error) error {
	file, err := os.OpenFile(e.abs(path), model.ReadFlags, 0)
	if err != nil {
		return readError(path, err)
	}
	defer file.Close()
	return streamOpen(file, use)
}

// streamOpen gives use as much of an open file as there is now, since another program may go on appending.
func streamOpen(file *os.File, use func(content io.Reader, size int64) error) error {
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", file.Name())
	case info.Size() > model.MaxDocumentBytes:
		return &model.TooLargeError{What: file.Name(), Limit: model.MaxDocumentBytes}
	}
	// A LimitedReader also keeps io.Copy's buffer as small as the file.
	return use(io.LimitReader(io.NewSectionReader(file, 0, info.Size()), info.Size()), info.Size())
}

// hashFile returns the hash of a file of the workspace, which is empty if there is none.
func (e *enforcer) hashFile(path string) (hash string, err error) {
	err = e.stream(path, func(content io.Reader, _ int64) (err error) {
		hash, _, err = ledger.HashCopy(io.Discard, content)
		return err
	})
	return hash, err
}

// hashOpen returns the hash and the size of an open file.
func hashOpen(file *os.File) (hash string, size int64, err error) {
	err = streamOpen(file, func(content io.Reader, _ int64) (err error) {
		hash, size, err = ledger.HashCopy(io.Discard, content)
		return err
	})
	return hash, size, err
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
	notFolder := model.Errorf("%s is a symlink or a file where a folder belongs", filepath.Join(parent.Name(), name)).
		WithHint("remove it and try again")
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
