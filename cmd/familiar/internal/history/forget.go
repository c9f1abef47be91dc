package history

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/ward/wire"
)

// Forget is `familiar forget`.
func Forget(env *cli.Env) *cobra.Command {
	var params wire.ForgetParams
	cmd := &cobra.Command{
		Use:   "forget EVENT",
		Short: "Erase the content that the ledger stores for an event",
		Long: `Erase the file contents and source text that the ledger stores for an event, for
good. The event and its hashes stay, so the chain still verifies. No file in the
workspace changes.

First it lists the other events that hold the event's text: the lines that it
added or, if it added none, those that it removed. Secrets, and notes that it
pruned from memory, go from those events too. The rest goes only if you say so,
and no version loses any other line. On a terminal it asks first.`,
		Example: `  familiar memory retire m-3fa2          take a leaked key out of MEMORY.md
  familiar forget e-41                   and out of the whole ledger
  familiar forget e-40 --everywhere      all of its text, in every event
  familiar forget e-1 --matching clinic  only the lines with this word`,
		Args:              cli.OneArg("EVENT", whereEventsAre),
		ValidArgsFunction: env.CompleteFirst(cli.EventIDs),
		RunE: func(cmd *cobra.Command, args []string) error {
			params.ID = args[0]
			return runForget(env, cmd, params)
		},
	}
	cmd.Flags().BoolVar(&params.Everywhere, "everywhere", false, "erase its text from the other events too")
	cmd.Flags().StringVar(&params.Matching, "matching", "",
		"from the other events, erase only its added or removed lines that contain `TEXT`")
	cmd.Flags().BoolVar(&params.DryRun, "dry-run", false, "list what would be erased, and erase nothing")
	env.YesFlag(cmd)
	return cmd
}

func runForget(env *cli.Env, cmd *cobra.Command, params wire.ForgetParams) error {
	trial := params
	trial.DryRun = true
	result, err := cli.Call(env, cmd, wire.Forget, trial)
	if err != nil {
		return err
	}
	printReach(env, params.ID, result)
	if !params.DryRun {
		if output.IsTerminal(os.Stdin) && !env.Yes {
			if err := env.Confirm("Erase the stored content of " + params.ID + "? This cannot be undone."); err != nil {
				return err
			}
			if len(result.Keepers()) > 0 {
				params.Everywhere = env.Out.Agrees("Erase its text from the events that would keep it, too?")
			}
		}
		if result, err = cli.Call(env, cmd, wire.Forget, params); err != nil {
			return err
		}
	}
	if env.Out.WantsJSON {
		return env.Out.JSON(result)
	}
	if err := env.PrintReceipt(result.Receipt); err != nil {
		return err
	}
	if len(result.Keepers()) > 0 {
		env.Out.SayIn(output.Faint, "%s forget %s --everywhere  erases it there too", env.ProgramLine(), params.ID)
	}
	return nil
}

// printReach lists what a forget would touch beyond the event itself.
func printReach(env *cli.Env, event string, plan wire.Forgetting) {
	say := env.Out.Say
	if env.Out.WantsJSON {
		say = env.Out.Note
	}
	say("%s: %s", event, plan.Summary)
	if len(plan.Also) > 0 {
		say("The other events of its item go with it: %s.", strings.Join(plan.Also, ", "))
	}
	for _, draft := range plan.Drafts {
		say("The unsaved draft %s loses the erased lines too.", draft)
	}
	if len(plan.Others) == 0 {
		return
	}
	for _, line := range plan.Text {
		say("  │ %s", line)
	}
	if more := plan.Lines - len(plan.Text); more > 0 {
		say("  │ and %d more", more)
	}
	say("Other events hold the same text:")
	var idWidth, fateWidth int
	for _, other := range plan.Others {
		idWidth = max(idWidth, len(other.Event))
		fateWidth = max(fateWidth, len(other.Fate()))
	}
	for _, other := range plan.Others {
		say("  %-*s  %-*s  %s", idWidth, other.Event, fateWidth, other.Fate(), env.Out.Masker.SafeLine(other.Summary))
	}
	_ = env.Out.Flush()
}
