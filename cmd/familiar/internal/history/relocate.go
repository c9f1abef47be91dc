package history

import (
	"fmt"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/ward/enforcer"
	"familiar/ward/wire"
)

// Relocate is `familiar relocate`.
func Relocate(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "relocate OLD_PATH",
		Short: "Bring the ledger along after moving a workspace",
		Long: `A ledger is found by its workspace's path. After moving or renaming the folder,
run this in the new place to bring along its history, review marks and all that waits.`,
		Example: `  mv ~/wren ~/familiars/wren
  familiar -C ~/familiars/wren relocate ~/wren`,
		Args:              cli.OneArg("OLD_PATH", "it is where the workspace used to be"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			paths, err := env.Paths()
			if err != nil {
				return err
			}
			if err := enforcer.Adopt(paths, args[0]); err != nil {
				return err
			}
			message := fmt.Sprintf("The ledger of %s now belongs to %s.\n", args[0], paths.Workspace) +
				"Its sockets have moved too: run `familiar connect` again for each agent."
			return env.PrintReceipt(wire.Receipt{Message: message})
		},
	}
}
