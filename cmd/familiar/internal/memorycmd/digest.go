package memorycmd

import (
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/memory/digest"
	"familiar/memory/drafter"
	"familiar/memory/recall"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

// digestFlags is the flags of `memory digest`.
type digestFlags struct {
	digest.Options
	from, drafter  string
	prompt, finish bool
}

func digestCommand(env *cli.Env) *cobra.Command {
	var f digestFlags
	cmd := &cobra.Command{
		Use:   "digest",
		Short: "List at most 15 changes to memory for all that is new in the logs",
		Long: `Show the cards that wait, best first. Each adds, replaces or retires a note.
Decide them with accept and dismiss, and end with --finish. To have a model draft
the cards, give it the output of --prompt, and pass its reply to --from.`,
		Example: `  familiar memory digest
  familiar memory digest --prompt | ollama run qwen3 | familiar memory digest --from - --drafter qwen3
  familiar memory digest --finish`,
		Args: cobra.NoArgs,
	}
	cmd.RunE = withCurator(env, func(c curator, _ []string) error {
		if cmd.Flags().Changed("days") && f.Days < 1 {
			return cli.Usagef("--days must be 1 or more")
		}
		if cmd.Flags().Changed("from") && (f.from == "" || strings.TrimSpace(f.drafter) == "") {
			return cli.Usagef("--from or --drafter is empty").WithHint("name the reply's file, or - for standard input")
		}
		return runDigest(c, f)
	})
	flags := cmd.Flags()
	flags.IntVar(&f.Days, "days", 0, "cover the last `N` days that have a log")
	flags.BoolVar(&f.Offline, "offline", false, "show the cards that need no model, even if there is a draft")
	flags.BoolVar(&f.prompt, "prompt", false, "print the request for a drafter")
	flags.StringVar(&f.from, "from", "", "take the cards from a drafter's reply in `FILE`; - is standard input")
	flags.StringVar(&f.drafter, "drafter", "an unnamed drafter", "with --from, the `NAME` to put on record")
	flags.BoolVar(&f.finish, "finish", false, "mark the rest of the period as reviewed")
	cmd.MarkFlagsMutuallyExclusive("prompt", "from", "finish")
	cmd.MarkFlagsMutuallyExclusive("offline", "from")
	return cmd
}

func (c curator) digest(options digest.Options) (digest.Digest, error) {
	options.Masker = c.out.Masker
	defer output.Busy("Dealing the digest")()
	return digest.Load(c.ctx, c.enforcer, c.layout, options)
}

// decide sends a decision about the digest, and prints its receipt.
func (c curator) decide(params wire.DigestParams) error {
	receipt, err := wire.DecideDigest.Call(c.ctx, c.enforcer, params)
	if err != nil {
		return err
	}
	return c.env.PrintReceipt(receipt)
}

func runDigest(c curator, f digestFlags) error {
	if f.from != "" {
		if err := takeReply(c, f); err != nil {
			return err
		}
	}
	d, err := c.digest(f.Options)
	if err != nil {
		return err
	}
	c.warnOf(d.Problems)
	switch {
	case f.prompt:
		return printPrompt(c, d)
	case f.finish:
		return c.decide(d.Finish())
	}
	return printCards(c, d)
}

func takeReply(c curator, f digestFlags) error {
	reply, err := cli.ReadInput(f.from, model.MaxDocumentBytes)
	if err != nil {
		return err
	}
	d, err := c.digest(f.Options)
	if err != nil {
		return err
	}
	params, dropped, err := d.Draft(model.Text(reply), f.drafter)
	if err != nil {
		return model.Errorf("%s: %w", f.from, err)
	}
	if dropped > 0 {
		c.out.Note("Dropped %s of the reply: not well formed, citing nothing real, or already decided.",
			words.Count(dropped, "change"))
	}
	_, err = wire.DecideDigest.Call(c.ctx, c.enforcer, params)
	return err
}

func printPrompt(c curator, d digest.Digest) error {
	paths, err := c.env.Paths()
	if err != nil {
		return err
	}
	// The hundreds of searches share one look at the files.
	searcher := recall.NewSearcher(recall.Options{Paths: paths, Watched: true})
	defer searcher.Close()
	done := output.Busy("Searching the logs for each note")
	material, err := drafter.Gather(c.ctx, searcher, c.layout, d.Entries, c.out.Masker)
	done()
	if err != nil {
		return err
	}
	if c.out.WantsJSON {
		return c.out.JSON(material.Requests())
	}
	c.out.Say("%s", strings.Join(material.Requests(), "\n"))
	return nil
}
