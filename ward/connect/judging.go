package connect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/harness"
)

// Judging returns the workspaces whose hooks judge a session in a folder, and the project that they
// were connected to. That is the nearest one at or above the folder; if it is empty, they judge every session.
func Judging(stateRoot, dir string) (workspaces []string, project string) {
	states, _ := os.ReadDir(stateRoot) // with none, nothing is connected
	for _, state := range states {
		connections, _ := readRecord(filepath.Join(stateRoot, state.Name())) // doctor reports a damaged record
		for _, c := range connections {
			isOwn := filepath.Base(model.LocateIn(stateRoot, c.Workspace).State) == state.Name()
			if !isOwn || len(c.Project) < len(project) || !c.judges(dir) {
				continue
			}
			if c.Project != project {
				project = c.Project
				workspaces = nil
			}
			workspaces = append(workspaces, c.Workspace)
		}
	}
	slices.Sort(workspaces)
	return slices.Compact(workspaces), project
}

func (c Connection) judges(dir string) bool {
	h, _ := harness.Named(c.Harness)
	worksInProjects := h.HookFiles != nil
	return worksInProjects && strings.HasPrefix(dir+"/", c.Project+"/") && exists(c.Workspace) && c.isInForce()
}

// isInForce is false once another workspace has taken the hook's place, or the hook was taken out.
func (c Connection) isInForce() bool {
	if len(c.Origins) == 0 {
		return false
	}
	content, _ := readSettings(c.Origins[0].Path)
	return c.wiredIn(content)
}
