package gates

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"familiar/model"
	"familiar/ward"
)

// maxLinks is Linux's own limit for one path.
const maxLinks = 40

// guard knows where the guarded files really are, whatever they are called.
type guard struct {
	Scene
	protected []protectedPlace
	// aliases holds the editable files that are symlinks, by the folded path that they lead to.
	aliases map[string][]string
}

type protectedPlace struct {
	name string
	// real is absolute and folded.
	real string
	info fs.FileInfo
}

func newGuard(s Scene) *guard {
	g := &guard{Scene: s, aliases: map[string][]string{}}
	files, _ := s.Surface.Guarded(s.Root.FS())
	names := s.Surface.Anchors()
	for _, name := range files {
		if s.Surface.Class(name) == model.Protected {
			names = append(names, name)
		} else if _, err := s.Root.Readlink(name); err == nil {
			real, _ := follow(s, name) // a loop leads to no file
			g.aliases[ward.Fold(real)] = append(g.aliases[ward.Fold(real)], name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if real, err := follow(s, name); err == nil {
			g.protected = append(g.protected, protectedPlace{name, ward.Fold(real), stat(s, real)})
		}
	}
	return g
}

// protects returns the protected file that a path, which resolves to abs, would change, and how.
func (g *guard) protects(name, abs string) (file, how string) {
	written := path.Clean(name)
	if !path.IsAbs(name) {
		written = path.Join(g.Workspace, name)
	}
	for _, candidate := range []string{abs, written} {
		if rel, inside := relative(g.Scene, candidate); inside && g.Surface.Class(rel) == model.Protected {
			return rel, "leads to"
		}
	}
	real := ward.Fold(abs)
	info := stat(g.Scene, abs)
	isGlob := strings.ContainsAny(name, "*?[{")
	for _, p := range g.protected {
		if rest, ok := strings.CutPrefix(real, p.real); ok && (rest == "" || rest[0] == '/') && g.Surface.Class(p.name+rest) == model.Protected {
			return p.name + rest, "is the target of the symlink"
		}
		if sameFile(info, p.info) && !info.IsDir() {
			return p.name, "is a hard link to"
		}
		if rel, inside := relative(g.Scene, abs); inside && isGlob && globMatches(rel, p.name) {
			return p.name, "is a glob that matches"
		}
	}
	return "", ""
}

func globMatches(glob, name string) bool {
	// The matcher backtracks, and no honest path has this many wildcards.
	if strings.Count(glob, "*")+strings.Count(glob, "{") > 8 {
		return false
	}
	matches, _ := doublestar.Match(ward.Fold(glob), ward.Fold(name))
	return matches
}

func sameFile(a, b fs.FileInfo) bool { return a != nil && b != nil && os.SameFile(a, b) }

// relative returns a clean absolute path as the workspace names it.
func relative(s Scene, abs string) (rel string, inside bool) {
	if abs == s.Workspace {
		return ".", true
	}
	return strings.CutPrefix(abs, strings.TrimSuffix(s.Workspace, "/")+"/")
}

func stat(s Scene, abs string) (info fs.FileInfo) {
	if rel, inside := relative(s, abs); inside {
		info, _ = s.Root.Lstat(rel)
	} else {
		info, _ = os.Lstat(abs)
	}
	return info
}

// follow returns the absolute path that a write to name would reach. Unlike
// filepath.EvalSymlinks it also follows links to what does not exist yet.
func follow(s Scene, name string) (string, error) {
	at := s.Workspace
	if path.IsAbs(name) {
		at = "/"
	}
	pending := strings.Split(name, "/")
	for links := 0; len(pending) > 0; {
		next := path.Join(at, pending[0])
		pending = pending[1:]
		link, err := readlink(s, next)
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

func readlink(s Scene, abs string) (string, error) {
	if rel, inside := relative(s, abs); inside {
		return s.Root.Readlink(rel)
	}
	return os.Readlink(abs)
}

// spelledOnDisk returns a path as the file system spells it. Where letter case
// matters, it refuses a new name that would be an existing file where it does not.
func spelledOnDisk(s Scene, rel string) (string, error) {
	dir := "."
	parts := strings.Split(rel, "/")
	for _, part := range parts {
		entries, _ := fs.ReadDir(s.Root.FS(), dir) // a folder that is not there yet has no entry to clash with
		if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == part }) {
			folded := ward.Fold(part)
			if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return ward.Fold(e.Name()) == folded }); i >= 0 {
				if _, err := s.Root.Lstat(path.Join(dir, part)); err != nil {
					return "", fmt.Errorf("%s differs from %s only in letter case or encoding; use that name", path.Join(dir, part), path.Join(dir, entries[i].Name()))
				}
				part = entries[i].Name()
			}
		}
		dir = path.Join(dir, part)
	}
	return dir, nil
}
