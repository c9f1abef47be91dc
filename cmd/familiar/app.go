package main

import (
	"bufio"
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/enforcer"
	"familiar/ward/ledger"
	"familiar/ward/sandbox"
	"familiar/ward/wire"
)

// tokenVariable holds the token that agents must send, as in the Agent Character Kit.
const tokenVariable = "ACK_AUTH_TOKEN"

// app is what every command shares: the common flags, the output, and the ways to reach an enforcer.
type app struct {
	dir    string
	json   bool
	yes    bool
	reveal bool
	socket string

	// out is standard output. It is flushed before any note, before any question and at exit.
	out     *bufio.Writer
	colour  bool
	started bool
	// masker is behind all that is printed.
	masker redact.Masker
}

func newApp() *app {
	a := &app{
		out:    bufio.NewWriterSize(os.Stdout, 32<<10),
		colour: isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
	a.masker = redact.MaskerOf(a.secretValues)
	return a
}

// paths finds the workspace, and says where its state and sockets are. It creates nothing.
func (a *app) paths() (model.Paths, error) {
	workspace, err := model.FindWorkspace(a.dir)
	if err != nil {
		return model.Paths{}, err
	}
	return model.Locate(workspace)
}

// again starts a command line for the person to paste. It repeats -C, as the same id means something else in another workspace.
func (a *app) again() string {
	if a.dir == "" {
		return "familiar"
	}
	return "familiar -C " + shellWord(a.dir)
}

// workingFolder has its symlinks resolved, as a workspace's path has.
func workingFolder() string {
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	return here
}

// hasLedger reports whether the workspace has been seen before.
func hasLedger(paths model.Paths) bool {
	_, err := os.Stat(filepath.Join(paths.State, ledger.FileName))
	return err == nil
}

// person returns the caller for the person's commands: the running enforcer, or the same code in this process.
func (a *app) person() (wire.Caller, error) {
	paths, err := a.paths()
	if err != nil {
		return nil, err
	}
	return a.personAt(paths), nil
}

// personAt is person for a workspace that is already found.
func (a *app) personAt(paths model.Paths) wire.Caller {
	if sandbox.Inside() {
		return confined{}
	}
	return enforcer.Local(a.enforcerOptions(paths))
}

var errConfined = model.Errorf("this command is the person's, and cannot run inside `familiar run`").
	WithHint("run it in another terminal; the agent has propose, await, ack and mcp")

// confined stands in for the person's caller where the ledger and the person socket are hidden.
type confined struct{}

func (confined) Exchange(context.Context, []byte) ([]byte, error) { return nil, errConfined }

// ask makes one call as the person.
func ask[P, R any](a *app, cmd *cobra.Command, method wire.Method[P, R], params P) (R, error) {
	person, err := a.person()
	if err != nil {
		var none R
		return none, err
	}
	return method.Call(cmd.Context(), person, params)
}

// socketFlag gives one of the agent's commands --socket, which agent reads.
func (a *app) socketFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.socket, "socket", "", "the enforcer's agent socket is at `PATH` (default: the workspace's)")
}

// agent returns the caller for the agent's commands. It never starts an enforcer.
func (a *app) agent() (wire.Caller, error) {
	socket := a.socket
	if socket == "" {
		paths, err := a.paths()
		if err != nil {
			return nil, err
		}
		socket = paths.AgentSocket
	}
	return wire.WithToken(wire.Socket(socket), os.Getenv(tokenVariable)), nil
}

// familiarLine is a command for this workspace, as the person would type it where they are.
func familiarLine(paths model.Paths, rest string) string {
	if found, _ := model.FindWorkspace(""); found == paths.Workspace {
		return "familiar " + rest
	}
	return "familiar -C " + shellWord(paths.Workspace) + " " + rest
}
