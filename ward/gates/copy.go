package gates

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"familiar/model"
)

// How much of the workspace a trial copy takes, besides the guarded files.
const (
	maxCopyBytes   = 256 << 20
	maxCopyEntries = 20_000
)

// inCopy runs a check in a throwaway copy of the workspace with the changes made.
// Argv is its first command, which shows whether a copy is worth making.
func inCopy(
	ctx context.Context, s Scene, changes []model.Change, run Runner, argv []string,
	try func(dir string) outcome,
) outcome {
	dir, err := os.MkdirTemp("", "familiar-trial-")
	if err != nil {
		return outcome{model.Missing, "no trial copy: " + err.Error()}
	}
	defer removeCopy(dir)
	if _, err := run(ctx, dir, argv, false); errors.Is(err, ErrCannotConfine) {
		return outcome{model.Pending, fmt.Sprintf(
			"`%s` would run proposed code, and %v: it waits for you",
			strings.Join(argv, " "), ErrCannotConfine)}
	}
	left, err := fillCopy(ctx, s, changes, dir)
	if err != nil {
		return outcome{model.Missing, "no trial copy: " + err.Error()}
	}
	result := try(dir)
	if len(left) > 0 {
		result.detail += "\nthe trial copy had no room for " + strings.Join(left[:min(len(left), 5)], ", ")
		if result.result == model.Failed {
			result.result = model.Missing
		}
	}
	return result
}

// removeCopy also removes what a command made read-only, as Go's module cache is.
func removeCopy(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	if root, err := os.OpenRoot(dir); err == nil {
		defer root.Close()
		_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() {
				_ = root.Chmod(name, 0o700)
			}
			return nil
		})
	}
	_ = os.RemoveAll(dir)
}

// copier copies from the workspace into a trial copy.
type copier struct {
	Scene
	to *os.Root
}

// fillCopy copies the workspace into dir and makes the changes there.
// It returns the top-level files and folders whose ordinary work did not fit.
func fillCopy(ctx context.Context, s Scene, changes []model.Change, dir string) (left []string, err error) {
	to, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer to.Close()
	c := copier{s, to}
	names, left, err := c.choose(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// What vanished meanwhile or may not be read would be as absent to a command in the workspace.
		err := c.copy(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
	}
	for _, change := range changes {
		if err := c.apply(change); err != nil {
			return nil, err
		}
	}
	return left, nil
}

func (c copier) apply(change model.Change) error {
	if path.IsAbs(change.Path) {
		return nil // the copy is of the workspace alone, and such a change always waits for the person
	}
	if change.After == nil {
		return c.to.RemoveAll(change.Path)
	}
	if err := c.to.MkdirAll(path.Dir(change.Path), 0o755); err != nil {
		return err
	}
	return c.to.WriteFile(change.Path, change.After, 0o644)
}

// choose takes each top-level entry whole or not at all, files first, so that a
// Makefile is never crowded out. Guarded files are taken wherever they are.
func (c copier) choose(ctx context.Context) (names, left []string, err error) {
	top, err := fs.ReadDir(c.Root.FS(), ".")
	if err != nil {
		return nil, nil, err
	}
	var used int64
	for _, folders := range []bool{false, true} {
		for _, entry := range top {
			if entry.IsDir() != folders || entry.Name() == ".git" {
				continue
			}
			found, size, fits := c.measure(ctx, entry, maxCopyEntries-len(names), maxCopyBytes-used)
			if fits {
				names = append(names, found...)
				used += size
			} else {
				left = append(left, entry.Name())
			}
		}
	}
	if len(left) > 0 {
		guarded, _ := c.Surface.Guarded(c.Root.FS())
		names = append(names, guarded...)
	}
	return names, left, nil
}

// measure lists a top-level entry and all below it, and stops as soon as that does not fit.
func (c copier) measure(
	ctx context.Context, top fs.DirEntry, maxEntries int, maxBytes int64,
) (names []string, size int64, fits bool) {
	visit := func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		if entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
		names = append(names, name)
		if len(names) > maxEntries || size > maxBytes {
			return errors.New("no room")
		}
		return ctx.Err()
	}
	var err error
	if top.IsDir() {
		err = fs.WalkDir(c.Root.FS(), top.Name(), visit)
	} else {
		err = visit(top.Name(), top, nil)
	}
	return names, size, err == nil
}

func (c copier) copy(name string) error {
	if _, err := c.to.Lstat(name); err == nil {
		return nil
	}
	info, err := c.Root.Lstat(name)
	if err != nil {
		return err
	}
	if err := c.to.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	switch {
	case info.IsDir():
		return c.to.Mkdir(name, 0o755)
	case info.Mode()&fs.ModeSymlink != 0:
		return c.copyLink(name)
	case !info.Mode().IsRegular():
		return nil
	}
	from, err := c.Root.OpenFile(name, model.ReadFlags, 0)
	if err != nil {
		return err
	}
	defer from.Close()
	file, err := c.to.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, io.LimitReader(from, info.Size()))
	return errors.Join(err, file.Close())
}

// copyLink points a link within the workspace at the copy, never back at the real file.
func (c copier) copyLink(name string) error {
	real, err := c.follow(name)
	if err != nil {
		return nil // a loop leads to no file
	}
	if rel, inside := c.relative(real); inside {
		if real, err = filepath.Rel(path.Dir(name), rel); err != nil {
			return err
		}
	} else if c.Surface.Class(name) == model.Protected {
		// Kept in a dotfiles folder, say, which a sandbox may not show.
		if content, err := model.ReadFile(real, model.MaxDocumentBytes); err == nil {
			return c.to.WriteFile(name, content, 0o644)
		}
	}
	return c.to.Symlink(real, name)
}
