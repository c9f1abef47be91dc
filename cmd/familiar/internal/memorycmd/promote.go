package memorycmd

import (
	"cmp"
	"errors"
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
	text, section, replace              string
	redact, merge, widen, dates, dryRun bool
}

func promoteCommand(env *cli.Env) *cobra.Command {
	var p promotion
	cmd := &cobra.Command{
		Use:   "promote ID...",
		Short: "Add log entries to MEMORY.md",
		Long: `Add each entry to MEMORY.md as a plain bullet that carries its heading, in the
likeliest section. With --text, --merge, --widen or --replace they become one
bullet. Promoting twice does nothing, and a secret is never promoted.`,
		Example: `  familiar memory promote 20260304-9f3c --dry-run
  familiar memory promote 20260304-9f3c --section People --text "Mira takes the early train"
  familiar memory promote 20260304-9f3c --replace m-41d0`,
		Args:              cli.SomeIDs(whereEntriesAre),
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
	flags.StringVar(&p.section, "section", "", "add to `SECTION`, creating it if need be")
	flags.StringVar(&p.text, "text", "", "write `TEXT` in place of the entry's own words")
	flags.StringVar(&p.replace, "replace", "", "take the place of MEMORY.md's entry `ID`")
	flags.BoolVar(&p.redact, "redact", false, "accept the text with its secrets masked")
	flags.BoolVar(&p.merge, "merge", false, "make one bullet of all the entries")
	flags.BoolVar(&p.widen, "widen", false, "take the whole of each entry's section")
	flags.BoolVar(&p.dates, "dates", false, "write dates in place of words such as \"yesterday\"")
	flags.BoolVar(&p.dryRun, "dry-run", false, "show the change and its cost, and write nothing")
	cmd.MarkFlagsMutuallyExclusive("section", "replace")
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
	doc, err := c.document()
	if err != nil {
		return nil, err
	}
	entries, err := c.entries(ids, p.widen)
	if err != nil {
		return nil, err
	}
	entriesPerBullet := 1
	if p.merge || p.widen || p.text != "" || p.replace != "" {
		entriesPerBullet = max(len(entries), 1)
	}
	var bullets []curate.Outcome
	for sources := range slices.Chunk(entries, entriesPerBullet) {
		change := curate.Promotion(cmp.Or(p.text, curate.Draft(sources...)), p.section, p.replace, sources)
		bullet, err := curate.Plan(doc, change, curate.Options{
			Masker:       c.out.Masker,
			Redact:       p.redact,
			ResolveDates: p.dates,
			Damage:       logs.DamageOf(c.workspace, memory.Citations(sources)),
		})
		if err != nil {
			return nil, err
		}
		bullets = append(bullets, bullet)
		doc = bullet.Content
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
	Section string `json:"section"`
	Text    string `json:"text"`
	Cost    int    `json:"cost"`
	Diff    string `json:"diff"`
}

func preview(c curator, bullets []curate.Outcome) error {
	var reports []previewReport
	for _, bullet := range bullets {
		change := model.Change{Path: c.memoryFile, Before: bullet.Before, After: bullet.Content}
		switch {
		case c.out.WantsJSON:
			diff := textdiff.Unified(change, c.out.Masker.Safe)
			reports = append(reports, previewReport{bullet.Section, bullet.Change.Text, bullet.Cost, diff})
		case bullet.AlreadyThere:
			c.out.Say("%s already says this, as %s.", c.memoryFile, bullet.ID)
		default:
			c.out.Changes([]model.Change{change})
			c.out.SayIn(output.Faint, "%+d units of the budget; nothing was written", bullet.Cost)
			advise(c, bullet, "")
		}
	}
	if c.out.WantsJSON {
		return printOneOrAll(c.env, reports, len(bullets))
	}
	return nil
}
