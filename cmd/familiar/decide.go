package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"familiar/model"
	"familiar/ward/wire"
)

const bindingHelp = `Several items are decided all or none, and one undo reverses the lot. An item that
has been revised needs the revision that you read, as --revision N or as ID@N;
without it, a terminal shows the item and asks, and a script is refused.`

// deciding is the command line of approve and veto.
type deciding struct {
	*app
	approve, always, runChecks bool
	note, kind                 string
	revision                   int
	files                      []string
}

func (a *app) approveCommand() *cobra.Command {
	d := &deciding{app: a, approve: true}
	cmd := &cobra.Command{
		Use:   "approve ID...",
		Short: "Apply a proposal, allow an action, keep a drift or release a hold",
		Long: `Say yes to waiting items. A proposal is applied now, an action may run once,
drifted files are kept as they are, and a hold is released. A blocked attempt cannot
be approved. A human_required proposal needs your rationale in --note.

` + bindingHelp,
		Example: `  familiar approve p-12
  familiar approve p-14 --revision 2 --note "We agreed on this on Tuesday"
  familiar approve p-14@2 d-15
  familiar approve d-15 --file skills/weather
  familiar approve --kind drift
  familiar approve a-3 --always`,
	}
	d.attach(cmd, model.KindBlocked)
	cmd.Flags().BoolVar(&d.always, "always", false, "also allow the action's pattern from now on")
	cmd.Flags().BoolVar(&d.runChecks, "run-checks", false,
		"only run the proposal's checks, unconfined, where they cannot be confined")
	cmd.MarkFlagsMutuallyExclusive("always", "run-checks", "kind", "file")
	return cmd
}

func (a *app) vetoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "veto ID...",
		Short: "Close a proposal, refuse an action, restore a drift or dismiss an attempt",
		Long: `Say no to waiting items. A proposal is closed, an action is refused, a blocked
attempt is dismissed, and drifted files go back to their committed versions,
with the others saved. A hold cannot be vetoed. The familiar hears your note.

` + bindingHelp,
		Example: `  familiar veto p-12
  familiar veto p-12 --note "Twice is plenty; five retries hides real faults"
  familiar veto d-15 --file TOOLS.md
  familiar veto --kind action`,
	}
	(&deciding{app: a}).attach(cmd, model.KindHold)
	return cmd
}

