package service

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model"
	"familiar/ward/connect"
	"familiar/ward/wire"
)

func installCommand(env *cli.Env) *cobra.Command {
	var sharedSocket string
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Start the enforcer at each login, under systemd or launchd",
		Long: `Write a systemd user unit, or on macOS a launchd job, for this workspace and
start it. It takes over from an embedded enforcer. The state folder, PATH and any
ACK_* settings are pinned as they are now.`,
		Example: `  familiar -C ~/wren enforcer install`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, err := env.Paths()
			if err != nil {
				return err
			}
			if sharedSocket == "" {
				return Install(cmd.Context(), env, paths, nil)
			}
			socket, err := filepath.Abs(sharedSocket)
			if err != nil {
				return err
			}
			return Install(cmd.Context(), env, paths, []string{"--shared-socket", socket})
		},
	}
	cmd.Flags().StringVar(&sharedSocket, "shared-socket", "", "also serve agents of another Unix user at `PATH`")
	env.YesFlag(cmd)
	return cmd
}

// Install writes the workspace's service and starts it. flags go to `familiar enforcer`.
func Install(ctx context.Context, env *cli.Env, paths model.Paths, flags []string) error {
	program, err := installedFamiliar()
	if err != nil {
		return err
	}
	if err := UpgradeLedger(ctx, paths, cli.UpgradeProgress(ctx)); err != nil {
		return err
	}
	present := connect.ServiceFor(runtime.GOOS, paths)
	service := present.Next(func(commands [][]string) bool { return manageService(ctx, commands) == nil })
	before, err := present.Installed()
	if err != nil {
		return err
	}
	running := RunningMode(ctx, paths) == wire.Service
	if running && before == nil {
		return model.Errorf("`familiar enforcer` is already running for this workspace, "+
			"and a service could not start beside it").
			WithHint("first run `%s`", cli.CommandFor(paths, "enforcer stop"))
	}
	argv := append([]string{program, "enforcer", "-C", paths.Workspace}, flags...)
	change := model.Change{Path: service.Path, Before: before, After: service.Definition(argv, os.Environ())}
	if !running || !bytes.Equal(change.Before, change.After) {
		if err := startService(ctx, env, paths, replacement{present, service, change}); err != nil {
			return err
		}
	}
	mode := awaitService(ctx, paths)
	switch {
	case env.Out.WantsJSON:
		return env.Out.JSON(serviceReport{File: service.Path, Installed: true, Enforcer: mode})
	case mode == wire.Service:
		env.Out.SayIn(output.Green, "✓ the enforcer runs as a service, and starts at each login")
	default:
		env.Out.SayIn(output.Yellow, "! the service is installed, but has not answered yet; see `%s`", service.Logs)
	}
	return nil
}

// awaitService gives the service time to take over, and returns the kind of enforcer that then answers.
func awaitService(ctx context.Context, paths model.Paths) wire.Mode {
	deadline := time.Now().Add(serviceTimeout)
	for {
		mode := RunningMode(ctx, paths)
		if mode == wire.Service || time.Now().After(deadline) {
			return mode
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// startService leaves things as they were if the service manager refuses.
func startService(ctx context.Context, env *cli.Env, paths model.Paths, r replacement) error {
	if !bytes.Equal(r.change.Before, r.change.After) {
		if err := env.OfferChanges(output.ShortPaths(paths, []model.Change{r.change})); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(paths.State, 0o700); err != nil { // launchd opens the log there
		return err
	}
	err := r.carryOut(ctx)
	if err == nil {
		return nil
	}
	return errors.Join(
		model.Errorf("the service was not installed: %w", err).
			WithHint("without a service manager, keep `%s` running some other way", cli.CommandFor(paths, "enforcer")),
		keepAgentsWorking(ctx, paths))
}
