package judge

import (
	"slices"

	"familiar/model"
	"familiar/ward/judge/shell"
)

// offered returns what a refused call would have written to memory, as far as its text is known.
func (x *examination) offered() []model.Edit {
	if len(x.found.blocked) == 0 {
		return nil
	}
	edits := slices.Clone(x.found.spelled)
	for _, abs := range slices.Compact(slices.Sorted(slices.Values(x.found.Writes))) {
		if written := x.guard.disk.Written(abs); written != nil && x.guard.isClosedMemory(abs) {
			text := shell.Elided(x.tracer.Shell().Drain(written))
			edits = append(edits, model.Edit{Path: abs, Op: model.EditWrite, Content: text})
		}
	}
	return slices.DeleteFunc(edits, func(edit model.Edit) bool { return !x.guard.isClosedMemory(edit.Path) })
}

// isClosedMemory reports whether a path leads to a file of memory that the agent may not write.
func (g *guard) isClosedMemory(abs string) bool {
	rel, class := g.guardedAs(abs)
	return class == model.Protected && g.isMemory(rel)
}
