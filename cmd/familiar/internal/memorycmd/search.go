package memorycmd

import (
	"runtime/debug"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/memory"
	"familiar/memory/recall"
	"familiar/model"
)

func searchCommand(env *cli.Env) *cobra.Command {
	const screenful = 50
	var limit int
	cmd := &cobra.Command{
		Use:   "search QUERY...",
		Short: "Search MEMORY.md and every log",
		Long: `Find the entries that have every word of the query in their text or heading, in
any letter case and with or without accents. Words in double quotes are a phrase.
MEMORY.md's entries come first, then the logs' from the newest day back.`,
		Example: `  familiar memory search shed roof
  familiar memory search '"early train"' --json`,
		Args: func(_ *cobra.Command, args []string) error {
			if strings.Trim(strings.Join(args, ""), " \t\n\"") == "" {
				return cli.Usagef("QUERY is missing").
					WithHint("say what to look for: familiar memory search shed roof")
			}
			return nil
		},
	}
	cmd.RunE = withCurator(env, func(c curator, args []string) error {
		if c.out.WantsJSON && !cmd.Flags().Changed("limit") {
			limit = 0
		}
		return runSearch(c, strings.Join(args, " "), limit)
	})
	cmd.Flags().IntVarP(&limit, "limit", "n", screenful, "show at most `N` matches; 0, as with --json, shows all")
	return cmd
}

func runSearch(c curator, query string, limit int) error {
	debug.SetGCPercent(400) // most searches then end before the first collection
	doc, err := c.document()
	c.warned("only the logs are searched", err)
	asked := limit
	if limit > 0 {
		asked++ // to learn whether there are more
	}
	var found []memory.Entry
	var problems []model.Problem
	var scan sync.WaitGroup
	scan.Go(func() { found, problems = recall.Search(c.workspace, c.memoryFile, doc, query, asked) })
	review := c.review()
	scan.Wait()
	c.warnOf(problems)

	if limit > 0 && len(found) > limit {
		found = found[:limit]
		defer c.out.Note("These are the first %d matches; --limit 0 shows all.", limit)
	}
	reports := make([]entryReport, len(found))
	for i := range found {
		reports[i] = reportEntry(&found[i], review)
	}
	return printEntries(c, reports, query, "Nothing matches.")
}
