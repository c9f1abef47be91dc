package memorycmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/memory/upkeep"
	"familiar/model/words"
)

func duplicatesCommand(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "duplicates",
		Short:   "Find entries of MEMORY.md that say nearly the same",
		Example: `  familiar memory duplicates`,
		Args:    cobra.NoArgs,
		RunE:    withCurator(env, runDuplicates),
	}
}

func runDuplicates(c curator, _ []string) error {
	doc, err := c.document()
	if err != nil {
		return err
	}
	groups := upkeep.Duplicates(c.layout.File(c.memoryFile).Parse(doc))
	for _, group := range groups {
		maskNotes(group)
	}
	switch {
	case c.out.WantsJSON:
		return c.out.JSON(groups)
	case len(groups) == 0:
		c.out.Note("No two entries of %s are alike.", c.memoryFile)
		return nil
	}
	var rows [][]string
	for _, group := range groups {
		for _, note := range group {
			rows = append(rows, []string{note.ID, fmt.Sprintf("line %d", note.Line), excerpt(note.Text, "")})
		}
		rows = append(rows, nil)
	}
	c.out.Table(nil, rows)
	c.out.Note("%s; `familiar memory retire ID` removes an entry.", words.Count(len(groups), "group"))
	return nil
}
