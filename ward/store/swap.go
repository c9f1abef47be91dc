package store

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/store/disk"
)

const (
	// manyFiles is where a write stops spending a sync and a descriptor on each file.
	manyFiles = 32
	// manyFolders is where one sync of the file system costs less than one for each folder.
	manyFolders = 128
)

// swap is the replacement of one file. Its folder is open only during a step, so that any number can be under way.
type swap struct {
	Write
	folder *os.Root
	// dir and dirInfo are the folder in which the file was compared.
	dir     string
	dirInfo fs.FileInfo
	name    string
	mode    fs.FileMode
	// seen and old are the file as it was compared; nil if there was none.
	seen    fs.FileInfo
	old     *os.File
	oldSize int64
	// staged is the name of the new file until it is published.
	staged string
	// source writes out the version with a hash.
	source func(to io.Writer, hash string) error
}

// replaceAll has every new file on disk before it publishes any, and every new name before it returns.
func replaceAll(swaps []*swap) error {
	written := slices.DeleteFunc(slices.Clone(swaps), func(s *swap) bool { return s.After == "" || s.How == AsLink })
	few := len(written) <= manyFiles
	for _, s := range written {
		if err := s.inFolder(func() error { return s.stage(few) }); err != nil {
			return s.explain(err)
		}
	}
	if !few {
		if err := flush(onePer(written, (*swap).device), syncFileSystem); err != nil {
			return err
		}
	}
	if err := publishAll(swaps); err != nil {
		return err
	}
	if folders := onePer(swaps, func(s *swap) string { return s.dir }); len(folders) <= manyFolders {
		return flush(folders, (*os.File).Sync)
	}
	return flush(onePer(swaps, (*swap).device), syncFileSystem)
}

// publishAll works on several files at once, as freeing each old one can wait for the drive.
func publishAll(swaps []*swap) error {
	var jobs errgroup.Group
	jobs.SetLimit(manyFiles)
	for _, s := range swaps {
		jobs.Go(func() error {
			if err := s.inFolder(s.publish); err != nil {
				return s.explain(err)
			}
			return nil
		})
	}
	return jobs.Wait()
}

func onePer(swaps []*swap, key func(*swap) string) []*swap {
	chosen := map[string]*swap{}
	for _, s := range swaps {
		chosen[key(s)] = s
	}
	return slices.Collect(maps.Values(chosen))
}

func (s *swap) device() string { return fmt.Sprint(s.dirInfo.Sys().(*syscall.Stat_t).Dev) }

// flush syncs the folder of each swap.
func flush(swaps []*swap, sync func(folder *os.File) error) error {
	for _, s := range swaps {
		folder, err := os.Open(s.dir)
		if err == nil {
			err = errors.Join(sync(folder), folder.Close())
		}
		if err != nil {
			return s.explain(err)
		}
	}
	return nil
}

// lookIn makes a folder the swap's own, does the first step there, and closes it.
func (s *swap) lookIn(folder *os.Root, look func() error) (err error) {
	defer folder.Close()
	s.folder = folder
	s.dir = folder.Name()
	if s.dirInfo, err = folder.Stat("."); err != nil {
		return err
	}
	return look()
}

// inFolder does a later step, unless the folder's path has come to lead elsewhere.
func (s *swap) inFolder(do func() error) (err error) {
	if s.folder, err = os.OpenRoot(s.dir); disk.Absent(err) {
		return ErrOvertaken
	} else if err != nil {
		return err
	}
	defer s.folder.Close()
	if now, err := s.folder.Stat("."); err != nil || !os.SameFile(now, s.dirInfo) {
		return ErrOvertaken
	}
	return do()
}

