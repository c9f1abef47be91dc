package main

import (
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"familiar/memory"
	"familiar/memory/logs"
	"familiar/memory/recall"
	"familiar/memory/suggest"
	"familiar/model"
)

// entryReport is a log entry with what the person decided about it.
type entryReport struct {
	*memory.Entry
	// Text stands in for the entry's own in JSON, masked.
	Text  string     `json:"text"`
	State model.Mark `json:"state"`
	// Queued means that the review queue holds it: it is new, and not from before first sight.
	Queued  bool     `json:"queued"`
	Score   float64  `json:"score,omitempty"`
	Reasons []string `json:"reasons,omitempty"`
}

func reportEntry(entry *memory.Entry, review model.Review) entryReport {
	if entry.InMemory() {
		return entryReport{Entry: entry, State: model.MarkPromoted}
	}
	return entryReport{Entry: entry, State: review.Mark(entry.ID), Queued: review.Queued(entry.ID, entry.Day)}
}

func (r entryReport) standing() string {
	switch {
	case r.InMemory():
		return "memory"
	case r.Queued:
		return "queued"
	}
	return string(r.State)
}

// line is the entry for one row, after who said it or its heading.
func (r entryReport) line(search string) string {
	switch text := excerpt(r.Masked(), search); {
	case r.Kind == memory.KindTurn:
		return r.Speaker + ": " + text
	case r.Heading != "":
		return r.Heading + ": " + text
	default:
		return text
	}
}

func (c curation) printEntries(reports []entryReport, search, none string) error {
	switch {
	case c.json:
		for i, report := range reports {
			reports[i].Text = report.Masked()
		}
		return c.printJSON(reports)
	case len(reports) == 0:
		c.note("%s", none)
		return nil
	}
	rows := make([][]string, len(reports))
	for i, report := range reports {
		rows[i] = []string{report.ID, report.standing(), report.line(search)}
	}
	c.printTable([]string{"ID", "STATE", "ENTRY"}, rows)
	return nil
}

func (a *app) memoryListCommand() *cobra.Command {
	var day string
	var queued bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List log entries, the newest day first",
		Example: `  familiar memory list --queued          what waits for review
  familiar memory list --day 2026-03-04`,
		Args: cobra.NoArgs,
		RunE: a.curating(func(c curation, _ []string) error { return c.list(day, queued) }),
	}
	cmd.Flags().StringVar(&day, "day", "", "only the logs of `DAY`, such as 2026-03-04, or of a month")
	cmd.Flags().BoolVar(&queued, "queued", false, "only what waits for review, \"remember\" lines first")
	return cmd
}

func (c curation) list(day string, queued bool) error {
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
		return c.printEntries(reports, "", "Nothing waits for review.")
	}
	for _, log := range c.index(days).Logs() {
		for i := range log.Entries {
			reports = append(reports, reportEntry(&log.Entries[i], review))
		}
	}
	if day != "" {
		return c.printEntries(reports, "", "No log entries for "+day+".")
	}
	return c.printEntries(reports, "", "No log entries yet. The familiar writes them in memory/YYYY-MM-DD.md.")
}

func (a *app) memorySearchCommand() *cobra.Command {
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
				return usagef("QUERY is missing\nsay what to look for: familiar memory search shed roof")
			}
			return nil
		},
	}
	cmd.RunE = a.curating(func(c curation, args []string) error {
		if c.json && !cmd.Flags().Changed("limit") {
			limit = 0
		}
		return c.search(strings.Join(args, " "), limit)
	})
	cmd.Flags().IntVarP(&limit, "limit", "n", screenful, "show at most `N` matches; 0, as with --json, shows all")
	return cmd
}

func (c curation) search(query string, limit int) error {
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
		defer c.note("These are the first %d matches; --limit 0 shows all.", limit)
	}
	reports := make([]entryReport, len(found))
	for i := range found {
		reports[i] = reportEntry(&found[i], review)
	}
	return c.printEntries(reports, query, "Nothing matches.")
}

func (a *app) memorySuggestCommand() *cobra.Command {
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
		RunE:    a.curating(func(c curation, _ []string) error { return c.suggest(limit) }),
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 20, "show at most `N` entries; 0 shows all")
	return cmd
}

func (c curation) suggest(limit int) error {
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
	if c.json || len(reports) == 0 {
		return c.printEntries(reports, "", "Nothing stands out. `familiar memory list --queued` shows all that waits for review.")
	}
	var rows [][]string
	for _, report := range reports {
		rows = append(rows, []string{report.ID, report.line("")}, []string{"", "↳ " + strings.Join(report.Reasons, "; ")})
	}
	c.printTable(nil, rows)
	return nil
}
