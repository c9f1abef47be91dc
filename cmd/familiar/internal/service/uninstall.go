package service

import (
	"context"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model"
	"familiar/ward/connect"
	"familiar/ward/wire"
)

func uninstallCommand(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Stop the service and remove it",
		Long: "Stop the workspace's service and remove its file. " +
			"If a harness is connected, an embedded enforcer takes its place.",
		Example: `  familiar -C ~/wren enforcer uninstall`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, err := presentOrFormerPaths(env)
			if err != nil {
				return err
			}
			return uninstall(cmd.Context(), env, paths)
		},
	}
	env.YesFlag(cmd)
	return cmd
}

func uninstall(ctx context.Context, env *cli.Env, paths model.Paths) error {
	service := connect.ServiceFor(runtime.GOOS, paths)
	installed, err := service.Installed()
	if err != nil {
		return err
	}
	if installed != nil {
		removal := model.Change{Path: service.Path, Before: installed}
		if err := env.OfferChanges(output.ShortPaths(paths, []model.Change{removal})); err != nil {
			return err
		}
		// A job that was never loaded cannot be stopped, and need not be.
		if err := manageService(ctx, service.Stop); err != nil && RunningMode(ctx, paths) == wire.Service {
			return fmt.Errorf("the service could not be stopped: %w", err)
		}
		if err := connect.Write(removal, serviceMode); err != nil {
			return err
		}
		if err := keepAgentsWorking(ctx, paths); err != nil {
			return err
		}
	}
	mode := RunningMode(ctx, paths)
	switch {
	case env.Out.WantsJSON:
		return env.Out.JSON(serviceReport{File: service.Path, Enforcer: mode})
	case installed == nil:
		env.Out.Say("This workspace has no service; nothing was changed.")
	case mode == wire.Embedded:
		env.Out.SayIn(output.Green,
			"✓ the service is removed; an embedded enforcer serves in its place")
	default:
		env.Out.SayIn(output.Green, "✓ the service is removed")
	}
	return nil
}
