package memorycmd

import (
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/memory"
	"familiar/memory/suggest"
)

func suggestCommand(env *cli.Env) *cobra.Command {
	var limit int
	var queued bool
	cmd := &cobra.Command{
		Use:   "suggest",
		Short: "List the entries that look worth keeping, each with its reason",
		Long: `Rank the entries of every day that you have not promoted or skipped: "remember"
lines, corrections, preferences, decisions, lessons and statements of how things
are come first; events and the lines that are logged every day come last. What your
memory, identity or topic files already say is left out.
It is only an order; any entry can be promoted.`,
		Example: `  familiar memory suggest -n 5`,
		Args:    cobra.NoArgs,
		RunE:    withCurator(env, func(c curator, _ []string) error { return runSuggest(c, limit, queued) }),
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 20, "show at most `N` entries; 0 shows all")
	cmd.Flags().BoolVar(&queued, "queued", false, "only the entries that wait for review")
	return cmd
}

func runSuggest(c curator, limit int, queued bool) error {
	days, err := c.days("")
	if err != nil {
		return err
	}
	doc, err := c.document()
	c.warned("what it already says may be suggested", err)
	review := c.review()
	in := suggest.Unreviewed(c.index(days).WithMemory(c.memoryFile, doc), review, suggest.Known(c.layout))
	if queued {
		in = in.Only(func(e memory.Entry) bool { return e.Queued(review) })
	}
	var reports []entryReport
	done := output.Busy("Ranking the entries")
	ranked := suggest.Rank(in, limit)
	done()
	for _, suggestion := range ranked {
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
