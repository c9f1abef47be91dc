package ward

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"familiar/model"
)

// maxLinkedEntries bounds the walk below a symlinked folder, which may lead anywhere.
const maxLinkedEntries = 10_000

// Surface says how the ward treats each path of the workspace. It is immutable.
type Surface struct {
	protected, editable patterns
}

func instructionFiles() []string {
	return []string{model.AgentsFile, "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "GEMINI.md"}
}

// IsInstructionFile reports whether a harness loads this file into the model by itself.
func IsInstructionFile(rel string) bool {
	return slices.ContainsFunc(instructionFiles(), func(name string) bool { return Fold(name) == Fold(rel) })
}

// NewSurface returns the surface of a ward, or the default one if w is nil.
func NewSurface(w *Ward, memoryFile string) *Surface {
	protected := append(coreFiles(), memoryFile, model.UserFile, model.HabitsDir, model.ConstitutionFile, model.PolicyFile)
	for _, harness := range model.Harnesses() {
		protected = append(protected, harness.HookFiles...)
	}
	editable := instructionFiles()
	if w == nil {
		editable = append(editable, "TOOLS.md", "HEARTBEAT.md", "BOOT.md", "skills/", "roles/")
	} else {
		protected, editable = append(protected, w.protected...), append(editable, w.editable...)
	}
	slices.Sort(protected)
	slices.Sort(editable)
	return &Surface{newPatterns(slices.Compact(protected)...), newPatterns(slices.Compact(editable)...)}
}

// Class returns the class of a path relative to the workspace. It looks at the name only.
func (s *Surface) Class(rel string) model.Class {
	rel = path.Clean(Fold(rel))
	switch {
	case s.protected.cover(rel):
		return model.Protected
	case s.editable.cover(rel) && !isLog(rel) && inside(rel):
		return model.Editable
	}
	return model.Ordinary
}

// isLog keeps a broad editable glob from turning each diary entry into a proposal.
func isLog(rel string) bool {
	if !under(rel, model.LogsDir) {
		return false
	}
	dated, _ := path.Match("[12][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]*.md", path.Base(rel))
	return dated
}

// Below returns the most guarded class that a path under this folder could have.
func (s *Surface) Below(relDir string) model.Class {
	switch dir := path.Clean(Fold(relDir)); {
	case dir == ".":
		return model.Protected
	case !inside(dir):
		return model.Ordinary
	case s.protected.reach(dir):
		return model.Protected
	case s.editable.reach(dir):
		return model.Editable
	}
	return model.Ordinary
}

// Anchors returns the protected files and folders that are named outright, whether or not they exist.
func (s *Surface) Anchors() []string {
	var anchors []string
	for _, p := range s.protected {
		if p.spelled != "" {
			anchors = append(anchors, p.spelled)
		}
	}
	return anchors
}

// Guarded returns the protected and editable files that exist, and the folders,
// "." among them, where such files are or could appear. It reads no other folder,
// and leaves out what editors and tools drop beside a file.
func (s *Surface) Guarded(fsys fs.FS) (files, dirs []string) {
	budget := maxLinkedEntries
	var walk func(dir string, linked bool)
	walk = func(dir string, linked bool) {
		dirs = append(dirs, dir)
		entries, _ := fs.ReadDir(fsys, dir) // an unreadable folder has no file to show
		for _, entry := range entries {
			if linked {
				if budget--; budget < 0 {
					return
				}
			}
			rel := path.Join(dir, entry.Name())
			if isLitter(entry.Name()) && !slices.ContainsFunc(s.protected, func(p pattern) bool { return p.names(rel) }) {
				continue
			}
			isDir, isLink := entry.IsDir(), entry.Type()&fs.ModeSymlink != 0
			if isLink {
				info, err := fs.Stat(fsys, rel)
				isDir = err == nil && info.IsDir()
			}
			switch {
			case !isDir && s.Class(rel) != model.Ordinary:
				files = append(files, rel)
			case isDir && (!isLink || !linked) && s.Below(rel) != model.Ordinary:
				walk(rel, linked || isLink)
			}
		}
	}
	walk(".", false)
	return files, dirs
}

// names reports whether the pattern spells out this path, or a path under it.
func (p *pattern) names(rel string) bool {
	rel = Fold(rel)
	return p.base == rel || under(p.base, rel)
}

func isLitter(name string) bool {
	switch name {
	case ".git", "node_modules", "__pycache__", ".pytest_cache", ".venv", ".DS_Store", "4913":
		return true
	}
	hidden := strings.HasPrefix(name, ".")
	return strings.HasSuffix(name, "~") || strings.HasPrefix(name, ".#") ||
		(hidden && slices.Contains([]string{".swp", ".swo", ".swx"}, path.Ext(name)))
}
