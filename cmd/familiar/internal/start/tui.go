package start

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/demo"
	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/cmd/familiar/internal/service"
	"familiar/cmd/familiar/scaffold"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/tui"
	"familiar/ward/enforcer"
	"familiar/ward/sandbox"
)

// TUI is `familiar tui`.
func TUI(env *cli.Env) *cobra.Command {
	var wantDemo bool
	cmd := &cobra.Command{
		Use:   "tui",
		Short: "Open the app, as `familiar` alone does",
		Long: `Open the app. If no enforcer runs, it starts one that ends with the last open
app, unless an agent is connected. Opening a workspace writes nothing into it.`,
		Example: `  familiar tui
  familiar tui --demo   a throwaway familiar with a scripted agent; quitting removes it`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return OpenApp(cmd.Context(), env, wantDemo) },
	}
	cmd.Flags().BoolVar(&wantDemo, "demo", false, "open a throwaway familiar in place of your own")
	return cmd
}

// OpenApp runs the app on the workspace or on the demo. With no workspace it offers to create one.
func OpenApp(ctx context.Context, env *cli.Env, wantDemo bool) error {
	if !output.IsTerminal(os.Stdin) || !output.IsTerminal(os.Stdout) {
		return tui.ErrNoTerminal
	}
	ctx, stop := service.UntilSignalled(ctx)
	defer stop()
	if wantDemo {
		return openDemo(ctx, env.Version)
	}
	if sandbox.Inside() {
		return cli.ErrConfined
	}
	paths, err := env.Paths()
	if errors.Is(err, model.ErrNoWorkspace) {
		return welcome(ctx, env)
	}
	if err != nil {
		return err
	}
	return openWorkspace(ctx, paths)
}

func welcome(ctx context.Context, env *cli.Env) error {
	here, err := filepath.Abs(env.Dir)
	if err != nil {
		return err
	}
	memory, hasMemory := notes.ClaudeCodeMemory(here)
	choice, err := tui.Welcome(ctx, hasMemory)
	switch {
	case err != nil || choice.Kind == tui.ChoseQuit:
		return err
	case choice.Kind == tui.ChoseDemo:
		return openDemo(ctx, env.Version)
	case choice.Kind == tui.ChoseMemory:
		env.Dir = memory
		paths, err := env.Paths()
		if err != nil {
			return err
		}
		return openWorkspace(ctx, paths)
	}
	if err := scaffold.Create(choice.Folder, scaffold.Options{Name: choice.Name, Person: choice.Person}); err != nil {
		return err
	}
	env.Dir = choice.Folder
	paths, err := env.Paths()
	if err != nil {
		return err
	}
	defer env.Out.Note("%s lives in %s. Next time, run `familiar` there.", choice.Name, paths.Workspace)
	return openWorkspace(ctx, paths)
}

func openWorkspace(ctx context.Context, paths model.Paths) error {
	if err := enforcer.CheckProtocol(ctx, paths); err != nil {
		return err
	}
	// The app itself shows a failure, when it tries to start the enforcer.
	_ = service.UpgradeLedger(ctx, paths, cli.UpgradeProgress(ctx))
	if ctx.Err() != nil {
		return nil
	}
	return tui.Run(ctx, tui.Options{
		Paths:         paths,
		StartEnforcer: service.Restarter(paths),
	})
}

func openDemo(ctx context.Context, version string) (err error) {
	running, err := demo.Start(ctx, version)
	if err != nil {
		if ctx.Err() != nil { // asked to stop while it was starting
			return nil
		}
		return err
	}
	defer func() { err = errors.Join(err, running.Stop()) }()
	return tui.Run(ctx, tui.Options{Paths: running.Paths, Demo: true, Drafter: new(demo.Drafter())})
}
