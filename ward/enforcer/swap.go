package enforcer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/google/renameio/v2"

	"familiar/model"
)

// swap is the replacement of one file, in a folder that is held open.
type swap struct {
	write
	folder *os.Root
	name   string
	mode   fs.FileMode
	// seen and old are the file as it was compared; nil if there was none.
	seen    fs.FileInfo
	old     *os.File
	oldSize int64
	pending *renameio.PendingFile
	// source writes out the version with a hash.
	source func(to io.Writer, hash string) error
}

// replaceAll stages every file before it publishes any. The caller syncs their folders.
func replaceAll(swaps []*swap) error {
	for _, phase := range []func(*swap) error{(*swap).stage, (*swap).publish} {
		if err := together(swaps, func(s *swap) error { return s.explain(phase(s)) }); err != nil {
			return err
		}
	}
	return nil
}

// together does a job for each value at once, so that the file system can serve their syncs with one.
func together[T any](values []T, do func(T) error) error {
	errs := make([]error, len(values))
	var jobs sync.WaitGroup
	for i, value := range values {
		jobs.Go(func() { errs[i] = do(value) })
	}
	jobs.Wait()
	return cmp.Or(errs...)
}

func (s *swap) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errOvertaken):
		return fmt.Errorf("%s: %w", s.path, err)
	}
	return fmt.Errorf("cannot write %s, so nothing was changed: %w\n"+
		"check that its folder is writable and the disk has room", s.path, err)
}

// target returns what the symlink under this name says.
func (s *swap) target() (string, error) {
	target, err := s.folder.Readlink(s.name)
	return nameOf(target), err
}

func (s *swap) compare() (err error) {
	if s.seen, err = s.folder.Lstat(s.name); err != nil && !absent(err) {
		return err
	}
	var found string
	switch {
	case s.seen == nil:
	case s.how == asLink:
		if found, _ = s.target(); found != s.Before || found == "" {
			return fmt.Errorf("%s is no longer the symlink that it was, so it is left alone\n"+
				"decide its drift in `familiar inbox` first", s.path)
		}
	case s.aside != "":
		s.mode = s.seen.Mode().Perm()
	case s.seen.Mode().IsRegular():
		if s.how != overDrift && (s.seen.Mode()&0o200 == 0 || syscall.Access(s.real(), 2) != nil) {
			return fmt.Errorf("%s is read-only, so it is left alone\nmake it writable: chmod u+w %s", s.path, s.path)
		}
		if s.old, err = s.folder.OpenFile(s.name, model.ReadFlags, 0); err != nil {
			return err
		}
		if found, s.oldSize, err = hashOpen(s.old); err != nil {
			return err
		}
		s.mode = s.seen.Mode().Perm()
	case s.how == overDrift && !s.seen.IsDir():
		return nil
	default:
		return fmt.Errorf("%s has become a symlink, or is not a regular file, so it is left alone\n"+
			"decide its drift in `familiar inbox` first, or put a file in its place", s.path)
	}
	if found != s.Before {
		return fmt.Errorf("%s: %w", s.path, errOvertaken)
	}
	return nil
}

func (s *swap) stage() (err error) {
	if s.After == "" || s.how == asLink {
		return nil
	}
	if s.pending, err = renameio.NewPendingFile(s.name, renameio.WithRoot(s.folder), renameio.WithStaticPermissions(s.mode)); err != nil {
		return err
	}
	if s.old != nil {
		// Only root can give a file away, and only root needs to.
		owner := s.seen.Sys().(*syscall.Stat_t)
		_ = s.pending.Chown(int(owner.Uid), int(owner.Gid))
	}
	if err := s.source(s.pending, s.After); err != nil {
		return err
	}
	return s.pending.Sync()
}

func (s *swap) publish() error {
	if now, _ := s.folder.Lstat(s.name); stamp(now) != stamp(s.seen) {
		return errOvertaken
	}
	if s.aside != "" {
		if err := s.folder.Rename(s.name, s.aside); err != nil || s.After == "" {
			return err
		}
	}
	switch {
	case s.After == "":
		return s.folder.Remove(s.name)
	case s.how == asLink:
		return s.folder.Symlink(pathOf(s.After), s.name)
	}
	return s.pending.CloseAtomicallyReplace()
}

func (s *swap) real() string { return filepath.Join(s.folder.Name(), s.name) }

func closeAll(swaps []*swap) {
	for _, s := range swaps {
		s.close()
	}
}

func (s *swap) close() {
	if s.pending != nil {
		_ = s.pending.Cleanup()
	}
	if s.old != nil {
		_ = s.old.Close()
	}
	_ = s.folder.Close()
}

// stamp changes whenever a file does. Unlike its modification time, it cannot be set back.
func stamp(info fs.FileInfo) string {
	if info == nil {
		return ""
	}
	return fmt.Sprintf("%d %d %d", info.Sys().(*syscall.Stat_t).Ino, info.Size(), changeTime(info).UnixNano())
}
