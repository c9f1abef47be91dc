package memorycmd

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/memory"
	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/model"
	"familiar/model/textdiff"
	"familiar/ward/wire"
)

// promotion is the flags of `memory promote`.
type promotion struct {
	text, section, replace, file        string
	redact, merge, widen, dates, dryRun bool
}

func promoteCommand(env *cli.Env) *cobra.Command {
	var p promotion
	cmd := &cobra.Command{
		Use:   "promote ID...",
		Short: "Add log entries to MEMORY.md or a topic file",
		Long: `Add each entry to MEMORY.md as a plain bullet that carries its heading, in the
likeliest section. With --text, --merge, --widen or --replace they become one
bullet. Promoting twice does nothing, and a secret is never promoted. With --text
and no ID, it adds your own words.`,
		Example: `  familiar memory promote 20260304-9f3c --dry-run
  familiar memory promote 20260304-9f3c --section People --text "Mira takes the early train"
  familiar memory promote 20260304-9f3c --replace m-41d0
  familiar memory promote 20260304-9f3c --to people`,
		Args: func(cmd *cobra.Command, ids []string) error {
			if len(ids) == 0 && p.text != "" {
				return nil
			}
			return cli.SomeIDs(whereEntriesAre)(cmd, ids)
		},
		ValidArgsFunction: completeFrom(env, entryOffers),
	}
	cmd.RunE = withCurator(env, func(c curator, ids []string) error {
		if cmd.Flags().Changed("text") && strings.TrimSpace(p.text) == "" {
			return cli.Usagef("--text is empty").
				WithHint("give the words to keep, or leave the flag out to keep the entry's own")
		}
		return runPromote(c, ids, p)
	})
	flags := cmd.Flags()
	flags.StringVar(&p.file, "to", "", "add to the topic file `FILE`, creating it if need be")
	flags.StringVar(&p.section, "section", "", "add to `SECTION`, creating it if need be")
	flags.StringVar(&p.text, "text", "", "write `TEXT` in place of the entry's own words")
	flags.StringVar(&p.replace, "replace", "", "take the place of memory's entry `ID`")
	flags.BoolVar(&p.redact, "redact", false, "accept the text with its secrets masked")
	flags.BoolVar(&p.merge, "merge", false, "make one bullet of all the entries")
	flags.BoolVar(&p.widen, "widen", false, "take the whole of each entry's section")
	flags.BoolVar(&p.dates, "dates", false, "write dates in place of words such as \"yesterday\"")
	flags.BoolVar(&p.dryRun, "dry-run", false, "show the change and its cost, and write nothing")
	cmd.MarkFlagsMutuallyExclusive("section", "replace")
	cmd.MarkFlagsMutuallyExclusive("to", "replace")
	_ = cmd.RegisterFlagCompletionFunc("to", completeFrom(env, fileOffers))
	_ = cmd.RegisterFlagCompletionFunc("replace", completeFrom(env, noteOffers))
	return cmd
}

func runPromote(c curator, ids []string, p promotion) error {
	bullets, err := planBullets(c, ids, p)
	if err != nil {
		return err
	}
	if p.dryRun {
		return preview(c, bullets)
	}
	var receipts []wire.Receipt
	for _, bullet := range bullets {
		var receipt wire.Receipt
		receipt, err = wire.Promote.Call(c.ctx, c.enforcer, promoteParams(bullet.Change, p.redact))
		if err != nil {
			break
		}
		receipts = append(receipts, receipt)
		if !c.out.WantsJSON {
			_ = c.env.PrintReceipt(receipt) // only JSON can fail
		}
		if receipt.Event != "" {
			advise(c, bullet, receipt.Item)
		}
	}
	if c.out.WantsJSON && len(receipts) > 0 {
		err = errors.Join(err, printOneOrAll(c.env, receipts, len(bullets)))
	}
	if slices.ContainsFunc(receipts, func(r wire.Receipt) bool { return r.Event != "" }) {
		c.warnOverBudget()
	}
	return err
}

