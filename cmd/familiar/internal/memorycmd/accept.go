package memorycmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/memory"
	"familiar/memory/digest"
	"familiar/model"
)

const whereCardsAre = "`familiar memory digest` lists the cards that wait"

func acceptCommand(env *cli.Env) *cobra.Command {
	var text string
	cmd := &cobra.Command{
		Use:   "accept ID...",
		Short: "Make the changes of cards in the digest",
		Long:  "Accept cards as one step, which `familiar undo` takes back.",
		Example: `  familiar memory accept c-9f3c c-77ab
  familiar memory accept c-9f3c --text "Mira takes the early train"`,
		Args: cli.SomeIDs(whereCardsAre),
	}
	cmd.RunE = withCurator(env, func(c curator, ids []string) error {
		reworded := cmd.Flags().Changed("text")
		if reworded && (len(ids) > 1 || strings.TrimSpace(text) == "") {
			return cli.Usagef("--text takes some words, for one card")
		}
		d, cards, err := c.cards(ids)
		if err != nil {
			return err
		}
		if reworded {
			cards[0].Text = text
		}
		if err = c.decide(d.Accept(cards...)); err == nil {
			c.warnOverBudget()
		}
		return err
	})
	cmd.Flags().StringVar(&text, "text", "", "write `TEXT` in place of the card's own words")
	return cmd
}

func dismissCommand(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "dismiss ID...",
		Short:   "Turn down cards in the digest",
		Long:    "A dismissed card does not come back, unless `familiar undo` takes that back.",
		Example: `  familiar memory dismiss c-9f3c c-77ab`,
		Args:    cli.SomeIDs(whereCardsAre),
		RunE: withCurator(env, func(c curator, ids []string) error {
			d, cards, err := c.cards(ids)
			if err != nil {
				return err
			}
			return c.decide(d.Dismiss(cards...))
		}),
	}
}

// cards finds waiting cards by id or prefix, among the drafted ones or else the offline ones.
func (c curator) cards(ids []string) (d digest.Digest, cards []digest.Card, err error) {
	for _, offline := range []bool{false, true} {
		if d, err = c.digest(digest.Options{Days: digest.DaysOf(ids[0]), Offline: offline}); err != nil {
			return d, nil, err
		}
		if len(cardsStarting(d, ids[0])) > 0 || !d.Drafted() {
			break
		}
	}
	for _, id := range ids {
		switch found := cardsStarting(d, id); {
		case len(found) == 0:
			return d, nil, model.Errorf("no card %s waits: it is decided, or its log line or note has changed", id).
				WithHint("%s", whereCardsAre)
		case len(found) > 1:
			return d, nil, memory.AmbiguousID(id, found[0].ID, found[1].ID)
		case !slices.ContainsFunc(cards, func(card digest.Card) bool { return card.ID == found[0].ID }):
			cards = append(cards, found[0])
		}
	}
	return d, cards, nil
}

func cardsStarting(d digest.Digest, prefix string) []digest.Card {
	return slices.DeleteFunc(slices.Clone(d.Cards), func(card digest.Card) bool {
		return prefix == "" || !strings.HasPrefix(card.ID, strings.ToLower(prefix))
	})
}
