package memorycmd

import (
	"slices"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/memory/logs"
)

func listCommand(env *cli.Env) *cobra.Command {
	var day string
	var queued bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List log entries, the newest day first",
		Example: `  familiar memory list --queued          what waits for review
  familiar memory list --day 2026-03-04`,
		Args: cobra.NoArgs,
		RunE: withCurator(env, func(c curator, _ []string) error { return runList(c, day, queued) }),
	}
	cmd.Flags().StringVar(&day, "day", "", "only the logs of `DAY`, such as 2026-03-04, or of a month")
	cmd.Flags().BoolVar(&queued, "queued", false, "only what waits for review, \"remember\" lines first")
	return cmd
}

func runList(c curator, day string, queued bool) error {
	days, err := c.days(day)
	if err != nil {
		return err
	}
	review := c.review()
	var reports []entryReport
	if queued {
		days = slices.DeleteFunc(days, func(d logs.Day) bool { return d.Label < review.Since })
		for _, entry := range c.index(days).Queue(review) {
			reports = append(reports, reportEntry(entry, review))
		}
		return printEntries(c, reports, "", "Nothing waits for review.")
	}
	for _, log := range c.index(days).Logs() {
		for i := range log.Entries {
			reports = append(reports, reportEntry(&log.Entries[i], review))
		}
	}
	if day != "" {
		return printEntries(c, reports, "", "No log entries for "+day+".")
	}
	return printEntries(c, reports, "", "No log entries yet. The familiar writes them in memory/YYYY-MM-DD.md.")
}
