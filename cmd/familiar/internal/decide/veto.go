package decide

import (
	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/model"
)

// Veto is `familiar veto`.
func Veto(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "veto ID...",
		Short: "Close a proposal, refuse an action, restore a drift or dismiss an attempt",
		Long: `Say no to waiting items. A proposal is closed, an action is refused, a blocked
attempt is dismissed, and drifted files go back to their committed versions,
with the others saved. Lost logs are restored.
A hold cannot be vetoed. The familiar hears your note.

` + bindingHelp,
		Example: `  familiar veto p-12
  familiar veto p-12 --note "Twice is plenty; five retries hides real faults"
  familiar veto d-15 --file TOOLS.md
  familiar veto --kind action`,
	}
	(&decision{env: env}).attach(cmd, model.KindHold)
	return cmd
}
