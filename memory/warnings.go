package memory

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
)

// Warnings returns what keeps the agent from reading all of a memory file: its encoding, and conflict copies.
func Warnings(workspace, memoryFile string, doc []byte) []model.Problem {
	return append(loadedProblems(memoryFile, doc), memoryCopies(workspace, memoryFile, doc)...)
}

// loadedProblems is encodingProblems for a file that an agent loads, which it does as UTF-8 whatever its first bytes say.
func loadedProblems(file string, content []byte) []model.Problem {
	if isUTF16(content) {
		return []model.Problem{{File: file, Line: 1, Message: "is UTF-16, not UTF-8, so agents read it garbled", Fix: "save it as UTF-8"}}
	}
	return encodingProblems(file, model.UnixLines(string(content)))
}

// Inspect returns the warnings of the memory file, the other Markdown files at the top of a workspace, and every log.
func Inspect(workspace string) []model.Problem {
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
	days, unlisted := List(workspace)
	files := filesOf(days)
	found := make([][]model.Problem, len(files))
	inParallel(len(files), func() func(int) bool {
		return func(i int) bool {
			found[i] = inspectLog(workspace, files[i])
			return true
		}
	})
	return slices.Concat(problems, unlisted, slices.Concat(found...))
}

func inspectLog(workspace, file string) []model.Problem {
	content, err := model.ReadFile(filepath.Join(workspace, file), model.MaxDocumentBytes)
	if err != nil {
		return []model.Problem{unreadable(file, err)}
	}
	if original, _ := originalOf(file); original == "" {
		return loadedProblems(file, content)
	}
	return parseAmongCopies(workspace, file, content).Warnings
}
