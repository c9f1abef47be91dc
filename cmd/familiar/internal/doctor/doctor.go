package doctor

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model/redact"
)

// Command is `familiar doctor`.
func Command(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the workspace, ledger, enforcer and each harness's wiring",
		Long: `Check the workspace, the ledger, the enforcer and each harness's wiring, and give
the mend for each fault. It mends nothing and starts nothing. The exit status is 1
if there is a fault; a warning does not count.`,
		Example: `  familiar doctor
  familiar doctor --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, err := env.Paths()
			if err != nil {
				return err
			}
			c := checkup{paths: paths, version: env.Version}
			c.run(cmd.Context(), env.PersonAt(paths))
			if env.Out.WantsJSON {
				err = env.Out.JSON(c.findings)
			} else {
				printFindings(env, c.findings)
			}
			if err == nil && slices.ContainsFunc(c.findings, func(f finding) bool { return f.Status == healthFault }) {
				return cli.ExitStatus(cli.ExitFailed)
			}
			return err
		},
	}
}

func printFindings(env *cli.Env, findings []finding) {
	for _, f := range findings {
		mark := env.Out.Paint(output.Green, "✓")
		switch f.Status {
		case healthWarning:
			mark = env.Out.Paint(output.Yellow, "!")
		case healthFault:
			mark = env.Out.Paint(output.Red, "✗")
		}
		fmt.Fprintf(env.Out, "%s %-10s %s\n", mark, redact.SafeLine(f.Check), env.Out.Masker.SafeLine(f.Message))
		if f.Fix != "" {
			env.Out.SayIn(output.Cyan, "%12s → %s", "", redact.SafeLine(f.Fix))
		}
	}
}
