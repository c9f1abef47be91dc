package decide

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model"
	"familiar/model/redact"
	"familiar/model/textdiff"
	"familiar/ward/wire"
)

// Show is `familiar show`.
func Show(env *cli.Env) *cobra.Command {
	var files []string
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show an item or an event, with its diff",
		Long: `Show the whole of a waiting or decided item, or of an event, with its diff.
Secrets are masked, and control and invisible characters are spelled out.`,
		Example: `  familiar show p-12   a proposal, with each gate's evidence
  familiar show e-40   an event from ` + "`familiar audit`",
		Args:              cli.OneArg("ID", "`familiar inbox` and `familiar audit` list them"),
		ValidArgsFunction: env.CompleteFirst(waitingIDs(anyItem), cli.EventIDs),
		RunE: func(cmd *cobra.Command, args []string) error {
			person, err := env.Person()
			if err != nil {
				return err
			}
			item, err := wire.ShowFiles.Call(cmd.Context(), person, wire.Choice{ID: args[0], Files: files})
			if err == nil {
				return printItem(env, item)
			}
			if _, refused := errors.AsType[*wire.Refusal](err); !refused {
				return err
			}
			event, noEvent := wire.ShowEvent.Call(cmd.Context(), person, wire.Ref{ID: args[0]})
			switch {
			case noEvent == nil:
				return printEvent(env, event)
			case strings.HasPrefix(args[0], "e"):
				return noEvent
			}
			return err
		},
	}
	cmd.Flags().StringArrayVar(&files, "file", nil,
		"show only an item's changes to `PATH`, a file or a folder (repeatable)")
	cmd.Flags().BoolVar(&env.Out.Reveal, "reveal", false, "do not mask secrets in the diff (JSON is always masked)")
	return cmd
}

// changeReport is a change as JSON. It has a diff in place of the contents, whose base64 would
// carry secrets past the mask.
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

func printEvent(env *cli.Env, detail wire.EventDetail) error {
	event := detail.Event
	if env.Out.WantsJSON {
		return env.Out.JSON(struct {
			model.Event
			Title     string           `json:"title,omitempty"`
			Why       string           `json:"why,omitempty"`
			Sources   []model.Citation `json:"sources"`
			UndoneBy  string           `json:"undone_by,omitempty"`
			Undoable  bool             `json:"undoable"`
			Forgotten bool             `json:"forgotten"`
			Changes   []changeReport   `json:"changes"`
		}{
			event, detail.Title, detail.Why, output.OrEmpty(detail.Sources),
			detail.UndoneBy, detail.Undoable, detail.Forgotten, reportChanges(detail.Changes),
		})
	}
	env.Out.SayIn(output.Bold, "%s  %s", event.ID, redact.SafeLine(output.DescribeEvent(event)))
	fields := [][]string{
		{"event", fmt.Sprintf("%s (%s), %s", event.Type, event.Kind, output.ClockTime(event.At))},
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
	fields = append(fields, output.SourceFields(detail.Sources)...)
	if detail.Forgotten {
		fields = append(fields, []string{"content", "erased by `familiar forget`"})
	}
	env.Out.Fields(fields)
	if len(detail.Changes) > 0 {
		env.Out.Say("")
		env.Out.Changes(detail.Changes)
	}
	if detail.Undoable {
		env.Out.SayIn(output.Faint, "\n%s undo %s  reverses it", env.ProgramLine(), event.ID)
	}
	return nil
}
