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

// FileName is the record's name in a state folder.
const FileName = "hook.json"

// Record exists while a harness is connected to the workspace.
type Record struct {
	// Revive is the command that starts the enforcer, and Environment all that it is given.
	Revive      []string  `json:"revive"`
	Environment []string  `json:"environment"`
	Projects    []Project `json:"projects,omitempty"`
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
}

// Read returns the record in a state folder. It must be this user's alone, since it names a program to run.
func Read(state string) (Record, error) {
	path := filepath.Join(state, FileName)
	info, err := os.Lstat(path)
	if err != nil {
		return Record{}, err
	}
	if owner, ok := info.Sys().(*syscall.Stat_t); !ok || int(owner.Uid) != os.Getuid() || info.Mode()&0o022 != 0 {
		return Record{}, fmt.Errorf("%s can be written by another user", path)
	}
	var record Record
	content, err := model.ReadFile(path, model.MaxDocumentBytes)
	if err == nil {
		err = json.Unmarshal(content, &record)
	}
	if err != nil || len(record.Revive) == 0 {
		return Record{}, fmt.Errorf("%s is damaged", path)
	}
	return record, nil
}

// IsLive reports whether the harness would still run the project's hook.
func (p Project) IsLive() bool {
	for _, sign := range p.Signs {
		content, _ := model.ReadFile(sign.File, model.MaxDocumentBytes)
		if !bytes.Contains(content, []byte(sign.Text)) {
			return false
		}
	}
	return true
}
