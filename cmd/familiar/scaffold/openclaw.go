package scaffold

import (
	"os"
	"path/filepath"
	"slices"

	"familiar/model"
	"familiar/model/openclaw"
)

// keepToolNotes is the ward's rule for a runtime that still has TOOLS.md. OpenClaw's doctor deletes
// that file.
const keepToolNotes = `[[regression.expect]] # The tool notes are never emptied or deleted.
file = "TOOLS.md"
matches = '\S'

`

// awaitsFirstRun reports whether OpenClaw has yet to hold the conversation in which its agent gets a name.
// It would take a memory file or folder as proof that this is over, and a ward would refuse its writes.
func awaitsFirstRun(dir string) bool {
	return hasAny(dir, openclaw.FirstRunFile) && !hasAny(dir, model.LogsDir, model.MemoryFile, model.WardFile)
}

func firstRunProblem() model.Problem {
	return model.Problem{
		File: openclaw.FirstRunFile, Field: "file", Message: "OpenClaw's first run is not over, and init would end it",
		Fix: "talk with the agent until it has a name, or delete " + openclaw.FirstRunFile + " to skip that; " +
			"then run `familiar init` again",
	}
}

func hasAny(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	})
}
