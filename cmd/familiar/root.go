package main

import (
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/agent"
	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/decide"
	"familiar/cmd/familiar/internal/doctor"
	"familiar/cmd/familiar/internal/history"
	"familiar/cmd/familiar/internal/memorycmd"
	"familiar/cmd/familiar/internal/service"
	"familiar/cmd/familiar/internal/setup"
	"familiar/cmd/familiar/internal/start"
)

// version is set by the linker in a release.
var version string

// addCommands lists every command, as the help does. A new command is one line here.
func addCommands(root *cobra.Command, env *cli.Env) {
	addGroup(root, "Start here:",
		start.TUI(env),
		start.Init(env),
		start.Status(env),
		start.Validate(env),
	)
	addGroup(root, "Decide what waits:",
		decide.Inbox(env),
		decide.Show(env),
		decide.Approve(env),
		decide.Veto(env),
		decide.Grants(env),
		history.Undo(env),
	)
	addGroup(root, "Choose what it remembers:",
		memorycmd.Command(env),
	)
	addGroup(root, "Change files and look back:",
		history.Edit(env),
		history.Activity(env),
		history.Audit(env),
		history.Restore(env),
		history.Forget(env),
		history.Backup(env),
		history.Relocate(env),
	)
	addGroup(root, "Connect an agent:",
		setup.Connect(env),
		setup.Disconnect(env),
		setup.Run(env),
		doctor.Command(env),
		doctor.Explain(env),
		service.Command(env),
	)
	addGroup(root, "For the agent:",
		agent.Remember(env),
		agent.Propose(env),
		agent.Await(env),
		agent.Ack(env),
		agent.MCP(env),
	)
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

func rootCommand(env *cli.Env) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "familiar",
		Short: "See who your agent is, decide what it asks for, choose what it remembers",
		Long: `familiar is the terminal companion for an AI agent whose identity, limits and
memory are files in a folder. With no command it opens the app.

The workspace is -C DIR, else $FAMILIAR_DIR, else the nearest one at or above
the working folder, else the one connected to this project or globally, else
OpenClaw's. An item's id can be given whole, or as its number.`,
		Example: `  familiar tui --demo                           look around a throwaway familiar
  familiar init wren --name Wren --person Mara  create one
  familiar -C wren connect claude               put an agent under its ward
  familiar -C wren inbox                        see what waits for you`,
		Version:       env.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          func(cmd *cobra.Command, _ []string) error { return start.OpenApp(cmd.Context(), env, false) },
	}
	root.SetOut(env.Out)
	root.PersistentFlags().StringVarP(&env.Dir, "dir", "C", "", "use the workspace in `DIR`")
	root.PersistentFlags().BoolVar(&env.Out.WantsJSON, "json", false, "print JSON")
	_ = root.MarkPersistentFlagDirname("dir")
	addCommands(root, env)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		cli.Parent(completion)
	}
	return root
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
