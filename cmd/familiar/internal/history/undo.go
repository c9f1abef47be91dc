package history

import (
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/ward/wire"
)

const whereEventsAre = "`familiar audit` lists the events"

// Undo is `familiar undo`.
func Undo(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "undo [EVENT]",
		Short: "Reverse your last decision or write, or any earlier one",
		Long: `Reverse an event, by default your last one that is not yet undone. Only that
event's own change is taken out, so later ones stay. The undo is a new event.`,
		Example: `  familiar undo
  familiar undo e-40`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return cli.OneArg("EVENT", whereEventsAre)(cmd, args)
		},
		ValidArgsFunction: env.CompleteFirst(cli.EventIDs),
		RunE: func(cmd *cobra.Command, args []string) error {
			return cli.Change(env, cmd, wire.Undo, wire.Ref{ID: strings.Join(args, "")})
		},
	}
}
