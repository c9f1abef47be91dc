package agent

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/ward/wire"
)

// Remember is `familiar remember`.
func Remember(env *cli.Env) *cobra.Command {
	var socket string
	cmd := &cobra.Command{
		Use:   "remember TEXT",
		Short: "Add a note to today's log, for your person to review",
		Long: `Have the enforcer append one line to today's log, with the project and the
session, and with secrets masked. Such lines lead the digest, where the person
chooses what goes into memory. Put -- before a text that starts with a dash.`,
		Example: `  familiar remember "Mara wants release notes in the pull request, not in a file"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cli.Usagef("TEXT is missing").WithHint("give the note, in quotes")
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), answerTimeout)
			defer cancel()
			params := wire.RememberParams{Text: strings.Join(args, " "), Cwd: workingFolder()}
			reply, err := call(ctx, env, socket, wire.Remember, params)
			switch {
			case err != nil:
				return err
			case env.Out.WantsJSON:
				return env.Out.JSON(reply)
			}
			env.Out.Say("%s", reply.Message)
			return nil
		},
	}
	socketFlag(cmd, &socket)
	return cmd
}

// workingFolder is empty if the folder has gone, which is no reason to lose a note.
func workingFolder() string {
	dir, _ := os.Getwd()
	return dir
}
