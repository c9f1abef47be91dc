package wired

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"familiar/model"
)

// The records, relative to a state folder. They exist while a harness is connected.
const (
	RevivalFile = "revival.json"
	// ProjectsFile lies beside the agent's socket, so that a hook inside `familiar run` can read it.
	ProjectsFile = "agent/projects.json"
)

// Revival is the command that starts the enforcer, and all of the environment that it is given.
type Revival struct {
	Command     []string `json:"command"`
	Environment []string `json:"environment"`
}

// Project is a folder where a harness has a hook of its own.
type Project struct {
	Harness string `json:"harness"`
	Folder  string `json:"folder"`
	// Signs all hold for as long as the harness runs that hook.
	Signs []Sign `json:"signs"`
}

// Sign is a text that a file holds.
type Sign struct {
	File string `json:"file"`
	Text string `json:"text"`
	// Times is how often it holds it, if that is more than once.
	Times int `json:"times,omitempty"`
}

// ReadRevival returns the way to start the enforcer that has this state folder.
func ReadRevival(state string) (Revival, error) {
	path := filepath.Join(state, RevivalFile)
	content, err := readOwn(path)
	if err != nil {
		return Revival{}, err
	}
	var revival Revival
	if json.Unmarshal(content, &revival) != nil || len(revival.Command) == 0 {
		return Revival{}, fmt.Errorf("%s is damaged", path)
	}
	return revival, nil
}

// ReadProjects returns the projects that are connected to the workspace with this state folder.
func ReadProjects(state string) []Project {
	var projects []Project
	content, err := readOwn(filepath.Join(state, ProjectsFile))
	if err != nil || json.Unmarshal(content, &projects) != nil {
		return nil
	}
	return projects
}

// readOwn refuses a file that another user could have put there, as under /tmp.
func readOwn(path string) ([]byte, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	if owner, ok := info.Sys().(*syscall.Stat_t); !ok || int(owner.Uid) != os.Getuid() || info.Mode()&0o022 != 0 {
		return nil, fmt.Errorf("%s can be written by another user", path)
	}
	return model.ReadFile(path, model.MaxDocumentBytes)
}

// IsLive reports whether the harness would still run the project's hook.
func (p Project) IsLive() bool {
	for _, sign := range p.Signs {
		content, _ := model.ReadFile(sign.File, model.MaxDocumentBytes)
		if bytes.Count(content, []byte(sign.Text)) < max(sign.Times, 1) {
			return false
		}
	}
	return true
}
