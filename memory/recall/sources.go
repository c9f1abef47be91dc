package recall

import (
	"familiar/memory"
	"familiar/memory/logs"
	"familiar/memory/notes"
)

// sources lists every place where memory is kept. A new source is one more item here.
// A search asks each only whether it has a path, among those that package survey has seen.
func sources(workspace, memoryFile string) []memory.Source {
	return append([]memory.Source{notes.LayoutOf(workspace, memoryFile)}, logs.Sources(workspace, nil)...)
}
