package ward

import (
	"path"
	"slices"

	"familiar/ward/harness"
)

// Loaded lists what harnesses feed to the model, beyond the instruction files at the workspace's top.
// A name is relative to the workspace, or absolute if it lies outside. Package loaded finds them.
type Loaded struct {
	// Instructions and Memory are entries as in a ward: files, folders and globs.
	Instructions []string `json:"instructions,omitempty"`
	Memory       []string `json:"memory,omitempty"`
	// Targets are where those of Instructions lead that are symlinks, as into a folder of dotfiles.
	Targets []string `json:"targets,omitempty"`
	// Imports are the exact files that instruction files bring in.
	Imports []string `json:"imports,omitempty"`
	// Wiring are the files in the harnesses' own folders that run the hook. No call or proposal may change them.
	Wiring []string `json:"wiring,omitempty"`
	// Nested is the workspace's path, if the instruction files of its folders count too.
	Nested string `json:"nested,omitempty"`
}

// LoadedInProject returns what any harness loads from the folder that it starts in.
func LoadedInProject() Loaded {
	var entries []string
	for _, h := range harness.All() {
		entries = append(entries, h.Loads().Project...)
	}
	slices.Sort(entries)
	return Loaded{Instructions: slices.Compact(entries)}
}

// Equal reports whether both list the same.
func (l Loaded) Equal(other Loaded) bool {
	return slices.Equal(l.Instructions, other.Instructions) && slices.Equal(l.Memory, other.Memory) &&
		slices.Equal(l.Targets, other.Targets) && slices.Equal(l.Imports, other.Imports) &&
		slices.Equal(l.Wiring, other.Wiring) && l.Nested == other.Nested
}

// Surface returns the surface of a ward, or the default one if w is nil, on which all of this is editable.
func (l Loaded) Surface(w *Ward, memoryFile string) *Surface {
	s := listedSurface(w, memoryFile)
	s.wiring = l.Wiring
	s.nested = nestedFiles{workspace: l.Nested, names: instructionNames()}
	add := func(p pattern) {
		if path.IsAbs(p.literal) {
			s.outside = append(s.outside, p)
		} else {
			s.editable = append(s.editable, p)
		}
	}
	for _, entry := range slices.Concat(l.Instructions, l.Targets) {
		add(newPattern(entry))
	}
	for _, entry := range l.Memory {
		add(newPattern(entry))
		s.memory = append(s.memory, newPattern(entry))
	}
	for _, file := range l.Imports {
		add(exactPattern(file))
	}
	return s
}

// IsHarnessMemory reports whether a file is one in which a harness keeps its own notes.
func (s *Surface) IsHarnessMemory(name string) bool { return s.memory.cover(path.Clean(Fold(name))) }

// IsReadOnce reports whether a file of the workspace is meant to be deleted by the agent that has read it.
func IsReadOnce(rel string) bool {
	return slices.ContainsFunc(harness.All(), func(h harness.Harness) bool {
		return slices.Contains(h.Loads().Once, rel)
	})
}
