package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"familiar/model"
	"familiar/ward/wire"
)

func (a *app) inboxCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "inbox",
		GroupID: groupDecide,
		Short:   "List all that waits for you, oldest first",
		Long:    "List the proposals, actions, drifted files, blocked attempts and holds that wait for you, oldest first.",
		Example: `  familiar inbox
  familiar inbox --json | jq -r '.[] | select(.kind == "drift") | .files[]'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			now, err := ask(a, cmd, wire.Overview, wire.None{})
			if err != nil {
				return err
			}
			for i, item := range now.Items {
				now.Items[i].Files = orEmpty(item.Files)
			}
			switch {
			case a.json:
				return a.printJSON(now.Items)
			case len(now.Items) == 0:
				a.say("Nothing waits for you.")
			default:
				a.printItems(now.Items)
			}
			return nil
		},
	}
}

func (a *app) printItems(items []model.Item) {
	var rows [][]string
	for _, item := range items {
		rows = append(rows, []string{item.ID, string(item.Kind), string(item.Tier), standing(item), item.Title})
	}
	a.printTable([]string{"ID", "KIND", "TIER", "WHEN", "TITLE"}, rows)
}

// standing is the one thing to know about an item's progress.
func standing(item model.Item) string {
	switch {
	case item.State != model.Waiting:
		return string(item.State) + " " + ago(item.Updated)
	case item.Stale:
		return "stale"
	case item.Checking:
		return "being checked"
	case item.NeedsRun:
		return "checks need you"
	case item.Deadline != nil && time.Until(*item.Deadline) <= 0:
		return "window ran out"
	case item.Deadline != nil:
		return "applies in " + roughly(time.Until(*item.Deadline))
	case item.Hold != nil:
		return fmt.Sprintf("%d/%d, %s", len(item.Hold.Acknowledged), item.Hold.Required, ago(item.Created))
	case item.Repeats > 0:
		return fmt.Sprintf("×%d, %s", item.Repeats+1, ago(item.Updated))
	}
	return ago(item.Created)
}
