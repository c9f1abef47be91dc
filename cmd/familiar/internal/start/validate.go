package start

import (
	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/memory/inspect"
	"familiar/ward"
)

// Validate is `familiar validate`.
func Validate(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "validate [DIR]",
		Short: "Check a workspace against the Familiar Contract",
		Long: `Check the files on disk against RFC-0001 v` + ward.ContractVersion +
			`, the Familiar Contract, and say where
each violation is and how to mend it. The exit status is 1 if there is any.

Notes do not affect the verdict. They say why a ward that conforms would still
not load, which of its invariants are unknown or false, and which files are not
UTF-8 or are a sync program's conflict copies.`,
		Example: `  familiar validate
  familiar validate ~/.openclaw/workspace --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := env.Dir
			if len(args) > 0 {
				dir = args[0]
			}
			workspace, err := cli.FindFamiliar(dir)
			if err != nil {
				return err
			}
			report := ward.Validate(workspace)
			report.Notes = append(report.Notes, inspect.Workspace(workspace)...)
			if env.Out.WantsJSON {
				err = env.Out.JSON(report)
			} else {
				printReport(env, workspace, report)
			}
			if err == nil && !report.Valid {
				return cli.ExitStatus(cli.ExitFailed)
			}
			return err
		},
	}
}

func printReport(env *cli.Env, workspace string, report ward.Report) {
	for _, property := range report.Properties {
		if len(property.Unmet) == 0 {
			env.Out.SayIn(output.Green, "✓ %s", property.Name)
		} else {
			env.Out.SayIn(output.Red, "✗ %s", property.Name)
		}
	}
	if report.Valid {
		env.Out.SayIn(output.Bold, "\n%s meets the Familiar Contract v%s.", workspace, ward.ContractVersion)
	} else {
		env.Out.SayIn(output.Bold, "\n%s does not meet the Familiar Contract v%s:", workspace, ward.ContractVersion)
		env.Out.Problems(report.Violations, output.Red)
	}
	env.Out.ProblemNotes(report.Notes)
}
