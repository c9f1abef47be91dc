package main

import (
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"familiar/model"
	"familiar/ward/enforcer"
	"familiar/ward/wire"
)

// untilSignalled returns a context that ends when the process is asked to.
func untilSignalled(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, signals...)
}

func (a *app) enforcerOptions(paths model.Paths) enforcer.Options {
	return enforcer.Options{
		Paths: paths, Version: buildVersion(), Getenv: os.Getenv,
		OnFirstSight: func() {
			a.note("First sight of %s: its files, as they are on disk now, are taken as the committed ones.", paths.Workspace)
			if ledgers, _ := os.ReadDir(paths.StateRoot); len(ledgers) > 1 {
				a.note("If it was moved here, `%s relocate OLD_PATH` brings its history along.", a.again())
			}
		},
	}
}

func (a *app) enforcerCommand() *cobra.Command {
	var embedded bool
	var sharedSocket string
	cmd := &cobra.Command{
		Use:     "enforcer",
		GroupID: groupConnect,
		Short:   "Run the enforcer in the foreground",
		Long: `Run the workspace's enforcer until it is interrupted, taking over from an embedded
one. It prints "listening on PATH" once agents can call it. With ` + tokenVariable + `
set, agents must send that token.`,
		Example: `  familiar enforcer
  familiar enforcer --shared-socket /srv/wren/agent.sock   for an agent under another Unix user
  familiar enforcer install                                keep it running as a service`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, err := a.paths()
			if err != nil {
				return err
			}
			options := a.enforcerOptions(paths)
			options.Mode, options.Token = wire.Service, os.Getenv(tokenVariable)
			if embedded {
				options.Mode = wire.Embedded
			}
			if sharedSocket != "" {
				if options.SharedSocket, err = filepath.Abs(sharedSocket); err != nil {
					return err
				}
			}
			options.Listening = func() {
				a.say("listening on %s", paths.AgentSocket)
				if sharedSocket != "" {
					a.say("shared at %s", options.SharedSocket)
				}
				_ = a.out.Flush()
			}
			ctx, stop := untilSignalled(cmd.Context())
			defer stop()
			return enforcer.Serve(ctx, options)
		},
	}
	cmd.Flags().StringVar(&sharedSocket, "shared-socket", "", "also serve agents at `PATH`, open to its folder's group")
	cmd.Flags().BoolVar(&embedded, "embedded", false, "end with the last app")
	_ = cmd.Flags().MarkHidden("embedded")
	cmd.AddCommand(a.serviceCommands()...)
	return cmd
}
