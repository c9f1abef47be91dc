package history

import (
	"cmp"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

func verifyCommand(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "verify",
		Short: "Check the whole ledger",
		Long: "Recompute the chain and every hash, and resolve each attestation. " +
			"The status is 1 if an event is bad, and the first is named.",
		Example: "  familiar audit verify",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			done := output.Busy("Checking the ledger")
			result, err := cli.Call(env, cmd, wire.Verify, wire.None{})
			done()
			switch {
			case err != nil:
				return err
			case env.Out.WantsJSON:
				err = env.Out.JSON(result)
			case result.OK:
				env.Out.Say("The ledger is intact: %s verified.", words.Count(result.Events, "event"))
			}
			if !result.OK {
				return model.Errorf("the ledger is not intact at %s: %s",
					cmp.Or(result.BadEvent, "its end"), result.Problem).
					WithHint("the events before it verify; `familiar backup --restore FILE` puts back a backup")
			}
			return err
		},
	}
}
