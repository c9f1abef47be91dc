package history

import (
	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/ward/wire"
)

// Restore is `familiar restore`.
func Restore(env *cli.Env) *cobra.Command {
	var params wire.RestoreParams
	cmd := &cobra.Command{
		Use:   "restore EVENT",
		Short: "Bring back files as an event left them",
		Long: `Bring back whole files as an event left them or, with --before, as it found
them. What they hold now is kept in the ledger, so this can be undone. A version
that ` + "`familiar forget`" + ` has altered is refused, unless --partial asks for what is left.`,
		Example: `  familiar audit --file SOUL.md   find the version
  familiar restore e-40
  familiar restore e-40 --file TOOLS.md --before`,
		Args:              cli.OneArg("EVENT", whereEventsAre),
		ValidArgsFunction: env.CompleteFirst(cli.EventIDs),
		RunE: func(cmd *cobra.Command, args []string) error {
			params.Event = args[0]
			return cli.Change(env, cmd, wire.Restore, params)
		},
	}
	cmd.Flags().StringVar(&params.File, "file", "", "restore only the event's `FILE`")
	cmd.Flags().BoolVar(&params.Before, "before", false, "restore the version from just before the event")
	cmd.Flags().BoolVar(&params.Partial, "partial", false, "accept a version from which forget has erased lines")
	return cmd
}
