package main

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/ward/wire"
)

// idsOnly has the shell offer no files, and keep the order given.
const idsOnly = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder

// offers lists what may be typed, each with its description.
type offers func(ctx context.Context, person wire.Caller) []cobra.Completion

// completeFirst completes a command's first argument. Pressing tab never takes in a workspace that is new to us.
func (a *app) completeFirst(lists ...offers) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		paths, err := a.paths()
		if err != nil || len(args) > 0 || !hasLedger(paths) {
			return nil, idsOnly
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), promptPatience)
		defer cancel()
		var all []cobra.Completion
		for _, list := range lists {
			all = append(all, list(ctx, a.personAt(paths))...)
		}
		return startingWith(typed, all), idsOnly
	}
}

// completeEach is completeFirst for every argument, less the ids that are already given.
func (a *app) completeEach(list offers) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		all, directive := a.completeFirst(list)(cmd, nil, typed)
		return slices.DeleteFunc(all, func(offer cobra.Completion) bool {
			id, _, _ := strings.Cut(offer, "\t")
			return slices.Contains(args, id)
		}), directive
	}
}

func startingWith(typed string, all []cobra.Completion) []cobra.Completion {
	return slices.DeleteFunc(all, func(offer cobra.Completion) bool { return !strings.HasPrefix(offer, typed) })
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

// completeFrom completes ids from the files alone, so pressing tab never opens the ledger.
func (a *app) completeFrom(list func(workspace, typed string) []cobra.Completion) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		workspace, err := model.FindWorkspace(a.dir)
		if err != nil {
			return nil, idsOnly
		}
		return startingWith(typed, list(workspace, typed)), idsOnly
	}
}

// entryOffers lists the entries of the newest few days that an id could be from.
func entryOffers(workspace, typed string) (offers []cobra.Completion) {
	const mostDays = 3
	days, _ := logs.List(workspace)
	days = slices.DeleteFunc(days, func(day logs.Day) bool { return !day.MayHold(typed) })
	for _, day := range days[:min(len(days), mostDays)] {
		logs, _ := logs.ReadDay(workspace, day)
		for _, log := range logs {
			for _, entry := range log.Entries {
				offers = append(offers, described(entry.ID, excerpt(entry.Masked(), "")))
			}
		}
	}
	return offers
}

func noteOffers(workspace, _ string) (offers []cobra.Completion) {
	doc, _ := model.ReadFile(filepath.Join(workspace, model.MemoryPath(workspace)), model.MaxDocumentBytes)
	for _, note := range notes.Parse(doc).Notes {
		offers = append(offers, described(note.ID, excerpt(note.Masked(), "")))
	}
	return offers
}
