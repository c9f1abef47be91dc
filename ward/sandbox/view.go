package sandbox

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// access is how a path, and what is below it, appears inside.
type access int

const (
	readOnly access = iota
	writable
	// private is a writable folder of ours in place of the real one.
	private
	// scratch is an empty writable folder that ends with the sandbox.
	scratch
	// layered is the real folder, with changes that end with the sandbox.
	layered
	// empty is an empty read-only folder.
	empty
	// link is a symlink made anew in a folder that replaces the real one.
	link
)

// maxFileMounts bounds the single files mounted in one folder: each costs a mount.
const maxFileMounts = 200

type mount struct {
	access access
	// source is what is shown, if not the path itself.
	source string
}

// view is the file system as it appears inside, by real path. The deepest mount decides.
type view map[string]mount

// covering returns the mount that decides a path, and where it is.
func (v view) covering(path string) (string, mount) {
	for {
		if m, ok := v[path]; ok || path == "/" {
			return path, m
		}
		path = filepath.Dir(path)
	}
}

func (v view) accessTo(path string) access {
	_, m := v.covering(path)
	return m.access
}

// shows reports whether the real file at path can be seen inside.
func (v view) shows(path string) bool {
	_, m := v.covering(path)
	return slices.Contains([]access{readOnly, writable, layered}, m.access) && m.source != os.DevNull
}

// replace puts a mount in place of all that is at and below path.
func (v view) replace(path string, m mount) {
	maps.DeleteFunc(v, func(at string, _ mount) bool { return within(at, path) })
	v[path] = m
}

// hide makes a file or a folder appear empty, if it can be seen.
func (v view) hide(path string) {
	path = realPath(path)
	if v.shows(path) {
		maps.DeleteFunc(v, func(at string, _ mount) bool { return at != path && within(at, path) })
		v.blank(path)
	}
}

// blank makes a real file or folder appear empty, but for the mounts below it.
func (v view) blank(path string) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		v[path] = mount{access: empty}
	} else if err == nil {
		v[path] = mount{source: os.DevNull}
	}
}

// show makes a path lead where it does outside, read-only unless it is already there.
func (v view) show(path string) {
	real, links := trace(path)
	for _, at := range links {
		if target, err := os.Readlink(at); err == nil && !v.shows(at) {
			v[at] = mount{link, target}
		}
	}
	if _, err := os.Stat(real); err == nil && !v.shows(real) && !slices.Contains(scratchFolders(), real) {
		v[real] = mount{}
	}
}

// guard keeps what a path leads to from being changed, replaced or, if it is
// missing, created. A file or a symlink is guarded through its folder: a mount
// on the file itself would vanish when the person saves it by rename.
func (v view) guard(path string) {
	real, links := trace(path)
	for _, at := range links {
		v.seal(filepath.Dir(at))
	}
	if isDir(real) {
		if v.accessTo(real) == writable {
			v[real] = mount{}
		}
		return
	}
	folder := filepath.Dir(real)
	for !isDir(folder) {
		real = folder
		folder = filepath.Dir(folder)
	}
	v.seal(folder)
	if v[real].access == writable {
		delete(v, real)
	}
}

// reserve makes a folder read-only where a harness could otherwise write it. It makes one that is
// missing, since guarding that through its parent would close the harness's other state too.
func (v view) reserve(folder string) {
	real := realPath(folder)
	top, m := v.covering(real)
	switch {
	case m.access == private && top != real && isDir(real):
		v[real] = mount{}
	case m.access == private && top != real:
		v[real] = mount{access: empty}
	case m.access == writable:
		_ = os.MkdirAll(real, 0o700) // where it cannot be made, the agent cannot make it either
		v.guard(real)
	}
}

// seal makes a writable folder read-only, and leaves what it now holds writable.
func (v view) seal(folder string) {
	if v.accessTo(folder) == writable {
		v[folder] = mount{}
		v.mountEntries(folder, writable, func(fs.DirEntry) bool { return true })
	}
}

// mountEntries mounts the chosen sub-folders of a folder, and the newest of its chosen files.
func (v view) mountEntries(folder string, as access, chosen func(fs.DirEntry) bool) {
	entries, _ := os.ReadDir(folder) // what cannot be listed stays as it is
	var files []fs.FileInfo
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if _, decided := v[path]; decided || !chosen(entry) {
			continue
		}
		if entry.IsDir() {
			v[path] = mount{access: as}
		} else if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			files = append(files, info)
		}
	}
	slices.SortStableFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files[:min(len(files), maxFileMounts)] {
		v[filepath.Join(folder, file.Name())] = mount{access: as}
	}
}

// pinAncestors makes a mount point of each folder that leads to a mount and
// could be renamed, since a mount point cannot be.
func (v view) pinAncestors() {
	for _, path := range slices.Sorted(maps.Keys(v)) {
		top, above := v.covering(filepath.Dir(path))
		for dir := filepath.Dir(path); dir != top; dir = filepath.Dir(dir) {
			if above.access == writable {
				v[dir] = above
			} else if (above.access == scratch || above.access == private) && filepath.Dir(dir) == top {
				v[dir] = mount{access: empty}
			}
		}
	}
}

// arguments returns the view as bubblewrap's options, parents first.
func (v view) arguments() []string {
	var args, last []string
	for _, path := range slices.Sorted(maps.Keys(v)) {
		switch m := v[path]; m.access {
		case readOnly:
			args = append(args, "--ro-bind", cmp.Or(m.source, path), path)
		case writable, private:
			args = append(args, "--bind", cmp.Or(m.source, path), path)
		case layered:
			args = append(args, "--overlay-src", path, "--tmp-overlay", path)
		case link:
			args = append(args, "--symlink", m.source, path)
		case scratch:
			args = append(args, "--tmpfs", path)
		case empty:
			args = append(args, "--tmpfs", path)
			last = append(last, "--remount-ro", path)
		}
		if path == "/" {
			args = append(args, "--dev", "/dev", "--proc", "/proc")
		}
	}
	return append(args, last...)
}

// trace returns where an absolute path leads, whether or not that exists, and the symlinks on the way.
func trace(path string) (real string, links []string) {
	const maxLinks = 40
	real = "/"
	for rest := strings.Split(path, "/"); len(rest) > 0; {
		next := filepath.Join(real, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil || len(links) == maxLinks {
			real = next
			continue
		}
		links = append(links, next)
		rest = append(strings.Split(target, "/"), rest...)
		if filepath.IsAbs(target) {
			real = "/"
		}
	}
	return real, links
}

func realPath(path string) string {
	real, _ := trace(path)
	return real
}

// within reports whether path is folder or lies below it.
func within(path, folder string) bool {
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/")
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
