package agent

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/ward/wire"
)

// Ack is `familiar ack`.
func Ack(env *cli.Env) *cobra.Command {
	var socket string
	var params wire.AckParams
	cmd := &cobra.Command{
		Use:   "ack --hold ID STATEMENT...",
		Short: "Acknowledge habits, to lift a hold",
		Long: `Acknowledge habits by tying each to real work. A statement is

  Habit: NAME because ATTRIBUTION

and the attribution names a file, something you did, or an effect that it will
have. Give all that the hold asks for at once. The status is 0 if they are accepted;
a rejection says how to mend it.`,
		Example: `  familiar ack --hold h-2 "Habit: check_my_work because I fixed the retry count in TOOLS.md" \
    "Habit: write_it_down because I added the cause to notes.md"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cli.Usagef("STATEMENT is missing").
					WithHint("it reads: Habit: NAME because ATTRIBUTION")
			}
			params.Statement = strings.Join(args, "\n") // a line that starts no statement continues one
			ctx, cancel := context.WithTimeout(cmd.Context(), answerTimeout)
			defer cancel()
			reply, err := call(ctx, env, socket, wire.Acknowledge, params)
			switch {
			case err != nil:
				return err
			case env.Out.WantsJSON:
				err = env.Out.JSON(reply)
			case reply.OK:
				env.Out.Say("%s", reply.Message)
			}
			if !reply.OK {
				return errors.New(reply.Reason)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&params.Hold, "hold", "", "the hold's `ID`, from the refusal")
	cmd.Flags().StringVar(&params.Session, "session", "", "in place of --hold, the held session's `ID`")
	cmd.MarkFlagsOneRequired("hold", "session")
	socketFlag(cmd, &socket)
	return cmd
}
