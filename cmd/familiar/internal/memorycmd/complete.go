package memorycmd

import (
	"slices"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
)

// completeFrom completes ids from the files alone, so pressing tab never opens the ledger.
func completeFrom(env *cli.Env, list func(workspace, typed string) []cobra.Completion) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		workspace, err := cli.FindFamiliar(env.Dir)
		if err != nil {
			return nil, cli.IDsOnly
		}
		return cli.StartingWith(typed, list(workspace, typed)), cli.IDsOnly
	}
}

// entryOffers lists the entries of the newest few days that an id could be from.
func entryOffers(workspace, typed string) (offers []cobra.Completion) {
	const mostDays = 3
	days, _ := logs.List(workspace)
	days = slices.DeleteFunc(days, func(day logs.Day) bool { return !day.MayHold(typed) })
	for _, day := range days[:min(len(days), mostDays)] {
		dayLogs, _ := logs.ReadDay(workspace, day)
		for _, log := range dayLogs {
			for _, entry := range log.Entries {
				offers = append(offers, cli.Completion(entry.ID, excerpt(entry.Masked(), "")))
			}
		}
	}
	return offers
}

func noteOffers(workspace, _ string) (offers []cobra.Completion) {
	layout := notes.LayoutOf(workspace, model.MemoryPath(workspace))
	for _, file := range layout.Files() {
		doc, _ := notes.Read(workspace, file)
		for _, note := range layout.File(file).Parse(doc).Notes {
			offers = append(offers, cli.Completion(note.ID, excerpt(note.Masked(), "")))
		}
	}
	return offers
}
