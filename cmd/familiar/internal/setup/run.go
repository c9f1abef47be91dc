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
	"familiar/ward/harness"
	"familiar/ward/loaded"
	"familiar/ward/sandbox"
	"familiar/ward/wire"
)

// takeoverPause gives a service that is restarting, or taking over, the first chance to come up.
const takeoverPause = 2 * time.Second

// Run is `familiar run`.
func Run(env *cli.Env) *cobra.Command {
	var o sandbox.Options
	var harnessName string
	var show bool
	cmd := &cobra.Command{
		Use:   "run [flags] -- AGENT [ARG...]",
		Short: "Run an agent where it cannot change who it is, or approve itself",
		Long: `Run an agent under bubblewrap, and exit with the agent's status.

The agent can write its logs, the workspace's folders of ordinary work, the
folder that you start it in, and its harness's own state. All else is read-only.
The ledger, the person's socket, your processes and your tmux, D-Bus and other
sockets are out of reach. So are your home's dot-files, but for toolchains and
git's settings, and the credentials in your environment, but for the harness's
own. The network stays open. An enforcer is started if none runs. Where it
cannot confine the agent, it does not run it.

Without bubblewrap, as on macOS, run the agent as another Unix user that cannot
write the workspace's own folder, and give it a socket through a shared group:
  familiar enforcer --shared-socket /srv/wren/agent.sock`,
		Example: `  familiar run -- claude
  cd ~/code/app && familiar -C ~/wren run -- codex
  familiar run --read ~/.ssh --env GH_TOKEN -- gemini
  familiar run --show -- claude`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cli.Usagef("name the agent to run, as in `familiar run -- claude`")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, argv []string) error {
			o.Argv = argv
			if err := chooseCredentials(&o, harnessName); err != nil {
				return err
			}
			return runConfined(cmd.Context(), env, o, show)
		},
	}
	// The agent's own flags are not ours, with or without the --.
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringArrayVar(&o.Write, "write", nil, "let the agent also write `PATH` (repeatable)")
	cmd.Flags().StringArrayVar(&o.Read, "read", nil,
		"show the agent a hidden `PATH`, such as ~/.ssh or a socket (repeatable)")
	cmd.Flags().StringArrayVar(&o.Env, "env", nil,
		"keep the variable `NAME`, which may hold a *, though it is a credential (repeatable)")
	cmd.Flags().StringVar(&harnessName, "harness", "", "the `NAME` of the harness, if a script or npx starts it")
	cmd.Flags().BoolVar(&show, "show", false, "print what the agent would see, and do not start it")
	return cmd
}

// chooseCredentials checks the flags that say whose credentials the agent gets.
func chooseCredentials(o *sandbox.Options, harnessName string) error {
	for _, name := range o.Env {
		if name == "" || strings.Contains(name, "=") || strings.Count(name, "*") > 1 {
			return cli.Usagef("--env takes a variable's name, with at most one *, as in `--env 'AWS_*'`; " +
				"set its value before `familiar run`")
		}
	}
	o.Harness = sandbox.HarnessOf(o.Argv[0])
	if harnessName != "" {
		h, known := harness.Named(harnessName)
		if !known {
			return cli.Usagef("--harness takes one of %s", strings.Join(harness.Names(), ", "))
		}
		o.Harness = &h
	}
	return nil
}

func runConfined(ctx context.Context, env *cli.Env, o sandbox.Options, show bool) (err error) {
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
	if show {
		return printSight(env, agent.Sight())
	}
	if output.IsTerminal(os.Stderr) {
		env.Out.Note("familiar: confined; it can write in %s", nameFolders(o.Paths.Workspace, agent.Writable))
	}
	status, err := agent.Run(ctx)
	if dropped, err := agent.KeepGitSettings(context.WithoutCancel(ctx)); err != nil {
		env.Out.Note("familiar: %v", err)
	} else if len(dropped) > 0 {
		env.Out.Note("familiar: these git settings of the agent's ended with the run: %s", strings.Join(dropped, ", "))
	}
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
		if !model.Pause(ctx, takeoverPause) {
			return
		}
		// Until one starts, the hook denies each call and says why.
		_ = restart(ctx)
	}
}

// addSurface says what is guarded, by the committed ward: one that has drifted is not in force.
func addSurface(ctx context.Context, o *sandbox.Options) error {
	document, err := wire.Read.Call(ctx, wire.Socket(o.Paths.PersonSocket), wire.Ref{ID: model.WardFile})
	if err != nil {
		return err
	}
	memoryFile := model.MemoryPath(o.Paths.Workspace)
	all := loaded.OnDisk(o.Paths, o.Dir)
	o.Imports = slices.DeleteFunc(slices.Clone(all.Imports), func(name string) bool { return !filepath.IsAbs(name) })
	var surface *ward.Surface
	if document.Committed == nil {
		// Without a ward the agent is expected to write its memory, wherever that is.
		all.Memory = nil
		surface = all.Surface(nil, model.MemoryFile)
	} else if committed, problems := ward.Load(document.Committed); committed == nil {
		return model.Errorf("%w", problems[0]).
			WithHint("until the ward loads, what it guards is unknown; mend it with `familiar edit ward.toml`")
	} else {
		surface = all.Surface(committed, memoryFile)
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
