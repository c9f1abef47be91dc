package ward

import (
	"path"
	"slices"

	"familiar/model"
	"familiar/ward/harness"
)

// Surface says how the ward treats each path of the workspace, and each file that a harness loads
// from outside it, which goes by its absolute path. It is immutable.
type Surface struct {
	protected, editable patterns
	// outside are the editable places with absolute names, less the files in wiring.
	outside patterns
	wiring  []string
	// memory are the editable places in which a harness keeps its own notes.
	memory patterns
	nested nestedFiles
}

// NewSurface returns the surface of a ward, or the default one if w is nil, as far as names alone tell.
// [Loaded.Surface] adds what depends on the disk and on the connected harnesses.
func NewSurface(w *Ward, memoryFile string) *Surface { return LoadedInProject().Surface(w, memoryFile) }

// listedSurface has what the ward lists, and the files that are guarded in every workspace.
func listedSurface(w *Ward, memoryFile string) *Surface {
	protected := append(coreFiles(),
		model.UserFile, model.HabitsDir, model.ConstitutionFile, model.PolicyFile)
	protected = append(protected, model.MemoryFiles(memoryFile)...)
	for _, h := range harness.All() {
		protected = append(protected, h.HookFiles...)
	}
	editable := harness.InstructionFiles()
	if w == nil {
		editable = append(editable, "TOOLS.md", "HEARTBEAT.md", "BOOT.md", "skills/", "roles/")
	} else {
		protected = append(protected, w.protected...)
		editable = append(editable, w.editable...)
	}
	slices.Sort(protected)
	slices.Sort(editable)
	return &Surface{
		protected: newPatterns(slices.Compact(protected)...),
		editable:  newPatterns(slices.Compact(editable)...),
	}
}

// Class returns the class of a path relative to the workspace, or of an absolute one outside it.
// It looks at the name only, but for an instruction file in a folder.
func (s *Surface) Class(name string) model.Class {
	name = path.Clean(name)
	if path.IsAbs(name) {
		return s.classOutside(name)
	}
	rel := path.Clean(Fold(name))
	switch {
	case s.protected.cover(rel):
		return model.Protected
	case inside(rel) && (s.editable.cover(rel) && !isLog(rel) || s.nested.has(name)):
		return model.Editable
	}
	return model.Ordinary
}

// isLog keeps a broad editable glob from turning each diary entry into a proposal.
// What a harness loads stays guarded, even in a dated folder.
func isLog(rel string) bool {
	_, dated := model.LogDay(rel)
	return dated && !slices.ContainsFunc(append(harness.InstructionFiles(), "SKILL.md"), func(loaded string) bool {
		return Fold(loaded) == path.Base(rel)
	})
}

// Below returns the most guarded class that a path under this folder could have.
// It leaves out nested instruction files, which any folder could have.
func (s *Surface) Below(relDir string) model.Class {
	switch dir := path.Clean(Fold(relDir)); {
	case dir == ".":
		return model.Protected
	case path.IsAbs(dir) && s.outside.reach(dir):
		return model.Editable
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
