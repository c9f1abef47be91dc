package setup

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/cmd/familiar/internal/service"
	"familiar/model"
	"familiar/ward"
	"familiar/ward/loaded"
	"familiar/ward/sandbox"
	"familiar/ward/wire"
)

// takeoverPause gives a service that is restarting, or taking over, the first chance to come up.
const takeoverPause = 2 * time.Second

// Run is `familiar run`.
func Run(env *cli.Env) *cobra.Command {
	var write, read []string
	cmd := &cobra.Command{
		Use:   "run [flags] -- AGENT [ARG...]",
		Short: "Run an agent where it cannot change who it is, or approve itself",
		Long: `Run an agent under bubblewrap, and exit with the agent's status.

The agent can write its logs, the workspace's folders of ordinary work, the
folder that you start it in, and its harness's own state. All else is read-only.
The ledger, the person's socket, your processes, ~/.ssh and your tmux, D-Bus and
other sockets are out of reach. The network stays open. An enforcer is started
if none runs. Where it cannot confine the agent, it does not run it.

Without bubblewrap, as on macOS, run the agent as another Unix user that cannot
write the workspace's own folder, and give it a socket through a shared group:
  familiar enforcer --shared-socket /srv/wren/agent.sock`,
		Example: `  familiar run -- claude
  cd ~/code/app && familiar -C ~/wren run -- codex
  familiar run --write ~/go --read ~/.ssh -- gemini`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cli.Usagef("name the agent to run, as in `familiar run -- claude`")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, argv []string) error {
			return runConfined(cmd.Context(), env, sandbox.Options{Argv: argv, Write: write, Read: read})
		},
	}
	// The agent's own flags are not ours, with or without the --.
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringArrayVar(&write, "write", nil, "let the agent also write `PATH` (repeatable)")
	cmd.Flags().StringArrayVar(&read, "read", nil,
		"show the agent a hidden `PATH`, such as ~/.ssh or a socket (repeatable)")
	return cmd
}

func runConfined(ctx context.Context, env *cli.Env, o sandbox.Options) (err error) {
	if sandbox.Inside() {
		return model.Errorf("this is already inside `familiar run`").WithHint("start the program directly")
	}
	if o.Paths, err = env.Paths(); err != nil {
		return err
	}
	if o.Dir, err = os.Getwd(); err != nil {
		return err
	}
	for _, shared := range [][]string{o.Write, o.Read} {
		for i, path := range shared {
			if !filepath.IsAbs(path) {
				shared[i] = filepath.Join(o.Dir, path)
			}
		}
	}
	if o.Programs, err = programsToGuard(); err != nil {
		return err
	}
	if err := sandbox.Available(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := service.UpgradeLedger(ctx, o.Paths, cli.UpgradeProgress(ctx)); err != nil {
		return err
	}
	if err := service.StartEmbedded(ctx, o.Paths); err != nil {
		return err
	}
	go keepEnforcer(ctx, o.Paths)
	if err := addSurface(ctx, &o); err != nil {
		return err
	}
	agent, err := sandbox.Prepare(ctx, o)
	if err != nil {
		return err
	}
	defer agent.Close()
	for _, warning := range agent.Warnings {
		env.Out.Note("familiar: %s", warning)
	}
	if output.IsTerminal(os.Stderr) {
		env.Out.Note("familiar: confined; it can write in %s", nameFolders(o.Paths.Workspace, agent.Writable))
	}
	status, err := agent.Run(ctx)
	if err == nil && status != 0 {
		return cli.ExitStatus(status)
	}
	return err
}

// keepEnforcer holds a subscription, which keeps an embedded enforcer alive, and starts another if it goes away.
func keepEnforcer(ctx context.Context, paths model.Paths) {
	restart := service.Restarter(paths)
	for {
		_ = wire.Socket(paths.PersonSocket).Stay(ctx)
		select {
		case <-ctx.Done():
			return
		case <-time.After(takeoverPause):
			// Until one starts, the hook denies each call and says why.
			_ = restart(ctx)
		}
	}
}

// addSurface says what is guarded, by the committed ward: one that has drifted is not in force.
func addSurface(ctx context.Context, o *sandbox.Options) error {
	document, err := wire.Read.Call(ctx, wire.Socket(o.Paths.PersonSocket), wire.Ref{ID: model.WardFile})
	if err != nil {
		return err
	}
	memoryFile := model.MemoryPath(o.Paths.Workspace)
	var surface *ward.Surface
	if document.Committed == nil {
		// Without a ward the agent is expected to write its memory, wherever that is.
		all := loaded.OnDisk(o.Paths, o.Dir)
		all.Memory = nil
		surface = all.Surface(nil, model.MemoryFile)
	} else if committed, problems := ward.Load(document.Committed); committed == nil {
		return model.Errorf("%w", problems[0]).
			WithHint("until the ward loads, what it guards is unknown; mend it with `familiar edit ward.toml`")
	} else {
		surface = loaded.OnDisk(o.Paths, o.Dir).Surface(committed, memoryFile)
	}
	o.Below = surface.Below
	o.Class = func(rel string) model.Class {
		if document.Committed == nil && rel == memoryFile {
			return model.Ordinary
		}
		return surface.Class(rel)
	}
	files, dirs := surface.Guarded(os.DirFS(o.Paths.Workspace))
	files = slices.DeleteFunc(files, func(rel string) bool { return o.Class(rel) == model.Ordinary })
	filesOutside, dirsOutside := surface.GuardedOutside(o.Paths.Workspace)
	o.Guarded = slices.Concat(dirs, files, dirsOutside, filesOutside)
	o.Reserved = surface.FoldersOutside()
	return nil
}

// programsToGuard returns this program, the hook beside it, and the two that PATH finds.
func programsToGuard() ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var programs []string
	hookBeside := filepath.Join(filepath.Dir(self), "familiar-hook")
	for _, name := range []string{self, hookBeside, "familiar", "familiar-hook"} {
		if path, err := exec.LookPath(name); err == nil && filepath.IsAbs(path) {
			programs = append(programs, path)
		}
	}
	return programs, nil
}

func nameFolders(workspace string, folders []string) string {
	if len(folders) == 0 {
		return "no folder of the workspace"
	}
	var names []string
	for _, folder := range folders {
		names = append(names, strings.TrimPrefix(folder, workspace+"/")+"/")
	}
	return strings.Join(names, " ")
}
