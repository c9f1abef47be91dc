package agent

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/model"
	"familiar/ward/wire"
)

// Await is `familiar await`.
func Await(env *cli.Env) *cobra.Command {
	var socket string
	var seconds int
	cmd := &cobra.Command{
		Use:   "await ID",
		Short: "Wait for the person's decision on a proposal or an action",
		Long: "Wait a bounded time for a decision, and print it with the person's note. " +
			"The status is 0 only if it is approved.",
		Example: "  familiar await a-3 --seconds 120",
		Args:    cli.OneArg("ID", "it is in the answer to your proposal or call"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if seconds < 0 || seconds > wire.MaxAwaitSeconds {
				return cli.Usagef("--seconds goes from 0 to %d", wire.MaxAwaitSeconds)
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), time.Duration(seconds)*time.Second+answerTimeout)
			defer cancel()
			outcome, err := call(ctx, env, socket, wire.Await, wire.AwaitParams{ID: args[0], Seconds: seconds})
			if err != nil {
				return err
			}
			return printOutcome(env, outcome, model.Approved)
		},
	}
	cmd.Flags().IntVar(&seconds, "seconds", 60, "wait at most `N` seconds")
	socketFlag(cmd, &socket)
	return cmd
}
