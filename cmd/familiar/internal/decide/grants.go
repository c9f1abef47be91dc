package decide

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

// Grants is `familiar grants`.
func Grants(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grants",
		Short: "List or withdraw the approvals that still let calls through",
		Long: `List the approvals that can still let a call through: those for once that have
not been used, those for a session or a project, and those for good.`,
		Example: `  familiar grants
  familiar grants withdraw a-3`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			grants, err := cli.Call(env, cmd, wire.Grants, wire.None{})
			switch {
			case err != nil:
				return err
			case env.Out.WantsJSON:
				return env.Out.JSON(output.OrEmpty(grants))
			case len(grants) == 0:
				env.Out.Say("No approval stands.")
			default:
				printGrants(env, grants)
			}
			return nil
		},
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "withdraw ID...",
		Short: "End approvals, so that their calls ask again",
		Long:  "End approvals, all or none, so that their calls ask again. One undo brings them back.",
		Example: `  familiar grants withdraw a-3
  familiar grants withdraw a-5 g-1f08c2`,
		Args:              cli.SomeIDs("`familiar grants` lists them"),
		ValidArgsFunction: env.CompleteEach(grantIDs),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return cli.Change(env, cmd, wire.Withdraw, wire.WithdrawParams{IDs: ids})
		},
	})
	return cmd
}

func printGrants(env *cli.Env, grants []model.Grant) {
	var rows [][]string
	for _, grant := range grants {
		ends := ""
		if !grant.Until.IsZero() {
			ends = "in " + words.Roughly(time.Until(grant.Until))
		}
		rows = append(rows, []string{grant.ID, grant.Reach(), ends, grant.Allows})
	}
	env.Out.Table([]string{"ID", "FOR", "ENDS", "ALLOWS"}, rows)
}

func grantIDs(ctx context.Context, person wire.Caller) (ids []cobra.Completion) {
	grants, _ := wire.Grants.Call(ctx, person, wire.None{})
	for _, grant := range grants {
		ids = append(ids, cli.Completion(grant.ID, grant.Allows))
	}
	return ids
}
