package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"familiar/model"
	"familiar/ward/wire"
)

const whereEventsAre = "`familiar audit` lists the events"

func (a *app) undoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "undo [EVENT]",
		GroupID: groupDecide,
		Short:   "Reverse your last decision or write, or any earlier one",
		Long: `Reverse an event, by default your last one that is not yet undone. Only that
event's own change is taken out, so later ones stay. The undo is a new event.`,
		Example: `  familiar undo
  familiar undo e-40`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return needs("EVENT", whereEventsAre)(cmd, args)
		},
		ValidArgsFunction: a.completeFirst(eventIDs),
		RunE: func(cmd *cobra.Command, args []string) error {
			return carryOut(a, cmd, wire.Undo, wire.Ref{ID: strings.Join(args, "")})
		},
	}
}

func (a *app) restoreCommand() *cobra.Command {
	var params wire.RestoreParams
	cmd := &cobra.Command{
		Use:     "restore EVENT",
		GroupID: groupHistory,
		Short:   "Bring back files as an event left them",
		Long: `Bring back whole files as an event left them or, with --before, as it found
them. What they hold now is kept in the ledger, so this can be undone.`,
		Example: `  familiar audit --file SOUL.md   find the version
  familiar restore e-40
  familiar restore e-40 --file TOOLS.md --before`,
		Args:              needs("EVENT", whereEventsAre),
		ValidArgsFunction: a.completeFirst(eventIDs),
		RunE: func(cmd *cobra.Command, args []string) error {
			params.Event = args[0]
			return carryOut(a, cmd, wire.Restore, params)
		},
	}
	cmd.Flags().StringVar(&params.File, "file", "", "restore only the event's `FILE`")
	cmd.Flags().BoolVar(&params.Before, "before", false, "restore the version from just before the event")
	return cmd
}

func (a *app) forgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "forget EVENT",
		GroupID: groupHistory,
		Short:   "Erase the content that the ledger stores for an event",
		Long: `Erase the file contents and source text that the ledger stores for an event, for
good. The event and its hashes stay, so the chain still verifies. No file in the
workspace changes. On a terminal it asks first.`,
		Example: `  familiar memory retire m-3fa2   take a leaked key out of MEMORY.md
  familiar forget e-41            and out of the ledger`,
		Args:              needs("EVENT", whereEventsAre),
		ValidArgsFunction: a.completeFirst(eventIDs),
		RunE: func(cmd *cobra.Command, args []string) error {
			detail, err := ask(a, cmd, wire.ShowEvent, wire.Ref{ID: args[0]})
			if err != nil {
				return err
			}
			if isTerminal(os.Stdin) {
				event := detail.Event
				if err := a.confirm(fmt.Sprintf("%s: %s\nErase its stored content? This cannot be undone.", event.ID, model.SafeLine(describeEvent(event)))); err != nil {
					return err
				}
			}
			return carryOut(a, cmd, wire.Forget, wire.Ref{ID: detail.Event.ID})
		},
	}
	a.yesFlag(cmd)
	return cmd
}

func (a *app) printEvent(detail wire.EventDetail) error {
	event := detail.Event
	if a.json {
		return a.printJSON(struct {
			model.Event
			Title     string         `json:"title,omitempty"`
			Why       string         `json:"why,omitempty"`
			Sources   []model.Source `json:"sources"`
			UndoneBy  string         `json:"undone_by,omitempty"`
			Undoable  bool           `json:"undoable"`
			Forgotten bool           `json:"forgotten"`
			Changes   []changeReport `json:"changes"`
		}{event, detail.Title, detail.Why, orEmpty(detail.Sources), detail.UndoneBy, detail.Undoable, detail.Forgotten, reportChanges(detail.Changes)})
	}
	a.sayIn(inkBold, "%s  %s", event.ID, model.SafeLine(describeEvent(event)))
	fields := [][]string{
		{"event", fmt.Sprintf("%s (%s), %s", event.Type, event.Kind, clockTime(event.At))},
		{"item", strings.TrimSpace(event.Item + " " + detail.Title)},
		{"tier", string(event.Tier)},
		{"by", event.Approver},
		{"files", strings.Join(event.Files, ", ")},
		{"why", detail.Why},
		{"note", event.Note},
		{"undoes", event.Undoes},
		{"undone by", detail.UndoneBy},
		{"forgets", event.Forgets},
	}
	for _, source := range detail.Sources {
		fields = append(fields, []string{"source", fmt.Sprintf("%s:%d\n%s", source.File, source.Line, source.Text)})
	}
	if detail.Forgotten {
		fields = append(fields, []string{"content", "erased by `familiar forget`"})
	}
	a.printFields(fields)
	if len(detail.Changes) > 0 {
		a.say("")
		a.printChanges(detail.Changes)
	}
	if detail.Undoable {
		a.sayIn(inkFaint, "\n%s undo %s  reverses it", a.again(), event.ID)
	}
	return nil
}

func describeEvent(event model.Event) string {
	if event.Label == "" {
		return event.Summary
	}
	return event.Summary + " · " + event.Label
}
