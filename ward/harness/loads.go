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
	// Importers are those of its instruction files and folders, in a project, in whose Markdown
	// @path brings in another file. UserImporters are the same in Folder.
	Importers, UserImporters []string

	// Folder returns the harness's own folder, as this process's environment has it.
	Folder func(home string) string
	// User is loaded in every project. It is relative to Folder, or with ~/ to the home folder.
	User []string
	// Memory lists, in the same way, where the agent keeps notes for its later sessions in a project.
	// An empty project means every one. A place that a setting has moved may be absolute.
	Memory func(folder, project string) []string
	// Servers are files in the home folder that name MCP servers, and that the harness itself rewrites.
	Servers []string
}

// Loads returns what the harness loads. It looks at neither the environment nor the disk.
func (h Harness) Loads() Loads { return h.definition.loads() }

// MemoryOf is Memory, also for a harness that keeps none.
func (l Loads) MemoryOf(folder, project string) []string {
	if l.Memory == nil {
		return nil
	}
	return l.Memory(folder, project)
}

// sharedSkills is where several harnesses look for skills, in a project and in the home folder.
const sharedSkills = ".agents/skills/"

// inHome is a Folder that lies in the home folder, unless the environment variable names another.
func inHome(name, variable string) func(home string) string {
	return func(home string) string { return cmp.Or(os.Getenv(variable), home+"/"+name) }
}
