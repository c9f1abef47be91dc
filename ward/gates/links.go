package gates

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"familiar/model"
	"familiar/ward"
)

// guard knows where the guarded files really are, whatever they are called.
type guard struct {
	Scene
	protected []protectedPlace
	// aliases holds the editable files that are symlinks, by the folded path that they lead to.
	aliases map[string][]string
}

// protectedPlace is a protected file or folder, and where its name really leads.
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
			real, _ := s.follow(name) // a loop leads to no file
			g.aliases[ward.Fold(real)] = append(g.aliases[ward.Fold(real)], name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if real, err := s.follow(name); err == nil {
			g.protected = append(g.protected, protectedPlace{name, ward.Fold(real), s.stat(real)})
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
		if rel, inside := g.relative(candidate); inside && g.Surface.Class(rel) == model.Protected {
			return rel, "leads to"
		}
	}
	real := ward.Fold(abs)
	info := g.stat(abs)
	isGlob := strings.ContainsAny(name, "*?[{")
	for _, p := range g.protected {
		rest, ok := strings.CutPrefix(real, p.real)
		within := ok && (rest == "" || rest[0] == '/')
		if within && g.Surface.Class(p.name+rest) == model.Protected {
			return p.name + rest, "is the target of the symlink"
		}
		if sameFile(info, p.info) && !info.IsDir() {
			return p.name, "is a hard link to"
		}
		if rel, inside := g.relative(abs); inside && isGlob && globMatches(rel, p.name) {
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
