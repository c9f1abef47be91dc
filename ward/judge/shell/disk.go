package shell

import (
	"io/fs"
	"os"
	"path"
	"strings"
)

const (
	// MaxPathBytes is the longest path that is looked up.
	MaxPathBytes = 4096
	maxSymlinks  = 40
	// maxMatches is how many matches of a wildcard are followed on disk; later ones are judged by name.
	maxMatches = 512
)

// Disk is the file system as the call would find it at the step that is being followed: the
// real one, which is only read, under what the call has made so far.
type Disk struct {
	env    *Env
	budget *Budget
	state  *State

	// files, links and folders are what the call has made, by absolute path.
	files   map[string]*Pipe
	links   map[string]string
	folders map[string]bool
}

// Resolve returns the real path of abs, and the file there if there is one. Links
// made earlier in the same command count. The last part is followed only if follow is set.
func (d *Disk) Resolve(abs string, follow bool) (string, fs.FileInfo) {
	if len(abs) > MaxPathBytes {
		return path.Clean(abs), nil
	}
	done := ""
	rest := abs
	if inside, ok := strings.CutPrefix(abs, d.env.Workspace); ok && strings.HasPrefix(inside, "/") {
		done = d.env.Workspace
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
		target, info = d.linkAt(next)
		if target == "" || hops == maxSymlinks || rest == "" && !follow {
			done = next
			continue
		}
		hops++
		if target[0] == '/' {
			done = ""
		}
		rest = target + "/" + rest
		info = nil
	}
	return path.Clean("/" + done), info
}

// linkAt returns where the path points, if it is a symlink, and the file itself.
func (d *Disk) linkAt(abs string) (string, fs.FileInfo) {
	switch {
	case d.links[abs] != "":
		return d.links[abs], nil
	case abs == "/proc/self/cwd":
		return d.state.Dirs[0], nil
	case abs == "/proc/self/root":
		return "/", nil
	case HasAnyPrefix(abs, "/proc/self", "/dev/fd", "/dev/std") || !d.budget.Spend(DiskCost+len(abs)):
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

// Exists reports whether the path is on the real disk.
func (d *Disk) Exists(abs string) bool {
	_, info := d.linkAt(abs)
	return info != nil
}

// IsFolder reports whether the path leads to a folder, or to one that the call makes.
func (d *Disk) IsFolder(abs string) bool {
	if d.folders[path.Clean(abs)] {
		return true
	}
	if !d.budget.Spend(DiskCost + len(abs)) {
		return false
	}
	info, err := os.Stat(abs)
	return err == nil && info.IsDir()
}

func (d *Disk) entries(dir string) []fs.DirEntry {
	if !d.budget.Spend(4 * DiskCost) {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	d.budget.Spend(StepCost / 2 * len(entries))
	return entries
}

// Walk visits what is under root, by relative path; it enters a folder only if visit returns true.
func (d *Disk) Walk(root, rel string, visit func(rel string, isDir bool) bool) {
	for _, entry := range d.entries(path.Join(root, rel)) {
		if child := path.Join(rel, entry.Name()); visit(child, entry.IsDir()) && entry.IsDir() {
			d.Walk(root, child, visit)
		}
	}
}

// Repository returns the top of the git work tree that holds dir.
func (d *Disk) Repository(dir string) (string, bool) {
	for dir, _ = d.Resolve(dir, true); ; dir = path.Dir(dir) {
		if d.Exists(path.Join(dir, ".git")) {
			return dir, true
		}
		if dir == "/" {
			return "", false
		}
	}
}

// AddLink notes a symlink that the call makes.
func (d *Disk) AddLink(abs, target string) {
	if d.links == nil {
		d.links = map[string]string{}
	}
	d.links[abs] = target
}

// AddFolder notes a folder that the call makes, with those above it.
func (d *Disk) AddFolder(dir string) {
	if d.folders == nil {
		d.folders = map[string]bool{}
	}
	for ; len(dir) > 1 && d.budget.Spend(len(dir)); dir = path.Dir(dir) {
		d.folders[dir] = true
	}
}

// IsAddedFolder reports whether the call makes the folder, so that the disk cannot say what is in it.
func (d *Disk) IsAddedFolder(dir string) bool { return d.folders[dir] }

// Remember notes what the call writes to a file.
func (d *Disk) Remember(abs string, content *Pipe) {
	if d.files == nil {
		d.files = map[string]*Pipe{}
	}
	d.files[abs] = content
}

// Forget undoes Remember.
func (d *Disk) Forget(abs string) { delete(d.files, abs) }

// Written returns what the call has written to a file, or nil.
func (d *Disk) Written(abs string) *Pipe { return d.files[abs] }

// HasWritten reports whether the call has written any file.
func (d *Disk) HasWritten() bool { return len(d.files) > 0 }

// WritingTo returns the pipe that leads into a file, so that a script written and then run is seen.
func (d *Disk) WritingTo(name string, appending bool) *Pipe {
	if name == "/dev/null" {
		return &Pipe{}
	}
	if IsSink(name) {
		return nil
	}
	abs := d.state.Abs(name)
	if d.files[abs] == nil || !appending {
		d.Remember(abs, &Pipe{Appends: appending})
	}
	return d.files[abs]
}

// ContentOf returns the pipe that reading a file would give.
func (d *Disk) ContentOf(name string) *Pipe {
	abs := d.state.Abs(name)
	if written := d.files[abs]; written != nil {
		return written
	}
	if abs == "/dev/null" {
		return &Pipe{}
	}
	return &Pipe{File: abs}
}
