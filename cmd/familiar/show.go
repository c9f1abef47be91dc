package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/textdiff"
	"familiar/ward/wire"
)

func (a *app) showCommand() *cobra.Command {
	var files []string
	cmd := &cobra.Command{
		Use:     "show ID",
		GroupID: groupDecide,
		Short:   "Show an item or an event, with its diff",
		Long: `Show the whole of a waiting or decided item, or of an event, with its diff.
Secrets are masked, and control and invisible characters are spelled out.`,
		Example: `  familiar show p-12   a proposal, with each gate's evidence
  familiar show e-40   an event from ` + "`familiar audit`",
		Args:              needs("ID", "`familiar inbox` and `familiar audit` list them"),
		ValidArgsFunction: a.completeFirst(waitingIDs(anyItem), eventIDs),
		RunE: func(cmd *cobra.Command, args []string) error {
			person, err := a.person()
			if err != nil {
				return err
			}
			item, err := wire.ShowFiles.Call(cmd.Context(), person, wire.Choice{ID: args[0], Files: files})
			if err == nil {
				return a.printItem(item)
			}
			if _, refused := errors.AsType[*wire.Refusal](err); !refused {
				return err
			}
			event, noEvent := wire.ShowEvent.Call(cmd.Context(), person, wire.Ref{ID: args[0]})
			switch {
			case noEvent == nil:
				return a.printEvent(event)
			case strings.HasPrefix(args[0], "e"):
				return noEvent
			}
			return err
		},
	}
	cmd.Flags().StringArrayVar(&files, "file", nil, "show only an item's changes to `PATH`, a file or a folder (repeatable)")
	cmd.Flags().BoolVar(&a.reveal, "reveal", false, "do not mask secrets in the diff (JSON is always masked)")
	return cmd
}

// changeReport is a change as JSON. It has a diff in place of the contents, whose base64 would carry secrets past the mask.
type changeReport struct {
	Path    string         `json:"path"`
	Added   int            `json:"added"`
	Removed int            `json:"removed"`
	Diff    string         `json:"diff"`
	Binary  *model.Sizes   `json:"binary,omitempty"`
	Altered *model.Altered `json:"altered,omitempty"`
}

func reportChanges(changes []model.Change) []changeReport {
	reports := make([]changeReport, len(changes))
	for i, change := range changes {
		added, removed := textdiff.Stat(change)
		reports[i] = changeReport{
			change.Path, added, removed, textdiff.Unified(change, redact.Mask),
			change.BinarySizes(), change.Altered,
		}
	}
	return reports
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
	a.sayIn(inkBold, "%s  %s", event.ID, redact.SafeLine(describeEvent(event)))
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
	fields = append(fields, sourceFields(detail.Sources)...)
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

func sourceFields(sources []model.Source) (fields [][]string) {
	for _, source := range sources {
		fields = append(fields, []string{"source", fmt.Sprintf("%s:%d\n%s", source.File, source.Line, source.Text)})
	}
	return fields
}
