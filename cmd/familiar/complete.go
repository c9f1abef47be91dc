package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"familiar/model"
	"familiar/ward/wire"
)

// needs accepts exactly one argument, and says where to find it when it is missing.
func needs(what, hint string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > 1:
			return usagef("%s takes one %s, not %d", cmd.Name(), what, len(args))
		case len(args) == 0 || strings.TrimSpace(args[0]) == "":
			return usagef("%s is missing\n%s", what, hint)
		}
		return nil
	}
}

// offers lists what may be typed, each with its description.
type offers func(ctx context.Context, person wire.Caller) []cobra.Completion

// completeFirst completes a command's first argument. Pressing tab never takes in a workspace that is new to us.
func (a *app) completeFirst(lists ...offers) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		const directive = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
		paths, err := a.paths()
		if err != nil || len(args) > 0 || !hasLedger(paths) {
			return nil, directive
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), promptPatience)
		defer cancel()
		var matching []cobra.Completion
		for _, list := range lists {
			for _, offer := range list(ctx, a.personAt(paths)) {
				if strings.HasPrefix(offer, typed) {
					matching = append(matching, offer)
				}
			}
		}
		return matching, directive
	}
}

func described(id, text string) cobra.Completion {
	return cobra.CompletionWithDesc(id, inert(text))
}

func anyItem(model.Item) bool { return true }

func waitingIDs(wanted func(model.Item) bool) offers {
	return func(ctx context.Context, person wire.Caller) (ids []cobra.Completion) {
		now, _ := wire.Overview.Call(ctx, person, wire.None{})
		for _, item := range now.Items {
			if wanted(item) {
				ids = append(ids, described(item.ID, item.Title))
			}
		}
		return ids
	}
}

func eventIDs(ctx context.Context, person wire.Caller) (ids []cobra.Completion) {
	events, _ := wire.Events.Call(ctx, person, wire.EventsParams{Limit: 50})
	for _, event := range events {
		ids = append(ids, described(event.ID, describeEvent(event)))
	}
	return ids
}
