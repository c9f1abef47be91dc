package ward

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"familiar/model"
)

// classOutside is the class of a clean absolute path.
func (s *Surface) classOutside(abs string) model.Class {
	folded := Fold(abs)
	isIt := func(file string) bool { return Fold(file) == folded }
	if s.outside.cover(folded) && !slices.ContainsFunc(s.wiring, isIt) {
		return model.Editable
	}
	return model.Ordinary
}

// GuardedOutside is Guarded for what is loaded from outside the workspace. Its names are absolute.
func (s *Surface) GuardedOutside(workspace string) (files, dirs []string) {
	w := walker{surface: s, fsys: wholeDisk{}, budget: maxLinkedEntries, skip: workspace}
	for _, p := range s.outside {
		places := []string{p.spelled}
		if p.glob != "" {
			places, _ = doublestar.FilepathGlob(p.entry) // a folder that cannot be read has no file to show
		}
		for _, place := range places {
			if info, err := os.Lstat(place); err == nil && !w.skips(place) && (!p.exact || !info.IsDir()) {
				w.visit(place, fs.FileInfoToDirEntry(info), false)
			}
		}
	}
	w.followLinks()
	slices.Sort(w.files)
	slices.Sort(w.dirs)
	return slices.Compact(w.files), slices.Compact(w.dirs)
}

// leadsToGuarded reports whether a symlink outside the workspace leads to what is listed under its own name.
func (w *walker) leadsToGuarded(link string) bool {
	if w.skip == "" {
		return false
	}
	real, err := filepath.EvalSymlinks(link)
	name := strings.TrimPrefix(real, w.skip+"/")
	return err == nil && (w.surface.Class(name) != model.Ordinary || w.surface.Class(name+"/file") != model.Ordinary)
}

// Doorways returns the nearest folder above each place outside that is named outright. A watch on
// these sees such a file change, and such a folder appear.
func (s *Surface) Doorways() []string {
	var dirs []string
	for _, p := range s.outside {
		if p.glob == "" {
			dirs = append(dirs, path.Dir(p.spelled))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// wholeDisk is the file system by absolute names.
type wholeDisk struct{}

func (wholeDisk) Open(name string) (fs.File, error)          { return os.Open(name) }
func (wholeDisk) Stat(name string) (fs.FileInfo, error)      { return os.Stat(name) }
func (wholeDisk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

// FoldersOutside returns the folders that hold what is loaded from outside the workspace. One that is
// named outright need not exist.
func (s *Surface) FoldersOutside() []string {
	var dirs []string
	for _, p := range s.outside {
		dir := p.entry
		if !p.folder {
			dir = path.Dir(dir)
		}
		switch {
		case p.exact:
		case p.glob == "" || dir == p.spelled:
			dirs = append(dirs, dir)
		default:
			found, _ := doublestar.FilepathGlob(dir) // a folder that cannot be read has none to show
			dirs = append(dirs, found...)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
