package cli

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"familiar/model"
	"familiar/model/openclaw"
	"familiar/ward/connect"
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

// FindFamiliar is FindWorkspace, except that in a project it finds the familiar that judges the project.
func FindFamiliar(dir string) (string, error) {
	paths, err := model.Locate("")
	if cmp.Or(dir, os.Getenv("FAMILIAR_DIR")) != "" || err != nil {
		return FindWorkspace(dir)
	}
	around, _ := model.FindWorkspace("") // empty if there is none
	judges, project := connect.Judging(paths.StateRoot, WorkingFolder())
	inWorkspace := around != "" && len(around) >= len(project) && !isRepositoryWithMemory(paths.StateRoot, around)
	if inWorkspace || len(judges) == 0 {
		return FindWorkspace("")
	}
	if len(judges) > 1 {
		return "", model.Errorf("more than one familiar is connected here: %s", strings.Join(judges, ", ")).
			WithHint("name one with -C DIR")
	}
	return judges[0], nil
}

// isRepositoryWithMemory reports whether a folder is only taken for a workspace because its code has a MEMORY.md.
func isRepositoryWithMemory(stateRoot, dir string) bool {
	return model.HasMerelyMemory(dir) && model.CheckoutOf(dir) != "" && !HasLedger(model.LocateIn(stateRoot, dir))
}
