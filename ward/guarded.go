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
// and leaves out what editors and tools drop beside a file.
func (s *Surface) Guarded(fsys fs.FS) (files, dirs []string) {
	w := walker{surface: s, fsys: fsys, budget: maxLinkedEntries}
	w.walk(".", false)
	// Links come last, so that a file is listed under its own name and not under a second one.
	if len(w.links) > 0 {
		w.seen = map[folderID]string{}
		for _, dir := range w.dirs {
			w.seenAs(dir)
		}
	}
	// The policy before all else, which could use up the budget.
	slices.SortStableFunc(w.links, func(a, b string) int { return int(s.Below(b) - s.Below(a)) })
	for _, link := range w.links {
		// .agent may lead into skills/, and is still where the policy is.
		if earlier := w.seenAs(link); earlier == "" || (earlier != "." && s.protected.name(link)) {
			w.walk(link, true)
		}
	}
	return w.files, w.dirs
}

type folderID struct{ device, inode uint64 }

type walker struct {
	surface            *Surface
	fsys               fs.FS
	files, dirs, links []string
	seen               map[folderID]string
	budget             int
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

func (w *walker) walk(dir string, linked bool) {
	w.dirs = append(w.dirs, dir)
	entries, _ := fs.ReadDir(w.fsys, dir) // an unreadable folder has no file to show
	for _, entry := range entries {
		rel := path.Join(dir, entry.Name())
		if linked {
			w.budget--
		}
		if (w.budget < 0 || isLitter(entry.Name())) && !w.surface.protected.name(rel) {
			continue
		}
		isDir := entry.IsDir()
		isLink := entry.Type()&fs.ModeSymlink != 0
		if isLink {
			info, err := fs.Stat(w.fsys, rel)
			isDir = err == nil && info.IsDir()
		}
		switch {
		case !isDir:
			if w.surface.Class(rel) != model.Ordinary {
				w.files = append(w.files, rel)
			}
		case w.surface.Below(rel) == model.Ordinary:
		case isLink && !linked:
			w.links = append(w.links, rel)
		case !linked || w.surface.protected.name(rel) || (!isLink && w.seenAs(rel) == ""):
			w.walk(rel, linked)
		}
	}
}

// name reports whether an entry spells out this path, or a path under it.
func (list patterns) name(rel string) bool {
	rel = Fold(rel)
	return slices.ContainsFunc(list, func(p pattern) bool { return p.base == rel || under(p.base, rel) })
}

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
	if name[0] != '.' && name[0] != '~' && !slices.Contains([]string{".!sync", ".rsls", ".partial"}, path.Ext(name)) {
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
