package ward

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"familiar/model"
)

// maxLinkedEntries bounds the walk below symlinked folders, which may lead anywhere.
const maxLinkedEntries = 10_000

// Guarded returns the protected and editable files that exist, and the folders,
// "." among them, where such files are or could appear. It reads no other folder,
// though it looks for instruction files in those that it passes, and leaves out what editors and tools
// drop beside a file.
func (s *Surface) Guarded(fsys fs.FS) (files, dirs []string) {
	w := walker{surface: s, fsys: fsys, budget: maxLinkedEntries}
	w.walk(".", false)
	w.followLinks()
	return w.files, w.dirs
}

// followLinks comes last, so that a file is listed under its own name and not under a second one.
func (w *walker) followLinks() {
	s := w.surface
	if len(w.links) > 0 {
		w.seen = map[folderID]string{}
		for _, dir := range w.dirs {
			w.seenAs(dir)
		}
	}
	// Protected folders go first, since the others could use up the budget.
	slices.SortStableFunc(w.links, func(a, b string) int { return int(s.Below(b) - s.Below(a)) })
	for _, link := range w.links {
		// .agent may lead into skills/, and is still where the policy is.
		if earlier := w.seenAs(link); earlier == "" || (earlier != "." && s.protected.spellOut(link)) {
			w.walk(link, true)
		}
	}
}

type folderID struct{ device, inode uint64 }

// walker gathers the results of Guarded.
type walker struct {
	surface     *Surface
	fsys        fs.FS
	files, dirs []string
	// links are the symlinked folders that are still to be walked.
	links []string
	seen  map[folderID]string
	// budget is how many more entries may be read behind links.
	budget int
	// skip is the workspace, in a walk outside it.
	skip string
}

func (w *walker) skips(place string) bool {
	return w.skip != "" && (place == w.skip || under(place, w.skip))
}

// seenAs returns the name under which a folder was walked, or else notes it and returns "".
func (w *walker) seenAs(dir string) string {
	info, err := fs.Stat(w.fsys, dir)
	if err != nil {
		return ""
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return ""
	}
	id := folderID{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev is an int32 on macOS
	earlier := w.seen[id]
	if earlier == "" {
		w.seen[id] = dir
	}
	return earlier
}

// walk lists a folder. Linked means that the way to it went through a symlink.
func (w *walker) walk(dir string, linked bool) {
	w.dirs = append(w.dirs, dir)
	entries, _ := fs.ReadDir(w.fsys, dir) // an unreadable folder has no file to show
	for _, entry := range entries {
		w.visit(path.Join(dir, entry.Name()), entry, linked)
	}
}

func (w *walker) visit(rel string, entry fs.DirEntry, linked bool) {
	if linked {
		w.budget--
	}
	if (w.budget < 0 || isLitter(entry.Name())) && !w.surface.protected.spellOut(rel) || w.skips(rel) {
		return
	}
	isDir := entry.IsDir()
	isLink := entry.Type()&fs.ModeSymlink != 0
	if isLink && w.leadsToGuarded(rel) {
		return
	}
	if isLink {
		info, err := fs.Stat(w.fsys, rel)
		isDir = err == nil && info.IsDir()
	}
	if isDir {
		w.enter(rel, isLink, linked)
	} else if w.surface.Class(rel) != model.Ordinary {
		w.files = append(w.files, rel)
	}
}

// enter walks a folder that may hold a guarded file, or puts it off if a link leads to it.
func (w *walker) enter(dir string, isLink, linked bool) {
	if w.surface.Below(dir) == model.Ordinary {
		if !isLink && !path.IsAbs(dir) {
			w.files = append(w.files, w.surface.nested.in(dir)...)
		}
		return
	}
	if isLink && !linked {
		w.links = append(w.links, dir)
		return
	}
	// Behind a link, further links and folders already seen could lead in circles.
	if !linked || w.surface.protected.spellOut(dir) || (!isLink && w.seenAs(dir) == "") {
		w.walk(dir, linked)
	}
}

// spellOut reports whether an entry spells out this path, or a path under it.
func (list patterns) spellOut(rel string) bool {
	rel = Fold(rel)
	return slices.ContainsFunc(list, func(p pattern) bool { return p.base == rel || under(p.base, rel) })
}

// isLitter knows the names of what editors and tools leave beside the real files.
func isLitter(name string) bool {
	switch name {
	case ".git", "node_modules", "__pycache__", ".pytest_cache", ".venv", ".DS_Store", "4913":
		return true
	}
	hidden := strings.HasPrefix(name, ".")
	return isSyncTemporary(name) || strings.HasSuffix(name, "~") || strings.HasPrefix(name, ".#") ||
		(hidden && slices.Contains([]string{".swp", ".swo", ".swx"}, path.Ext(name)))
}

// isSyncTemporary knows the names under which file-sync programs keep a transfer, or their own state.
// A harness loads none of them.
func isSyncTemporary(name string) bool {
	// Every file is asked about at every look, and nearly all are ruled out here.
	hidden := name[0] == '.' || name[0] == '~'
	if !hidden && !slices.Contains([]string{".!sync", ".rsls", ".partial"}, path.Ext(name)) {
		return false
	}
	return slices.ContainsFunc([]string{
		".syncthing.*.tmp", "~syncthing~*.tmp", ".stfolder", ".stversions", // Syncthing
		".*.icloud",                                   // iCloud Drive
		".dropbox", ".dropbox.attr", ".dropbox.cache", // Dropbox
		".tmp.drivedownload", ".tmp.driveupload", // Google Drive
		".*.~[0-9a-f]*", ".sync_*.db*", // Nextcloud
		"*.!sync", "*.rsls", // Resilio
		".unison.*.unison.tmp",   // Unison
		"*.????????.partial",     // rclone
		".*.md.??????", ".~tmp~", // rsync
	}, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}
