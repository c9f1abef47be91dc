package setup

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/cmd/familiar/internal/service"
	"familiar/model"
	"familiar/ward"
	"familiar/ward/connect"
	"familiar/ward/harness"
	"familiar/ward/wire"
)

func changedFiles(changes []model.Change) []string {
	files := []string{}
	for _, change := range changes {
		files = append(files, change.Path)
	}
	return files
}

// writeWiring makes all of the changes or none. Those to guarded files go through the enforcer, or they would be drift.
func writeWiring(
	ctx context.Context, person wire.Caller, paths model.Paths, plan connect.Plan, verb string,
) (err error) {
	changes := plan.Changes
	mode := func(change model.Change) os.FileMode {
		if project := plan.Connection.Project; project != "" && strings.HasPrefix(change.Path, project+"/") {
			return 0o644
		}
		return 0o600 // a harness may later keep credentials in the user's files
	}
	var guarded, written []model.Change
	defer func() {
		for _, change := range slices.Backward(written) {
			if err != nil {
				err = errors.Join(err, connect.Write(service.Reversed(change), mode(change)))
			}
		}
	}()
	surface := ward.NewSurface(nil, model.MemoryFile)
	for i, short := range output.ShortPaths(paths, changes) {
		if surface.Class(short.Path) != model.Ordinary {
			guarded = append(guarded, short)
		} else if err := connect.Write(changes[i], mode(changes[i])); err != nil {
			return err
		} else {
			written = append(written, changes[i])
		}
	}
	// Even with no change to make, this has the enforcer look at what the harness loads.
	if guarded != nil || verb == "connect" {
		_, err = wire.Write.Call(ctx, person, wire.WriteParams{
			Changes: guarded, Note: verb + " " + plan.Connection.Harness,
		})
	}
	return err
}

// scope is which sessions of a harness are meant.
type scope struct {
	project string
	global  bool
}

// wiringReport is `connect --json` and `disconnect --json`.
type wiringReport struct {
	Harness   string   `json:"harness"`
	Changed   []string `json:"changed"`
	Socket    string   `json:"agent_socket,omitempty"`
	TrustStep string   `json:"trust_step,omitempty"`
	Launch    string   `json:"launch,omitempty"`
	Notes     []string `json:"notes,omitempty"`
}

func wiringCommand(
	env *cli.Env, run func(context.Context, model.Paths, harness.Harness, scope) error, cmd *cobra.Command,
) *cobra.Command {
	var where scope
	names := strings.Join(harness.Names(), ", ")
	cmd.ValidArgs = harness.Names()
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 || !slices.Contains(harness.Names(), args[0]) {
			return cli.Usagef("name one harness: %s", names)
		}
		return nil
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		h, _ := harness.Named(args[0])
		if h.HookFiles == nil && where.project != "" {
			return cli.Usagef("%s has settings only for the whole user; leave out --project", h.Title)
		}
		paths, err := env.Paths()
		if err != nil {
			return err
		}
		return run(cmd.Context(), paths, h, where)
	}
	cmd.Flags().StringVar(&where.project, "project", "", "the sessions started in `DIR` (default: the workspace)")
	cmd.Flags().BoolVar(&where.global, "global", false, "all of this user's sessions")
	cmd.MarkFlagsMutuallyExclusive("project", "global")
	_ = cmd.MarkFlagDirname("project")
	env.YesFlag(cmd)
	return cmd
}

// connection names the spot that the scope means. A project that is gone keeps its absolute path.
func (s scope) connection(paths model.Paths, h harness.Harness) (connect.Connection, error) {
	c := connect.Connection{Harness: h.Name, Workspace: paths.Workspace, Socket: paths.AgentSocket}
	if s.global || h.HookFiles == nil {
		return c, nil
	}
	project, err := filepath.Abs(cmp.Or(s.project, paths.Workspace))
	resolved, _ := filepath.EvalSymlinks(project)
	c.Project = cmp.Or(resolved, project)
	return c, err
}