func promoteParams(change curate.Change, redact bool) wire.PromoteParams {
	params := wire.PromoteParams{
		Sources: memory.Citations(change.Sources), Text: change.Text, Section: change.Section, Redact: redact,
		File: change.File,
	}
	if change.Op == curate.OpReword {
		params.Replace = change.Notes[0]
	}
	return params
}

func printOneOrAll[T any](env *cli.Env, results []T, asked int) error {
	if asked == 1 {
		return env.Out.JSON(results[0])
	}
	return env.Out.JSON(results)
}

// planBullets plans each bullet on top of the one before, so that a fault in any of them
// is found before the first is written.
func planBullets(c curator, ids []string, p promotion) ([]curate.Outcome, error) {
	step, err := c.step()
	if err = cmp.Or(c.layout.Writable(), err); err != nil {
		return nil, err
	}
	entries, err := c.entries(ids, p.widen)
	if err != nil {
		return nil, err
	}
	groups := slices.Collect(slices.Chunk(entries, 1))
	if p.merge || p.widen || p.text != "" || p.replace != "" {
		groups = [][]memory.Entry{entries}
	}
	var bullets []curate.Outcome
	for _, sources := range groups {
		change := curate.Promotion(cmp.Or(p.text, curate.Draft(sources...)), p.section, p.replace, sources)
		change.File = p.file
		bullet, err := step.Plan(change, curate.Options{
			Masker:       c.out.Masker,
			Redact:       p.redact,
			ResolveDates: p.dates,
			Damage:       logs.DamageOf(c.workspace, memory.Citations(sources)),
		})
		if err != nil {
			return nil, err
		}
		bullets = append(bullets, bullet)
	}
	return bullets, nil
}

// advise points out what the promote dialog would: a near-duplicate, and words
// that go stale. written is the id of the new note, or empty before it is made.
func advise(c curator, bullet curate.Outcome, written string) {
	if note := bullet.Similar; note != nil && bullet.Change.Op == curate.OpAdd {
		way := "--replace " + note.ID + " takes its place"
		if written != "" {
			way = "`familiar memory retire " + note.ID + "` keeps only the new wording"
		}
		c.out.Note("It is close to %s: %s\n  %s", note.ID, excerpt(note.Masked(), ""), way)
	}
	for _, date := range bullet.Dates {
		way := "--dates writes the date instead"
		if written != "" {
			way = "`familiar memory reword " + written + " --text …` mends it; next time, promote with --dates"
		}
		c.out.Note("%q meant %s, and will mislead later.\n  %s", date.Word, date.Date, way)
	}
}

// previewReport is `memory promote --dry-run --json`.
type previewReport struct {
	File    string `json:"file"`
	Section string `json:"section"`
	Text    string `json:"text"`
	Cost    int    `json:"cost"`
	Diff    string `json:"diff"`
}

func preview(c curator, bullets []curate.Outcome) error {
	var reports []previewReport
	var memoryAfter []byte
	for _, bullet := range bullets {
		asked := model.Change{Path: bullet.File, Before: bullet.Before, After: bullet.Content}
		changes := append([]model.Change{asked}, bullet.Also...)
		for _, change := range changes {
			if change.Path == c.memoryFile {
				memoryAfter = change.After
			}
		}
		switch {
		case c.out.WantsJSON:
			var diff strings.Builder
			for _, change := range changes {
				diff.WriteString(textdiff.Unified(change, c.out.Masker.Safe))
			}
			reports = append(reports, previewReport{
				bullet.File, bullet.Section, bullet.Change.Text, bullet.Cost, diff.String(),
			})
		case bullet.AlreadyThere:
			c.out.Say("%s already says this, as %s.", bullet.File, bullet.ID)
		default:
			c.out.Changes(changes)
			cost := fmt.Sprintf("%+d units of the budget", bullet.Cost)
			if c.layout.IsTopic(bullet.File) {
				cost = "A topic file has no budget"
			}
			c.out.SayIn(output.Faint, "%s; nothing was written", cost)
			advise(c, bullet, "")
		}
	}
	c.warnIfCut(memoryAfter, "would be")
	if c.out.WantsJSON {
		return printOneOrAll(c.env, reports, len(bullets))
	}
	return nil
}
