package cli

import (
	"errors"
	"os"
	"path/filepath"

	"familiar/cmd/familiar/internal/output"
	"familiar/memory/notes"
	"familiar/memory/secrets"
	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward/ledger"
)

// TokenVariable holds the token that agents must send, as in the Agent Character Kit.
const TokenVariable = "ACK_AUTH_TOKEN"

// Env is what every command shares: the common flags, the output, and the ways to reach an enforcer.
type Env struct {
	// Dir is the value of -C.
	Dir string
	// Yes is the value of --yes, for a command that has it.
	Yes bool
	// Version is that of this program.
	Version string
	// Out takes all that a command prints.
	Out *output.Printer
}

// NewEnv returns the environment of this process, before its flags are read.
func NewEnv(version string) *Env {
	env := &Env{Version: version}
	env.Out = output.NewPrinter(os.Stdout, redact.MaskerOf(env.secretValues))
	return env
}

// Paths finds the workspace, and says where its state and sockets are. It creates nothing.
func (env *Env) Paths() (model.Paths, error) {
	workspace, err := FindFamiliar(env.Dir)
	if errors.Is(err, model.ErrNoWorkspace) {
		if folder, ok := notes.ClaudeCodeMemory(WorkingFolder()); ok {
			err = model.Errorf("%w", err).WithHint("this project has Claude Code memory: open it with `familiar -C %s`",
				words.Shell(folder))
		}
	}
	if err != nil {
		return model.Paths{}, err
	}
	return model.Locate(workspace)
}

// ProgramLine starts a command line for the person to paste. It repeats -C, as the same id means
// something else in another workspace.
func (env *Env) ProgramLine() string {
	if env.Dir == "" {
		return "familiar"
	}
	return "familiar -C " + words.Shell(env.Dir)
}

// WorkingFolder returns the working folder with its symlinks resolved, as a workspace's path has.
func WorkingFolder() string {
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	return here
}

// HasLedger reports whether the workspace has been seen before.
func HasLedger(paths model.Paths) bool {
	_, err := os.Stat(filepath.Join(paths.State, ledger.FileName))
	return err == nil
}

// CommandFor is a command for this workspace, as the person would type it where they are.
func CommandFor(paths model.Paths, rest string) string {
	if found, _ := FindFamiliar(""); found == paths.Workspace {
		return "familiar " + rest
	}
	return "familiar -C " + words.Shell(paths.Workspace) + " " + rest
}

// secretValues learns the workspace's secrets, if there is a workspace.
func (env *Env) secretValues() []string {
	paths, err := env.Paths()
	if err != nil {
		return nil
	}
	return secrets.NewLearner(paths).Values()
}
