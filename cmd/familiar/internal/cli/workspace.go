package cli

import (
	"errors"

	"familiar/model"
	"familiar/model/openclaw"
)

// FindWorkspace is model.FindWorkspace, with OpenClaw's workspace as the last resort.
func FindWorkspace(dir string) (string, error) {
	workspace, err := model.FindWorkspace(dir)
	if errors.Is(err, model.ErrNoWorkspace) {
		if theirs, missing := model.FindWorkspace(openclaw.Load().Workspace); missing == nil {
			return theirs, nil
		}
	}
	return workspace, err
}
