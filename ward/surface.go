package ward

import (
	"path"
	"slices"

	"familiar/model"
	"familiar/ward/harness"
)

// Surface says how the ward treats each path of the workspace. It is immutable.
type Surface struct {
	protected, editable patterns
}

// NewSurface returns the surface of a ward, or the default one if w is nil.
func NewSurface(w *Ward, memoryFile string) *Surface {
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
// What a harness loads stays guarded, even in a dated folder.
func isLog(rel string) bool {
	_, dated := model.LogDay(rel)
	return dated && !slices.ContainsFunc(append(harness.InstructionFiles(), "SKILL.md"), func(loaded string) bool {
		return Fold(loaded) == path.Base(rel)
	})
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
