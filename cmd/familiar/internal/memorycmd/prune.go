package memorycmd

import (
	"cmp"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/ward/wire"
)

// pruneCommand completes a command that edits entries of any kept file; its arguments are their ids.
func pruneCommand(env *cli.Env, params *wire.PruneParams, cmd *cobra.Command) *cobra.Command {
	cmd.ValidArgsFunction = completeFrom(env, noteOffers)
	cmd.RunE = withCurator(env, func(c curator, ids []string) error {
		step, err := c.step()
		if err = cmp.Or(c.layout.Writable(), err); err != nil {
			return err
		}
		named, err := step.Find(ids, "")
		if err != nil {
			return err
		}
		for _, note := range named {
			params.IDs = append(params.IDs, note.ID)
		}
		return cli.Change(env, cmd, wire.Prune, *params)
	})
	return cmd
}

func retireCommand(env *cli.Env) *cobra.Command {
	return sectionCommand(env, &wire.PruneParams{Op: wire.PruneRetire}, &cobra.Command{
		Use:   "retire ID... | --section SECTION",
		Short: "Take entries out of memory",
		Long: "Take entries or table rows out of MEMORY.md or a topic file, with any heading that this empties.\n" +
			"`familiar undo` brings them back, until `familiar forget` erases them.",
		Example: `  familiar memory retire m-41d0 m-9b2e`,
	})
}

func rewordCommand(env *cli.Env) *cobra.Command {
	params := wire.PruneParams{Op: wire.PruneReword}
	cmd := pruneCommand(env, &params, &cobra.Command{
		Use:     "reword ID --text TEXT",
		Short:   "Change the words of an entry of memory",
		Example: `  familiar memory reword m-41d0 --text "Mira takes the 07:10 train"`,
		Args:    cli.OneArg("ID", whereNotesAre),
	})
	cmd.Flags().StringVar(&params.Text, "text", "", "the entry's new `TEXT`")
	cmd.Flags().BoolVar(&params.Redact, "redact", false, "accept the text with its secrets masked")
	_ = cmd.MarkFlagRequired("text")
	return cmd
}

func moveCommand(env *cli.Env) *cobra.Command {
	params := wire.PruneParams{Op: wire.PruneMove}
	cmd := pruneCommand(env, &params, &cobra.Command{
		Use:   "move ID [--section SECTION] [--to FILE]",
		Short: "Move an entry of memory to another section or file",
		Long:  "Move an entry to the end of a section. A machine promotion loses its markers and becomes yours.",
		Example: `  familiar memory move m-41d0 --section People
  familiar memory move m-41d0 --to people`,
		Args: cli.OneArg("ID", whereNotesAre),
	})
	cmd.Flags().StringVar(&params.Section, "section", "", "move it to `SECTION`, creating that if need be")
	cmd.Flags().StringVar(&params.File, "to", "", "move it to `FILE`, creating that if need be")
	cmd.MarkFlagsOneRequired("section", "to")
	_ = cmd.RegisterFlagCompletionFunc("to", completeFrom(env, fileOffers))
	return cmd
}

func clearCommand(env *cli.Env) *cobra.Command {
	return pruneCommand(env, &wire.PruneParams{Op: wire.PruneMachine}, &cobra.Command{
		Use:   "clear-machine",
		Short: "Remove all that OpenClaw promoted by itself, with its markers",
		Long: `Remove every machine promotion, its markers and the sections that this empties.
To keep one, move or reword it first. It is one event, so one undo brings all back.`,
		Example: `  familiar memory clear-machine`,
		Args:    cobra.NoArgs,
	})
}
