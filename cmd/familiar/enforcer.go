package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"familiar/model"
	"familiar/ward/enforcer"
	"familiar/ward/hook"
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
			if old, moved := enforcer.MovedFrom(paths); moved {
				a.note("If it was moved here, `%s relocate %s` brings its history along.", a.again(), shellWord(old))
			}
		},
	}
}

func (a *app) enforcerCommand() *cobra.Command {
	var embedded, trial bool
	var sharedSocket string
	cmd := &cobra.Command{
		Use:     "enforcer",
		GroupID: groupConnect,
		Short:   "Run the enforcer in the foreground",
		Long: `Run the workspace's enforcer until it is interrupted, taking over from an embedded
one. It prints "listening on PATH" once agents can call it. With ` + tokenVariable + `
set, agents must send that token. When its program is replaced, it hands over to
the new one.`,
		Example: `  familiar enforcer
  familiar enforcer --shared-socket /srv/wren/agent.sock   for an agent under another Unix user
  familiar enforcer install                                keep it running as a service
  familiar enforcer stop                                   stop it, however it was started`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if trial {
				return nil
			}
			paths, err := a.paths()
			if err != nil {
				return err
			}
			options := a.enforcerOptions(paths)
			options.Mode = wire.Service
			options.Token = os.Getenv(tokenVariable)
			if embedded {
				options.Mode = wire.Embedded
			}
			if sharedSocket != "" {
				if options.SharedSocket, err = filepath.Abs(sharedSocket); err != nil {
					return err
				}
			}
			options.Command = enforcerLine(options)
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
	cmd.Flags().BoolVar(&trial, enforcer.TakeOverFlag, false, "only show that this program can take over from another")
	_ = cmd.Flags().MarkHidden(enforcer.TakeOverFlag)
	cmd.AddCommand(a.stopCommand())
	cmd.AddCommand(a.serviceCommands()...)
	return cmd
}

// enforcerLine starts the same enforcer from any folder. It is nil under `go run`, whose program is never replaced.
func enforcerLine(o enforcer.Options) []string {
	program, err := installedFamiliar()
	if err != nil {
		return nil
	}
	line := []string{program, "enforcer", "-C", o.Paths.Workspace}
	if o.Mode == wire.Embedded {
		line = append(line, "--embedded")
	}
	if o.SharedSocket != "" {
		line = append(line, "--shared-socket", o.SharedSocket)
	}
	return line
}

// outdatedEnforcer is the problem, if any, of an enforcer that runs an older program and will not hand over.
func outdatedEnforcer(ctx context.Context, paths model.Paths) []model.Problem {
	ctx, cancel := context.WithTimeout(ctx, hook.Deadline)
	defer cancel()
	status, err := wire.KitStatus.Call(ctx, wire.Socket(paths.AgentSocket), wire.None{})
	if err != nil || status.Current && status.Version == buildVersion() {
		return nil
	}
	message := fmt.Sprintf("process %d runs another build than this program", status.PID)
	if status.Version != buildVersion() {
		message += fmt.Sprintf(": version %s, not %s", status.Version, buildVersion())
	}
	return []model.Problem{{
		File: "enforcer", Field: "program", Message: message,
		Fix: "run `" + familiarLine(paths, "enforcer stop") + "`, then start it again",
	}}
}