// attach gives a command what approve and veto share. never is the kind that it cannot decide.
func (d *deciding) attach(cmd *cobra.Command, never model.Kind) {
	kinds := slices.DeleteFunc(model.ItemKinds(), func(kind model.Kind) bool { return kind == never })
	var names []string
	for _, kind := range kinds {
		names = append(names, string(kind))
	}
	cmd.GroupID = groupDecide
	cmd.RunE = d.run
	cmd.Args = func(cmd *cobra.Command, args []string) error { return d.checkUsage(cmd, args, names) }
	cmd.ValidArgsFunction = d.completeEach(waitingIDs(func(item model.Item) bool { return item.Kind != never }))
	cmd.Flags().StringVarP(&d.note, "note", "m", "", "record `TEXT` with the decision, and tell the familiar")
	cmd.Flags().IntVar(&d.revision, "revision", 0, "refuse unless the item is still at revision `N`")
	cmd.Flags().StringVar(&d.kind, "kind", "", "decide all that waits of this `KIND`: "+strings.Join(names, ", "))
	cmd.Flags().StringArrayVar(&d.files, "file", nil, "decide only this `PATH` of a drift, a file or a folder (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(names, idsOnly))
}

func (d *deciding) checkUsage(cmd *cobra.Command, args, kinds []string) error {
	given := cmd.Flags().Changed
	switch {
	case given("revision") && d.revision < 1:
		return usagef("--revision counts from 1")
	case given("kind") && !slices.Contains(kinds, d.kind):
		return usagef("%s cannot take --kind %q\nit takes %s", cmd.Name(), d.kind, strings.Join(kinds, ", "))
	case given("kind") && len(args) > 0:
		return usagef("give ids or --kind, not both")
	case given("revision") && (len(args) > 1 || given("kind")):
		return usagef("--revision is for one item\nwith several, write each as ID@N, such as p-14@2")
	case given("file") && (len(args) > 1 || given("kind")):
		return usagef("--file is for one item")
	case given("kind"):
		return nil
	}
	return someIDs("`familiar inbox` lists them")(cmd, args)
}

func (d *deciding) run(cmd *cobra.Command, args []string) error {
	choices, err := d.named(args)
	if d.kind != "" {
		choices, err = d.ofKind(cmd)
	}
	switch {
	case err != nil:
		return err
	case len(choices) == 0:
		return d.printReceipt(wire.Receipt{Message: "Nothing of the kind " + d.kind + " waits"})
	case isTerminal(os.Stdin):
		if err := d.confirmUnseen(cmd, choices); err != nil {
			return err
		}
	}
	params := wire.DecideParams{Items: choices, Approve: d.approve, Note: d.note, Always: d.always}
	if d.runChecks {
		return carryOut(d.app, cmd, wire.RunChecks, params)
	}
	err = carryOut(d.app, cmd, wire.Decide, params)
	if !model.HasCode(err, model.CodeNeedsNote) {
		return err
	}
	reason, _, _ := strings.Cut(err.Error(), "\n")
	if params.Note = d.prompt(reason + ".\nWhy do you approve it?"); params.Note == "" {
		return err
	}
	return carryOut(d.app, cmd, wire.Decide, params)
}

// named reads arguments of the form ID or ID@REVISION.
func (d *deciding) named(args []string) ([]wire.Choice, error) {
	var choices []wire.Choice
	for _, arg := range args {
		id, number, bound := strings.Cut(arg, "@")
		choice := wire.Choice{ID: id, Revision: d.revision, Files: d.files}
		if bound {
			revision, err := strconv.Atoi(number)
			if err != nil || revision < 1 || d.revision != 0 && d.revision != revision {
				return nil, usagef("%s does not name one revision\nwrite it as ID@N, counting from 1", arg)
			}
			choice.Revision = revision
		}
		choices = append(choices, choice)
	}
	return choices, nil
}

func (d *deciding) ofKind(cmd *cobra.Command) ([]wire.Choice, error) {
	now, err := ask(d.app, cmd, wire.Overview, wire.None{})
	items := slices.DeleteFunc(now.Items, func(item model.Item) bool { return string(item.Kind) != d.kind })
	var choices []wire.Choice
	for _, item := range items {
		choices = append(choices, wire.Choice{ID: item.ID})
	}
	if len(items) > 0 && isTerminal(os.Stdin) && !d.json {
		d.printItems(items)
	}
	return choices, err
}

// confirmUnseen shows the items that were revised and have no revision named, and binds each to what it
// showed. It asks once, if there were any or if the person named a kind and so no item.
func (d *deciding) confirmUnseen(cmd *cobra.Command, choices []wire.Choice) error {
	now, err := ask(d.app, cmd, wire.Overview, wire.None{})
	if err != nil {
		return err
	}
	asks := d.kind != ""
	for i, choice := range choices {
		revised := slices.ContainsFunc(now.Items, func(item model.Item) bool {
			return item.Revision > 1 && item.HasID(choice.ID)
		})
		// Under --json nothing can be shown, so the enforcer's refusal stands.
		if choice.Revision != 0 || !revised || d.json {
			continue
		}
		detail, err := ask(d.app, cmd, wire.ShowFiles, choice)
		if err != nil {
			return err
		}
		d.describeItem(detail)
		d.sayIn(inkYellow, "\n%s has been revised. Above is revision %d.\n", detail.ID, detail.Revision)
		choices[i].Revision = detail.Revision
		asks = true
	}
	question := fmt.Sprintf("%s %s?", strings.ToUpper(cmd.Name()[:1])+cmd.Name()[1:], counted(len(choices), "item"))
	if asks && !d.agrees(question) {
		return errors.New("nothing was decided")
	}
	return nil
}

// carryOut makes one change as the person and prints its receipt.
func carryOut[P any](a *app, cmd *cobra.Command, method wire.Method[P, wire.Receipt], params P) error {
	receipt, err := ask(a, cmd, method, params)
	if err != nil {
		return err
	}
	return a.printReceipt(receipt)
}
