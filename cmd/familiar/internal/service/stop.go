package service

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/connect"
	"familiar/ward/enforcer"
	"familiar/ward/sandbox"
)

// stopReport is `enforcer stop --json`.
type stopReport struct {
	Stopped []enforcer.Process `json:"stopped"`
	// Next is what is left for the person to do.
	Next []string `json:"next"`
}

func stopCommand(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Stop this workspace's enforcer",
		Long: `Stop the workspace's enforcer, however it was started. It also works after the
folder was moved or deleted, and after the state folder was deleted. Until one
is started by you, every tool call of a connected agent is refused. A service
stays installed, and starts at the next login.`,
		Example: `  familiar enforcer stop
  familiar -C ~/old/wren enforcer stop   for a folder that is gone`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if sandbox.Inside() {
				return cli.ErrConfined
			}
			paths, err := presentOrFormerPaths(env)
			if err != nil {
				return err
			}
			report, err := stopEnforcers(cmd.Context(), paths)
			if err != nil {
				return err
			}
			if env.Out.WantsJSON {
				return env.Out.JSON(report)
			}
			for _, process := range report.Stopped {
				env.Out.SayIn(output.Green, "✓ the enforcer (process %d) is stopped", process.PID)
			}
			if len(report.Stopped) == 0 {
				env.Out.Say("No enforcer is running for %s.", paths.Workspace)
			}
			for _, step := range report.Next {
				env.Out.Say("%s", step)
			}
			return nil
		},
	}
}

// presentOrFormerPaths is Env.Paths, but also takes the name of a folder that has been moved or deleted.
func presentOrFormerPaths(env *cli.Env) (model.Paths, error) {
	named := cmp.Or(env.Dir, os.Getenv("FAMILIAR_DIR"))
	if _, err := os.Getwd(); err != nil { // the shell is in a folder that was deleted
		named = cmp.Or(named, os.Getenv("PWD"))
	}
	if named == "" {
		return env.Paths()
	}
	typed, err := filepath.Abs(named)
	if err != nil {
		return model.Paths{}, err
	}
	// A move may have left a symlink under the name.
	if paths, err := model.Locate(typed); err == nil && cli.HasLedger(paths) {
		return paths, nil
	}
	if _, err := os.Stat(named); err == nil {
		return env.Paths()
	}
	former, err := enforcer.FormerPath(named)
	if err != nil {
		return model.Paths{}, err
	}
	return model.Locate(former)
}

func stopEnforcers(ctx context.Context, paths model.Paths) (stopReport, error) {
	report := stopReport{Stopped: output.OrEmpty(enforcer.Processes(ctx, paths)), Next: []string{}}
	// served is where the enforcer was started, which after a move is the old place.
	served := paths
	for _, process := range report.Stopped {
		if process.Workspace != "" && process.Workspace != paths.Workspace {
			served = model.LocateIn(paths.StateRoot, process.Workspace)
		}
	}
	if len(report.Stopped) > 0 || cli.HasLedger(served) {
		// A full disk must not keep the person from stopping it; an open app would only start another.
		_ = enforcer.MarkStopped(served)
	}
	service := connect.ServiceFor(runtime.GOOS, served)
	installed, _ := service.Installed() // one that cannot be read is as good as none
	if installed != nil {
		// The manager would restart a process that was only signalled. It refuses a job that it has not loaded.
		_ = manageService(ctx, service.Halt)
	}
	for _, process := range report.Stopped {
		if err := process.Stop(ctx); err != nil {
			return report, err
		}
	}
	if left := enforcer.Processes(ctx, paths); len(left) > 0 {
		return report, model.Errorf("an enforcer (process %d) still runs for this workspace", left[0].PID).
			WithHint("stop it where it was started, such as in a container or under a supervisor")
	}
	report.Next = append(report.Next, stepsAfterStop(paths, served, installed != nil)...)
	return report, nil
}

func stepsAfterStop(paths, served model.Paths, hasService bool) []string {
	var steps []string
	gone := !enforcer.IsAt(served.Workspace)
	if gone && hasService {
		steps = append(steps,
			fmt.Sprintf("Its service is for the old place; remove it with `familiar -C %s enforcer uninstall`.",
				words.Shell(served.Workspace)))
	}
	relocate := "relocate " + words.Shell(served.Workspace)
	switch {
	case served != paths:
		steps = append(steps, fmt.Sprintf("The workspace has moved: run `%s`, then `%s` for each agent.",
			cli.CommandFor(paths, relocate), cli.CommandFor(paths, "connect HARNESS")))
	case gone && cli.HasLedger(served):
		steps = append(steps, fmt.Sprintf("If the workspace was moved, run `familiar %s` in its new place, "+
			"then `familiar connect HARNESS` for each agent.", relocate))
	case gone:
	case hasService:
		steps = append(steps, fmt.Sprintf("Its service starts again at the next login, or with `%s`.",
			cli.CommandFor(paths, "enforcer install")))
	case connect.Wired(paths) != nil:
		steps = append(steps, fmt.Sprintf("Every tool call is refused until you start one, with `%s` or the app.",
			cli.CommandFor(paths, "enforcer")))
	}
	return steps
}
