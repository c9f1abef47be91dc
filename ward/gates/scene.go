package gates

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward"
)

// maxLinks is Linux's own limit for one path.
const maxLinks = 40

// Scene is the workspace and what is committed in it.
type Scene struct {
	// Workspace is an absolute path with no symlink in it, and Root is open on it.
	Workspace string
	Root      *os.Root
	// Ward is nil when there is none, and when it is broken.
	Ward       *ward.Ward
	WardBroken bool
	Surface    *ward.Surface
	Identity   model.Identity
}

// relative returns a clean absolute path as the workspace names it.
func (s Scene) relative(abs string) (rel string, inside bool) {
	if abs == s.Workspace {
		return ".", true
	}
	return strings.CutPrefix(abs, strings.TrimSuffix(s.Workspace, "/")+"/")
}

// nameOf returns what the surface calls a clean absolute path.
func (s Scene) nameOf(abs string) string {
	rel, _ := s.relative(abs) // one that lies outside stays as it is
	return rel
}

// lstat takes a name as the surface has it.
func (s Scene) lstat(name string) (fs.FileInfo, error) {
	if path.IsAbs(name) {
		return os.Lstat(name)
	}
	return s.Root.Lstat(name)
}

// stat returns nil for a path that is not there.
func (s Scene) stat(abs string) fs.FileInfo {
	info, _ := s.lstat(s.nameOf(abs))
	return info
}

// follow returns the absolute path that a write to name would reach. Unlike
// filepath.EvalSymlinks it also follows links to what does not exist yet.
func (s Scene) follow(name string) (string, error) {
	at := s.Workspace
	if path.IsAbs(name) {
		at = "/"
	}
	pending := strings.Split(name, "/")
	for links := 0; len(pending) > 0; {
		next := path.Join(at, pending[0])
		pending = pending[1:]
		link, err := s.readlink(next)
		if err != nil {
			at = next
			continue
		}
		if links++; links > maxLinks {
			return "", errors.New("its symlinks form a loop")
		}
		if path.IsAbs(link) {
			at = "/"
		}
		pending = append(strings.Split(link, "/"), pending...)
	}
	return at, nil
}

func (s Scene) readlink(abs string) (string, error) {
	if rel, inside := s.relative(abs); inside {
		return s.Root.Readlink(rel)
	}
	return os.Readlink(abs)
}

// spelledOnDisk returns a path as the file system spells it. Where letter case
// matters, it refuses a new name that would be an existing file where it does not.
func (s Scene) spelledOnDisk(rel string) (string, error) {
	spelled := "."
	if path.IsAbs(rel) {
		spelled = "/"
	}
	for part := range strings.SplitSeq(strings.TrimPrefix(rel, "/"), "/") {
		written := path.Join(spelled, part)
		existing := path.Join(spelled, s.entryLike(spelled, part))
		if existing != written {
			if _, err := s.lstat(written); err != nil {
				return "", fmt.Errorf("%s differs from %s only in letter case or encoding; use that name",
					written, existing)
			}
		}
		spelled = existing
	}
	return spelled, nil
}

// entryLike returns the entry of a folder that differs from name only in letter case or encoding.
// It returns name itself if that is there, or if there is no such entry.
func (s Scene) entryLike(dir, name string) string {
	entries, _ := fs.ReadDir(s.Root.FS(), dir) // a folder that is not there yet has no entry
	if path.IsAbs(dir) {
		entries, _ = os.ReadDir(dir)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name }) {
		return name
	}
	folded := ward.Fold(name)
	for _, entry := range entries {
		if ward.Fold(entry.Name()) == folded {
			return entry.Name()
		}
	}
	return name
}