func (s *swap) explain(err error) error {
	if errors.Is(err, ErrOvertaken) {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	return model.Errorf("cannot write %s, so nothing was changed: %w", s.Path, err).
		WithHint("check that its folder is writable and the disk has room")
}

// present returns what is under the name now: a hash, or for a link its target.
func (s *swap) present() (string, error) {
	if s.How == AsLink {
		target, err := s.folder.Readlink(s.name)
		return disk.EscapeName(target), err
	}
	file, err := os.OpenFile(s.real(), model.ReadFlags, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash, _, err := disk.HashOpen(file)
	return hash, err
}

// removeIfHollow removes a folder that holds only folders.
func removeIfHollow(parent *os.Root, name string) {
	if info, err := parent.Lstat(name); err != nil || !info.IsDir() {
		return
	}
	children, _ := fs.ReadDir(parent.FS(), name)
	for _, child := range children {
		removeIfHollow(parent, name+"/"+child.Name())
	}
	_ = parent.Remove(name) // one that holds anything else stays
}

func (s *swap) compare() (err error) {
	if s.Before == "" && s.How != AsLink {
		removeIfHollow(s.folder, s.name)
	}
	if s.seen, err = s.folder.Lstat(s.name); err != nil && !disk.Absent(err) {
		return err
	}
	var found string
	switch {
	case s.seen == nil:
	case s.How == AsLink:
		if found, _ = s.present(); found != s.Before || found == "" {
			return model.Errorf("%s is no longer the symlink that it was, so it is left alone", s.Path).
				WithHint("decide its drift in `familiar inbox` first")
		}
	case s.Aside != "":
		s.mode = s.seen.Mode().Perm()
	case s.seen.Mode().IsRegular():
		if s.How != OverDrift && (s.seen.Mode()&0o200 == 0 || syscall.Access(s.real(), 2) != nil) {
			return model.Errorf("%s is read-only, so it is left alone", s.Path).
				WithHint("make it writable: chmod u+w %s", s.Path)
		}
		if s.old, err = s.folder.OpenFile(s.name, model.ReadFlags, 0); err != nil {
			return err
		}
		if found, s.oldSize, err = disk.HashOpen(s.old); err != nil {
			return err
		}
		s.mode = s.seen.Mode().Perm()
	case s.How == OverDrift && !s.seen.IsDir():
		return nil
	case s.seen.IsDir():
		return model.Errorf("%s has become a folder that holds other files, so nothing was changed", s.Path).
			WithHint("move that folder away, and try again")
	default:
		return model.Errorf("%s has become a symlink, or is not a regular file, so it is left alone", s.Path).
			WithHint("decide its drift in `familiar inbox` first, or put a file in its place")
	}
	if found != s.Before {
		return fmt.Errorf("%s: %w", s.Path, ErrOvertaken)
	}
	return nil
}

// stage writes the new file beside the old one, under a dot, its name and digits.
func (s *swap) stage(sync bool) error {
	name := fmt.Sprintf("%s%019d", stagedPrefix(s.name), rand.Int64())
	file, err := s.folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	s.staged = name
	if s.seen != nil && s.seen.Mode().IsRegular() {
		// Only root can give a file away, and only root needs to.
		owner := s.seen.Sys().(*syscall.Stat_t)
		_ = file.Chown(int(owner.Uid), int(owner.Gid))
	}
	err = cmp.Or(s.source(file, s.After), file.Chmod(s.mode))
	if err == nil && sync {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}

// stagedPrefix leaves room for the digits within the longest name that a file may have.
func stagedPrefix(name string) string {
	return "." + strings.TrimSuffix(words.Shorten(name, 200), "…")
}

func (s *swap) publish() error {
	if now, _ := s.folder.Lstat(s.name); disk.Stamp(now) != disk.Stamp(s.seen) {
		return ErrOvertaken
	}
	if s.Aside != "" {
		if err := s.folder.Rename(s.name, s.Aside); err != nil || s.After == "" {
			return err
		}
	}
	switch {
	case s.After == "":
		return s.folder.Remove(s.name)
	case s.How == AsLink:
		return s.folder.Symlink(disk.UnescapeName(s.After), s.name)
	}
	err := s.folder.Rename(s.staged, s.name)
	if err == nil {
		s.staged = ""
	}
	return err
}

func (s *swap) real() string { return filepath.Join(s.dir, s.name) }

func closeAll(swaps []*swap) {
	for _, s := range swaps {
		s.closeOld()
		if s.staged != "" {
			_ = s.inFolder(func() error { return s.folder.Remove(s.staged) })
		}
	}
}

func (s *swap) closeOld() {
	if s.old != nil {
		_ = s.old.Close()
		s.old = nil
	}
}
