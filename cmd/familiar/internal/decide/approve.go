package decide

import (
	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/model"
)

// Approve is `familiar approve`.
func Approve(env *cli.Env) *cobra.Command {
	d := &decision{env: env, approve: true}
	cmd := &cobra.Command{
		Use:   "approve ID...",
		Short: "Apply a proposal, allow an action, keep a drift or release a hold",
		Long: `Say yes to waiting items. A proposal is applied now, an action may run once,
drifted files are kept as they are, and a hold is released. A blocked attempt cannot
be approved. A loss is let go, which erases the enforcer's copy for good.
A human_required proposal needs your rationale in --note.

` + bindingHelp,
		Example: `  familiar approve p-12
  familiar approve p-14 --revision 2 --note "We agreed on this on Tuesday"
  familiar approve p-14@2 d-15
  familiar approve d-15 --file skills/weather
  familiar approve --kind drift
  familiar approve a-3 --project
  familiar approve a-3 --always`,
	}
	d.attach(cmd, model.KindBlocked)
	cmd.Flags().BoolVar(&d.session, "session", false, "also allow the action's pattern for the rest of its session")
	cmd.Flags().BoolVar(&d.project, "project", false, "also allow the action's pattern in its project")
	cmd.Flags().BoolVar(&d.always, "always", false, "also allow the action's pattern from now on")
	cmd.Flags().BoolVar(&d.runChecks, "run-checks", false,
		"only run the proposal's checks, unconfined, where they cannot be confined")
	cmd.MarkFlagsMutuallyExclusive("always", "run-checks", "kind", "file")
	cmd.MarkFlagsMutuallyExclusive("session", "project", "always", "run-checks", "file")
	return cmd
}
