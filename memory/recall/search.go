package recall

import (
	"context"

	"familiar/memory"
	"familiar/model"
)

// Search is one exact search, with no index. doc stands for the memory file.
func Search(workspace, memoryFile string, doc []byte, search string, limit int) ([]memory.Entry, []model.Problem) {
	s := NewSearcher(Options{Paths: model.Paths{Workspace: workspace}})
	answer, _ := s.Search(context.Background(), Query{
		Text: search, Exact: true, Limit: limit, MemoryFile: memoryFile, Memory: append([]byte{}, doc...),
	})
	var found []memory.Entry
	for _, result := range answer.Results {
		found = append(found, result.Entry)
	}
	return found, answer.Problems
}

// Search returns every exact match.
func (x *Index) Search(search string) (found []*memory.Entry) {
	for _, f := range x.files {
		for _, e := range Filter(f.Entries, search) {
			found = append(found, &e)
		}
	}
	return found
}
