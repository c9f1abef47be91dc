package memorycmd

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/memory/upkeep"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

func sectionsCommand(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "sections",
		Short:   "List MEMORY.md's sections with their size and age",
		Example: `  familiar memory sections`,
		Args:    cobra.NoArgs,
		RunE:    withCurator(env, runSections),
	}
}

func runSections(c curator, _ []string) error {
	m, _, err := c.memoryState()
	if err != nil {
		return err
	}
	sections := m.Sections()
	switch {
	case c.out.WantsJSON:
		return c.out.JSON(sections)
	case len(sections) == 0:
		c.out.Note("%s has no sections.", c.memoryFile)
		return nil
	}
	var rows [][]string
	for _, s := range sections {
		rows = append(rows, []string{
			words.Thousands(s.Size), words.Thousands(len(s.Notes)), cmp.Or(s.Day, "undated"),
			strings.Repeat("  ", min(s.Level, 4)-1) + s.Name,
		})
	}
	c.out.Table([]string{"SIZE", "NOTES", "NEWEST", "SECTION"}, rows)
	return nil
}

// sectionCommand is a [pruneCommand] that takes --section in place of ids.
func sectionCommand(env *cli.Env, params *wire.PruneParams, cmd *cobra.Command) *cobra.Command {
	var name string
	cmd.Flags().StringVar(&name, "section", "", "take all of MEMORY.md's `SECTION`, with its subsections")
	cmd.Args = func(cmd *cobra.Command, ids []string) error {
		switch {
		case name == "":
			return cli.SomeIDs(whereNotesAre)(cmd, ids)
		case len(ids) > 0:
			return cli.Usagef("ids cannot be given with --section").WithHint("give one or the other")
		}
		return nil
	}
	prune := pruneCommand(env, params, cmd).RunE
	cmd.RunE = withCurator(env, func(c curator, ids []string) error {
		if name == "" {
			return prune(cmd, ids)
		}
		_, doc, err := c.kept("")
		if err != nil {
			return err
		}
		section, err := upkeep.Memory{Doc: c.layout.File(c.memoryFile).Parse(doc)}.Section(name)
		if err != nil {
			return err
		}
		if len(section.Notes) == 0 {
			return model.Errorf("the section %q has no notes", name).
				WithHint("`familiar edit %s` can remove its heading", c.memoryFile)
		}
		return prune(cmd, section.Notes)
	})
	return cmd
}

func archiveCommand(env *cli.Env) *cobra.Command {
	params := wire.PruneParams{Op: wire.PruneArchive}
	cmd := sectionCommand(env, &params, &cobra.Command{
		Use:   "archive ID... | --section SECTION --to FILE",
		Short: "Move notes to a topic file, and leave a pointer to it",
		Long:  "A topic file takes none of the budget, and the agent can still read and search it.",
		Example: `  familiar memory archive m-41d0 m-9b2e --to boat
  familiar memory archive --section "Boat repairs" --to boat`,
	})
	cmd.Flags().StringVar(&params.File, "to", "", "move them to `FILE`, creating that if need be")
	_ = cmd.MarkFlagRequired("to")
	_ = cmd.RegisterFlagCompletionFunc("to", completeFrom(env, fileOffers))
	return cmd
}
