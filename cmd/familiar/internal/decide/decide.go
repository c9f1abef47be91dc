package decide

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

const bindingHelp = `Several items are decided all or none, and one undo reverses the lot. An item that
has been revised needs the revision that you read, as --revision N or as ID@N;
without it, a terminal shows the item and asks, and a script is refused.`

// decision is the command line of approve and veto.
type decision struct {
	env                        *cli.Env
	approve, always, runChecks bool
	session, project           bool
	note, kind                 string
	revision                   int
	files                      []string
}

// attach gives a command what approve and veto share. never is the kind that it cannot decide.
func (d *decision) attach(cmd *cobra.Command, never model.Kind) {
	kinds := slices.DeleteFunc(model.ItemKinds(), func(kind model.Kind) bool { return kind == never })
	var names []string
	for _, kind := range kinds {
		names = append(names, string(kind))
	}
	cmd.RunE = d.run
	cmd.Args = func(cmd *cobra.Command, args []string) error { return d.checkUsage(cmd, args, names) }
	cmd.ValidArgsFunction = d.env.CompleteEach(waitingIDs(func(item model.Item) bool { return item.Kind != never }))
	cmd.Flags().StringVarP(&d.note, "note", "m", "", "record `TEXT` with the decision, and tell the familiar")
	cmd.Flags().IntVar(&d.revision, "revision", 0, "refuse unless the item is still at revision `N`")
	cmd.Flags().StringVar(&d.kind, "kind", "", "decide all that waits of this `KIND`: "+strings.Join(names, ", "))
	cmd.Flags().StringArrayVar(&d.files, "file", nil,
		"decide only this `PATH` of a drift or a loss, a file or a folder (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(names, cli.IDsOnly))
}

func (d *decision) checkUsage(cmd *cobra.Command, args, kinds []string) error {
	given := cmd.Flags().Changed
	switch {
	case given("revision") && d.revision < 1:
		return cli.Usagef("--revision counts from 1")
	case given("kind") && !slices.Contains(kinds, d.kind):
		return cli.Usagef("%s cannot take --kind %q", cmd.Name(), d.kind).
			WithHint("it takes %s", strings.Join(kinds, ", "))
	case given("kind") && len(args) > 0:
		return cli.Usagef("give ids or --kind, not both")
	case given("revision") && (len(args) > 1 || given("kind")):
		return cli.Usagef("--revision is for one item").
			WithHint("with several, write each as ID@N, such as p-14@2")
	case given("file") && (len(args) > 1 || given("kind")):
		return cli.Usagef("--file is for one item")
	case given("kind"):
		return nil
	}
	return cli.SomeIDs("`familiar inbox` lists them")(cmd, args)
}

func (d *decision) run(cmd *cobra.Command, args []string) error {
	choices, err := d.named(args)
	if d.kind != "" {
		choices, err = d.ofKind(cmd)
	}
	switch {
	case err != nil:
		return err
	case len(choices) == 0:
		return d.env.PrintReceipt(wire.Receipt{Message: "Nothing of the kind " + d.kind + " waits"})
	case output.IsTerminal(os.Stdin):
		if err := d.confirmUnseen(cmd, choices); err != nil {
			return err
		}
	}
	params := wire.DecideParams{Items: choices, Approve: d.approve, Note: d.note, Always: d.always}
	if d.session {
		params.Scope = model.ForSession
	} else if d.project {
		params.Scope = model.ForProject
	}
	if d.runChecks {
		return cli.Change(d.env, cmd, wire.RunChecks, params)
	}
	err = cli.Change(d.env, cmd, wire.Decide, params)
	if !model.HasCode(err, model.CodeNeedsNote) {
		return err
	}
	reason := model.Explain(err).Message
	if params.Note = d.env.Out.Ask(reason + ".\nWhy do you approve it?"); params.Note == "" {
		return err
	}
	return cli.Change(d.env, cmd, wire.Decide, params)
}

// named reads arguments of the form ID or ID@REVISION.
func (d *decision) named(args []string) ([]wire.Choice, error) {
	var choices []wire.Choice
	for _, arg := range args {
		id, number, bound := strings.Cut(arg, "@")
		choice := wire.Choice{ID: id, Revision: d.revision, Files: d.files}
		if bound {
			revision, err := strconv.Atoi(number)
			if err != nil || revision < 1 || d.revision != 0 && d.revision != revision {
				return nil, cli.Usagef("%s does not name one revision", arg).
					WithHint("write it as ID@N, counting from 1")
			}
			choice.Revision = revision
		}
		choices = append(choices, choice)
	}
	return choices, nil
}

func (d *decision) ofKind(cmd *cobra.Command) ([]wire.Choice, error) {
	now, err := cli.Call(d.env, cmd, wire.Overview, wire.None{})
	items := slices.DeleteFunc(now.Items, func(item model.Item) bool { return string(item.Kind) != d.kind })
	var choices []wire.Choice
	for _, item := range items {
		choices = append(choices, wire.Choice{ID: item.ID})
	}
	if len(items) > 0 && output.IsTerminal(os.Stdin) && !d.env.Out.WantsJSON {
		printItems(d.env, items)
	}
	return choices, err
}

// confirmUnseen shows each revised item for which no revision was named, and binds its choice to
// the revision shown. It then asks once, if it showed any or if the items were chosen by --kind.
func (d *decision) confirmUnseen(cmd *cobra.Command, choices []wire.Choice) error {
	now, err := cli.Call(d.env, cmd, wire.Overview, wire.None{})
	if err != nil {
		return err
	}
	asks := d.kind != ""
	for i, choice := range choices {
		revised := slices.ContainsFunc(now.Items, func(item model.Item) bool {
			return item.Revision > 1 && item.HasID(choice.ID)
		})
		// Under --json nothing can be shown, so the enforcer's refusal stands.
		if choice.Revision != 0 || !revised || d.env.Out.WantsJSON {
			continue
		}
		detail, err := cli.Call(d.env, cmd, wire.ShowFiles, choice)
		if err != nil {
			return err
		}
		describeItem(d.env, detail)
		d.env.Out.SayIn(output.Yellow, "\n%s has been revised. Above is revision %d.\n", detail.ID, detail.Revision)
		choices[i].Revision = detail.Revision
		asks = true
	}
	question := fmt.Sprintf("%s %s?", strings.ToUpper(cmd.Name()[:1])+cmd.Name()[1:], words.Count(len(choices), "item"))
	if asks && !d.env.Out.Agrees(question) {
		return errors.New("nothing was decided")
	}
	return nil
}
