package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/demo"
	"familiar/cmd/familiar/scaffold"
	"familiar/model"
	"familiar/tui"
	"familiar/ward/sandbox"
)

func (a *app) tuiCommand() *cobra.Command {
	var wantDemo bool
	cmd := &cobra.Command{
		Use:     "tui",
		GroupID: groupStart,
		Short:   "Open the app, as `familiar` alone does",
		Long: `Open the app. If no enforcer runs, it starts one that ends with the last open
app, unless an agent is connected. Opening a workspace writes nothing into it.`,
		Example: `  familiar tui
  familiar tui --demo   a throwaway familiar with a scripted agent; quitting removes it`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.openApp(cmd.Context(), wantDemo) },
	}
	cmd.Flags().BoolVar(&wantDemo, "demo", false, "open a throwaway familiar in place of your own")
	return cmd
}

func (a *app) openApp(ctx context.Context, wantDemo bool) error {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
		return tui.ErrNoTerminal
	}
	ctx, stop := untilSignalled(ctx)
	defer stop()
	if wantDemo {
		return openDemo(ctx)
	}
	if sandbox.Inside() {
		return errConfined
	}
	paths, err := a.paths()
	if errors.Is(err, model.ErrNoWorkspace) {
		return a.welcome(ctx)
	}
	if err != nil {
		return err
	}
	return openWorkspace(ctx, paths)
}

func (a *app) welcome(ctx context.Context) error {
	choice, err := tui.Welcome(ctx)
	switch {
	case err != nil || choice.Kind == tui.ChoseQuit:
		return err
	case choice.Kind == tui.ChoseDemo:
		return openDemo(ctx)
	}
	if err := scaffold.Create(choice.Folder, scaffold.Options{Name: choice.Name, Person: choice.Person}); err != nil {
		return err
	}
	a.dir = choice.Folder
	paths, err := a.paths()
	if err != nil {
		return err
	}
	defer a.note("%s lives in %s. Next time, run `familiar` there.", choice.Name, paths.Workspace)
	return openWorkspace(ctx, paths)
}

func openWorkspace(ctx context.Context, paths model.Paths) error {
	return tui.Run(ctx, tui.Options{
		Paths:         paths,
		StartEnforcer: restarter(paths),
	})
}

func openDemo(ctx context.Context) (err error) {
	running, err := demo.Start(ctx, buildVersion())
	if err != nil {
		if ctx.Err() != nil { // asked to stop while it was starting
			return nil
		}
		return err
	}
	defer func() { err = errors.Join(err, running.Stop()) }()
	return tui.Run(ctx, tui.Options{Paths: running.Paths, Demo: true})
}
