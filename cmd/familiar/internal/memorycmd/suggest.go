package memorycmd

import (
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/memory/suggest"
)

func suggestCommand(env *cli.Env) *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "suggest",
		Short: "List the entries that look worth keeping, each with its reason",
		Long: `Rank the entries of every day that you have not promoted or skipped: "remember"
lines, corrections, preferences, decisions, lessons and statements of how things
are come first; events and the lines that are logged every day come last.
It is only an order; any entry can be promoted.`,
		Example: `  familiar memory suggest -n 5`,
		Args:    cobra.NoArgs,
		RunE:    withCurator(env, func(c curator, _ []string) error { return runSuggest(c, limit) }),
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 20, "show at most `N` entries; 0 shows all")
	return cmd
}

func runSuggest(c curator, limit int) error {
	days, err := c.days("")
	if err != nil {
		return err
	}
	doc, err := c.document()
	c.warned("what it already says may be suggested", err)
	review := c.review()
	var reports []entryReport
	for _, suggestion := range suggest.Rank(c.index(days).WithMemory(c.memoryFile, doc), review, limit) {
		report := reportEntry(&suggestion.Entry, review)
		report.Score = suggestion.Score
		report.Reasons = suggestion.Reasons
		reports = append(reports, report)
	}
	if c.out.WantsJSON || len(reports) == 0 {
		return printEntries(c, reports,
			"Nothing stands out. `familiar memory list --queued` shows all that waits for review.")
	}
	var rows [][]string
	for _, report := range reports {
		rows = append(rows, []string{report.ID, report.line("")})
		rows = append(rows, []string{"", "↳ " + strings.Join(report.Reasons, "; ")})
	}
	c.out.Table(nil, rows)
	return nil
}
