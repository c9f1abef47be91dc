package service

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/model"
	"familiar/ward/enforcer"
	"familiar/ward/hook"
	"familiar/ward/wire"
)

// UntilSignalled returns a context that ends when the process is asked to.
func UntilSignalled(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, signals...)
}

// Command is `familiar enforcer`.
func Command(env *cli.Env) *cobra.Command {
	var embedded, trial bool
	var sharedSocket string
	cmd := &cobra.Command{
		Use:   "enforcer",
		Short: "Run the enforcer in the foreground",
		Long: `Run the workspace's enforcer until it is interrupted, taking over from an embedded
one. It prints "listening on PATH" once agents can call it. With ` + cli.TokenVariable + `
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
			paths, err := env.Paths()
			if err != nil {
				return err
			}
			options := env.EnforcerOptions(paths)
			options.Mode = wire.Service
			options.Token = os.Getenv(cli.TokenVariable)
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
				env.Out.Say("listening on %s", paths.AgentSocket)
				if sharedSocket != "" {
					env.Out.Say("shared at %s", options.SharedSocket)
				}
				_ = env.Out.Flush()
			}
			ctx, stop := UntilSignalled(cmd.Context())
			defer stop()
			options.OnUpgrade = cli.UpgradeProgress(ctx)
			return enforcer.Serve(ctx, options)
		},
	}
	cmd.Flags().StringVar(&sharedSocket, "shared-socket", "", "also serve agents at `PATH`, open to its folder's group")
	cmd.Flags().BoolVar(&embedded, "embedded", false, "end with the last app")
	_ = cmd.Flags().MarkHidden("embedded")
	cmd.Flags().BoolVar(&trial, enforcer.TakeOverFlag, false, "only show that this program can take over from another")
	_ = cmd.Flags().MarkHidden(enforcer.TakeOverFlag)
	cmd.AddCommand(stopCommand(env))
	cmd.AddCommand(reviveCommand(env))
	cmd.AddCommand(installCommand(env))
	cmd.AddCommand(uninstallCommand(env))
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

// Outdated is the problem, if any, of an enforcer that runs an older program and will not hand over.
func Outdated(ctx context.Context, paths model.Paths, version string) []model.Problem {
	ctx, cancel := context.WithTimeout(ctx, hook.Deadline)
	defer cancel()
	status, err := wire.KitStatus.Call(ctx, wire.Socket(paths.AgentSocket), wire.None{})
	if mismatch := status.CheckProtocol(); err == nil && mismatch != nil {
		explained := model.Explain(mismatch)
		return []model.Problem{{File: "enforcer", Field: "program", Message: explained.Message, Fix: explained.Hint}}
	}
	if err != nil || status.Current && status.Version == version {
		return nil
	}
	message := fmt.Sprintf("process %d runs another build than this program", status.PID)
	if status.Version != version {
		message += fmt.Sprintf(": version %s, not %s", status.Version, version)
	}
	return []model.Problem{{
		File: "enforcer", Field: "program", Message: message,
		Fix: "run `" + cli.CommandFor(paths, "enforcer stop") + "`, then start it again",
	}}
}
