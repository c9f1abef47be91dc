package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"familiar/ward/enforcer"
	"familiar/ward/wire"
)

const whereEventsAre = "`familiar audit` lists the events"

func (a *app) undoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "undo [EVENT]",
		GroupID: groupDecide,
		Short:   "Reverse your last decision or write, or any earlier one",
		Long: `Reverse an event, by default your last one that is not yet undone. Only that
event's own change is taken out, so later ones stay. The undo is a new event.`,
		Example: `  familiar undo
  familiar undo e-40`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return needs("EVENT", whereEventsAre)(cmd, args)
		},
		ValidArgsFunction: a.completeFirst(eventIDs),
		RunE: func(cmd *cobra.Command, args []string) error {
			return carryOut(a, cmd, wire.Undo, wire.Ref{ID: strings.Join(args, "")})
		},
	}
}

func (a *app) restoreCommand() *cobra.Command {
	var params wire.RestoreParams
	cmd := &cobra.Command{
		Use:     "restore EVENT",
		GroupID: groupHistory,
		Short:   "Bring back files as an event left them",
		Long: `Bring back whole files as an event left them or, with --before, as it found
them. What they hold now is kept in the ledger, so this can be undone. A version
that ` + "`familiar forget`" + ` has altered is refused, unless --partial asks for what is left.`,
		Example: `  familiar audit --file SOUL.md   find the version
  familiar restore e-40
  familiar restore e-40 --file TOOLS.md --before`,
		Args:              needs("EVENT", whereEventsAre),
		ValidArgsFunction: a.completeFirst(eventIDs),
		RunE: func(cmd *cobra.Command, args []string) error {
			params.Event = args[0]
			return carryOut(a, cmd, wire.Restore, params)
		},
	}
	cmd.Flags().StringVar(&params.File, "file", "", "restore only the event's `FILE`")
	cmd.Flags().BoolVar(&params.Before, "before", false, "restore the version from just before the event")
	cmd.Flags().BoolVar(&params.Partial, "partial", false, "accept a version from which forget has erased lines")
	return cmd
}

func (a *app) relocateCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "relocate OLD_PATH",
		GroupID: groupHistory,
		Short:   "Bring the ledger along after moving a workspace",
		Long: `A ledger is found by its workspace's path. After moving or renaming the folder,
run this in the new place to bring along its history, review marks and all that waits.`,
		Example: `  mv ~/wren ~/familiars/wren
  familiar -C ~/familiars/wren relocate ~/wren`,
		Args:              needs("OLD_PATH", "it is where the workspace used to be"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			paths, err := a.paths()
			if err != nil {
				return err
			}
			if err := enforcer.Adopt(paths, args[0]); err != nil {
				return err
			}
			return a.printReceipt(wire.Receipt{Message: fmt.Sprintf(
				"The ledger of %s now belongs to %s.\nIts sockets have moved too: run `familiar connect` again for each agent.", args[0], paths.Workspace)})
		},
	}
}
