package recall

import (
	"slices"

	"familiar/memory"
	"familiar/memory/logs"
	"familiar/memory/notes"
)

// sources lists every place where memory is kept, in the order of search results.
// A new source is one more line here. The memory file stays first.
func sources(workspace, memoryFile string, days []logs.Day) []memory.Source {
	return append([]memory.Source{notes.LayoutOf(workspace, memoryFile)}, logs.Sources(workspace, days)...)
}

// sourceFile is a file that is yet to be read.
type sourceFile struct {
	path   string
	source memory.Source
	// rank is the place of its source in the list.
	rank int
}

// memoryRank is the rank of the memory file.
const memoryRank = 0

func filesOf(sources []memory.Source) []sourceFile {
	var files []sourceFile
	for rank, source := range sources {
		paths := source.Files()
		files = slices.Grow(files, len(paths))
		for _, path := range paths {
			files = append(files, sourceFile{path, source, rank})
		}
	}
	return files
}
