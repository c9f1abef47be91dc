package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"familiar/model"
	"familiar/ward/patch"
	"familiar/ward/wire"
)

// answerPatience is how long a hung enforcer may keep an agent waiting for what needs no checks.
const answerPatience = 10 * time.Second

func (a *app) proposeCommand() *cobra.Command {
	var params wire.ProposeParams
	var from, patchFile string
	var remove bool
	cmd := &cobra.Command{
		Use:     "propose [PATH] --why TEXT",
		GroupID: groupAgent,
		Short:   "Propose a change to editable files",
		Long: `Propose new content for a file, its deletion, or a patch to several files, which
apply together or not at all. PATH and the names in a patch are relative to the
workspace. A patch is a unified diff or an apply_patch envelope. The status is 0
only if it now waits.`,
		Example: `  familiar propose TOOLS.md --from /tmp/TOOLS.md --why "Three fetches failed and worked later"
  diff -u -L TOOLS.md -L TOOLS.md TOOLS.md /tmp/TOOLS.md | familiar propose --patch - --why "Retry twice"
  familiar propose skills/old/SKILL.md --delete --why "Unused since March"`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			switch byPatch := cmd.Flags().Changed("patch"); {
			case byPatch && len(args) > 0:
				return usagef("a patch names its own files: leave out %s", args[0])
			case byPatch:
				params.Edits, err = readPatch(patchFile)
			case len(args) == 0:
				return usagef("PATH is missing\nname the file to change, such as TOOLS.md")
			case remove:
				params.Edits = []model.Edit{{Path: args[0], Op: model.EditDelete}}
			default:
				params.Edits = []model.Edit{{Path: args[0], Op: model.EditWrite, Executable: isProgram(from)}}
				params.Edits[0].Content, err = readProposed(from)
			}
			if err != nil {
				return err
			}
			outcome, err := askAsAgent(cmd.Context(), a, wire.Propose, params)
			if err != nil {
				return err
			}
			return a.printOutcome(outcome, model.Waiting)
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "take PATH's new content from `FILE`, or - for standard input")
	cmd.Flags().StringVar(&patchFile, "patch", "", "take a patch from `FILE`, or - for standard input")
	cmd.Flags().BoolVar(&remove, "delete", false, "propose to delete PATH")
	cmd.Flags().StringVar(&params.Why, "why", "", "your reason, as `TEXT` for the person")
	cmd.Flags().StringVar(&params.Title, "title", "", "a short `TEXT` for the list (default: from the reason)")
	cmd.Flags().StringVar(&params.Session, "session", "", "the agent session's `ID`")
	cmd.MarkFlagsOneRequired("from", "patch", "delete")
	cmd.MarkFlagsMutuallyExclusive("from", "patch", "delete")
	_ = cmd.MarkFlagRequired("why")
	a.socketFlag(cmd)
	return cmd
}

func isProgram(name string) bool {
	info, err := os.Stat(name)
	return name != "-" && err == nil && info.Mode().IsRegular() && info.Mode()&0o100 != 0
}

// readProposed refuses what JSON could not carry unchanged.
func readProposed(name string) (string, error) {
	content, err := readInput(name, model.MaxProposalBytes)
	if err != nil {
		return "", err
	}
	text := model.Text(content)
	if !utf8.ValidString(text) {
		return "", model.Errorf("%s is not UTF-8 text", name).
			WithHint("save it as UTF-8 and propose it again")
	}
	return text, nil
}

func readPatch(name string) ([]model.Edit, error) {
	text, err := readProposed(name)
	if err != nil {
		return nil, err
	}
	edits, err := patch.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return edits, nil
}

// printOutcome fails unless the item is in the state that the agent hoped for.
func (a *app) printOutcome(outcome wire.Outcome, hoped model.State) error {
	switch {
	case a.json:
		if err := a.printJSON(outcome); err != nil {
			return err
		}
	case outcome.State == hoped:
		a.say("%s", outcome.Message)
	}
	if outcome.State != hoped {
		return errors.New(outcome.Message)
	}
	return nil
}

func (a *app) awaitCommand() *cobra.Command {
	var seconds int
	cmd := &cobra.Command{
		Use:     "await ID",
		GroupID: groupAgent,
		Short:   "Wait for the person's decision on a proposal or an action",
		Long:    "Wait a bounded time for a decision, and print it with the person's note. The status is 0 only if it is approved.",
		Example: "  familiar await a-3 --seconds 120",
		Args:    needs("ID", "it is in the answer to your proposal or call"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if seconds < 0 || seconds > wire.MaxAwaitSeconds {
				return usagef("--seconds goes from 0 to %d", wire.MaxAwaitSeconds)
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), time.Duration(seconds)*time.Second+answerPatience)
			defer cancel()
			outcome, err := askAsAgent(ctx, a, wire.Await, wire.AwaitParams{ID: args[0], Seconds: seconds})
			if err != nil {
				return err
			}
			return a.printOutcome(outcome, model.Approved)
		},
	}
	cmd.Flags().IntVar(&seconds, "seconds", 60, "wait at most `N` seconds")
	a.socketFlag(cmd)
	return cmd
}

func (a *app) ackCommand() *cobra.Command {
	var params wire.AckParams
	cmd := &cobra.Command{
		Use:     "ack --hold ID STATEMENT",
		GroupID: groupAgent,
		Short:   "Acknowledge one habit, towards lifting a hold",
		Long: `Acknowledge one habit by tying it to real work. The statement is

  Habit: NAME because ATTRIBUTION

and the attribution names a file, something you did, or an effect that it will
have. The status is 0 if it is accepted; a rejection says how to mend it.`,
		Example: `  familiar ack --hold h-2 "Habit: check_my_work because I fixed the retry count in TOOLS.md"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("STATEMENT is missing\nit reads: Habit: NAME because ATTRIBUTION")
			}
			params.Statement = strings.Join(args, " ")
			ctx, cancel := context.WithTimeout(cmd.Context(), answerPatience)
			defer cancel()
			reply, err := askAsAgent(ctx, a, wire.Acknowledge, params)
			switch {
			case err != nil:
				return err
			case a.json:
				err = a.printJSON(reply)
			case reply.OK:
				a.say("%s", reply.Message)
			}
			if !reply.OK {
				return errors.New(reply.Reason)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&params.Hold, "hold", "", "the hold's `ID`, from the refusal")
	cmd.Flags().StringVar(&params.Session, "session", "", "in place of --hold, the held session's `ID`")
	cmd.MarkFlagsOneRequired("hold", "session")
	a.socketFlag(cmd)
	return cmd
}

func askAsAgent[P, R any](ctx context.Context, a *app, method wire.Method[P, R], params P) (result R, err error) {
	agent, err := a.agent()
	if err != nil {
		return result, err
	}
	result, err = method.Call(ctx, agent, params)
	switch refusal, refused := errors.AsType[*wire.Refusal](err); {
	case errors.Is(err, wire.ErrDown):
		err = model.Errorf("%w, so nothing was sent", err).
			WithHint("your person starts it by opening `familiar`, or with `familiar enforcer`")
	case refused && refusal.Text == "unauthorized": // the kit's protocol fixes this word, and gives it no code
		err = model.Errorf("%w", err).WithHint("set %s to the token that the enforcer was started with", tokenVariable)
	}
	return result, err
}
