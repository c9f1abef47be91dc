package main

import (
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release.
var version string

// The groups of commands in the help.
const (
	groupStart   = "start"
	groupDecide  = "decide"
	groupMemory  = "memory"
	groupHistory = "history"
	groupConnect = "connect"
	groupAgent   = "agent"
)

func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.tuiCommand(),
		a.initCommand(),
		a.statusCommand(),
		a.validateCommand(),
		a.inboxCommand(),
		a.showCommand(),
		a.approveCommand(),
		a.vetoCommand(),
		a.undoCommand(),
		a.memoryCommand(),
		a.editCommand(),
		a.auditCommand(),
		a.restoreCommand(),
		a.forgetCommand(),
		a.relocateCommand(),
		a.connectCommand(),
		a.disconnectCommand(),
		a.runCommand(),
		a.doctorCommand(),
		a.explainCommand(),
		a.enforcerCommand(),
		a.proposeCommand(),
		a.awaitCommand(),
		a.ackCommand(),
		a.mcpCommand(),
	}
}

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "familiar",
		Short: "See who your agent is, decide what it asks for, choose what it remembers",
		Long: `familiar is the terminal companion for an AI agent whose identity, limits and
memory are files in a folder. With no command it opens the app.

The workspace is -C DIR, else $FAMILIAR_DIR, else the nearest one at or above
the working folder, else OpenClaw's. Any unique prefix of an id will do.`,
		Example: `  familiar tui --demo                           look around a throwaway familiar
  familiar init wren --name Wren --person Mara  create one
  familiar -C wren connect claude               put an agent under its ward
  familiar -C wren inbox                        see what waits for you`,
		Version:           buildVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.start,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.openApp(cmd.Context(), false) },
	}
	root.SetOut(a.out)
	root.PersistentFlags().StringVarP(&a.dir, "dir", "C", "", "use the workspace in `DIR`")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON")
	_ = root.MarkPersistentFlagDirname("dir")
	root.AddGroup(
		&cobra.Group{ID: groupStart, Title: "Start here:"},
		&cobra.Group{ID: groupDecide, Title: "Decide what waits:"},
		&cobra.Group{ID: groupMemory, Title: "Choose what it remembers:"},
		&cobra.Group{ID: groupHistory, Title: "Change files and look back:"},
		&cobra.Group{ID: groupConnect, Title: "Connect an agent:"},
		&cobra.Group{ID: groupAgent, Title: "For the agent:"},
	)
	root.AddCommand(a.commands()...)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		parent(completion)
	}
	return root
}

// start checks the flags early, as cobra does it only after this hook, so that a missing one counts as wrong usage.
func (a *app) start(cmd *cobra.Command, _ []string) error {
	if err := cmd.ValidateRequiredFlags(); err != nil {
		return err
	}
	if err := cmd.ValidateFlagGroups(); err != nil {
		return err
	}
	a.started = true
	return nil
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "devel"
}

// parent makes a command that only holds others refuse a name that is none of them.
func parent(cmd *cobra.Command) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	return cmd
}
