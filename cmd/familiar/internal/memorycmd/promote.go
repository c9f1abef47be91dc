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
	"familiar/memory/notes"
	"familiar/memory/suggest"
	"familiar/model"
	"familiar/model/textdiff"
	"familiar/ward/wire"
)

// promotion is the flags of `memory promote`.
type promotion struct {
	wire.PromoteParams
	merge, widen, dates, dryRun bool
}

// bullet is one note to add, with the entries that it comes from.
type bullet struct {
	wire.PromoteParams
	entries []memory.Entry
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
		if cmd.Flags().Changed("text") && strings.TrimSpace(p.Text) == "" {
			return cli.Usagef("--text is empty\ngive the words to keep, or leave the flag out to keep the entry's own")
		}
		return runPromote(c, ids, p)
	})
	flags := cmd.Flags()
	flags.StringVar(&p.Section, "section", "", "add to `SECTION`, creating it if need be")
	flags.StringVar(&p.Text, "text", "", "write `TEXT` in place of the entry's own words")
	flags.StringVar(&p.Replace, "replace", "", "take the place of MEMORY.md's entry `ID`")
	flags.BoolVar(&p.Redact, "redact", false, "accept the text with its secrets masked")
	flags.BoolVar(&p.merge, "merge", false, "make one bullet of all the entries")
	flags.BoolVar(&p.widen, "widen", false, "take the whole of each entry's section")
	flags.BoolVar(&p.dates, "dates", false, "write dates in place of words such as \"yesterday\"")
	flags.BoolVar(&p.dryRun, "dry-run", false, "show the change and its cost, and write nothing")
	cmd.MarkFlagsMutuallyExclusive("section", "replace")
	_ = cmd.RegisterFlagCompletionFunc("replace", completeFrom(env, noteOffers))
	return cmd
}

func runPromote(c curator, ids []string, p promotion) error {
	doc, err := c.document()
	if err != nil {
		return err
	}
	parsed := notes.Parse(doc)
	requests, err := planBullets(c, ids, p, parsed)
	if err != nil {
		return err
	}
	if p.dryRun {
		return preview(c, doc, requests)
	}
	var receipts []wire.Receipt
	for _, request := range requests {
		var receipt wire.Receipt
		if receipt, err = wire.Promote.Call(c.ctx, c.enforcer, request.PromoteParams); err != nil {
			break
		}
		if receipts = append(receipts, receipt); !c.out.WantsJSON {
			_ = c.env.PrintReceipt(receipt) // only JSON can fail
		}
		if receipt.Event != "" {
			advise(c, parsed, request, receipt.Item)
		}
	}
	if c.out.WantsJSON && len(receipts) > 0 {
		err = errors.Join(err, printOneOrAll(c.env, receipts, len(requests)))
	}
	if slices.ContainsFunc(receipts, func(r wire.Receipt) bool { return r.Event != "" }) {
		c.warnOverBudget()
	}
	return err
}

func printOneOrAll[T any](env *cli.Env, results []T, asked int) error {
	if asked == 1 {
		return env.Out.JSON(results[0])
	}
	return env.Out.JSON(results)
}

// planBullets returns one request for each bullet to add. It refuses a secret or garbled text before any is sent.
func planBullets(c curator, ids []string, p promotion, doc notes.Document) ([]bullet, error) {
	entries, err := c.entries(ids, p.widen)
	if err != nil {
		return nil, err
	}
	if p.Replace != "" {
		note, err := doc.Note(p.Replace)
		if err != nil {
			return nil, err
		}
		p.Replace = note.ID
	}
	size := 1
	if p.merge || p.widen || p.Text != "" || p.Replace != "" {
		size = max(len(entries), 1)
	}
	var requests []bullet
	for group := range slices.Chunk(entries, size) {
		request := bullet{p.PromoteParams, group}
		request.Sources = memory.Sources(group)
		request.Text = notes.Readable(cmp.Or(p.Text, curate.Draft(group...)))
		if err := logs.DamageOf(c.workspace, request.Sources).Check(request.Text + "\n" + p.Section); err != nil {
			return nil, err
		}
		if p.dates {
			if request.Text, err = curate.ResolveDates(request.Text, group); err != nil {
				return nil, err
			}
		}
		if !p.Redact && len(c.out.Masker.Find(request.Text)) > 0 {
			return nil, model.Errorf("%s holds a secret, and MEMORY.md goes to the model on every call", group[0].ID).
				WithHint("leave it out with --text, or accept it masked with --redact")
		}
		requests = append(requests, request)
	}
	return requests, nil
}

// advise points out what the promote dialog would: a near-duplicate, and words
// that go stale. written is the id of the new note, or empty before it is made.
func advise(c curator, doc notes.Document, request bullet, written string) {
	if similar := suggest.Similar(doc, request.Text); len(similar) > 0 && request.Replace == "" {
		note := similar[0].Note
		way := "--replace " + note.ID + " takes its place"
		if written != "" {
			way = "`familiar memory retire " + note.ID + "` keeps only the new wording"
		}
		c.out.Note("It is close to %s: %s\n  %s", note.ID, excerpt(note.Masked(), ""), way)
	}
	for _, date := range curate.RelativeDates(request.Text, request.entries) {
		way := "--dates writes the date instead"
		if written != "" {
			way = "`familiar memory reword " + written + " --text …` mends it; next time, promote with --dates"
		}
		c.out.Note("%q meant %s, and will mislead later.\n  %s", date.Word, date.Date, way)
	}
}

func preview(c curator, doc []byte, requests []bullet) error {
	type preview struct {
		Section string `json:"section"`
		Text    string `json:"text"`
		Cost    int    `json:"cost"`
		Diff    string `json:"diff"`
	}
	var previews []preview
	for _, request := range requests {
		text := c.out.Masker.Mask(request.Text)
		edited, err := notes.Add(doc, request.Section, text)
		if request.Replace != "" {
			edited, err = notes.Reword(doc, request.Replace, text)
		}
		if err != nil && !errors.Is(err, notes.ErrAlreadyThere) {
			return err
		}
		change := model.Change{Path: c.memoryFile, Before: doc, After: edited.Content}
		cost := notes.Cost(doc, edited.Content)
		previews = append(previews, preview{edited.Section, text, cost, textdiff.Unified(change, c.out.Masker.Safe)})
		switch {
		case c.out.WantsJSON:
		case err != nil:
			c.out.Say("%s already says this, as %s.", c.memoryFile, edited.ID)
		default:
			c.out.Changes([]model.Change{change})
			c.out.SayIn(output.Faint, "%+d units of the budget; nothing was written", cost)
			advise(c, notes.Parse(doc), request, "")
		}
		doc = edited.Content
	}
	if c.out.WantsJSON {
		return printOneOrAll(c.env, previews, len(requests))
	}
	return nil
}
