package judge

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"familiar/model"
)

const (
	maxPathBytes = 4096
	maxSymlinks  = 40
	// maxMatches is how many matches of a wildcard are followed on disk; later ones are judged by name.
	maxMatches = 512
)

// resolve returns the real path of abs, and the file there if there is one. Links
// made earlier in the same command count. The last part is followed only if follow is set.
func (h *hearing) resolve(abs string, follow bool) (string, fs.FileInfo) {
	if len(abs) > maxPathBytes {
		return path.Clean(abs), nil
	}
	done := ""
	rest := abs
	if inside, ok := strings.CutPrefix(abs, h.Paths.Workspace); ok && strings.HasPrefix(inside, "/") {
		done = h.Paths.Workspace
		rest = inside
	}
	var info fs.FileInfo
	for hops := 0; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		if part == "" || part == "." {
			continue
		}
		if part == ".." {
			done = done[:max(0, strings.LastIndexByte(done, '/'))]
			info = nil
			continue
		}
		next := done + "/" + part
		var target string
		if target, info = h.linkAt(next); target == "" || hops == maxSymlinks || rest == "" && !follow {
			done = next
			continue
		}
		if hops++; target[0] == '/' {
			done = ""
		}
		rest = target + "/" + rest
		info = nil
	}
	return path.Clean("/" + done), info
}

// linkAt returns where the path points, if it is a symlink, and the file itself.
func (h *hearing) linkAt(abs string) (string, fs.FileInfo) {
	switch {
	case h.links[abs] != "":
		return h.links[abs], nil
	case abs == "/proc/self/cwd":
		return h.dirs[0], nil
	case abs == "/proc/self/root":
		return "/", nil
	case hasAnyPrefix(abs, "/proc/self", "/dev/fd", "/dev/std") || !h.spend(diskCost+len(abs)):
		// These would lead to the enforcer's files, not the agent's.
		return "", nil
	}
	info, err := os.Lstat(abs)
	if err != nil {
		return "", nil
	}
	if info.Mode()&fs.ModeSymlink == 0 {
		return "", info
	}
	target, _ := os.Readlink(abs)
	return target, info
}

// hardLinkOf returns the guarded or wiring file that is the same file as info.
func (h *hearing) hardLinkOf(info fs.FileInfo) string {
	if info == nil || !info.Mode().IsRegular() {
		return ""
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || stat.Nlink < 2 {
		return ""
	}
	for _, file := range h.places.landmarks {
		if other, err := os.Stat(file); h.spend(diskCost) && err == nil && os.SameFile(info, other) {
			return file
		}
	}
	return ""
}

func (h *hearing) exists(abs string) bool {
	_, info := h.linkAt(abs)
	return info != nil
}

func (h *hearing) isFolder(abs string) bool {
	if h.folders[path.Clean(abs)] {
		return true
	}
	if !h.spend(diskCost + len(abs)) {
		return false
	}
	info, err := os.Stat(abs)
	return err == nil && info.IsDir()
}

// locate returns the absolute paths that a word can name: one for each folder that
// the shell may be in, and for each match of its wildcards.
func (h *hearing) locate(name string) []string {
	var found []string
	for _, dir := range h.dirs {
		abs := absolute(dir, name)
		if !h.spend(len(abs)) {
			break
		}
		if hasWildcard(abs) && !isUnknown(abs) {
			found = append(found, h.glob(abs)...)
		} else {
			found = append(found, abs)
		}
		if strings.HasPrefix(name, "/") {
			break
		}
	}
	return found
}

// glob expands an absolute pattern. With no match the word stands for itself, as in the shell.
func (h *hearing) glob(pattern string) []string {
	if len(pattern) > maxPathBytes {
		return []string{plain(pattern)}
	}
	found := []string{""}
	expanded := false
	for part := range strings.SplitSeq(pattern[1:], "/") {
		var next []string
		for _, dir := range found {
			switch {
			case !hasWildcard(part):
				if !expanded || h.exists(dir+"/"+part) {
					next = append(next, dir+"/"+part)
				}
			case part == anyRun+anyRun:
				next = append(append(next, h.guardedFolders(dir)...), h.matchesIn(dir, anyRun)...)
			default:
				next = append(next, h.matchesIn(dir, part)...)
			}
		}
		if found, expanded = next, expanded || hasWildcard(part); !h.spend(stepCost * len(found)) {
			return nil
		}
	}
	if len(found) == 0 {
		return []string{plain(pattern)}
	}
	return found
}

// guardedFolders stands in for a walk of dir under "**": only these folders can matter.
func (h *hearing) guardedFolders(dir string) []string {
	folders := []string{dir}
	clean := path.Clean(dir + "/")
	for _, file := range h.places.guarded {
		if rel, ok := below(clean, path.Dir(file)); ok && rel[0] != '.' {
			folders = append(folders, dir+"/"+rel)
		}
	}
	return slices.Compact(folders)
}

func (h *hearing) matchesIn(dir, pattern string) []string {
	var matches []string
	syntax := globSyntax(pattern)
	for _, entry := range h.entries(dir + "/") {
		name := entry.Name()
		if matched, _ := path.Match(syntax, name); !matched || name[0] == '.' && pattern[0] != '.' && !h.dotGlob {
			continue
		}
		if match := dir + "/" + name; len(matches) < maxMatches || h.matters(path.Clean(match)) {
			matches = append(matches, match)
		}
	}
	return matches
}

// matters reports, from the name alone, whether a path is or holds something that is guarded.
func (h *hearing) matters(abs string) bool {
	if _, class := h.classOf(abs); class != model.Ordinary || h.isPrivate(abs) {
		return true
	}
	return slices.ContainsFunc(h.places.landmarks, func(file string) bool { return holds(abs, file) })
}

// amongGuarded reports whether a folder is the workspace, or one in it that holds guarded files.
func (h *hearing) amongGuarded(dir string) bool {
	return holds(h.Paths.Workspace, dir) && h.matters(dir)
}

func (h *hearing) entries(dir string) []fs.DirEntry {
	if !h.spend(4 * diskCost) {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	h.spend(stepCost / 2 * len(entries))
	return entries
}

// walk visits what is under root, by relative path; it enters a folder only if visit returns true.
func (h *hearing) walk(root, rel string, visit func(rel string, isDir bool) bool) {
	for _, entry := range h.entries(path.Join(root, rel)) {
		if child := path.Join(rel, entry.Name()); visit(child, entry.IsDir()) && entry.IsDir() {
			h.walk(root, child, visit)
		}
	}
}

// repository returns the top of the git work tree that holds dir.
func (h *hearing) repository(dir string) (string, bool) {
	for dir, _ = h.resolve(dir, true); ; dir = path.Dir(dir) {
		if h.exists(path.Join(dir, ".git")) {
			return dir, true
		}
		if dir == "/" {
			return "", false
		}
	}
}
