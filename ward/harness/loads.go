package harness

import (
	"cmp"
	"os"
)

// Loads is what a harness feeds to the model, or runs for it, beyond its Instructions.
// A name that ends in / is a folder, and * stands for any one name.
type Loads struct {
	// Project is relative to the folder that a session starts in.
	Project []string
	// Once is the part of Project that the agent is meant to delete when it has read it.
	Once []string
	// Importers are the names of the files and folders, in a project or in Folder, in whose
	// Markdown @path brings in another file.
	Importers []string

	// Folder is the harness's own folder, as this process's environment has it.
	Folder string
	// User is loaded in every project. It is relative to Folder, or with ~/ to the home folder.
	User []string
	// Memory lists, in the same way, where the agent keeps notes for its later sessions in a project.
	// An empty project means every one.
	Memory func(project string) []string
	// Servers are files in the home folder that name MCP servers, and that the harness itself rewrites.
	Servers []string
}

// Loads returns what the harness loads for the user with this home folder.
func (h Harness) Loads(home string) Loads {
	if d, ok := h.definition.(interface{ loads(home string) Loads }); ok {
		return d.loads(home)
	}
	return Loads{}
}

// sharedSkills is where several harnesses look for skills, in a project and in the home folder.
const sharedSkills = ".agents/skills/"

// movedOr returns the folder that an environment variable names, or else the usual one.
func movedOr(variable, usual string) string { return cmp.Or(os.Getenv(variable), usual) }
