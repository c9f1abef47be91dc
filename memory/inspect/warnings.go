// Package inspect warns of memory that an agent cannot read as its author meant: a file that is
// unreadable or not UTF-8, or a conflict copy that a sync program left.
//
// Start with [Workspace], which looks at every file. [Warnings] is its part for the memory file.
package inspect

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"familiar/memory"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
)

// Warnings returns what keeps the agent from reading all of a memory file: its encoding, and conflict copies.
func Warnings(workspace, memoryFile string, doc []byte) []model.Problem {
	return append(loadedProblems(memoryFile, doc), memoryCopies(workspace, memoryFile, doc)...)
}

// loadedProblems checks the encoding of a file that an agent loads.
// Agents read it as UTF-8, whatever its first bytes say.
func loadedProblems(file string, content []byte) []model.Problem {
	if model.IsUTF16(content) {
		return []model.Problem{{
			File: file, Line: 1, Message: "is UTF-16, not UTF-8, so agents read it garbled", Fix: "save it as UTF-8",
		}}
	}
	return logs.EncodingProblems(file, model.UnixLines(string(content)))
}

// Workspace returns the warnings of the memory file,
// the other Markdown files at the top of a workspace, and every log and topic file.
func Workspace(workspace string) []model.Problem {
	memoryFile := model.MemoryPath(workspace)
	doc, _ := model.ReadFile(filepath.Join(workspace, memoryFile), model.MaxDocumentBytes)
	problems := Warnings(workspace, memoryFile, doc)
	items, _ := os.ReadDir(workspace)
	for _, item := range items {
		if name := item.Name(); !strings.EqualFold(name, memoryFile) && strings.EqualFold(path.Ext(name), ".md") {
			content, _ := model.ReadFile(filepath.Join(workspace, name), model.MaxDocumentBytes)
			problems = append(problems, loadedProblems(name, content)...)
		}
	}
	tree := logs.Walk(workspace)
	files := append(logs.FilesOf(tree.Days), tree.Topics...)
	found := make([][]model.Problem, len(files))
	memory.ForEach(len(files), func(i int) {
		found[i] = inspectFile(workspace, files[i])
	})
	return slices.Concat(problems, tree.Problems, slices.Concat(found...))
}

func inspectFile(workspace, file string) []model.Problem {
	content, err := model.ReadFile(filepath.Join(workspace, file), model.MaxDocumentBytes)
	if err != nil {
		return []model.Problem{logs.Unreadable(file, err)}
	}
	original, sure := logs.OriginalOf(file)
	switch _, isLog := logs.DayOf(file); {
	case isLog && original != "", model.IsHistory(file):
		return logs.ParseInFolder(workspace, file, content).Warnings
	case sure && logs.IsTopic(original):
		return append(loadedProblems(file, content), model.Problem{
			File: file, Message: "is a sync conflict copy of " + original,
			Fix: "move what you want to keep into " + original + ", then delete the copy",
		})
	}
	return loadedProblems(file, content)
}

// memoryCopies mentions each conflict copy of the memory file. The agent loads none of them.
func memoryCopies(workspace, memoryFile string, doc []byte) []model.Problem {
	var problems []model.Problem
	known := sync.OnceValue(func() map[string]bool { return notes.Parse(doc).IDs() })
	for _, file := range logs.CopiesOf(workspace, memoryFile) {
		content, err := model.ReadFile(filepath.Join(workspace, file), model.MaxDocumentBytes)
		if err != nil {
			problems = append(problems, logs.Unreadable(file, err))
			continue
		}
		kept := notes.Parse(content).Notes
		total := len(kept)
		own := slices.DeleteFunc(kept, func(n notes.Note) bool { return known()[n.ID] })
		if _, sure := logs.OriginalOf(file); !sure && !logs.MostlyShared(total-len(own), total, len(known())) {
			continue
		}
		problem := logs.ConflictCopy(file, memoryFile, len(own))
		if len(own) > 0 {
			problem.Line = own[0].Line
			problem.Message += ", which the agent does not load"
		}
		problems = append(problems, problem)
	}
	return problems
}
