package memorycmd

import (
	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/model"
	"familiar/ward/wire"
)

func skipCommand(env *cli.Env) *cobra.Command {
	return markCommand(env, model.MarkSkipped, &cobra.Command{
		Use:   "skip ID...",
		Short: "Take log entries out of the review queue",
		Long: "Mark entries as reviewed and not kept. " +
			"They stay searchable, and `familiar memory unskip` brings them back.",
		Example: `  familiar memory skip 20260304-9f3c 20260304-77ab
  familiar memory skip 20260304-9f3c --widen   the rest of its section
  familiar memory skip --day 2026-03-04        the rest of a day`,
	})
}

func unskipCommand(env *cli.Env) *cobra.Command {
	return markCommand(env, model.MarkNew, &cobra.Command{
		Use:   "unskip ID...",
		Short: "Make skipped log entries new again",
		Example: `  familiar memory unskip 20260304-9f3c
  familiar memory unskip --day 2026-03-04`,
	})
}

// markCommand completes a command that gives entries a mark.
func markCommand(env *cli.Env, mark model.Mark, cmd *cobra.Command) *cobra.Command {
	var day string
	var widen bool
	cmd.Flags().StringVar(&day, "day", "", "every entry of `DAY`, or of a month")
	cmd.Flags().BoolVar(&widen, "widen", false, "the whole of each entry's section")
	cmd.ValidArgsFunction = completeFrom(env, entryOffers)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if day != "" {
			return nil
		}
		return cli.SomeIDs(whereEntriesAre)(cmd, args)
	}
	cmd.RunE = withCurator(env, func(c curator, ids []string) error {
		entries, err := c.entries(ids, widen)
		if err != nil {
			return err
		}
		if day != "" {
			days, err := c.days(day)
			if err != nil {
				return err
			}
			for _, entry := range entriesOf(c, days) {
				entries = append(entries, *entry)
			}
		}
		if len(entries) == 0 {
			return model.Errorf("there are no log entries for %s", day).WithHint("%s", whereEntriesAre)
		}
		params := wire.MarkParams{Mark: mark}
		for _, entry := range entries {
			params.IDs = append(params.IDs, entry.ID)
		}
		return cli.Change(env, cmd, wire.SetMarks, params)
	})
	return cmd
}
