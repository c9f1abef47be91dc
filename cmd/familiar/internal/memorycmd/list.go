package memorycmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/memory"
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
		for _, entry := range onDays(c.index(days).Queue(review), days) {
			reports = append(reports, reportEntry(entry, review))
		}
		return printEntries(c, reports, "Nothing waits for review.")
	}
	for _, entry := range entriesOf(c, days) {
		reports = append(reports, reportEntry(entry, review))
	}
	if day != "" {
		return printEntries(c, reports, "No log entries for "+day+".")
	}
	return printEntries(c, reports, "No log entries yet. The familiar writes them in memory/YYYY-MM-DD.md.")
}

// entriesOf returns the log entries of these days, the newest day first.
func entriesOf(c curator, days []logs.Day) []*memory.Entry {
	var entries []*memory.Entry
	for _, log := range c.index(days).Logs() {
		for i := range log.Entries {
			entries = append(entries, &log.Entries[i])
		}
	}
	entries = onDays(entries, days)
	newestFirst := func(a, b *memory.Entry) int { return strings.Compare(b.Day, a.Day) }
	if !slices.IsSortedFunc(entries, newestFirst) {
		slices.SortStableFunc(entries, newestFirst)
	}
	return entries
}

// onDays drops the entries of other days, which a history brings along.
func onDays(entries []*memory.Entry, days []logs.Day) []*memory.Entry {
	wanted := make(map[string]bool, len(days))
	for _, day := range days {
		wanted[day.Label] = true
	}
	return slices.DeleteFunc(entries, func(e *memory.Entry) bool { return !wanted[e.Day] })
}
