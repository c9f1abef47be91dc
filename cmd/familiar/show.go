package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"familiar/model"
	"familiar/ward/wire"
)

func (a *app) showCommand() *cobra.Command {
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
			item, err := wire.Show.Call(cmd.Context(), person, wire.Ref{ID: args[0]})
			if err == nil {
				return a.printItem(item)
			}
			if _, refused := errors.AsType[*wire.Error](err); !refused {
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
		added, removed := change.Stat()
		reports[i] = changeReport{
			change.Path, added, removed, change.UnifiedThrough(model.MaskFile),
			change.BinarySizes(), change.Altered,
		}
	}
	return reports
}

func (a *app) printItem(item wire.Detail) error {
	if a.json {
		item.Files = orEmpty(item.Files)
		return a.printJSON(struct {
			model.Item
			Evidence []model.Evidence `json:"evidence"`
			Changes  []changeReport   `json:"changes"`
		}{item.Item, orEmpty(item.Evidence), reportChanges(item.Changes)})
	}
	a.sayIn(inkBold, "%s  %s", item.ID, model.SafeLine(item.Title))
	a.printFields([][]string{
		{string(item.Kind), standing(item.Item)},
		{"tier", string(item.Tier)},
		{"revision", strconv.Itoa(item.Revision)},
		{"from", strings.TrimSpace(item.Harness + " " + item.Session)},
		{"files", strings.Join(item.Files, ", ")},
		{"why", item.Why},
		{"call", item.Call},
		{"in", item.Cwd},
		{"note", item.Note},
	})
	for _, alert := range item.Alerts {
		a.sayIn(inkYellow, "! %s", model.SafeLine(alert))
	}
	a.printEvidence(item.Evidence)
	a.printAttempts(item.Hold)
	if len(item.Changes) > 0 {
		a.say("")
		a.printChanges(item.Changes)
	}
	if item.State == model.Waiting {
		a.say("")
		a.printTable(nil, a.choices(item.Item))
	}
	return nil
}

func (a *app) printEvidence(evidence []model.Evidence) {
	if len(evidence) > 0 {
		a.say("")
	}
	for _, check := range evidence {
		style, sign := inkYellow, "·"
		switch check.Result {
		case model.Passed:
			style, sign = inkGreen, "✓"
		case model.Failed:
			style, sign = inkRed, "✗"
		}
		line := fmt.Sprintf("gate %d  %s %s", check.Gate, check.Check, check.Result)
		if check.Detail != "" {
			line += ": " + strings.TrimSpace(check.Detail)
		}
		fmt.Fprintln(a.out, a.paint(style, sign), strings.ReplaceAll(model.Safe(line), "\n", "\n          "))
	}
}

func (a *app) printAttempts(hold *model.Hold) {
	if hold == nil {
		return
	}
	fields := [][]string{{"eligible", strings.Join(hold.Eligible, ", ")}}
	for _, attempt := range hold.Attempts {
		verdict := "rejected"
		if attempt.Accepted {
			verdict = "accepted"
		}
		fields = append(fields, []string{verdict, attempt.Statement + "\n" + attempt.Reason})
	}
	a.printFields(fields)
}

// choices lists the commands that decide an item, bound to the revision shown, and what each does.
func (a *app) choices(item model.Item) [][]string {
	approve := fmt.Sprintf("%s approve %s --revision %d", a.again(), item.ID, item.Revision)
	veto := a.again() + " veto " + item.ID
	switch {
	case item.Kind == model.KindBlocked:
		return [][]string{{veto, "dismisses it"}}
	case item.Kind == model.KindHold:
		return [][]string{{a.again() + " approve " + item.ID, "releases it, on the record"}}
	case item.Kind == model.KindDrift:
		return [][]string{{approve, "keeps the change"}, {veto, "restores the committed version"}}
	case item.Kind == model.KindAction && item.Pattern != "":
		return [][]string{{approve, "lets it through once"}, {approve + " --always", "also allows " + item.Pattern}, {veto, "refuses it"}}
	case item.Kind == model.KindAction:
		return [][]string{{approve, "lets it through once"}, {veto, "refuses it"}}
	case item.Stale:
		return [][]string{{veto, "closes it"}}
	case item.NeedsRun:
		return [][]string{{approve + " --run-checks", "runs its checks, unconfined"}, {veto, "closes it"}}
	case item.Tier == model.TierHumanRequired:
		approve += " --note WHY"
	}
	return [][]string{{approve, "applies it now"}, {veto, "closes it"}}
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
