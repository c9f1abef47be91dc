package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/output"
	"familiar/ward/wire"
)

// IDsOnly has the shell offer no files, and keep the order given.
const IDsOnly = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder

// Completer lists what may be typed, each with its description.
type Completer func(ctx context.Context, person wire.Caller) []cobra.Completion

// CompleteFirst completes a command's first argument. Pressing tab never creates a ledger.
func (env *Env) CompleteFirst(lists ...Completer) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		paths, err := env.Paths()
		if err != nil || len(args) > 0 || !HasLedger(paths) {
			return nil, IDsOnly
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), ShellTimeout)
		defer cancel()
		var all []cobra.Completion
		for _, list := range lists {
			all = append(all, list(ctx, env.QuickPersonAt(paths))...)
		}
		return StartingWith(typed, all), IDsOnly
	}
}

// CompleteEach is CompleteFirst for every argument, less the ids that are already given.
func (env *Env) CompleteEach(list Completer) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		all, directive := env.CompleteFirst(list)(cmd, nil, typed)
		return slices.DeleteFunc(all, func(offer cobra.Completion) bool {
			id, _, _ := strings.Cut(offer, "\t")
			return slices.Contains(args, id)
		}), directive
	}
}

// StartingWith keeps the completions that begin with what was typed.
func StartingWith(typed string, all []cobra.Completion) []cobra.Completion {
	return slices.DeleteFunc(all, func(offer cobra.Completion) bool { return !strings.HasPrefix(offer, typed) })
}

// Completion offers an id, with a description that is safe in a shell.
func Completion(id, text string) cobra.Completion {
	return cobra.CompletionWithDesc(id, output.Inert(text))
}

// EventIDs is the Completer for the latest events.
func EventIDs(ctx context.Context, person wire.Caller) (ids []cobra.Completion) {
	events, _ := wire.Events.Call(ctx, person, wire.EventsParams{Limit: 50})
	for _, event := range events {
		ids = append(ids, Completion(event.ID, output.DescribeEvent(event)))
	}
	return ids
}

// ShellTimeout is how long a shell prompt or a press of tab may be kept waiting.
const ShellTimeout = time.Second
