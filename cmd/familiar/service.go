package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"familiar/model"
	"familiar/ward/connect"
	"familiar/ward/enforcer"
	"familiar/ward/wire"
)

// servicePatience is how long a service has to take over before the person is told to look at it.
const servicePatience = 3 * time.Second

// serviceMode keeps the file private, since it may pin the token.
const serviceMode = 0o600

// serviceReport is `enforcer install --json` and `enforcer uninstall --json`.
type serviceReport struct {
	File      string    `json:"file"`
	Installed bool      `json:"installed"`
	Enforcer  wire.Mode `json:"enforcer"`
}

func (a *app) serviceCommands() []*cobra.Command {
	var sharedSocket string
	install := &cobra.Command{
		Use:   "install",
		Short: "Start the enforcer at each login, under systemd or launchd",
		Long: `Write a systemd user unit, or on macOS a launchd job, for this workspace and
start it. It takes over from an embedded enforcer. The state folder, PATH and any
ACK_* settings are pinned as they are now.`,
		Example: `  familiar -C ~/wren enforcer install`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, err := a.paths()
			if err != nil {
				return err
			}
			if sharedSocket == "" {
				return a.installService(cmd.Context(), paths, nil)
			}
			socket, err := filepath.Abs(sharedSocket)
			if err != nil {
				return err
			}
			return a.installService(cmd.Context(), paths, []string{"--shared-socket", socket})
		},
	}
	install.Flags().StringVar(&sharedSocket, "shared-socket", "", "also serve agents of another Unix user at `PATH`")
	uninstall := &cobra.Command{
		Use:     "uninstall",
		Short:   "Stop the service and remove it",
		Long:    "Stop the workspace's service and remove its file. If a harness is connected, an embedded enforcer takes its place.",
		Example: `  familiar -C ~/wren enforcer uninstall`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, err := a.presentOrFormerPaths()
			if err != nil {
				return err
			}
			return a.uninstallService(cmd.Context(), paths)
		},
	}
	a.yesFlag(install)
	a.yesFlag(uninstall)
	return []*cobra.Command{install, uninstall}
}

func (a *app) installService(ctx context.Context, paths model.Paths, flags []string) error {
	program, err := installedFamiliar()
	if err != nil {
		return err
	}
	service := connect.ServiceFor(runtime.GOOS, paths)
	before, err := service.Installed()
	if err != nil {
		return err
	}
	running := runningMode(ctx, paths) == wire.Service
	if running && before == nil {
		return model.Errorf("`familiar enforcer` is already running for this workspace, and a service could not start beside it").
			WithHint("first run `%s`", familiarLine(paths, "enforcer stop"))
	}
	argv := append([]string{program, "enforcer", "-C", paths.Workspace}, flags...)
	change := model.Change{Path: service.Path, Before: before, After: service.Definition(argv, os.Environ())}
	if !running || !bytes.Equal(change.Before, change.After) {
		if err := a.startService(ctx, paths, service, change); err != nil {
			return err
		}
	}
	mode := runningMode(ctx, paths)
	for deadline := time.Now().Add(servicePatience); mode != wire.Service && time.Now().Before(deadline); mode = runningMode(ctx, paths) {
		time.Sleep(20 * time.Millisecond)
	}
	switch {
	case a.json:
		return a.printJSON(serviceReport{File: service.Path, Installed: true, Enforcer: mode})
	case mode == wire.Service:
		a.sayIn(inkGreen, "✓ the enforcer runs as a service, and starts at each login")
	default:
		a.sayIn(inkYellow, "! the service is installed, but has not answered yet; see `%s`", service.Logs)
	}
	return nil
}

// startService leaves things as they were if the service manager refuses.
func (a *app) startService(ctx context.Context, paths model.Paths, service connect.Service, change model.Change) error {
	if !bytes.Equal(change.Before, change.After) {
		if err := a.offerChanges(shown(paths, []model.Change{change})); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(paths.State, 0o700); err != nil { // launchd opens the log there
		return err
	}
	if err := connect.Write(change, serviceMode); err != nil {
		return err
	}
	if change.Before != nil {
		_ = manageService(ctx, service.Stop) // it need not have been running
	}
	err := manageService(ctx, service.Start)
	if err == nil {
		return nil
	}
	return errors.Join(
		model.Errorf("the service was not installed: %w", err).
			WithHint("without a service manager, keep `%s` running some other way", familiarLine(paths, "enforcer")),
		connect.Write(reversed(change), serviceMode),
		keepAgentsWorking(ctx, paths))
}

func (a *app) uninstallService(ctx context.Context, paths model.Paths) error {
	service := connect.ServiceFor(runtime.GOOS, paths)
	installed, err := service.Installed()
	if err != nil {
		return err
	}
	if installed != nil {
		removal := model.Change{Path: service.Path, Before: installed}
		if err := a.offerChanges(shown(paths, []model.Change{removal})); err != nil {
			return err
		}
		// A job that was never loaded cannot be stopped, and need not be.
		if err := manageService(ctx, service.Stop); err != nil && runningMode(ctx, paths) == wire.Service {
			return fmt.Errorf("the service could not be stopped: %w", err)
		}
		if err := connect.Write(removal, serviceMode); err != nil {
			return err
		}
		if err := keepAgentsWorking(ctx, paths); err != nil {
			return err
		}
	}
	mode := runningMode(ctx, paths)
	switch {
	case a.json:
		return a.printJSON(serviceReport{File: service.Path, Enforcer: mode})
	case installed == nil:
		a.say("This workspace has no service; nothing was changed.")
	case mode == wire.Embedded:
		a.sayIn(inkGreen, "✓ the service is removed; an embedded enforcer serves until you log out or restart")
	default:
		a.sayIn(inkGreen, "✓ the service is removed")
	}
	return nil
}

// keepAgentsWorking starts an enforcer if a connected harness would be blocked without one.
func keepAgentsWorking(ctx context.Context, paths model.Paths) error {
	if connect.Wired(paths) == nil || !enforcer.IsAt(paths.Workspace) {
		return nil
	}
	return startEmbedded(ctx, paths)
}

func manageService(ctx context.Context, commands [][]string) error {
	for _, argv := range commands {
		if said, err := exec.CommandContext(ctx, argv[0], argv[1:]...).CombinedOutput(); err != nil {
			return errors.New(strings.TrimSpace(fmt.Sprintf("`%s`: %v\n%s", strings.Join(argv, " "), err, said)))
		}
	}
	return nil
}

// runningMode says which kind of enforcer answers, and starts none.
func runningMode(ctx context.Context, paths model.Paths) wire.Mode {
	ctx, cancel := context.WithTimeout(ctx, servicePatience)
	defer cancel()
	now, err := wire.Overview.Call(ctx, wire.Socket(paths.PersonSocket), wire.None{})
	if err != nil {
		return wire.Down
	}
	return now.Enforcer
}
