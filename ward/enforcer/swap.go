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

func replaceAll(swaps []*swap) error {
	for _, phase := range []func(*swap) error{(*swap).stage, (*swap).publish} {
		for _, s := range swaps {
			if err := phase(s); errors.Is(err, errOvertaken) {
				return fmt.Errorf("%s: %w", s.path, err)
			} else if err != nil {
				return fmt.Errorf("cannot write %s, so nothing was changed: %w\ncheck that its folder is writable and the disk has room", s.path, err)
			}
		}
	}
	return nil
}

func (s *swap) compare() (err error) {
	if s.seen, err = s.folder.Lstat(s.name); err != nil && !absent(err) {
		return err
	}
	var found string
	switch {
	case s.seen == nil:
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
	if s.After == "" {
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
	var err error
	if s.After == "" {
		err = s.folder.Remove(s.name)
	} else {
		err = s.pending.CloseAtomicallyReplace()
	}
	if err != nil {
		return err
	}
	folder, err := s.folder.Open(".")
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}

func (s *swap) real() string { return filepath.Join(s.folder.Name(), s.name) }

// removeTemporaries removes what renameio had staged: a dot, the name and digits.
func (s *swap) removeTemporaries() {
	siblings, _ := fs.ReadDir(s.folder.FS(), ".")
	for _, sibling := range siblings {
		digits, ok := strings.CutPrefix(sibling.Name(), "."+s.name)
		if ok && len(digits) > 8 && strings.Trim(digits, "0123456789") == "" {
			_ = s.folder.Remove(sibling.Name())
		}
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
