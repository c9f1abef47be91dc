package main

import (
	"github.com/spf13/cobra"

	"familiar/memory/notes"
	"familiar/ward/wire"
)

// pruning completes a command that edits MEMORY.md's entries; its arguments are their ids.
func (a *app) pruning(params *wire.PruneParams, cmd *cobra.Command) *cobra.Command {
	cmd.ValidArgsFunction = a.completeFrom(noteOffers)
	cmd.RunE = a.curating(func(c curation, ids []string) error {
		doc, err := c.document()
		if err != nil {
			return err
		}
		notes, err := notes.Parse(doc).Find(ids)
		if err != nil {
			return err
		}
		for _, note := range notes {
			params.IDs = append(params.IDs, note.ID)
		}
		return carryOut(a, cmd, wire.Prune, *params)
	})
	return cmd
}

func (a *app) memoryRetireCommand() *cobra.Command {
	return a.pruning(&wire.PruneParams{Op: wire.PruneRetire}, &cobra.Command{
		Use:     "retire ID...",
		Short:   "Take entries out of MEMORY.md",
		Long:    "Take entries out of MEMORY.md. `familiar undo` brings them back, until `familiar forget` erases them.",
		Example: `  familiar memory retire m-41d0 m-9b2e`,
		Args:    someIDs(whereNotesAre),
	})
}

func (a *app) memoryRewordCommand() *cobra.Command {
	params := wire.PruneParams{Op: wire.PruneReword}
	cmd := a.pruning(&params, &cobra.Command{
		Use:     "reword ID --text TEXT",
		Short:   "Change the words of an entry of MEMORY.md",
		Example: `  familiar memory reword m-41d0 --text "Mira takes the 07:10 train"`,
		Args:    needs("ID", whereNotesAre),
	})
	cmd.Flags().StringVar(&params.Text, "text", "", "the entry's new `TEXT`")
	cmd.Flags().BoolVar(&params.Redact, "redact", false, "accept the text with its secrets masked")
	_ = cmd.MarkFlagRequired("text")
	return cmd
}

func (a *app) memoryMoveCommand() *cobra.Command {
	params := wire.PruneParams{Op: wire.PruneMove}
	cmd := a.pruning(&params, &cobra.Command{
		Use:     "move ID --section SECTION",
		Short:   "Move an entry of MEMORY.md to another section",
		Long:    "Move an entry to the end of a section. A machine promotion loses its markers and becomes yours.",
		Example: `  familiar memory move m-41d0 --section People`,
		Args:    needs("ID", whereNotesAre),
	})
	cmd.Flags().StringVar(&params.Section, "section", "", "move it to `SECTION`, creating that if need be")
	_ = cmd.MarkFlagRequired("section")
	return cmd
}

func (a *app) memoryClearCommand() *cobra.Command {
	return a.pruning(&wire.PruneParams{Op: wire.PruneMachine}, &cobra.Command{
		Use:   "clear-machine",
		Short: "Remove all that OpenClaw promoted by itself, with its markers",
		Long: `Remove every machine promotion, its markers and the sections that this empties.
To keep one, move or reword it first. It is one event, so one undo brings all back.`,
		Example: `  familiar memory clear-machine`,
		Args:    cobra.NoArgs,
	})
}
