package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
)

// Workspace is the absolute path of a workspace's folder.
type Workspace string

// Abs returns the absolute path of a file of the workspace. A guarded file outside it has that as its name.
func (w Workspace) Abs(path string) string {
	if filepath.IsAbs(path) {
		return UnescapeName(path)
	}
	return filepath.Join(string(w), UnescapeName(path))
}

// Read returns a file of the workspace, or nil if there is none. A file that
// cannot be read is an error, never empty.
func (w Workspace) Read(path string) ([]byte, error) {
	content, err := model.ReadFile(w.Abs(path), model.MaxDocumentBytes)
	return content, readError(path, err)
}

func readError(path string, err error) error {
	switch {
	case Absent(err):
		return nil
	case errors.Is(err, fs.ErrPermission):
		return model.Errorf("%s cannot be read, so it is left alone", path).
			WithHint("make it readable: chmod u+r %s", path)
	case errors.As(err, new(*model.TooLargeError)):
		return model.Errorf("%w", err).
			WithHint("or move it away; if `familiar inbox` lists it, a veto there moves it aside and restores it")
	}
	return err
}

// Stream is Read for a file that need not be held whole. With no file, or a folder
// in its place, use is not called.
func (w Workspace) Stream(path string, use func(content io.Reader, size int64) error) error {
	file, err := os.OpenFile(w.Abs(path), model.ReadFlags, 0)
	if err != nil {
		return readError(path, err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil
	}
	err = StreamOpen(file, use)
	if errors.As(err, new(*model.TooLargeError)) {
		return readError(path, err)
	}
	return err
}

// StreamOpen gives use as much of an open file as there is now, since another program may go on appending.
func StreamOpen(file *os.File, use func(content io.Reader, size int64) error) error {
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

// HashFile returns the hash of a file of the workspace, which is empty if there is none.
func (w Workspace) HashFile(path string) (hash string, err error) {
	err = w.Stream(path, func(content io.Reader, _ int64) (err error) {
		hash, _, err = ledger.HashCopy(io.Discard, content)
		return err
	})
	return hash, err
}

// HashOpen returns the hash and the size of an open file.
func HashOpen(file *os.File) (hash string, size int64, err error) {
	err = StreamOpen(file, func(content io.Reader, _ int64) (err error) {
		hash, size, err = ledger.HashCopy(io.Discard, content)
		return err
	})
	return hash, size, err
}

// Absent reports whether an error means that there is no such file.
func Absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// OpenFolder opens, creating it if need be, a folder of the workspace that is
// reached through no symlink. The handle stays on that folder whatever is renamed later.
func (w Workspace) OpenFolder(dir string) (*os.Root, error) {
	top := string(w)
	if rest, isOutside := strings.CutPrefix(dir, "/"); isOutside {
		top = "/"
		dir = rest
	}
	folder, err := os.OpenRoot(top)
	if dir == "." || dir == "" {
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

// ChangedAt returns when a file last changed. A deletion shows in the nearest folder that is left.
func (w Workspace) ChangedAt(path string) time.Time {
	for ; ; path = filepath.Dir(path) {
		info, err := os.Lstat(w.Abs(path))
		if err == nil {
			return ChangeTime(info).UTC()
		}
		if path == "." {
			return time.Now().UTC()
		}
	}
}

// IsOtherFile reports whether path exists as a file of its own, as it can where letter case counts.
func (w Workspace) IsOtherFile(path, than string) bool {
	one, err := os.Lstat(w.Abs(path))
	other, _ := os.Lstat(w.Abs(than))
	return err == nil && !os.SameFile(one, other)
}

// Relative returns a path that the person gave, absolute or not, as a path in the workspace.
// An absolute one that lies outside stays as it is.
func (w Workspace) Relative(name string) string {
	if inside, err := filepath.Rel(string(w), name); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return filepath.Clean(name)
}

// Stamp changes whenever a file does. Unlike its modification time, it cannot be set back.
func Stamp(info fs.FileInfo) string {
	if info == nil {
		return ""
	}
	return fmt.Sprintf("%d %d %d", info.Sys().(*syscall.Stat_t).Ino, info.Size(), ChangeTime(info).UnixNano())
}
