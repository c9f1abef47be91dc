package memorycmd

import (
	"cmp"
	"strconv"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/memory/upkeep"
	"familiar/model/words"
	"familiar/ward/wire"
)

func fitCommand(env *cli.Env) *cobra.Command {
	var accept bool
	var only []int
	cmd := &cobra.Command{
		Use:   "fit",
		Short: "Propose what to archive so that MEMORY.md fits its budget",
		Long: `Propose sections to move to topic files, each leaving a pointer. Nothing is lost,
and nothing is written without --accept or --only. One undo takes it all back.`,
		Example: `  familiar memory fit
  familiar memory fit --accept
  familiar memory fit --only 1,3`,
		Args: cobra.NoArgs,
		RunE: withCurator(env, func(c curator, _ []string) error { return runFit(c, accept, only) }),
	}
	cmd.Flags().BoolVar(&accept, "accept", false, "carry out the plan")
	cmd.Flags().IntSliceVar(&only, "only", nil, "carry out only the moves with these `NUMBERS`")
	return cmd
}

func runFit(c curator, accept bool, only []int) error {
	m, doc, err := c.memoryState()
	if err != nil {
		return err
	}
	_, allowance := c.measure(doc)
	done := output.Busy("Planning")
	plan, err := upkeep.Fit(c.layout, doc, allowance, m.Origins)
	done()
	if err != nil {
		return err
	}
	if !accept && len(only) == 0 {
		return printPlan(c, plan)
	}
	chosen := map[int]bool{}
	for _, number := range only {
		if number < 1 || number > len(plan.Moves) {
			return cli.Usagef("the plan has no move %d", number).WithHint("`familiar memory fit` lists the moves")
		}
		chosen[number] = true
	}
	var params wire.CurateParams
	for i, move := range plan.Moves {
		if len(only) == 0 || chosen[i+1] {
			prune := wire.PruneParams{Op: wire.PruneArchive, IDs: move.Notes, File: move.File}
			params.Changes = append(params.Changes, wire.MemoryChange{Prune: &prune})
		}
	}
	done = output.Busy("Archiving")
	receipt, err := wire.Curate.Call(c.ctx, c.enforcer, params)
	done()
	if err != nil {
		return err
	}
	defer c.warnOverBudget()
	return c.env.PrintReceipt(receipt)
}

func printPlan(c curator, plan upkeep.Plan) error {
	switch {
	case c.out.WantsJSON:
		plan.Moves = output.OrEmpty(plan.Moves)
		return c.out.JSON(plan)
	case plan.Before.Percent() <= 100:
		c.out.Say("%s fits already.", c.memoryFile)
		return nil
	}
	var rows [][]string
	for i, move := range plan.Moves {
		rows = append(rows,
			[]string{strconv.Itoa(i + 1), words.Thousands(move.Frees), cmp.Or(move.Section, c.memoryFile)},
			[]string{"", "", "↳ " + words.Count(len(move.Notes), "note") + " to " + move.File + "; " + move.Reason})
	}
	c.out.Table([]string{"MOVE", "FREES", "SECTION"}, rows)
	c.out.Say("%s would go from %d%% to %d%% of its budget.", c.memoryFile, plan.Before.Percent(), plan.After.Percent())
	c.out.Note("Nothing was written. --accept carries it out, and --only 1,3 a part of it.")
	return nil
}
