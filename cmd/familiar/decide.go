package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"familiar/model"
	"familiar/ward/wire"
)

func (a *app) approveCommand() *cobra.Command {
	decision := wire.DecideParams{Approve: true}
	var runChecks bool
	cmd := &cobra.Command{
		Use:     "approve ID",
		GroupID: groupDecide,
		Short:   "Apply a proposal, allow an action, keep a drift or release a hold",
		Long: `Say yes to a waiting item. A proposal is applied now, an action may run once, a
drifted file is kept as it is, and a hold is released. A blocked attempt cannot
be approved. A human_required proposal needs your rationale in --note.`,
		Example: `  familiar approve p-12
  familiar approve p-14 --revision 2 --note "We agreed on this on Tuesday"
  familiar approve a-3 --always`,
		Args:              needs("ID", "`familiar inbox` lists them"),
		ValidArgsFunction: a.completeFirst(waitingIDs(func(item model.Item) bool { return item.Kind != model.KindBlocked })),
		RunE: func(cmd *cobra.Command, args []string) error {
			decision.ID = args[0]
			if runChecks {
				return carryOut(a, cmd, wire.RunChecks, decision)
			}
			err := carryOut(a, cmd, wire.Decide, decision)
			if wire.Refused(err, wire.CodeNeedsNote) {
				return a.approveWithRationale(cmd, decision, err)
			}
			return err
		},
	}
	decisionFlags(cmd, &decision)
	cmd.Flags().BoolVar(&decision.Always, "always", false, "also allow the action's pattern from now on")
	cmd.Flags().BoolVar(&runChecks, "run-checks", false, "only run the proposal's checks, unconfined, where they cannot be confined")
	cmd.MarkFlagsMutuallyExclusive("always", "run-checks")
	return cmd
}

// approveWithRationale asks for what was missing. The revision is fixed first, as the agent may revise while the person types.
func (a *app) approveWithRationale(cmd *cobra.Command, decision wire.DecideParams, refusal error) error {
	item, err := ask(a, cmd, wire.Show, wire.Ref{ID: decision.ID})
	if err != nil {
		return err
	}
	if decision.Revision == 0 {
		decision.Revision = item.Revision
	}
	decision.Note = a.prompt(fmt.Sprintf("%s: %s\nWhy do you approve it?", item.ID, model.SafeLine(item.Title)))
	if decision.Note == "" {
		return fmt.Errorf("%w\n%s approve %s --note \"your reason\"", refusal, a.again(), item.ID)
	}
	return carryOut(a, cmd, wire.Decide, decision)
}

func (a *app) vetoCommand() *cobra.Command {
	var decision wire.DecideParams
	cmd := &cobra.Command{
		Use:     "veto ID",
		GroupID: groupDecide,
		Short:   "Close a proposal, refuse an action, restore a drift or dismiss an attempt",
		Long: `Say no to a waiting item. A proposal is closed, an action is refused, a blocked
attempt is dismissed, and a drifted file goes back to its committed version,
with the other one saved. A hold cannot be vetoed. The familiar hears your note.`,
		Example: `  familiar veto p-12
  familiar veto p-12 --note "Twice is plenty; five retries hides real faults"`,
		Args:              needs("ID", "`familiar inbox` lists them"),
		ValidArgsFunction: a.completeFirst(waitingIDs(func(item model.Item) bool { return item.Kind != model.KindHold })),
		RunE: func(cmd *cobra.Command, args []string) error {
			decision.ID = args[0]
			return carryOut(a, cmd, wire.Decide, decision)
		},
	}
	decisionFlags(cmd, &decision)
	return cmd
}

func decisionFlags(cmd *cobra.Command, decision *wire.DecideParams) {
	cmd.Flags().StringVarP(&decision.Note, "note", "m", "", "record `TEXT` with the decision, and tell the familiar")
	cmd.Flags().IntVar(&decision.Revision, "revision", 0, "refuse unless the item is still at revision `N`")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		// Zero on the wire means any revision, which is the opposite of what the flag asks for.
		if cmd.Flags().Changed("revision") && decision.Revision < 1 {
			return usagef("--revision counts from 1")
		}
		return nil
	}
}

// carryOut makes one change as the person and prints its receipt.
func carryOut[P any](a *app, cmd *cobra.Command, method wire.Method[P, wire.Receipt], params P) error {
	receipt, err := ask(a, cmd, method, params)
	if err != nil {
		return err
	}
	return a.printReceipt(receipt)
}
