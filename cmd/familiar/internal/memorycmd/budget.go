package memorycmd

import (
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/memory/notes"
	"familiar/ward/wire"
)

func budgetCommand(env *cli.Env) *cobra.Command {
	var set string
	cmd := &cobra.Command{
		Use:   "budget",
		Short: "Show how much of MEMORY.md the agent loads",
		Long: `Hold MEMORY.md against what the agent loads of it, in UTF-16 units, and name the
lines that fall outside. The limit is your own if you set one; else it comes
from the agent's runtime or a connected harness; else it is 20,000.`,
		Example: `  familiar memory budget
  familiar memory budget --set 12000
  familiar memory budget --set auto`,
		Args: cobra.NoArgs,
		RunE: withCurator(env, func(c curator, _ []string) error { return runBudget(c, set) }),
	}
	cmd.Flags().StringVar(&set, "set", "", "use `LIMIT` from now on; auto goes back to the agent's own")
	return cmd
}

func runBudget(c curator, set string) error {
	if set != "" {
		limit, err := strconv.Atoi(set)
		if set != "auto" && (err != nil || limit < 0) {
			return cli.Usagef("%q is not a limit", set).
				WithHint("give a number of units, such as 12000, or auto")
		}
		if _, err := wire.SetBudget.Call(c.ctx, c.enforcer, wire.Allowance{Limit: limit}); err != nil {
			return err
		}
	}
	doc, err := c.document()
	if err != nil {
		return err
	}
	budget, allowance := c.measure(doc)
	lost := slices.DeleteFunc(c.layout.File(c.memoryFile).Parse(doc).Notes, func(n notes.Note) bool {
		return !budget.Outside(n.Line, n.EndLine)
	})
	maskNotes(lost)
	if c.out.WantsJSON {
		return c.out.JSON(struct {
			notes.Budget
			Percent     int          `json:"percent"`
			Source      string       `json:"source"`
			DropsMiddle bool         `json:"drops_middle"`
			Outside     []notes.Note `json:"outside"`
		}{budget, budget.Percent(), allowance.Source, allowance.DropsMiddle, output.OrEmpty(lost)})
	}
	switch budget.Limit {
	case 0:
		c.out.Say("%s has %d %s, and no limit: %s.", c.memoryFile, budget.Used, budget.Unit, allowance.Source)
	case 1:
		c.out.Say("%s has %d units, and there is room for none. The limit is %s.",
			c.memoryFile, budget.Used, allowance.Source)
	default:
		c.out.Say("%s uses %d of %d %s (%d%%). The limit is %s.",
			c.memoryFile, budget.Used, budget.Limit, budget.Unit, budget.Percent(), allowance.Source)
	}
	for _, file := range c.layout.Loaded()[1:] {
		content, _ := notes.Read(c.workspace, file) // `memory files` names one that cannot be read
		other := c.budgetOf(file, content)
		c.out.Say("%s uses %d of %d %s (%d%%). The limit is %s.",
			file, other.Used, other.Limit, other.Unit, other.Percent(), c.layout.Allowance(file).Source)
	}
	if budget.FirstLost > 0 {
		c.out.SayIn(output.Yellow, "The agent does not get lines %d to %d:", budget.FirstLost, budget.LastLost)
		var rows [][]string
		for _, note := range lost {
			rows = append(rows, []string{"  " + note.ID, excerpt(note.Text, "")})
		}
		c.out.Table(nil, rows)
	}
	return nil
}
